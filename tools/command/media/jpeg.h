// SPDX-License-Identifier: LGPL-2.1-or-later
// What gdk-pixbuf neither tells of a JPEG file nor lets one choose. All of this throws Error.
#pragma once

#include <gst/video/video.h>

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

namespace spot::command {

/// How a picture is coded. Coded again in the same way, what was not changed loses little, and the
/// size stays.
class JpegCoding {
 public:
  /// A fine one, for a picture from another format.
  JpegCoding() = default;
  /// That of a file's content.
  explicit JpegCoding(std::string_view file);

  /// libjpeg makes the rest of a file that is cut short grey, and gdk-pixbuf says nothing.
  bool cutShort() const { return cutShort_; }

  /// `frame` is RGB or RGBA. `profile` may be empty.
  void write(const GstVideoFrame& frame, std::string_view profile,
             const std::filesystem::path& path) const;

 private:
  struct Component {
    int horizontalSamples;
    int verticalSamples;
    std::array<unsigned, 64> quantizers;
  };

  std::vector<Component> components_;  ///< Grey, YCbCr, or none for any other kind.
  bool cutShort_ = false;
};

}  // namespace spot::command
