// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/geometry.h"

namespace spot::cascade {

struct Model;
struct Program;

/// A boosted cascade of Haar or LBP features, validated and compiled for the Scanner. It never
/// changes, so copies are cheap and any number of threads may use one.
class Cascade {
 public:
  /// Reads a file in either of OpenCV's XML formats. Anything but the path of a file is taken as a
  /// short name, such as "profileface" or "lbpcascade_frontalface.xml", and looked for in the
  /// folders of SPOTTER_CASCADE_PATH and then in OpenCV's. Throws Error.
  static Cascade load(const std::string& nameOrPath);
  /// The same from a file's content. Messages call it `path`.
  static Cascade parse(std::string_view xml, const std::string& path);

  /// Finds in a window what this one finds in the window's left-right mirror image.
  Cascade mirrored() const;

  /// The file that it came from.
  const std::string& path() const { return path_; }
  Size window() const;
  int stageCount() const;
  const Program& program() const { return *program_; }

 private:
  Cascade(Model model, std::string path);

  std::string path_;
  std::shared_ptr<const Model> model_;
  std::shared_ptr<const Program> program_;
};

}  // namespace spot::cascade
