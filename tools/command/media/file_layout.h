// SPDX-License-Identifier: LGPL-2.1-or-later
// What GStreamer's demuxers pass over in silence, or get wrong.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "command/media/binary_file.h"

namespace spot::command {

struct FileLayout {
  bool isMatroska = false;
  double share = 1;                 ///< Of the bytes that the headers promise.
  std::vector<std::string> extras;  ///< Such as "the timecode".
  bool fullRange = false;           ///< The video's colr box says so, which qtdemux 1.22 misreads.
  /// Where an MP4 file with edit lists states its duration.
  IsoField duration{};
  size_t listedStreams = 0;  ///< Of a transport stream.
};

/// Knows MP4 and QuickTime, Matroska, AVI, MXF and transport streams. The last, and any other
/// file, is taken to be whole.
FileLayout readLayout(const std::filesystem::path& path);

}  // namespace spot::command
