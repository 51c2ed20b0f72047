// SPDX-License-Identifier: LGPL-2.1-or-later
// The file between spotframe's two passes: a track file with one object, the window. All of this
// may throw Error.
#pragma once

#include <deque>
#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "base/video_buffer.h"
#include "formats/record.h"
#include "formats/track_file.h"
#include "track_files/frame_stamps.h"

namespace spot::plugin {

class PlanWriter {
 public:
  explicit PlanWriter(std::string path);

  /// Notes a frame whose window is not yet known.
  void await(const VideoBuffer& frame, const GstSegment& segment, bool cut);
  /// Gives the oldest of those its window, of `size` and around `center` in picture coordinates.
  void write(PointF center, Size size);
  void flush();
  void discard() { awaited_.clear(); }

 private:
  struct Awaited {
    formats::Record record;
    Mapping mapping;
    Size grid;
  };

  void check();

  std::string path_;
  std::ofstream file_;
  FrameCounter frames_;
  std::deque<Awaited> awaited_;
};

class PlanReader {
 public:
  explicit PlanReader(const std::string& path);

  /// Of its window, in frame coordinates; none if the file gives it none.
  std::optional<PointF> centerIn(const VideoBuffer& frame, const GstSegment& segment);

 private:
  std::unique_ptr<formats::TrackFile> file_;
  FrameCounter frames_;
};

}  // namespace spot::plugin
