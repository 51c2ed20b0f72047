// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/overview.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "search/lenient.h"

namespace spot::search {
namespace {

using namespace std::chrono_literals;

constexpr std::array kTilts = {Tilt{0}, Tilt{-1}, Tilt{1}};
constexpr Duration kTurnInterval = 110ms;
constexpr double kScaleFactor = 1.25;
// As shares of the picture's mean side.
constexpr float kSmallestObject = 0.13F;
constexpr float kMargin = 0.1F;

}  // namespace

std::vector<Tilt> Overview::due(const Moment& moment) {
  sinceTurn_ += moment.elapsed;
  if (moment.pace != Pace::OnTime || (turns_ > 0 && sinceTurn_ < kTurnInterval))
    return {};
  sinceTurn_ = 0s;
  if (turns_++ == 0)
    return {kTilts.begin(), kTilts.end()};
  return {kTilts[turns_ % kTilts.size()]};
}

std::vector<cascade::Hit> Overview::scan(const Moment& moment, Tilt tilt) {
  const BoxF all = BoxF::of(moment.picture.size());
  // A picture that is only a strip counts as wider, which bounds the thumbnail.
  const float side = std::max({float(std::sqrt(all.area())), all.width / 4, all.height / 4});
  const float pitch = kSmallestObject * side / float(kind_.window().width);
  const Size size{int(std::ceil((all.width + 2 * kMargin * side) / pitch)),
                  int(std::ceil((all.height + 2 * kMargin * side) / pitch))};
  thumbnail_.resize(size);
  moment.picture.sampleLuma(
      boxAround(all.center(), pitch * float(size.width), pitch * float(size.height)), thumbnail_);

  const float flatness = flatnessOf(moment.picture);
  jobs_.clear();
  for (const View& view : kind_.views) {
    if (view.opinion)
      continue;
    for (const cascade::Level& level :
         cascade::pyramidLevels(size, view.cascade.window(), kScaleFactor))
      jobs_.emplace_back(lenientScanJob(view.cascade, level)).leastDeviation = flatness;
  }
  std::vector<cascade::Hit> hits =
      scanner_.scan(tilt.righted(thumbnail_.plane(), righted_), jobs_, moment.workers);
  for (cascade::Hit& hit : hits) {
    const PointF middle = BoxF::of(size).center();
    const PointF offset =
        tilt.applied({hit.box.center().x - middle.x, hit.box.center().y - middle.y});
    hit.box =
        rounded(boxAround({all.center().x + offset.x * pitch, all.center().y + offset.y * pitch},
                          float(hit.box.width) * pitch, float(hit.box.height) * pitch));
  }
  return hits;
}

}  // namespace spot::search
