// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "base/owned.h"
#include "command/output_file.h"
#include "two_pass/footage.h"

namespace spot::command {

struct Tile {
  two_pass::FrameNumber frame = 0;
  BoxF box;  ///< In the picture as shown.
  std::string caption;
};

class ContactSheet {
 public:
  /// Throws Error unless the name is a JPEG's or a PNG's.
  static void checkName(const std::filesystem::path& path);

  /// Each of the tiles, of which there must be one, shows `zoom` times its box.
  ContactSheet(std::span<const Tile> tiles, float zoom);

  bool shows(two_pass::FrameNumber frame) const { return windows_.contains(frame); }
  /// Draws the tiles of one frame, or of all.
  void draw(two_pass::FrameNumber frame, const Picture& picture);
  void draw(two_pass::Footage& footage);

  /// Commits `file`. Throws Error.
  void save(OutputFile& file) const;

 private:
  struct Window {
    int tile;
    BoxF area;
  };

  void drawCaptions(std::span<const Tile> tiles);
  guchar* pixel(int tile, int x, int y) const;

  int columns_;
  plugin::ObjectPtr<GdkPixbuf> pixbuf_;
  std::map<two_pass::FrameNumber, std::vector<Window>> windows_;
};

}  // namespace spot::command
