// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/embedding.h"

#include <cmath>
#include <numeric>

namespace spot::identity {

void Embedding::add(const Embedding& other, float weight) {
  for (int i = 0; i < kLength; ++i)
    values[i] += weight * other.values[i];
}

Embedding Embedding::normalized() const {
  Embedding unit;
  if (const float square = similarity(*this, *this); std::isnormal(square))
    unit.add(*this, 1 / std::sqrt(square));
  return unit;
}

float similarity(const Embedding& a, const Embedding& b) {
  return std::transform_reduce(a.values.begin(), a.values.end(), b.values.begin(), 0.F);
}

}  // namespace spot::identity
