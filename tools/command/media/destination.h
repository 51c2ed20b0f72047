// SPDX-License-Identifier: LGPL-2.1-or-later
// Where a job's pictures go.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "command/media/encoding.h"
#include "command/media/media.h"
#include "command/pipeline.h"

namespace spot::command {

class Destination {
 public:
  virtual ~Destination() = default;

  /// Adds its elements, and returns the one that takes upright pictures.
  virtual GstElement* addTo(Pipeline& pipeline) = 0;
  /// After addTo(): the element that takes another of the source's streams, or null.
  virtual GstElement* inputFor(StreamId) const { return nullptr; }
  /// When the pipeline has played. Throws Error.
  virtual void finish() {}

  /// What will not be as in the source, such as "sound track 2 is left out".
  std::vector<std::string> changes;
};

std::unique_ptr<Destination> makeWindow();

/// A file of the kind that its extension names, which must suit `media`. Throws Error.
std::unique_ptr<Destination> makeFile(const Media& media, const std::filesystem::path& path,
                                      const Encoding& encoding);

}  // namespace spot::command
