// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <vector>

#include "network_detector/network.h"

namespace spot::network_detector {

struct Patch {
  int side;    ///< In input pixels.
  float span;  ///< In the object's longer sides.

  BoxF around(const BoxF& box) const {
    return boxAround(box.center(), span * box.longerSide(), span * box.longerSide());
  }
};

/// The one of `found` that overlaps `box` most, if by `leastIou`.
std::optional<Object> nearestTo(const BoxF& box, const std::vector<Object>& found, double leastIou);

/// Looks for one object on a small patch around its box. The cost does not depend on the size of
/// the object or of the picture. For one thread at a time.
class PatchVerifier {
 public:
  /// `network` must outlive it.
  explicit PatchVerifier(const Network& network) : network_(network), runner_(network.model()) {}

  /// The part of the picture that it searches at the least.
  static BoxF areaAround(const BoxF& box);
  std::optional<Object> verify(const Picture& picture, const BoxF& box, Orientation turn,
                               float leastScore);

 private:
  const Network& network_;
  network::Runner runner_;
};

}  // namespace spot::network_detector
