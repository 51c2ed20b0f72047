// SPDX-License-Identifier: LGPL-2.1-or-later
// A network as its file describes it, in ONNX's operators. All views point into the file's bytes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace spot::network {

/// Of nodes, of constants, and of the entries of any list but a constant's floats.
inline constexpr std::size_t kLongestList = 4096;

using Integers = std::vector<std::int64_t>;

/// A constant of 32-bit floats, all within 1e9, or of 64-bit integers. Other types are left empty.
struct Tensor {
  Integers shape;
  std::vector<float> floats;
  Integers integers;
};

struct Attribute {
  Integers integers;
  std::string_view text;
};

struct Node {
  std::string_view op;
  std::vector<std::string_view> inputs;
  std::string_view output;
  std::map<std::string_view, Attribute> attributes;

  /// An attribute's value, or `otherwise` if the node has none of that name.
  Integers integers(std::string_view name, const Integers& otherwise) const;
  std::string_view text(std::string_view name, std::string_view otherwise) const;
};

struct Graph {
  std::vector<Node> nodes;
  std::map<std::string_view, Tensor> constants;
  std::vector<std::string_view> inputs;  ///< Without those that are constants.
  std::vector<std::string_view> outputs;
};

/// Throws Error with the cause alone: the caller names the file and the remedy.
[[noreturn]] void refuse(const std::string& cause);

/// Refuses a constant that does not fill its shape, or holds wild numbers.
void checkContent(std::string_view name, const Tensor& tensor);

}  // namespace spot::network
