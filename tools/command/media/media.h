// SPDX-License-Identifier: LGPL-2.1-or-later
// What an input holds, found out before any work starts.
#pragma once

#include <gst/video/video.h>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/duration.h"
#include "base/geometry.h"
#include "command/elements.h"
#include "command/media/file_layout.h"
#include "command/subcommand.h"

namespace spot::command {

class Photograph;

enum class StreamKind { Video, Sound, Subtitles, Data };

/// Tells a stream from the others each time that its input is read.
struct StreamId {
  StreamKind kind;
  int number;  ///< Among those of its kind, from 1.

  auto operator<=>(const StreamId&) const = default;
};

/// The stream that is worked on.
inline constexpr StreamId kMainVideo{StreamKind::Video, 1};

struct Stream {
  StreamId id;
  CapsPtr caps;          ///< As it is stored.
  unsigned bitRate = 0;  ///< Per second; 0 if it is not known.
};

struct Media {
  std::string location;  ///< A path or a URI.
  bool isFile = true;
  FileLayout layout;
  bool partial = false;              ///< --partial was given.
  std::optional<Duration> duration;  ///< A camera has none.

  /// The pictures as they are decoded, and what turns them upright. Chains get them so, with a tag,
  /// as they would from decodebin. A photograph is upright already.
  GstVideoInfo info{};
  GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY;

  std::vector<Stream> streams;      ///< The main video is first. A photograph has none.
  std::vector<std::string> extras;  ///< What no output keeps, such as "the timecode".
  std::set<std::string> tags;       ///< The names of those that say more than how to play it.
  std::shared_ptr<const Photograph> photograph;

  Size size() const { return {info.width, info.height}; }
};

inline constexpr Option kPartialOption{
    "partial", nullptr,
    "Keep what was done if the input is cut short or the job is interrupted. The exit status is "
    "still not 0"};

/// Opens a video, a photograph, a URI or a V4L2 device. Throws Error, also if it has no picture, or
/// is cut short and `partial` is not set.
Media openMedia(const std::string& location, bool partial = false);

}  // namespace spot::command
