// SPDX-License-Identifier: LGPL-2.1-or-later
// The streams that go into an output beside the video: copied where its container allows.
#pragma once

#include <string>
#include <vector>

#include "command/media/containers.h"
#include "command/media/encoding.h"
#include "command/media/media.h"

namespace spot::command {

struct CarriedStream {
  StreamId id;
  bool decoded;    ///< `bin` takes it so, and otherwise as it is stored.
  ElementPtr bin;  ///< Gives what the muxer takes.
  const char* muxerPad;
};

/// Adds to `changes` each stream that is coded again or left out.
std::vector<CarriedStream> carryStreams(const Media& media, const Container& container,
                                        const Encoding& encoding,
                                        std::vector<std::string>& changes);

}  // namespace spot::command
