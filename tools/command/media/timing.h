// SPDX-License-Identifier: LGPL-2.1-or-later
// Mends for the two ways in which GStreamer's demuxers and muxers would move a stream in time.
#pragma once

#include <gst/gst.h>

#include <filesystem>

#include "base/duration.h"

namespace spot::command {

/// matroskademux starts its segment at the first block, and again at any that is earlier, so the
/// first picture comes too soon. With this, the segments that pass `pad` keep the file's own times.
void keepMatroskaTimes(GstPad* pad);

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

}  // namespace spot::command
