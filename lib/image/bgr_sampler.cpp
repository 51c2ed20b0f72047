// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/bgr_sampler.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "image/luma_rows.h"

namespace spot {
namespace {

/// The first of `count` outputs over [from, from + length) whose centre is at `edge` or past it.
int firstFrom(double edge, double from, double length, int count) {
  return int(std::clamp(std::ceil((edge - from) / length * count - 0.5), 0.0, double(count)));
}

/// The pixels of a view whose centres are in the picture.
Box insidePart(Size picture, const BgrSampler::View& view) {
  const auto [x, y, width, height] = view.window;
  // No picture is a pixel of a window this large. The test also fails for what is not a number.
  if (view.window.empty() || !(std::abs(x) + std::abs(y) + width + height < 1e9F))
    return {};
  return Box::between(firstFrom(0, x, width, view.size.width),
                      firstFrom(0, y, height, view.size.height),
                      firstFrom(picture.width, x, width, view.size.width),
                      firstFrom(picture.height, y, height, view.size.height));
}

/// For `count` outputs spread over `lines` from stored coordinate `from` to `to`.
AreaAxis axisAlong(const Lines& lines, double from, double to, int count) {
  const double pitch = (to - from) / count / lines.step;
  const int most = std::min(AreaAxis::kWidest, lines.count);
  const int width = int(std::clamp(std::abs(pitch) + 0.5, 1.0, double(most)));
  return {lines, float(lines.indexAt(from) + pitch / 2 - (width - 1) / 2.0), float(pitch), width};
}

ColorTransform transformOf(const Frame& frame) {
  const bool limited = frame.range == Range::Limited;
  ColorTransform transform{.black = limited ? 16 : 0, .gain = limited ? 255.0F / 219 : 1};
  if (frame.model == ColorModel::Yuv) {
    const auto [kr, kb] = frame.matrix;
    const float gain = limited ? 255.0F / 224 : 1;
    transform.blueOfU = gain * (2 - 2 * kb);
    transform.redOfV = gain * (2 - 2 * kr);
    transform.greenOfU = -transform.blueOfU * kb / (1 - kr - kb);
    transform.greenOfV = -transform.redOfV * kr / (1 - kr - kb);
  }
  return transform;
}

}  // namespace

void BgrSampler::reserve(int width) {
  unturned_.resize({kMostRows, width});
  for (Image<std::uint8_t>& channel : channels_)
    channel.resize({width, kMostRows});
  // A row's last vectors may start at any pixel.
  bgr_.resize({3 * (width + Image<std::uint8_t>::kPadding), kMostRows});
}

void BgrSampler::sampleChannel(const Picture& picture, const View& view, int index,
                               const Box& part) {
  const Frame& frame = picture.frame_;
  const Channel& channel = frame.channels[index];
  const Box& crop = frame.crop;
  const PointF from = picture.mapping().toFrame(PointF{view.window.x, view.window.y});
  const PointF to = picture.mapping().toFrame(PointF{view.window.right(), view.window.bottom()});
  const auto storedX = [&](double x) { return (crop.x + x) / (1 << channel.xShift); };
  const auto storedY = [&](double y) { return (crop.y + y) / (1 << channel.yShift); };

  const bool transposed = frame.orientation.transpose;
  const Size size = transposed ? Size{view.size.height, view.size.width} : view.size;
  const AreaAxis columns = axisAlong(linesOf(crop.x, crop.right(), channel.xShift), storedX(from.x),
                                     storedX(to.x), size.width);
  const AreaAxis rows = axisAlong(linesOf(crop.y, crop.bottom(), channel.yShift, frame.field),
                                  storedY(from.y), storedY(to.y), size.height);
  const Plane<std::uint8_t> out = channels_[index].plane().part({0, 0, part.width, part.height});
  if (!transposed)
    return averageAreas(frame, index, columns, rows, part, scratch_, out);
  const Plane<std::uint8_t> unturned = unturned_.plane().part({0, 0, part.height, part.width});
  averageAreas(frame, index, columns, rows, {part.y, part.x, part.height, part.width}, scratch_,
               unturned);
  transpose(unturned, out);
}

Plane<const std::uint8_t> BgrSampler::sample(const Picture& picture, const View& view, int top,
                                             int count) {
  reserve(view.size.width);
  const Frame& frame = picture.frame_;
  const Box part = intersection(insidePart(picture.size(), view), {0, top, view.size.width, count});
  const bool gray = frame.model == ColorModel::Gray;
  for (int index = 0; index < (gray ? 1 : 3) && !part.empty(); ++index)
    sampleChannel(picture, view, index, part);

  const ColorTransform transform = transformOf(frame);
  for (int y = 0; y < count; ++y) {
    std::uint8_t* const out = bgr_.row(y);
    int written = 0;
    if (const int row = top + y - part.y; row >= 0 && row < part.height) {
      std::memset(out, view.outside, 3 * part.x);
      writeBgr({channels_[0].row(row), channels_[gray ? 0 : 1].row(row),
                channels_[gray ? 0 : 2].row(row)},
               frame.model == ColorModel::Yuv, transform, part.width, out + 3 * part.x);
      written = part.right();
    }
    std::memset(out + 3 * written, view.outside, 3 * (view.size.width - written));
  }
  return bgr_.plane().part({0, 0, 3 * view.size.width, count});
}

}  // namespace spot
