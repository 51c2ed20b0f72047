// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network_detector/network.h"

#include <algorithm>
#include <cmath>

#include "base/box_text.h"
#include "base/error.h"
#include "base/words.h"
#include "network_detector/coco.h"
#include "scene/labels.h"
#include "scene/selection.h"

namespace spot::network_detector {
namespace {

using namespace std::chrono_literals;
using network::Head;
using network::Model;

constexpr char kPhone[] = "cell phone";

constexpr Traits kYunet = {.file = "yunet_n_320_320.onnx",
                           .padding = 0,
                           .leastSide = 13,
                           .leastThoroughSide = 10,
                           .longestSide = 192,
                           .context = 32,
                           .verifiesUpClose = true,
                           .refreshPeriod = 1s,
                           .boxError = 0.05F,
                           .faintest = 0.27F,
                           .faint = 0.4F,
                           .neutral = 0.57F,
                           .likely = 0.6F,
                           .sure = 0.75F};
constexpr Traits kYolox = {.file = "yolox_nano.onnx",
                           .padding = 114,
                           .leastSide = 10.4F,
                           .leastThoroughSide = 0,
                           .longestSide = 480,
                           .context = 24,
                           .verifiesUpClose = false,
                           .refreshPeriod = 4s,
                           .boxError = 0.03F,
                           .faintest = 0.25F,
                           .faint = 0.25F,
                           .neutral = 0.35F,
                           .likely = 0.45F,
                           .sure = 0.75F};

bool has(const auto& labels, std::string_view label) {
  return std::ranges::find(labels, label) != labels.end();
}

/// Both models give a box as its centre's offset from the cell, and the logarithms of its sides.
BoxF boxIn(std::span<const float> values, int column, int row) {
  constexpr float kMostLog = 8;
  return boxAround({float(column) + values[0], float(row) + values[1]},
                   std::exp(std::min(values[2], kMostLog)),
                   std::exp(std::min(values[3], kMostLog)));
}

void forEachCell(const Head& head, const auto& visit) {
  for (int row = 0; row < head.rows; ++row) {
    for (int column = 0; column < head.columns; ++column)
      visit(head.cell(column, row), column, row);
  }
}

std::shared_ptr<const Model> load(const Traits& traits, int channels,
                                  const std::vector<int>& keep) {
  return network::requireModel(traits.file, {{8, channels}, {16, channels}, {32, channels}}, keep);
}

class Yunet final : public Network {
 public:
  Yunet() : Network(kYunet, {kFaceLabel}, load(kYunet, kChannels, {})) {}

 private:
  enum Channel { kClass, kObjectness, kBox, kLandmarks = kBox + 4, kChannels = kLandmarks + 10 };

  void decodeHead(const Head& head, float least, std::vector<Object>& objects) const override {
    forEachCell(head, [&](std::span<const float> cell, int column, int row) {
      const float square = cell[kClass] * cell[kObjectness];
      if (!(square >= least * least))
        return;
      objects.push_back({boxIn(cell.subspan(kBox), column, row), kFaceLabel, std::sqrt(square)});
      const float* offset = &cell[kLandmarks];
      for (PointF& point : objects.back().landmarks.emplace()) {
        point = {float(column) + offset[0], float(row) + offset[1]};
        offset += 2;
      }
    });
  }
};

class Yolox final : public Network {
 public:
  explicit Yolox(const std::vector<std::string>& labels) : Yolox(labels, classesFor(labels)) {}

 private:
  enum Channel { kBox, kObjectness = kBox + 4, kClasses };

  Yolox(const std::vector<std::string>& labels, std::vector<std::string> classes)
      : Network(kYolox, labels, load(kYolox, kClasses + int(classes.size()), channelsOf(classes))),
        classes_(std::move(classes)) {}

  /// COCO has hardly any cars seen from above, and the model takes them for phones. So where cars
  /// are wanted and phones are not, a phone that nobody holds is a car.
  static std::vector<std::string> classesFor(std::vector<std::string> labels) {
    if (has(labels, "car") && !has(labels, kPhone)) {
      labels.emplace_back(kPhone);
      if (!has(labels, kPersonLabel))
        labels.emplace_back(kPersonLabel);
    }
    return labels;
  }

  static std::vector<int> channelsOf(const std::vector<std::string>& classes) {
    std::vector<int> channels = {kBox, kBox + 1, kBox + 2, kBox + 3, kObjectness};
    for (const std::string& label : classes)
      channels.push_back(kClasses +
                         int(std::ranges::find(kCocoLabels, label) - kCocoLabels.begin()));
    return channels;
  }

  void decodeHead(const Head& head, float least, std::vector<Object>& objects) const override {
    forEachCell(head, [&](std::span<const float> cell, int column, int row) {
      const std::span<const float> scores = cell.subspan(kClasses);
      const auto best = std::ranges::max_element(scores);
      if (const float score = cell[kObjectness] * *best; score >= least)
        objects.push_back({boxIn(cell, column, row), classes_[best - scores.begin()], score});
    });
  }

  void relabel(std::vector<Object>& objects) const override {
    if (classes_.size() == labels().size())
      return;
    for (Object& object : objects) {
      const auto holds = [&](const Object& other) {
        return other.label == kPersonLabel && other.confidence >= kYolox.likely &&
               other.box.contains(object.box.center());
      };
      if (object.label == kPhone && std::ranges::none_of(objects, holds))
        object.label = "car";
    }
    std::erase_if(objects, [&](const Object& object) { return !has(labels(), object.label); });
  }

  std::vector<std::string> classes_;  ///< Of the channels that were kept.
};

struct Wanted {
  bool faces = false;
  std::vector<std::string> coco;
};

Wanted parse(std::string_view text) {
  Wanted wanted;
  for (std::string& label : parseLabels(text)) {
    if (label == kFaceLabel) {
      wanted.faces = true;
    } else if (!has(kCocoLabels, label)) {
      std::string known = kFaceLabel;
      for (const std::string_view other : kCocoLabels)
        (known += ", ") += other;
      throw Error(Error::Kind::Setting, "networks: no model finds " + spot::quoted(label) +
                                            ". Choose from " + known + ".");
    } else if (!has(wanted.coco, label)) {
      wanted.coco.push_back(std::move(label));
    }
  }
  return wanted;
}

void moveObject(Object& object, const auto& move) {
  const BoxF box = object.box;
  object.box = boxSpanning(move({box.x, box.y}), move({box.right(), box.bottom()}));
  if (object.landmarks)
    std::ranges::transform(*object.landmarks, object.landmarks->begin(), move);
}

/// Non-maximum suppression.
std::vector<Object> bestOfEach(std::vector<Object> objects) {
  constexpr double kSameObject = 0.45;
  std::ranges::stable_sort(objects, std::greater(), &Object::confidence);
  std::vector<Object> kept;
  for (Object& object : objects) {
    if (std::ranges::none_of(kept, [&](const Object& better) {
          return iou(better.box, object.box) > kSameObject &&
                 confusable(better.label, object.label);
        }))
      kept.push_back(std::move(object));
  }
  return kept;
}

}  // namespace

std::vector<Object> Network::find(network::Runner& runner, const Picture& picture,
                                  const BoxF& window, Size input, Orientation turn,
                                  float least) const {
  const Mapping turning(picture.size(), 1, turn);
  const BoxF seen = turning.toPicture(window);
  std::vector<Object> objects =
      decode(runner.run(picture.turned(turn), seen, Mapping(input, 1, turn).pictureSize(),
                        traits_.padding),
             seen, least);
  for (Object& object : objects)
    moveObject(object, [&](PointF point) { return turning.toFrame(point); });
  return objects;
}

std::vector<Object> Network::decode(std::span<const Head> heads, const BoxF& window,
                                    float least) const {
  std::vector<Object> objects;
  for (const Head& head : heads) {
    const size_t first = objects.size();
    decodeHead(head, least, objects);
    const auto place = [&](PointF point) {
      return PointF{window.x + point.x * window.width / float(head.columns),
                    window.y + point.y * window.height / float(head.rows)};
    };
    for (Object& object : std::span(objects).subspan(first))
      moveObject(object, place);
  }
  std::erase_if(objects, [](const Object& object) { return !wellFormed(object.box); });
  relabel(objects);
  return bestOfEach(std::move(objects));
}

Networks loadNetworks(std::string_view labels) {
  const Wanted wanted = parse(labels);
  Networks networks;
  if (!wanted.coco.empty())
    networks.push_back(std::make_shared<Yolox>(wanted.coco));
  if (wanted.faces)
    networks.push_back(std::make_shared<Yunet>());
  return networks;
}

bool modelsPresent(std::string_view labels) {
  const Wanted wanted = parse(labels);
  return (!wanted.faces || network::findModel(kYunet.file)) &&
         (wanted.coco.empty() || network::findModel(kYolox.file));
}

}  // namespace spot::network_detector
