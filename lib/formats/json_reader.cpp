// SPDX-License-Identifier: LGPL-2.1-or-later
// The parser's events go straight into a frame, so a hostile line never becomes a tree in memory.
#include "formats/json_reader.h"

#include <nlohmann/json.hpp>
#include <variant>

#include "base/box_text.h"
#include "base/words.h"
#include "formats/line_reader.h"
#include "formats/record.h"

namespace spot::formats {
namespace {

using Json = nlohmann::json;

constexpr int kDeepest = 64;
constexpr double kLatestSeconds = 2e9;

struct Null {};
struct List {};
struct Map {};

class FrameBuilder : public nlohmann::json_sax<Json> {
 public:
  explicit FrameBuilder(size_t lineLength) : lineLength_(lineLength) {}

  JsonFrame take() && {
    if (!hasObjects_) {
      throw Damage(isEvent_ ? "it is a track event, not a frame. Export without events=true."
                            : "it has no \"objects\". Is this a file from spotexport?");
    }
    Scene& scene = frame_.scene;
    if ((scene.size.width == 0) != (scene.size.height == 0))
      throw Damage(R"(it has only one of "width" and "height". Give the frame's size, or none.)");
    for (int i = 0; i < int(scene.objects.size()); ++i) {
      const int parent = scene.objects[i].parent;
      if (parent >= int(scene.objects.size()) || parent == i)
        throw Damage(R"("parent" must be the place of another of its "objects", from 0.)");
    }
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
    if (--depth_ == kInList && inObjects_ && !wellFormed(frame_.scene.objects.back().box))
      throw Damage(R"(an object needs "x", "y", and a "width" and "height" above zero.)");
    return true;
  }

  bool end_array() override {
    inObjects_ &= --depth_ != kInFrame;
    return true;
  }

  bool parse_error(size_t position, const std::string& token, const Json::exception&) override {
    if (position > lineLength_)
      throw CutOff("it stops before its end. Each frame must be one whole line, as from 'jq -c'.");
    throw Damage("it is not valid JSON in UTF-8 at column " + std::to_string(position) + ", near " +
                 spot::quoted(token.substr(token.size() - std::min<size_t>(token.size(), 30))) +
                 ".");
  }

 private:
  enum Depth { kOutside, kInFrame, kInList, kInObject };
  using Value = std::variant<Null, bool, double, std::string_view, List, Map>;

  bool descend() {
    if (++depth_ > kDeepest)
      throw Damage("it is nested more than 64 deep. Is this a file from spotexport?");
    return true;
  }

  bool accept(const Value& value) {
    value_ = value;
    const bool present = !std::holds_alternative<Null>(value);
    if (depth_ == kOutside && !std::holds_alternative<Map>(value))
      throw Damage("it is not a JSON object. Put each frame on a line, as \"jq -c '.[]'\" does.");
    if (depth_ == kInFrame && present)
      setInFrame();
    else if (depth_ == kInList && inObjects_)
      addObject();
    else if (depth_ == kInObject && inObjects_ && present)
      setInObject(frame_.scene.objects.back());
    return true;
  }

  void setInFrame() {
    const std::string_view key = key_;
    if (key == "version") {
      if (whole(1, 1e9) > kTrackFileVersion)
        throw Damage("it is in a newer version of the format. Upgrade gst-spotter.");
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
    } else if (key == "analyzed") {
      frame_.analyzed = as<bool>("true or false");
    } else if (key == "timecode") {
      frame_.timecode = trimmed(text());
    } else if (key == "source") {
      frame_.source = as<std::string_view>("text");
    } else if (key == "objects") {
      as<List>("a list");
      hasObjects_ = inObjects_ = true;
    } else if (key == "event") {
      isEvent_ = true;
    }
  }

  void addObject() {
    key_ = "objects";
    as<Map>("a list of objects in braces");
    if (frame_.scene.objects.size() == kMostObjectsInFrame)
      throw Damage("it has more than 100000 objects.");
    frame_.scene.objects.emplace_back().box = {NAN, NAN, 0, 0};
  }

  void setInObject(Object& object) {
    const std::string_view key = key_;
    if (key == "id")
      object.id = TrackId(whole(1, UINT32_MAX));
    else if (key == "label")
      object.label = text();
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
      object.state = state();
  }

  [[noreturn]] void refuse(const std::string& expected) const {
    throw Damage(spot::quoted(key_) + " must be " + expected + ".");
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

  ObjectState state() const {
    const std::string name = lowered(trimmed(text()));
    if (name == "tentative")
      return ObjectState::Tentative;
    if (name == "lost")
      return ObjectState::Lost;
    if (name != "confirmed")
      refuse(R"("confirmed", "tentative" or "lost")");
    return ObjectState::Confirmed;
  }

  size_t lineLength_;
  JsonFrame frame_;
  std::string key_;
  Value value_;
  int depth_ = kOutside;
  bool inObjects_ = false;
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
