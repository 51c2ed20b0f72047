// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/onnx.h"

#include <bit>
#include <cstring>
#include <protozero/pbf_reader.hpp>

namespace spot::network::onnx {
namespace {

using protozero::pbf_reader;

// The keys of fields, by their numbers in onnx.proto.
constexpr std::uint32_t bytesAt(int field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::length_delimited);
}
constexpr std::uint32_t integerAt(int field) {
  return protozero::tag_and_type(field, protozero::pbf_wire_type::varint);
}

std::string_view textOf(pbf_reader& message) {
  const auto view = message.get_view();
  return {view.data(), view.size()};
}

void checkRoom(const auto& list) {
  if (list.size() >= kLongestList)
    refuse("it has a list of more than " + std::to_string(kLongestList) + " entries");
}

template <typename T>
void append(std::vector<T>& list, T value) {
  checkRoom(list);
  list.push_back(std::move(value));
}

/// A repeated field may be packed or not.
void appendIntegers(pbf_reader& message, Integers& list) {
  if (message.wire_type() == protozero::pbf_wire_type::varint)
    return append(list, message.get_int64());
  for (const std::int64_t value : message.get_packed_int64())
    append(list, value);
}

template <typename T>
std::vector<T> unpacked(std::string_view bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty())
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

std::pair<std::string_view, Tensor> readTensor(pbf_reader message) {
  constexpr int kFloat = 1;
  constexpr int kInt64 = 7;
  Tensor tensor;
  std::string_view name;
  std::string_view data;
  std::int64_t type = 0;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case integerAt(1):
      case bytesAt(1):
        appendIntegers(message, tensor.shape);
        break;
      case integerAt(2):
        type = message.get_int64();
        break;
      case bytesAt(4):  // Packed floats and raw data are the same bytes.
      case bytesAt(9):
        data = textOf(message);
        break;
      case bytesAt(8):
        name = textOf(message);
        break;
      case bytesAt(7):
        appendIntegers(message, tensor.integers);
        break;
      default:
        message.skip();
    }
  }
  if (type != kFloat && type != kInt64)
    return {name, {}};
  if (type == kFloat)
    tensor = {std::move(tensor.shape), unpacked<float>(data), {}};
  else if (!data.empty())
    tensor.integers = unpacked<std::int64_t>(data);
  checkContent(name, tensor);
  return {name, std::move(tensor)};
}

std::pair<std::string_view, Attribute> readAttribute(pbf_reader message) {
  std::string_view name;
  Attribute attribute;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesAt(1):
        name = textOf(message);
        break;
      case bytesAt(4):
        attribute.text = textOf(message);
        break;
      case integerAt(3):
      case integerAt(8):
      case bytesAt(8):
        appendIntegers(message, attribute.integers);
        break;
      default:
        message.skip();
    }
  }
  return {name, std::move(attribute)};
}

Node readNode(pbf_reader message) {
  Node node;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesAt(1):
        append(node.inputs, textOf(message));
        break;
      case bytesAt(2):
        if (const std::string_view output = textOf(message); node.output.empty())
          node.output = output;
        break;
      case bytesAt(4):
        node.op = textOf(message);
        break;
      case bytesAt(5):
        checkRoom(node.attributes);
        node.attributes.insert(readAttribute(message.get_message()));
        break;
      default:
        message.skip();
    }
  }
  return node;
}

std::string_view readValueName(pbf_reader message) {
  return message.next(1, protozero::pbf_wire_type::length_delimited) ? textOf(message) : "";
}

Graph readGraph(pbf_reader message) {
  Graph graph;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesAt(1):
        append(graph.nodes, readNode(message.get_message()));
        break;
      case bytesAt(5):
        checkRoom(graph.constants);
        graph.constants.insert(readTensor(message.get_message()));
        break;
      case bytesAt(11):
        append(graph.inputs, readValueName(message.get_message()));
        break;
      case bytesAt(12):
        append(graph.outputs, readValueName(message.get_message()));
        break;
      default:
        message.skip();
    }
  }
  std::erase_if(graph.inputs, [&](auto name) { return graph.constants.contains(name); });
  return graph;
}

}  // namespace

Graph read(std::string_view bytes) {
  try {
    pbf_reader model(bytes.data(), bytes.size());
    if (model.next(7, protozero::pbf_wire_type::length_delimited))
      return readGraph(model.get_message());
  } catch (const protozero::exception&) {
    refuse("it is cut short, damaged or not an ONNX file");
  }
  refuse("it holds no ONNX graph");
}

}  // namespace spot::network::onnx
