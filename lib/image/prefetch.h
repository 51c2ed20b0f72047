// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

namespace spot {

/// Asks for part of a row that will soon be read. The rows of a window are too short and too far
/// apart for the processor to fetch ahead by itself. GCC would drop a call that is not inlined.
[[gnu::always_inline]] inline void prefetch(const std::uint8_t* bytes, int count) {
  constexpr int kCacheLine = 64;
  for (int byte = 0; byte < count; byte += kCacheLine)
    __builtin_prefetch(bytes + byte);
  if (count > 0)
    __builtin_prefetch(bytes + count - 1);
}

}  // namespace spot
