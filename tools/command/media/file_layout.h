// SPDX-License-Identifier: LGPL-2.1-or-later
// What GStreamer's demuxers pass over in silence: tracks that they have no caps for, and a file's
// ending before its headers say that it does.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spot::command {

struct FileLayout {
  bool isMatroska = false;
  double share = 1;                 ///< Of the bytes that the headers promise.
  std::vector<std::string> extras;  ///< Such as "the timecode".
};

/// Knows MP4 and QuickTime, Matroska, AVI and MXF. Any other file is taken to be whole.
FileLayout readLayout(const std::filesystem::path& path);

}  // namespace spot::command
