// SPDX-License-Identifier: LGPL-2.1-or-later
// Putting an input's pictures through a chain of elements, with a progress bar.
//
// Every pass over an input gives its chain the same pictures with the same timestamps: as they are
// stored, with their orientation in a tag, which is how track files describe them. A chain is a bin
// from makeChain(), and serves for one pass. All of this throws Error and Interrupted.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "command/media/destination.h"
#include "command/output_file.h"

namespace spot::command {

/// Begins a chain that wants upright pictures.
inline constexpr const char* kTurnUpright =
    "videoconvert ! videoflip video-direction=auto ! videoconvert";

struct Pass {
  std::string activity;  ///< For the progress bar, such as "Searching".
  /// Called for each message on the bus, on the caller's thread.
  std::function<void(GstMessage*)> onMessage = {};
  /// The chain writes a file of its own, which --partial keeps after an interruption.
  bool writes = false;
};

struct Outcome {
  size_t frames = 0;
  Duration length{};
};

/// Only decodes. The chain may end in a sink, or in nothing.
Outcome analyse(const Media& media, GstElement* chain, const Pass& pass);

/// Makes a video or a photograph from another, upright, and as like it as can be. Of the source's
/// tags it keeps only the languages, and of its other streams only sound and subtitles.
class Job {
 public:
  /// Checks all that it can and names what cannot be kept, so make it before a first pass. An
  /// `output` of "-" is a window. `media` must outlive it.
  Job(const Media& media, const std::string& output, const Encoding& encoding);

  /// The chain may change the picture's size and format. The output gets its name at the end.
  Outcome run(GstElement* chain, Pass pass);

  /// The two halves of run(), for a file that waits for others. Between them it is at temporary().
  void write(GstElement* chain, Pass pass);
  const std::filesystem::path& temporary() const { return file_.value().temporary(); }
  void commit();

  /// After run(): a line on what was written, and in what time since the job was made.
  std::string summary() const;

 private:
  const Media& media_;
  std::optional<OutputFile> file_;
  std::unique_ptr<Destination> destination_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Outcome outcome_;
};

}  // namespace spot::command
