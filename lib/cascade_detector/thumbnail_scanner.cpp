// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/thumbnail_scanner.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cascade_detector/lenient.h"

namespace spot::cascade_detector {
namespace {

using namespace std::chrono_literals;

constexpr std::array kTilts = {Tilt{0}, Tilt{-1}, Tilt{1}};
constexpr Duration kScanInterval = 110ms;
constexpr double kScaleFactor = 1.25;
// As shares of the picture's mean side.
constexpr float kSmallestObject = 0.13F;
constexpr float kMargin = 0.1F;

}  // namespace

std::vector<Tilt> ThumbnailScanner::due(const search::FrameContext& frame) {
  sinceScan_ += frame.elapsed;
  if (frame.pace != Pace::OnTime || (scans_ > 0 && sinceScan_ < kScanInterval))
    return {};
  sinceScan_ = 0s;
  if (scans_++ == 0)
    return {kTilts.begin(), kTilts.end()};
  return {kTilts[scans_ % kTilts.size()]};
}

std::vector<Hit> ThumbnailScanner::scan(const search::FrameContext& frame, Tilt tilt) {
  const BoxF all = BoxF::of(frame.picture.size());
  // A picture that is only a strip counts as wider, which bounds the thumbnail.
  const float side = std::max({float(std::sqrt(all.area())), all.width / 4, all.height / 4});
  const float pitch = kSmallestObject * side / float(objectClass_.window().width);
  const Size size{int(std::ceil((all.width + 2 * kMargin * side) / pitch)),
                  int(std::ceil((all.height + 2 * kMargin * side) / pitch))};
  thumbnail_.resize(size);
  frame.picture.sampleLuma(
      boxAround(all.center(), pitch * float(size.width), pitch * float(size.height)), thumbnail_);

  const float flatness = flatnessOf(frame.picture, Range::Full);
  jobs_.clear();
  for (const Variant& variant : objectClass_.variants) {
    if (variant.verifier)
      continue;
    for (const Level& level : cascade::pyramidLevels(size, variant.cascade.window(), kScaleFactor))
      jobs_.emplace_back(lenientScanJob(variant.cascade, level)).leastDeviation = flatness;
  }
  std::vector<Hit> hits =
      scanner_.scan(tilt.righted(thumbnail_.plane(), righted_), jobs_, frame.workers);
  for (Hit& hit : hits) {
    const PointF middle = BoxF::of(size).center();
    const PointF offset =
        tilt.applied({hit.box.center().x - middle.x, hit.box.center().y - middle.y});
    hit.box =
        rounded(boxAround({all.center().x + offset.x * pitch, all.center().y + offset.y * pitch},
                          float(hit.box.width) * pitch, float(hit.box.height) * pitch));
  }
  return hits;
}

}  // namespace spot::cascade_detector
