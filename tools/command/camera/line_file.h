// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "command/camera/outlet.h"

namespace spot::command::camera {

/// Appends to a file, which it opens for each line, so that the file can be rotated. Lines that
/// cannot be written, as on a full disk, are counted in a warning.
class LineFile : public Outlet {
 public:
  /// "-" is the standard output. Throws Error if the file cannot be opened.
  explicit LineFile(std::string path);

  void write(const std::string& line) override;
  void finish() override;

 private:
  /// Whole or not at all. Returns 0, or an errno.
  int append(const std::string& text) const;

  std::string path_;
  size_t lost_ = 0;  ///< Since the last line that was written.
};

}  // namespace spot::command::camera
