// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network/openvino.h"

#include <bit>
#include <cmath>
#include <pugixml.hpp>

#include "base/parse.h"

namespace spot::network::openvino {
namespace {

using Element = pugi::xml_node;

/// 16 MiB. The file's size does not bound this, since constants may share their bytes.
constexpr std::size_t kMostFloats = 1 << 22;

std::string_view textOf(Element element, const char* attribute) {
  return element.attribute(attribute).value();
}

/// Of a list such as "1, 3, 128".
Integers integersOf(Element element, const char* attribute) {
  Integers integers;
  std::string_view text = textOf(element, attribute);
  for (std::string_view word; !(word = takePiece(text, ", ")).empty();) {
    const int value = parseNumber<int>(word).value_or(-1);
    if (value < 0 || integers.size() >= kLongestList)
      refuse("a layer's " + std::string(attribute) + " is not a short list of whole numbers");
    integers.push_back(value);
  }
  return integers;
}

/// IEEE 754's binary16.
float fromHalf(unsigned bits) {
  constexpr unsigned kExponent = 0x7C00;
  const float size = (bits & kExponent) == kExponent
                         ? INFINITY
                         : std::bit_cast<float>((bits & 0x7FFF) << 13) * 0x1p112F;
  return bits & 0x8000 ? -size : size;
}

class Reader {
 public:
  Reader(Element net, std::string_view weights) : weights_(weights) {
    for (const Element edge : net.child("edges").children("edge")) {
      sources_[textOf(edge, "to-layer")][edge.attribute("to-port").as_int()] =
          textOf(edge, "from-layer");
    }
    std::size_t count = 0;
    for (const Element layer : net.child("layers").children("layer")) {
      if (++count > kLongestList)
        refuse("it has more than " + std::to_string(kLongestList) + " layers");
      add(layer);
    }
  }

  Graph take() { return std::move(graph_); }

 private:
  void add(Element layer) {
    const std::string_view id = textOf(layer, "id");
    const std::string_view type = textOf(layer, "type");
    std::vector<std::string_view> inputs;
    for (const auto& [port, source] : sources_[id])
      inputs.push_back(constantOf_.contains(source) ? constantOf_[source] : source);
    sources_.erase(id);

    const Element data = layer.child("data");
    if (type == "Parameter")
      graph_.inputs.push_back(id);
    else if (type == "Result" && inputs.size() == 1)
      graph_.outputs.push_back(inputs[0]);
    else if (type == "Const")
      graph_.constants[id] = constant(id, data);
    else if (type == "Convert" && inputs.size() == 1 && graph_.constants.contains(inputs[0]))
      constantOf_[id] = inputs[0];
    else
      graph_.nodes.push_back(translated({type, std::move(inputs), id, {}}, data));
  }

  Tensor constant(std::string_view id, Element data) {
    if (textOf(data, "element_type") != "f16")
      refuse("the constant " + quoted(id) + " is not of 16-bit floats");
    const std::size_t offset = data.attribute("offset").as_ullong();
    const std::size_t size = data.attribute("size").as_ullong();
    if (offset > weights_.size() || size > weights_.size() - offset)
      refuse("its .bin file is cut short, or is another model's");
    if ((floats_ += size / 2) > kMostFloats)
      refuse("its weights take more than 16 MiB");
    Tensor tensor{integersOf(data, "shape"), std::vector<float>(size / 2), {}};
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(weights_.data() + offset);
    for (std::size_t i = 0; i < tensor.floats.size(); ++i)
      tensor.floats[i] = fromHalf(bytes[2 * i] | bytes[2 * i + 1] << 8);
    checkContent(id, tensor);
    return tensor;
  }

  /// With ONNX's name for the operator and for its attributes.
  Node translated(Node node, Element data) {
    static const std::map<std::string_view, std::string_view> kNames = {
        {"AvgPool", "AveragePool"},
        {"Convolution", "Conv"},
        {"GroupConvolution", "Conv"},
        {"Multiply", "Mul"},
        {"PReLU", "PRelu"}};
    if (node.op == "GroupConvolution")
      mergeGroups(node);
    if (kNames.contains(node.op))
      node.op = kNames.at(node.op);
    else if (node.op != "Add" && node.op != "Sigmoid")
      refuse("it uses the operator " + quoted(node.op) + ", which is not supported");

    for (const auto& [theirs, ours] : {std::pair("strides", "strides"),
                                       {"dilations", "dilations"},
                                       {"kernel", "kernel_shape"},
                                       {"pads_begin", "pads"},
                                       {"pads_end", "pads"}}) {
      for (const std::int64_t value : integersOf(data, theirs))
        node.attributes[ours].integers.push_back(value);
    }
    if (const std::string_view padding = textOf(data, "auto_pad");
        !padding.empty() && padding != "explicit")
      node.attributes["auto_pad"].text = padding;
    return node;
  }

  /// Its weights have an axis for the groups, where ONNX has an attribute.
  void mergeGroups(Node& node) {
    const auto found = graph_.constants.find(node.inputs.size() == 2 ? node.inputs[1] : "");
    if (found == graph_.constants.end() || found->second.shape.size() != 5)
      refuse("the GroupConvolution " + quoted(node.output) + " must have weights of its own");
    Integers& shape = found->second.shape;
    node.attributes["group"].integers = {shape[0]};
    shape[1] *= shape[0];
    shape.erase(shape.begin());
  }

  std::string_view weights_;
  std::size_t floats_ = 0;
  /// For each layer, what it reads on each of its ports.
  std::map<std::string_view, std::map<int, std::string_view>> sources_;
  /// For each layer that only widens a constant.
  std::map<std::string_view, std::string_view> constantOf_;
  Graph graph_;
};

}  // namespace

Graph read(Files& files) {
  pugi::xml_document document;
  if (!document.load_buffer_inplace(files.xml.data(), files.xml.size(), pugi::parse_minimal,
                                    pugi::encoding_utf8) ||
      !document.child("net").child("layers"))
    refuse("it is cut short, damaged or not an OpenVINO network");
  return Reader(document.child("net"), files.weights).take();
}

}  // namespace spot::network::openvino
