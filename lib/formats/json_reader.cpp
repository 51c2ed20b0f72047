// SPDX-License-Identifier: LGPL-2.1-or-later
// The parser's events go straight into a frame, so a hostile line never becomes a tree in memory.
#include "formats/json_reader.h"

#include <nlohmann/json.hpp>
#include <variant>

#include "base/box_text.h"
#include "base/parse.h"
#include "base/words.h"
#include "formats/line_reader.h"
#include "formats/record.h"

namespace spot::formats {
namespace {

using Json = nlohmann::json;

constexpr int kDeepest = 64;
constexpr double kLatestSeconds = 2e9;
constexpr size_t kMostSearchedLabels = 1000;

struct Null {};
struct List {};
struct Map {};

class FrameBuilder : public nlohmann::json_sax<Json> {
 public:
  explicit FrameBuilder(size_t lineLength) : lineLength_(lineLength) {}

  JsonFrame take() && {
    if (!hasObjects_) {
      throw ParseError(isEvent_ ? "it is a track event, not a frame. Export without events=true."
                                : "it has no \"objects\". Is this a file from spotexport?");
    }
    Scene& scene = frame_.scene;
    if ((scene.size.width == 0) != (scene.size.height == 0))
      throw ParseError(
          R"(it has only one of "width" and "height". Give the frame's size, or none.)");
    for (int i = 0; i < int(scene.objects.size()); ++i) {
      const int parent = scene.objects[i].parent;
      if (parent >= int(scene.objects.size()) || parent == i)
        throw ParseError(R"("parent" must be the place of another of its "objects", from 0.)");
    }
    restoreExactBoxes();
    return std::move(frame_);
  }

  bool null() override { return accept(Null{}); }
  bool boolean(bool value) override { return accept(value); }
  bool number_integer(number_integer_t value) override { return accept(double(value)); }
  bool number_unsigned(number_unsigned_t value) override { return accept(double(value)); }
  bool number_float(number_float_t value, const string_t&) override { return accept(value); }
  bool string(string_t& value) override { return accept(std::string_view(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_object(size_t) override { return accept(Map{}) && descend(); }
  bool start_array(size_t) override { return accept(List{}) && descend(); }

  bool key(string_t& key) override {
    key_ = lowered(key);
    return true;
  }

  bool end_object() override {
    if (--depth_ == kInList && list_ == Listed::Objects)
      finishObject(frame_.scene.objects.back());
    else if (depth_ == kInList && list_ == Listed::Coverage)
      finishCoverage(frame_.scene.coverage.labels.back());
    return true;
  }

  bool end_array() override {
    if (--depth_ == kInFrame)
      list_ = Listed::Nothing;
    else if (depth_ == kInItem)
      numbers_ = nullptr;
    return true;
  }

  bool parse_error(size_t position, const std::string& token, const Json::exception&) override {
    if (position > lineLength_)
      throw TruncatedLine(
          "it stops before its end. Each frame must be one whole line, as from 'jq -c'.");
    throw ParseError(
        "it is not valid JSON in UTF-8 at column " + std::to_string(position) + ", near " +
        spot::quoted(token.substr(token.size() - std::min<size_t>(token.size(), 30))) + ".");
  }

 private:
  enum Depth { kOutside, kInFrame, kInList, kInItem };
  enum class Listed { Nothing, Objects, Coverage };
  using Value = std::variant<Null, bool, double, std::string_view, List, Map>;

  /// What is known of an object or a label's coverage only once it is closed.
  struct Item {
    std::vector<float> exact;
    std::vector<float> landmarks;
    std::vector<float> areas;
    bool statesOrigin = false;
  };

  bool descend() {
    if (++depth_ > kDeepest)
      throw ParseError("it is nested more than 64 deep. Is this a file from spotexport?");
    return true;
  }

  bool accept(const Value& value) {
    value_ = value;
    const bool present = !std::holds_alternative<Null>(value);
    if (depth_ == kOutside && !std::holds_alternative<Map>(value))
      throw ParseError(
          "it is not a JSON object. Put each frame on a line, as \"jq -c '.[]'\" does.");
    if (depth_ == kInFrame && present)
      setInFrame();
    else if (depth_ == kInList && list_ != Listed::Nothing)
      addItem();
    else if (depth_ == kInItem && list_ == Listed::Objects && present)
      setInObject(frame_.scene.objects.back());
    else if (depth_ == kInItem && list_ == Listed::Coverage && present)
      setInCoverage(frame_.scene.coverage.labels.back());
    else if (numbers_ && std::holds_alternative<double>(value))
      numbers_->push_back(coordinate());
    return true;
  }

  void setInFrame() {
    const std::string_view key = key_;
    if (key == "version") {
      if (whole(1, 1e9) > kTrackFileVersion)
        throw ParseError("it is in a newer version of the format. Upgrade gst-spotter.");
    } else if (key == "frame") {
      frame_.frame = whole(0, kLastFrame);
    } else if (key == "time") {
      frame_.time = seconds();
    } else if (key == "duration") {
      frame_.duration = seconds();
    } else if (key == "width") {
      frame_.scene.size.width = int(whole(1, kLargestCoordinate));
    } else if (key == "height") {
      frame_.scene.size.height = int(whole(1, kLargestCoordinate));
    } else if (key == "cut") {
      frame_.scene.cut = as<bool>("true or false");
    } else if (key == "gradual") {
      frame_.scene.gradual = as<bool>("true or false");
    } else if (key == "analyzed") {
      frame_.analyzed = as<bool>("true or false");
    } else if (key == "timecode") {
      frame_.timecode = trimmed(text());
    } else if (key == "source") {
      frame_.source = as<std::string_view>("text");
    } else if (key == "objects") {
      as<List>("a list");
      hasObjects_ = true;
      list_ = Listed::Objects;
    } else if (key == "coverage") {
      as<List>("a list");
      frame_.statesCoverage = true;
      list_ = Listed::Coverage;
    } else if (key == "event") {
      isEvent_ = true;
    }
  }

  void addItem() {
    key_ = list_ == Listed::Objects ? "objects" : "coverage";
    as<Map>("a list of objects in braces");
    Scene& scene = frame_.scene;
    item_ = {};
    if (list_ == Listed::Coverage) {
      if (scene.coverage.labels.size() == kMostSearchedLabels)
        throw ParseError(R"(its "coverage" has more than 1000 labels.)");
      scene.coverage.labels.emplace_back();
      return;
    }
    if (scene.objects.size() == kMostObjectsInFrame)
      throw ParseError("it has more than 100000 objects.");
    scene.objects.push_back({.box = {NAN, NAN, 0, 0},
                             .label = {},
                             .origin = ObjectOrigin::Imported,
                             .weight = kUnstatedWeight});
  }

  void setInObject(Object& object) {
    const std::string_view key = key_;
    if (key == "id")
      object.id = TrackId(whole(1, UINT32_MAX));
    else if (key == "label")
      object.label = trimmed(text());
    else if (key == "x")
      object.box.x = coordinate();
    else if (key == "y")
      object.box.y = coordinate();
    else if (key == "width")
      object.box.width = coordinate();
    else if (key == "height")
      object.box.height = coordinate();
    else if (key == "confidence")
      object.confidence = float(number(0, 1));
    else if (key == "parent")
      object.parent = int(whole(0, kMostObjectsInFrame));
    else if (key == "state")
      object.state = ObjectState(oneOf(kStateNames));
    else if (key == "person")
      object.person = PersonId(whole(1, UINT32_MAX));
    else if (key == "name")
      object.name = trimmed(text());
    else
      setDetail(object);
  }

  void setDetail(Object& object) {
    const std::string_view key = key_;
    if (key == "origin") {
      object.origin = ObjectOrigin(oneOf(kOriginNames));
      item_.statesOrigin = true;
    } else if (key == "weight") {
      object.weight = coordinate();
    } else if (key == "box_error") {
      object.boxError = coordinate();
    } else if (key == "exact") {
      collectIn(item_.exact);
    } else if (key == "landmarks") {
      collectIn(item_.landmarks);
    }
  }

  void finishObject(Object& object) {
    if (!wellFormed(object.box))
      throw ParseError(R"(an object needs "x", "y", and a "width" and "height" above zero.)");
    if (item_.statesOrigin && std::isnan(object.weight))
      object.weight = 0;
    // Another tool's landmarks, of another number, are not ours.
    if (Landmarks points; item_.landmarks.size() == 2 * points.size()) {
      for (size_t i = 0; i < points.size(); ++i)
        points[i] = {item_.landmarks[2 * i], item_.landmarks[2 * i + 1]};
      object.landmarks = points;
    }
    if (item_.exact.size() == 4)
      exactBoxes_.emplace_back(frame_.scene.objects.size() - 1, boxAt(item_.exact, 0));
  }

  /// Where somebody has edited a box, what was found in the old one no longer holds.
  void restoreExactBoxes() {
    const Size size = frame_.scene.size;
    for (const auto& [index, exact] : exactBoxes_) {
      Object& object = frame_.scene.objects[index];
      if (!size.empty() && !exact.empty() && toFloat(wholePixels(exact, size)) == object.box)
        object.box = exact;
      else
        object.landmarks.reset();
    }
  }

  void setInCoverage(LabelCoverage& searched) {
    const std::string_view key = key_;
    if (key == "label")
      searched.label = trimmed(text());
    else if (key == "lag")
      searched.lag = seconds();
    else if (key == "period")
      searched.period = seconds();
    else if (key == "min_size")
      searched.minSize = coordinate();
    else if (key == "areas")
      collectIn(item_.areas);
  }

  void finishCoverage(LabelCoverage& searched) {
    const auto sameLabel = [&](const LabelCoverage& other) {
      return sameWord(other.label, searched.label);
    };
    if (std::ranges::count_if(frame_.scene.coverage.labels, sameLabel) > 1)
      throw ParseError(R"(its "coverage" has )" + spot::quoted(searched.label) +
                       " twice. Remove one.");
    if (item_.areas.size() % 4 != 0)
      throw ParseError(R"(each of "areas" must be [x, y, width, height].)");
    for (size_t first = 0; first < item_.areas.size(); first += 4)
      searched.areas.push_back(boxAt(item_.areas, first));
  }

  /// Takes the numbers of the list that opens, and of the lists in it.
  void collectIn(std::vector<float>& numbers) {
    numbers_ = std::holds_alternative<List>(value_) ? &numbers : nullptr;
  }

  static BoxF boxAt(const std::vector<float>& numbers, size_t first) {
    return {numbers[first], numbers[first + 1], numbers[first + 2], numbers[first + 3]};
  }

  [[noreturn]] void refuse(const std::string& expected) const {
    throw ParseError(spot::quoted(key_) + " must be " + expected + ".");
  }

  template <typename T>
  T as(const char* expected) const {
    if (!std::holds_alternative<T>(value_))
      refuse(expected);
    return std::get<T>(value_);
  }

  double number(double least, double most) const {
    const double number = as<double>("a number, without quotes");
    if (number < least || number > most)
      refuse("from " + std::to_string(llround(least)) + " to " + std::to_string(llround(most)));
    return number;
  }

  std::int64_t whole(double least, double most) const {
    const double value = number(least, most);
    if (value != std::floor(value))
      refuse("a whole number");
    return std::int64_t(value);
  }

  float coordinate() const { return float(number(-kLargestCoordinate, kLargestCoordinate)); }
  Duration seconds() const { return Duration(llround(number(0, kLatestSeconds) * 1e9)); }

  std::string_view text() const {
    const auto text = as<std::string_view>("text");
    if (text.size() > kLongestLabel)
      refuse("at most 1000 bytes long");
    return text;
  }

  std::ptrdiff_t oneOf(const std::array<const char*, 3>& names) const {
    const auto* const found = std::ranges::find(names, lowered(trimmed(text())));
    if (found == names.end())
      refuse(spot::quoted(names[0]) + ", " + spot::quoted(names[1]) + " or " +
             spot::quoted(names[2]));
    return found - names.begin();
  }

  size_t lineLength_;
  JsonFrame frame_;
  std::string key_;
  Value value_;
  int depth_ = kOutside;
  Listed list_ = Listed::Nothing;
  Item item_;
  std::vector<float>* numbers_ = nullptr;  ///< One of item_'s.
  std::vector<std::pair<size_t, BoxF>> exactBoxes_;
  bool hasObjects_ = false;
  bool isEvent_ = false;
};

}  // namespace

JsonFrame parseJsonLine(std::string_view line) {
  FrameBuilder builder(line.size());
  Json::sax_parse(line.data(), line.data() + line.size(), &builder);
  return std::move(builder).take();
}

}  // namespace spot::formats
