// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>

#include "network_detector/network.h"

namespace spot::network_detector {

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
