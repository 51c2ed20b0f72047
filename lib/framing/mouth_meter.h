// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>

#include "base/duration.h"
#include "image/picture.h"

namespace spot::framing {

/// Tells how much one face's mouth moves: the change around it that the head's own motion leaves
/// unexplained, beyond that around the eyes and the nose.
class MouthMeter {
 public:
  void measure(const Picture& picture, const BoxF& face, Duration time);
  /// From 0 for a still mouth to 1 for speech, over about the last second.
  float activity() const;

 private:
  Image<std::uint8_t> before_;
  Image<std::uint8_t> after_;
  BoxF box_;  ///< Where before_ is from.
  Duration time_{};
  int measurements_ = 0;
  float moving_ = 0;  ///< The share of recent measurements in which the mouth moved.
};

}  // namespace spot::framing
