// SPDX-License-Identifier: LGPL-2.1-or-later
// What the user asks of `spotter redact`, checked before any work starts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command/media/encoding.h"
#include "command/redact/first_pass.h"
#include "command/redact/sparing.h"
#include "scene/selection.h"

namespace spot::command {

/// One box of --hide.
struct TypedBox {
  std::string text;
  Duration time{};
  BoxF box;  ///< In the picture as shown.
};

struct RedactRequest {
  /// `folder` says that the input is one. Throws Error.
  RedactRequest(const Arguments& arguments, bool folder);

  /// Whether it asks for more than one pass can do.
  bool needsTwoPasses() const { return !sparing.empty() || !boxes.empty() || tracks || saveTracks; }

  /// Throws Error if spoteffect's `labels` has one that is not among `possible`.
  void checkLabels(const std::set<std::string>& possible) const;

  bool folder;
  bool partial;
  Encoding encoding;
  Search search;
  std::vector<std::string> properties;  ///< For spoteffect.
  Selection selection;                  ///< What those select.
  Sparing sparing;
  std::vector<TypedBox> boxes;
  std::optional<std::string> tracks;
  std::optional<std::string> saveTracks;
  std::optional<std::string> review;
};

/// The options that RedactRequest reads.
Options redactOptions();

}  // namespace spot::command
