// SPDX-License-Identifier: LGPL-2.1-or-later
// Which products are float and which double follows OpenCV, since it decides how halves round.
#include "cascade/pyramid.h"

#include <cmath>

#include "base/error.h"

namespace spot::cascade {
namespace {

template <typename Real>
int scaled(int length, Real scale) {
  return int(std::lrint(Real(length) * scale));
}

template <typename Real>
Size scaled(Size size, Real scale) {
  return {scaled(size.width, scale), scaled(size.height, scale)};
}

bool exceeds(Size a, Size b) { return a.width > b.width || a.height > b.height; }

/// OpenCV deals each level's rows out to stripes, and rounds so that it can leave out the last.
void dropRowsPastStripes(std::vector<Level>& levels) {
  const int stripes = std::max((levels.front().positions.width + 31) / 32, 1);
  for (Level& level : levels) {
    int& rows = level.positions.height;
    const int rowsInStripe = std::max((rows / level.step + stripes - 1) / stripes, 1) * level.step;
    rows = std::min(rows, stripes * rowsInStripe);
  }
}

}  // namespace

Level Level::at(Size picture, Size window, float scale, int step) {
  if (!(scale >= 1.F / 16 && scale <= 65536) || step < 1 || step > 2)
    throw Error(Error::Kind::Setting,
                "A level needs a scale from 1/16 to 65536, and a step of 1 or 2.");
  const Size size{int(std::lrint(float(picture.width) / scale)),
                  int(std::lrint(float(picture.height) / scale))};
  const Box positions{0, 0, size.width - window.width + 1, size.height - window.height + 1};
  return {{scale, step, scaled(window, scale), positions.empty() ? Box{} : positions}, size};
}

Box Level::boxAt(int x, int y) const {
  return {scaled(x, scale), scaled(y, scale), object.width, object.height};
}

std::vector<Level> pyramidLevels(Size picture, Size window, double scaleFactor, Size minSize,
                                 Size maxSize) {
  if (!(scaleFactor >= 1.001))
    throw Error(Error::Kind::Setting, "The scale factor must be at least 1.001; 1.25 is usual.");
  if (maxSize.empty())
    maxSize = picture;

  std::vector<Level> all;
  for (double scale = 1; scale <= picture.width && !exceeds(scaled(window, scale), picture);
       scale *= scaleFactor)
    all.push_back(Level::at(picture, window, float(scale), float(scale) < 2 ? 2 : 1));
  if (all.empty())
    return {};

  std::vector<Level> levels;
  for (const Level& level : all)
    if (!exceeds(level.object, maxSize) && !exceeds(minSize, level.object))
      levels.push_back(level);
  if (levels.empty()) {
    const auto distance = [&](const Level& level) {
      return std::pow(double(minSize.width) - level.object.width, 2) +
             std::pow(double(minSize.height) - level.object.height, 2);
    };
    levels.push_back(*std::ranges::min_element(all, {}, distance));
  }
  dropRowsPastStripes(levels);
  return levels;
}

}  // namespace spot::cascade
