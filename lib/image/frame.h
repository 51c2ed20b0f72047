// SPDX-License-Identifier: LGPL-2.1-or-later
// A video frame as it lies in memory. Only lib/image and lib/render look inside one; analysis sees
// a Picture.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/geometry.h"
#include "image/plane.h"

namespace spot {

/// The longest side of a frame, and of the picture made from it.
inline constexpr int kLongestSide = 16384;

enum class ColorModel { Gray, Yuv, Rgb };

enum class Storage {
  Byte,
  Word,  ///< Little-endian, 16 bits.
  V210,  ///< Six 4:2:2 pixels in four 32-bit words. All channels point at the start of the plane.
};

enum class Range { Full, Limited };

/// The weights of red and blue in luma.
struct Matrix {
  float red = 0.299F;
  float blue = 0.114F;

  bool operator==(const Matrix&) const = default;
};

/// The turn or flip that makes the frame upright: a transposition first, then the mirrors.
struct Orientation {
  bool transpose = false;
  bool mirrorX = false;
  bool mirrorY = false;

  bool operator==(const Orientation&) const = default;
};

/// Which rows to analyse. The fields of an interlaced frame were shot at different times.
enum class Field { Both, Top, Bottom };

/// One of Y, U and V, or of R, G and B.
struct Channel {
  std::uint8_t* data = nullptr;  ///< The sample of the stored pixel (0, 0).
  std::ptrdiff_t stride = 0;     ///< Bytes from row to row.
  int step = 1;                  ///< Bytes from sample to sample.
  int xShift = 0;                ///< Subsampling, as a power of two.
  int yShift = 0;

  std::uint8_t* row(int y) const { return data + y * stride; }
};

struct Frame {
  /// The visible part of the stored pixels. Frame coordinates count from its top left corner.
  Box crop;
  ColorModel model = ColorModel::Gray;
  Storage storage = Storage::Byte;
  int depth = 8;  ///< Bits in a sample.
  int shift = 0;  ///< Unused bits below a sample in its word.
  std::array<Channel, 3> channels;
  Range range = Range::Full;
  Matrix matrix;
  float white = 1;  ///< The level of white paper, as a share of the range. HDR has more above it.
  Field field = Field::Both;
  double pixelAspect = 1;  ///< Width over height.
  Orientation orientation;

  Size size() const { return {crop.width, crop.height}; }

  /// A full-range grey frame over a plane, to be read only.
  static Frame gray(LumaPlane plane) {
    Frame frame;
    frame.crop = Box::of(plane.size());
    frame.channels[0] = {const_cast<std::uint8_t*>(plane.data), plane.stride};
    return frame;
  }
};

}  // namespace spot
