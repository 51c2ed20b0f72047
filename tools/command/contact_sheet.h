// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "command/output_file.h"
#include "two_pass/analysis.h"

namespace spot::command {

struct Tile {
  two_pass::FrameNumber frame = 0;
  BoxF box;  ///< In the picture as shown.
  std::string caption;
};

/// Throws Error unless the name is a JPEG's or a PNG's.
void checkSheetName(const std::filesystem::path& path);

/// Draws the surroundings of each box, `zoom` times its size, and commits `file`. Throws Error.
void writeContactSheet(std::span<const Tile> tiles, float zoom, two_pass::Footage& footage,
                       OutputFile& file);

}  // namespace spot::command
