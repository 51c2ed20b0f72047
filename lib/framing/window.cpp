// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/window.h"

#include <string>

#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"

namespace spot::framing {
namespace {

constexpr double kWidestAspect = 10;

/// NaN unless `text` is one positive number.
double positiveNumber(std::string_view text) {
  const double number = parseNumber<double>(trimmed(text)).value_or(NAN);
  return number > 0 ? number : NAN;
}

/// The multiple of `unit` from 0 to `most` that is nearest to `value`.
int nearestMultiple(double value, int unit, int most) {
  return std::min(int(std::lround(std::clamp<double>(value, 0, most) / unit)), most / unit) * unit;
}

int sideOf(double wanted, int unit, int most) {
  return std::max(nearestMultiple(wanted, unit, most), std::min(unit, most));
}

}  // namespace

std::optional<double> parseAspect(std::string_view text) {
  if (trimmed(text).empty())
    return std::nullopt;
  const size_t mark = text.find_first_of("/:xX");
  const double aspect = positiveNumber(text.substr(0, mark)) /
                        (mark == text.npos ? 1 : positiveNumber(text.substr(mark + 1)));
  if (!(aspect >= 1 / kWidestAspect && aspect <= kWidestAspect)) {
    throw Error(Error::Kind::Setting,
                "aspect: " + quoted(text) +
                    " is not an aspect from 1/10 to 10/1. Write the width over the height, as in "
                    "9/16, 1/1 or 4/5.");
  }
  return aspect;
}

Size windowSize(const WindowShape& shape, const Raster& raster) {
  double width = raster.size.width;
  double height = raster.size.height;
  if (shape.aspect) {
    const double stored =
        (raster.transposed ? 1 / *shape.aspect : *shape.aspect) / raster.pixelAspect;
    width = std::min(width, height * stored);
    height = width / stored;
  }
  return {sideOf(width / shape.zoom, 2, raster.size.width),
          sideOf(height / shape.zoom, raster.interlaced ? 4 : 2, raster.size.height)};
}

Box windowAround(PointF center, Size window, Size frame, Size grid) {
  return {
      nearestMultiple(center.x - window.width / 2.0, grid.width, frame.width - window.width),
      nearestMultiple(center.y - window.height / 2.0, grid.height, frame.height - window.height),
      window.width, window.height};
}

}  // namespace spot::framing
