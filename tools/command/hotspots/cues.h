// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <string>

#include "formats/exporter.h"

namespace spot::command {

/// Writes WebVTT in which a cue lasts until an object has moved, come or gone. That keeps the
/// page's spots still, and the file small.
class CueWriter {
 public:
  /// Frames come in order.
  void add(formats::Record frame);
  std::string finish();

 private:
  void endCue();

  formats::Exporter exporter_;
  std::optional<formats::Record> cue_;
  std::string text_;
};

}  // namespace spot::command
