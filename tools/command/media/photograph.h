// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/owned.h"
#include "command/media/jpeg.h"

namespace spot::command {

/// A still picture, turned upright, as one frame of RGB or RGBA. Of all else in its file it keeps
/// only the colour profile, without which the same values are other colours.
class Photograph {
 public:
  /// Null if the file is no photograph. Throws Error if it is one that cannot be read.
  static std::shared_ptr<const Photograph> read(const std::filesystem::path& path);

  /// Whether the name's extension is that of a format that write() knows.
  static bool canWrite(const std::filesystem::path& path);

  const GstVideoInfo& info() const { return info_; }
  GstSample* sample() const { return sample_.get(); }
  /// What its file has that no output keeps.
  const std::vector<std::string>& extras() const { return extras_; }

  /// Writes `result`, which was made from this and has its format. Throws Error.
  void write(GstSample* result, const std::filesystem::path& path) const;

 private:
  GstVideoInfo info_{};
  plugin::SamplePtr sample_;
  std::vector<std::string> extras_;
  std::string profile_;
  JpegCoding jpeg_;
};

}  // namespace spot::command
