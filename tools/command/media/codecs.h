// SPDX-License-Identifier: LGPL-2.1-or-later
// The video codecs that can be written, and how each encoder is set to match a source.
#pragma once

#include <gst/video/video.h>

#include <string>

namespace spot::command {

/// What an encoder is to make.
struct EncoderTarget {
  const GstStructure* source;  ///< The caps of the stream that it replaces.
  const GstVideoFormatInfo* format;
  double pixels;  ///< In a frame.
  double frameRate;
  /// Per second: the user's, or else what would make a file of the source's size.
  double bitRate;
  bool fixedBitRate;  ///< It is the user's.
  /// The stream must say what its colours are, or that its pixels are not square.
  bool needsDescription;
};

struct Codec {
  const char* name;
  const char* caps;    ///< Of what the encoder gives.
  const char* family;  ///< The caps of sources that it stands for, besides those.
  const char* encoder;
  const char* parser;   ///< Gives the stream the form that a muxer wants; may be null.
  double bitsPerPixel;  ///< Enough to look like the source, where that gives no measure.
  /// The encoder's properties, as in a launch line.
  std::string (*settings)(const EncoderTarget&);

  bool needsWholeSamples = false;  ///< Of colour, in each field: 4:2:0 cannot have an odd size.

  /// Throws Error.
  static const Codec& called(const std::string& name);
  /// Null if no installed encoder makes its like.
  static const Codec* of(const GstCaps* source);
};

}  // namespace spot::command
