// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network_detector/pyramid.h"

#include <algorithm>
#include <cmath>

namespace spot::network_detector {
namespace {

using network::kLargestStride;

/// Input pixels from one position of a grid to the next.
constexpr int kPitch = 2;
/// A search is spread in bands of up to this many input rows. Each is run on one frame, so its
/// boxes are of that frame, and its context adds little.
constexpr int kBandRows = 384;
constexpr float kScaleFactor = 4;
/// In pixels at 1080p, a face that anyone would recognise, and one that a friend might.
constexpr int kPlainFace = 39;
constexpr int kSmallFace = 16;

int inputSide(int side, float scale) {
  return std::max(int(std::lround(float(side) / scale / kLargestStride)), 1) * kLargestStride;
}

/// Adds `crop`, joined with those that it overlaps or that cost little more together.
void add(Box crop, std::vector<Box>& crops) {
  constexpr double kWorthJoining = 1.15;
  for (auto other = crops.begin(); other != crops.end();) {
    const Box both = hull(crop, *other);
    if (both == *other)
      return;
    if (intersection(crop, *other).empty() &&
        both.area() > kWorthJoining * (crop.area() + other->area())) {
      ++other;
      continue;
    }
    crop = both;
    crops.erase(other);
    other = crops.begin();
  }
  crops.push_back(crop);
}

std::vector<Level> levelsFrom(float scale, const Traits& traits, Size picture, int largestObject) {
  const float fitting = float(picture.longerSide()) / network::kLongestInput;
  // Even the largest objects need an input of a few cells.
  const float coarsest = float(picture.shorterSide()) / (3 * kLargestStride);
  scale = std::max({std::min(scale, coarsest), fitting, 1.F});
  std::vector<Level> levels = {{picture, scale, traits.context}};
  while (float(std::min(picture.shorterSide(), largestObject)) >
         scale * float(traits.longestSide)) {
    scale = std::min(scale * kScaleFactor, coarsest);
    levels.emplace_back(picture, scale, traits.context);
  }
  return levels;
}

}  // namespace

Level::Level(Size picture, float scale, int context)
    : picture_(picture),
      input_{inputSide(picture.width, scale), inputSide(picture.height, scale)},
      context_(context) {
  grid_.scale = kPitch * scale;
  const int side = int(std::ceil(grid_.scale));
  grid_.object = {side, side};
  grid_.positions =
      covering({0, 0, float(picture.width) / grid_.scale, float(picture.height) / grid_.scale});
  const int bands = (input_.height + kBandRows - 1) / kBandRows;
  grid_.bandRows = (grid_.positions.height + bands - 1) / bands;
}

std::int64_t Level::windowsIn(const Box& crop) {
  return std::int64_t(crop.area()) / (kPitch * kPitch);
}

Box Level::cropAround(const BoxF& area, int margin) const {
  const Size cells{input_.width / kLargestStride, input_.height / kLargestStride};
  const float spare = float(margin) / kLargestStride;
  const Box crop =
      intersection(covering(rescaled(area, picture_, cells).grown(spare, spare)), Box::of(cells));
  return {crop.x * kLargestStride, crop.y * kLargestStride, crop.width * kLargestStride,
          crop.height * kLargestStride};
}

std::vector<Box> Level::crops(std::span<const Box> regions, std::span<const BoxF> due,
                              std::span<const BoxF> known) const {
  std::vector<Box> crops;
  for (const Box& region : regions) {
    const BoxF area = toFloat(region);
    const float scale = grid_.scale;
    add(cropAround({area.x * scale, area.y * scale, area.width * scale, area.height * scale},
                   context_),
        crops);
  }
  for (const BoxF& box : due)
    add(cropAround(box, context_), crops);
  for (const BoxF& box : known) {
    if (std::ranges::any_of(
            crops, [&](const Box& crop) { return !intersection(toPicture(crop), box).empty(); }))
      add(cropAround(box, context_ / 2), crops);
  }
  return crops;
}

std::vector<Box> Level::smallestCrops(std::span<const Box> regions, double budget) const {
  std::vector<Box> smallest = crops(regions);
  std::ranges::stable_sort(smallest, {}, &Box::area);
  const auto tooMuch = [&](const Box& crop) { return (budget -= crop.area()) < 0; };
  smallest.erase(std::ranges::find_if(smallest, tooMuch), smallest.end());
  return smallest;
}

bool Level::cutOff(const BoxF& box, const Box& crop) const {
  constexpr float kNear = 3;
  const BoxF reach = rescaled(box, picture_, input_).grown(kNear, kNear);
  const BoxF edges = toFloat(crop);
  return (crop.x > 0 && reach.x < edges.x) || (crop.y > 0 && reach.y < edges.y) ||
         (crop.right() < input_.width && reach.right() > edges.right()) ||
         (crop.bottom() < input_.height && reach.bottom() > edges.bottom());
}

std::vector<Level> levelsFor(const Traits& traits, Size picture, search::SizeRange sizes) {
  return levelsFrom(float(sizes.least) / traits.leastSide, traits, picture, sizes.most);
}

int leastThoroughSize(int least) { return least * kSmallFace / kPlainFace; }

std::vector<Level> thoroughLevelsFor(const Traits& traits, Size picture, search::SizeRange sizes) {
  // The finest level comes by again within the period, so the next can do with less.
  constexpr float kShrunk = 0.8F;
  const auto from = [&](int side, float inputSide) {
    return levelsFrom(float(side) / inputSide, traits, picture, sizes.most);
  };
  std::vector<Level> levels =
      from(std::max(sizes.least, kPlainFace), kShrunk * traits.leastThoroughSide);
  levels.insert(levels.begin(),
                from(leastThoroughSize(sizes.least), traits.leastThoroughSide).front());
  return levels;
}

}  // namespace spot::network_detector
