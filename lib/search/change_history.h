// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <optional>

#include "background/motion.h"
#include "image/plane.h"

namespace spot::search {

/// Adds up the motion of the frames since windows were last searched, and knows when it has missed
/// some.
class ChangeHistory {
 public:
  /// A block counts as changed from `leastChange` pixels.
  explicit ChangeHistory(int leastChange = 1) : leastChange_(std::uint8_t(leastChange)) {}

  /// Takes in the next frame. `motion` is null if the frame has none.
  void record(const background::Motion* motion, Size picture);

  /// What changed in the last `frames` frames, valid until the next call. Null means that anything
  /// may have.
  const background::Motion* changesIn(int frames);

 private:
  /// Ages stop here, and a longer question is answered with "anything".
  static constexpr int kOldest = 255;

  std::uint8_t leastChange_;
  std::optional<background::Motion> last_;
  int unbrokenFrames_ = 0;
  Image<std::uint8_t> ages_;  ///< Frames since each block changed.
  Image<std::uint32_t> integral_;
  background::Motion sum_;
  int quietFrames_ = 0;  ///< Since any block changed.
  bool sumIsZero_ = false;
};

}  // namespace spot::search
