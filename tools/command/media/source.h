// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "command/media/media.h"
#include "command/pipeline.h"

namespace spot::command {

/// The elements that read an input and decode its main video. It must outlive the playing.
class Source {
 public:
  /// Is shown every stream, from a streaming thread. For any but the main video it gives the
  /// element to link it to, or null to throw it away.
  using Route = std::function<GstElement*(GstPad*, StreamId)>;

  Source(Pipeline& pipeline, const Media& media, Route route = {});

  /// Gives the decoded pictures.
  GstElement* pictures() const { return pictures_; }
  bool hasAllStreams() const { return hasAllStreams_; }

  size_t frames() const { return frames_; }
  /// The stream time at which the last picture ended, and the last of the video's packets.
  Duration decoded() const { return decoded_; }
  Duration read() const { return read_; }

 private:
  void addPhotograph(const Photograph& photograph);
  void addVideo(const Media& media);
  void onStream(GstPad* pad);
  static GstPadProbeReturn onFirstData(GstPad*, GstPadProbeInfo* info, gpointer self);
  void onAllStreams();

  Pipeline& pipeline_;
  bool isFile_;
  Route route_;
  GstElement* packets_ = nullptr;
  GstElement* pictures_;
  std::mutex mutex_;  // Guards counts_.
  std::map<StreamKind, int> counts_;
  std::atomic<bool> hasAllStreams_ = false;
  std::atomic<size_t> frames_ = 0;
  std::atomic<Duration> decoded_{};
  std::atomic<Duration> read_{};
};

/// Adds a decoder that feeds `next`, and returns it.
GstElement* addDecoder(Pipeline& pipeline, GstElement* next);

}  // namespace spot::command
