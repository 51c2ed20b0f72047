// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/picture.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "base/error.h"
#include "image/luma_rows.h"
#include "image/sample_layout.h"

namespace spot {
namespace {

/// The rows of a frame's luma with square pixels and the other field interpolated, not yet turned.
class SquareRows {
 public:
  SquareRows(const Frame& frame, Size size)
      : frame_(frame),
        size_(size),
        lines_(linesOf(frame.crop.y, frame.crop.bottom(), 0, frame.field)),
        rows_({size.width, 3}) {
    if (size.width != frame.crop.width)
      stretch_.emplace(frame.crop.width, size.width);
  }

  /// `out` is a row of an Image.
  void read(int y, std::uint8_t* out) {
    if (lines_.count == size_.height)
      return readLine(y, out);
    const double position = frame_.crop.y + (y + 0.5) * frame_.crop.height / size_.height;
    const double index = std::clamp(lines_.indexAt(position), 0.0, lines_.count - 1.0);
    const int above = int(index);
    const int weight = int(std::lround((index - above) * 256));
    if (weight == 0)
      std::memcpy(out, line(above), size_.width);
    else
      mixRows(line(above), line(above + 1), weight, size_.width, out);
  }

 private:
  void readLine(int index, std::uint8_t* out) {
    readLumaRow(frame_, lines_.first + index * lines_.step, stretch_ ? rows_.row(2) : out);
    if (stretch_)
      (*stretch_)(rows_.row(2), out);
  }

  const std::uint8_t* line(int index) {
    const int slot = index % 2;
    if (std::exchange(held_[slot], index) != index)
      readLine(index, rows_.row(slot));
    return rows_.row(slot);
  }

  const Frame& frame_;
  Size size_;
  Lines lines_;
  std::optional<RowStretch> stretch_;
  Image<std::uint8_t> rows_;  // The last two lines, and one not yet stretched.
  std::array<int, 2> held_{-1, -1};
};

}  // namespace

Picture::Picture(const Frame& frame, LumaSource source)
    : frame_(frame),
      mapping_(frame.size(), frame.pixelAspect, frame.orientation),
      source_(std::move(source)) {
  if (size().longerSide() > kLongestSide) {
    throw Error(Error::Kind::Stream,
                "The video is " + std::to_string(frame.crop.width) + "x" +
                    std::to_string(frame.crop.height) + ", and with square pixels a side may be " +
                    std::to_string(kLongestSide) + " at most. Scale it down with videoscale.");
  }
}

Picture Picture::turned(Orientation turn) const {
  Frame frame = frame_;
  const auto [transpose, mirrorX, mirrorY] = frame_.orientation;
  frame.orientation = {turn.transpose != transpose,
                       turn.mirrorX != (turn.transpose ? mirrorY : mirrorX),
                       turn.mirrorY != (turn.transpose ? mirrorX : mirrorY)};
  return Picture(frame);
}

LumaPlane Picture::luma() const {
  const Channel& channel = frame_.channels[0];
  if (frame_.storage == Storage::Byte && channel.step == 1 && frame_.field == Field::Both &&
      mapping_.identity()) {
    return LumaPlane{channel.data, 0, 0, channel.stride}.part(frame_.crop);
  }
  if (!luma_ && source_)
    luma_ = source_(*this);
  if (!luma_) {
    auto made = std::make_shared<Image<std::uint8_t>>();
    makeLuma(*made);
    luma_ = std::move(made);
  }
  return luma_->plane();
}

void Picture::makeLuma(Image<std::uint8_t>& luma) const {
  luma.resize(size());
  const auto [transposed, mirrorX, mirrorY] = frame_.orientation;
  const Size unturned = transposed ? Size{size().height, size().width} : size();
  const bool backwards = transposed ? mirrorY : mirrorX;
  const bool bottomUp = transposed ? mirrorX : mirrorY;

  SquareRows rows(frame_, unturned);
  const auto read = [&](int y, std::uint8_t* out) {
    rows.read(bottomUp ? unturned.height - 1 - y : y, out);
    if (backwards)
      std::reverse(out, out + unturned.width);
  };
  if (!transposed) {
    for (int y = 0; y < unturned.height; ++y)
      read(y, luma.row(y));
    return;
  }

  constexpr int kBandHeight = 64;  // A cache line of each output row.
  Image<std::uint8_t> band;
  for (int top = 0; top < unturned.height; top += kBandHeight) {
    band.resize({unturned.width, std::min(kBandHeight, unturned.height - top)});
    for (int y = 0; y < band.size().height; ++y)
      read(top + y, band.row(y));
    transpose(band.plane(), luma.plane().part({top, 0, band.size().height, unturned.width}));
  }
}

}  // namespace spot
