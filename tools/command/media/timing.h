// SPDX-License-Identifier: LGPL-2.1-or-later
// Workarounds for the ways in which GStreamer's demuxers and muxers would move a stream or shorten
// it.
#pragma once

#include <gst/gst.h>

#include <filesystem>

#include "base/duration.h"
#include "command/media/binary_file.h"

namespace spot::command {

/// matroskademux starts its segment at the first block, and again at any that is earlier, so the
/// first picture comes too soon. With this, the segments that pass `pad` keep the file's own times.
void keepMatroskaTimes(GstPad* pad);

/// qtdemux 1.22 ends a track when its own time, before the edit list, reaches the movie's duration.
/// So a clip whose start was trimmed loses as much from its end. With this, the bytes that a file
/// source gives on `pad` state no duration.
void hideDuration(GstPad* pad, IsoField duration);

/// Coded sound begins with packets that only prime its decoder, and an edit list skips them. qtmux
/// drops those, and with them the start of the sound. So they pass as if they were to be heard, and
/// the edit list is put into the finished file.
class Priming {
 public:
  /// `pad` feeds the muxer's track of that index, from 0.
  Priming(GstPad* pad, size_t track);

  /// Throws Error.
  void writeEditList(const std::filesystem::path& path) const;

 private:
  void onBuffer(GstPad* pad, GstBuffer* buffer);

  size_t track_;
  bool started_ = false;
  Duration length_{};
};

/// qtmux takes a track's length from its times of decoding. Where pictures are reordered and grow
/// sparse towards the end, that leaves the last ones outside the edit list.
class VideoLength {
 public:
  /// `pad` feeds the muxer's first track.
  explicit VideoLength(GstPad* pad);

  /// Throws Error.
  void writeEditList(const std::filesystem::path& path) const;

 private:
  Duration start_ = Duration::max();
  Duration end_{};
};

}  // namespace spot::command
