// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>

namespace spot::identity {

/// What the network makes of a face, or a sum of those. It is biometric data: nothing may log or
/// export one.
struct Embedding {
  static constexpr int kLength = 256;

  std::array<float, kLength> values{};

  void add(const Embedding& other, float weight = 1);
  /// Of length 1, or all zeros.
  Embedding normalized() const;
};

/// The cosine, for two that are normalized.
float similarity(const Embedding& a, const Embedding& b);

}  // namespace spot::identity
