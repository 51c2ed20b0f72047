// SPDX-License-Identifier: LGPL-2.1-or-later
// The parts of an ONNX file that describe a graph. All views point into the file's bytes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace spot::network::onnx {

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
Graph read(std::string_view bytes);

/// Throws such an Error.
[[noreturn]] void refuse(const std::string& cause);

/// A name from the file, made short and printable for a message.
std::string quoted(std::string_view name);

}  // namespace spot::network::onnx
