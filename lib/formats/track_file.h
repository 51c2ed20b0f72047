// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "image/frame.h"
#include "scene/keyframes.h"
#include "scene/scene.h"

namespace spot::formats {

/// What ties a line of a file to a frame of the video.
enum class Match {
  Auto,  ///< Time where the file has it, else timecode, else the frame's number.
  Time,
  Timecode,
  Frame,
};

/// Whether a file's boxes are keyframes, with nothing to see before the first or after the last.
enum class Follow {
  /// If it leaves out frames, and half of its ids have boxes on no more than half of theirs.
  Auto,
  Always,
  Never,
};

struct ImportOptions {
  Follow follow = Follow::Auto;
  // For objects that have none:
  std::string label{};
  float (*weightOf)(float confidence) = [](float) { return 0.F; };
  /// Gives the same text for all spellings of one source.
  std::string (*fold)(std::string_view) = [](std::string_view text) { return std::string(text); };
};

/// Where a frame is in its video.
struct Playhead {
  std::int64_t frame = 0;
  Duration time{};
  Duration duration{};
  std::string timecode;
  Size size;
  bool continues = false;  ///< It follows the playhead that was asked for last.
  Orientation orientation{};
};

/// A JSON Lines or MOT file. All of it is checked when it is opened, but only an index is kept.
class TrackFile {
 public:
  /// Both throw Error, with the line number where a line is at fault.
  static std::unique_ptr<TrackFile> open(const std::string& path, Match match,
                                         const ImportOptions& options = {});
  static std::unique_ptr<TrackFile> open(std::unique_ptr<std::istream> input,
                                         const std::string& name, Match match,
                                         const ImportOptions& options = {});
  virtual ~TrackFile() = default;

  /// What the file says of a frame, at that frame's size; nothing if it does not cover the frame.
  virtual std::optional<Scene> sceneAt(const Playhead& playhead) = 0;
  /// The objects that were on their way between two keyframes in the last sceneAt().
  virtual const std::vector<Span>& spans() const = 0;
  /// Those of its objects, each once.
  virtual std::vector<std::string> names() const = 0;
  /// About what was odd in the file, but not wrong. The first sceneAt() may add to them.
  virtual std::vector<std::string> warnings() const = 0;
};

}  // namespace spot::formats
