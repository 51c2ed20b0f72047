// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <string>

#include "command/elements.h"

namespace spot::command {

struct Container {
  const char* extensions;
  const char* muxer;
  const char* codec;         ///< For video whose own does not fit.
  const char* soundEncoder;  ///< Likewise, as a launch line.

  bool hasEditLists = false;

  /// The container that a file of that name has, or null.
  static const Container* of(const std::filesystem::path& path);
  static std::string allExtensions();

  /// The name of the muxer's pad template for a stream with those caps; null if it takes none.
  const char* padFor(const GstCaps* caps) const;
};

}  // namespace spot::command
