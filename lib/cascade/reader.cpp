// SPDX-License-Identifier: LGPL-2.1-or-later
// The XML of opencv_traincascade, and the older one of opencv_haartraining.
#include <cstdint>
#include <limits>
#include <pugixml.hpp>
#include <string>

#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"
#include "cascade/model.h"

namespace spot::cascade {
namespace {

using Element = pugi::xml_node;

constexpr std::string_view kSpace = " \t\r\n";
/// Far above any trained value, and far enough below the range of float that no product overflows.
constexpr double kLargestNumber = 1e12;

[[noreturn]] void refuse(const std::string& reason) { throw Error(Error::Kind::File, reason); }

std::string tagOf(Element element) { return '<' + excerpt(element.name()).append(">"); }

[[noreturn]] void refuseAt(Element element, const std::string& reason) {
  const Element named = element.name() == std::string_view("_") ? element.parent() : element;
  refuse(tagOf(named) + " at byte " + std::to_string(element.offset_debug()) + " " + reason +
         ". The file is damaged: fetch or train it again");
}

Element required(Element parent, const char* name) {
  const Element child = parent.child(name);
  if (!child)
    refuseAt(parent, std::string("has no <") + name + ">");
  return child;
}

/// The entries of a list, of which there must be from 1 to `most`.
auto entries(Element parent, int most = std::numeric_limits<int>::max()) {
  const auto list = parent.children("_");
  const auto count = std::distance(list.begin(), list.end());
  if (count == 0)
    refuseAt(parent, "is empty");
  if (count > most)
    refuseAt(parent, "has more than " + std::to_string(most) + " entries");
  return list;
}

/// The words of an element's text, between which there may be comments.
class Words {
 public:
  explicit Words(Element element) : element_(element), next_(element.first_child()) { skip(); }

  bool done() const { return rest_.empty(); }

  std::string_view word() {
    if (done())
      refuseAt(element_, "has too few values");
    const std::string_view first = rest_.substr(0, rest_.find_first_of(kSpace));
    rest_.remove_prefix(first.size());
    skip();
    return first;
  }

  /// Through double, as OpenCV rounds it.
  float real() { return float(number(-kLargestNumber, kLargestNumber)); }

  std::int64_t integer(std::int64_t least, std::int64_t most) {
    const double value = number(double(least), double(most));
    if (value != std::floor(value))
      refuseAt(element_, "has a fraction where a whole number belongs");
    return std::int64_t(value);
  }

  int integer() { return int(integer(-(1 << 24), 1 << 24)); }

  Box box() { return {integer(), integer(), integer(), integer()}; }

  void end() const {
    if (!done())
      refuseAt(element_, "has too many values");
  }

 private:
  void skip() {
    for (;; next_ = next_.next_sibling()) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpace), rest_.size()));
      if (!rest_.empty() || !next_)
        return;
      rest_ = next_.value();
    }
  }

  double number(double least, double most) {
    const std::string_view text = word();
    const std::optional value = parseNumber<double>(text.substr(text.starts_with('+')));
    if (!value)
      refuseAt(element_, "has \"" + excerpt(text) + "\" where a number such as -1.5 belongs");
    if (!(*value >= least && *value <= most))
      refuseAt(element_, "has " + excerpt(text) + ", which is out of range");
    return *value;
  }

  Element element_;
  Element next_;
  std::string_view rest_;
};

float realIn(Element parent, const char* name) {
  Words words(required(parent, name));
  const float value = words.real();
  words.end();
  return value;
}

int integerIn(Element parent, const char* name) { return Words(required(parent, name)).integer(); }

Size checkedWindow(Size window) {
  if (window.shorterSide() < 3 || window.longerSide() > kLongestWindowSide)
    refuse("its window is " + std::to_string(window.width) + "x" + std::to_string(window.height) +
           "; train it with sides from 3 to " + std::to_string(kLongestWindowSide));
  return window;
}

void checkInside(Element element, const Box& box, const Box& reach, Size window) {
  if (box.width < 0 || box.height < 0 || reach.x < 0 || reach.y < 0 ||
      reach.right() > window.width || reach.bottom() > window.height)
    refuseAt(element, "has a rectangle that is not inside the window");
}

Feature readHaarFeature(Element element, Size window) {
  Feature feature;
  feature.tilted = element.child("tilted") && integerIn(element, "tilted") != 0;
  for (const Element entry : entries(required(element, "rects"), 3)) {
    Words words(entry);
    const Box box = words.box();
    const int side = box.width + box.height;
    checkInside(entry, box, feature.tilted ? Box{box.x - box.height, box.y, side, side} : box,
                window);
    feature.boxes.push_back({box, words.real()});
    words.end();
  }
  return feature;
}

Feature readLbpFeature(Element element, Size window) {
  const Element rect = required(element, "rect");
  Words words(rect);
  const Box cell = words.box();
  words.end();
  checkInside(rect, cell, {cell.x, cell.y, 3 * cell.width, 3 * cell.height}, window);
  return {{{cell, 1}}};
}

void checkTree(Element element, const Tree& tree) {
  if (tree.splits.empty() || tree.leaves.size() != tree.splits.size() + 1)
    refuseAt(element, "has a tree that does not have one more leaf than nodes");
  // Both trainers number a node after its parent, and that rules out cycles.
  std::vector<int> depths(tree.splits.size());
  for (size_t index = 0; index < tree.splits.size(); ++index)
    for (const int next : tree.splits[index].next) {
      if (next >= int(tree.splits.size()) || -next >= int(tree.leaves.size()))
        refuseAt(element, "has a tree that names a node or leaf that is not there");
      if (next <= 0)
        continue;
      if (size_t(next) <= index || depths[next] != 0)
        refuseAt(element, "has a tree with a cycle, or with two ways to one node");
      depths[next] = depths[index] + 1;
      if (depths[next] >= kDeepestTree)
        refuseAt(element, "has a tree more than " + std::to_string(kDeepestTree) + " deep");
    }
}

Split readSplit(Words& words, const Model& model) {
  Split split;
  split.next = {words.integer(), words.integer()};
  split.feature = int(words.integer(0, std::ssize(model.features) - 1));
  if (model.type == FeatureType::Haar) {
    split.threshold = words.real();
    return split;
  }
  for (size_t first = 0; first < split.codes.size(); first += 32)
    split.codes |= std::bitset<256>(std::uint32_t(words.integer(INT32_MIN, UINT32_MAX))) << first;
  return split;
}

Tree readTree(Element element, const Model& model) {
  Tree tree;
  for (Words words(required(element, "internalNodes")); !words.done();)
    tree.splits.push_back(readSplit(words, model));
  for (Words words(required(element, "leafValues")); !words.done();)
    tree.leaves.push_back(words.real());
  checkTree(element, tree);
  return tree;
}

FeatureType readFeatureType(Element root) {
  const std::string_view stages = Words(required(root, "stageType")).word();
  const std::string_view features = Words(required(root, "featureType")).word();
  if (stages != "BOOST" || (features != "HAAR" && features != "LBP"))
    refuse("it is a " + std::string(features == "ICF" ? "soft " : "") + "cascade of " +
           excerpt(features) + " features in " + excerpt(stages) +
           " stages; use one of HAAR or LBP features in BOOST stages");
  return features == "LBP" ? FeatureType::Lbp : FeatureType::Haar;
}

Model readCurrentFormat(Element root) {
  Model model;
  model.type = readFeatureType(root);
  model.window = checkedWindow({integerIn(root, "width"), integerIn(root, "height")});
  const auto readFeature = model.type == FeatureType::Lbp ? readLbpFeature : readHaarFeature;
  for (const Element feature : entries(required(root, "features")))
    model.features.push_back(readFeature(feature, model.window));
  for (const Element element : entries(required(root, "stages"), kMostStages)) {
    Stage& stage = model.stages.emplace_back();
    stage.threshold = realIn(element, "stageThreshold");
    for (const Element tree : entries(required(element, "weakClassifiers")))
      stage.trees.push_back(readTree(tree, model));
  }
  return model;
}

int readOldBranch(Element node, const char* leafName, const char* nodeName, Tree& tree) {
  if (!node.child(leafName))
    return integerIn(node, nodeName);
  tree.leaves.push_back(realIn(node, leafName));
  return 1 - int(tree.leaves.size());
}

Tree readOldTree(Element element, Model& model) {
  Tree tree;
  for (const Element node : entries(element)) {
    Split& split = tree.splits.emplace_back();
    split.feature = int(model.features.size());
    model.features.push_back(readHaarFeature(required(node, "feature"), model.window));
    split.threshold = realIn(node, "threshold");
    split.next = {readOldBranch(node, "left_val", "left_node", tree),
                  readOldBranch(node, "right_val", "right_node", tree)};
  }
  checkTree(element, tree);
  return tree;
}

/// Like OpenCV 4, this runs the stages one after another, whatever their <parent> and <next>.
Model readOldFormat(Element root) {
  Model model;
  Words size(root.child("size"));
  model.window = checkedWindow({size.integer(), size.integer()});
  for (const Element element : entries(required(root, "stages"), kMostStages)) {
    Stage& stage = model.stages.emplace_back();
    stage.threshold = realIn(element, "stage_threshold");
    for (const Element tree : entries(required(element, "trees")))
      stage.trees.push_back(readOldTree(tree, model));
  }
  return model;
}

}  // namespace

Model readModel(std::string_view xml) {
  if (xml.empty())
    refuse("it is empty; fetch it again");
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_minimal);
  const Element top = document.document_element();
  if (top.name() == std::string_view("html"))
    refuse("it is a web page; download the raw XML file instead");
  if (top.name() != std::string_view("opencv_storage"))
    refuse("it is not an XML file with <opencv_storage> at its root; name a cascade's .xml file");
  if (!parsed)
    refuse("it is cut short or damaged at byte " + std::to_string(parsed.offset) + " (" +
           parsed.description() + "); fetch it again");

  const Element root = top.find_child([](Element node) { return *node.name() != '\0'; });
  if (root.child("stageType"))
    return readCurrentFormat(root);
  if (root.child("size"))
    return readOldFormat(root);
  refuse("it holds " + tagOf(root ? root : top) + " and no cascade; name a Haar or LBP cascade");
}

}  // namespace spot::cascade
