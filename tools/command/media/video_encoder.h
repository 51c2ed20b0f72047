// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

#include "command/media/containers.h"
#include "command/media/encoding.h"
#include "command/media/media.h"

namespace spot::command {

/// Codes pictures as like a source's as a container and the user's options allow.
struct VideoEncoder {
  /// Adds to `changes` what cannot be as in the source. Throws Error.
  VideoEncoder(const Media& media, const Container& container, const Encoding& encoding,
               std::vector<std::string>& changes);

  ElementPtr bin;  ///< Takes pictures of any format and size, and keeps to the first one's size.
  const char* muxerPad;
};

}  // namespace spot::command
