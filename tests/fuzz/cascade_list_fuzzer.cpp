// SPDX-License-Identifier: LGPL-2.1-or-later
#include <cstdint>
#include <cstdlib>

#include "base/error.h"
#include "cascade_detector/classes.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  try {
    for (const auto& entry :
         spot::cascade_detector::parseCascadeList({reinterpret_cast<const char*>(data), size})) {
      if (entry.source.empty() || entry.label.empty() || !(entry.plain || entry.mirrored))
        std::abort();
    }
  } catch (const spot::Error&) {
    // Refusing is a right answer.
  }
  return 0;
}
