// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/graph.h"

#include <cmath>

#include "base/error.h"

namespace spot::network {

Integers Node::integers(std::string_view name, const Integers& otherwise) const {
  const auto found = attributes.find(name);
  return found == attributes.end() ? otherwise : found->second.integers;
}

std::string_view Node::text(std::string_view name, std::string_view otherwise) const {
  const auto found = attributes.find(name);
  return found == attributes.end() ? otherwise : found->second.text;
}

void checkContent(std::string_view name, const Tensor& tensor) {
  double count = 1;
  for (const std::int64_t side : tensor.shape)
    count *= side < 0 ? NAN : double(side);
  if (count != double(tensor.floats.size() + tensor.integers.size()))
    refuse("the constant " + quoted(name) + " does not have the size that it states");
  int unusable = 0;
  for (const float value : tensor.floats)
    unusable += !(std::abs(value) <= 1e9F);
  if (unusable > 0)
    refuse("the constant " + quoted(name) + " holds numbers that are not finite, or beyond 1e9");
}

void refuse(const std::string& cause) { throw Error(Error::Kind::File, cause); }

}  // namespace spot::network
