// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"
#include "formats/indexed_file.h"
#include "formats/json_reader.h"

namespace spot::formats {
namespace {

using namespace std::chrono_literals;

/// A number that rises with the timecode.
std::optional<std::int64_t> keyOfTimecode(std::string_view timecode) {
  std::int64_t key = 0;
  for (int part = 0; part < 4; ++part) {
    const auto number = parseNumber<std::uint16_t>(takePiece(timecode, ":;.,"));
    if (!number || *number >= 1000)
      return std::nullopt;
    key = key * 1000 + *number;
  }
  return timecode.empty() ? std::optional(key) : std::nullopt;
}

/// Near enough to move a box by: the numbers that drop-frame leaves out are counted.
double framesOfTimecode(std::int64_t key, Duration period) {
  const auto part = [&](std::int64_t unit) { return double(key / unit % 1000); };
  const double seconds = (part(1'000'000'000) * 60 + part(1'000'000)) * 60 + part(1000);
  return seconds * std::ceil(1 / inSeconds(period) - 0.01) + part(1);
}

class JsonFile : public IndexedFile {
 public:
  JsonFile(std::unique_ptr<std::istream> input, std::string name, Match match)
      : IndexedFile(std::move(input), std::move(name)), match_(match) {}

 private:
  using Place = std::pair<std::int64_t, std::uint32_t>;

  void add(const Line& line) override {
    if (isComment(line.text) || (entries().empty() && !looksLikeJson(line.text)))
      return;
    const JsonFrame frame = parseJsonLine(line.text);
    if (match_ == Match::Auto)
      match_ = frame.time ? Match::Time : frame.timecode.empty() ? Match::Frame : Match::Timecode;
    if (source_.empty())
      source_ = frame.source;
    if (!frame.source.empty() && options().fold(frame.source) != options().fold(source_)) {
      throw ParseError("it is from the source " + quoted(frame.source) + ", after lines from " +
                       quoted(source_) + ". Give each source a file of its own.");
    }
    const std::int64_t key = keyOf(frame);
    for (const Object& object : frame.scene.objects)
      noteObject(key, object.id, object.label, object.name);
    for (const LabelCoverage& searched : frame.scene.coverage.labels)
      searchedLabels_.insert(lowered(searched.label));
    if (searchedLabels_.size() > kMostLabels)
      throw ParseError("the file has more than 100000 different labels.");
    if (frame.duration && *frame.duration > 0s)
      shortest_ = std::min(shortest_.value_or(Duration::max()), *frame.duration);
    Entry& entry = addEntry(key, line);
    entry.cut = frame.scene.cut;
    entry.gradual = frame.scene.gradual;
    entry.frame = std::uint32_t(frame.frame.value_or(0));
  }

  void finish() override {
    constexpr size_t kMostUsersLabels = 100;
    for (const std::string& label : labels()) {
      if (usersLabels_.size() < kMostUsersLabels && !searchedLabels_.contains(kAnyLabel) &&
          !searchedLabels_.contains(lowered(label)))
        usersLabels_.push_back(label.empty() ? options().label : label);
    }
    if (std::ranges::adjacent_find(entries(), {}, placeOf) != entries().end())
      warn("some frames have more than one line, of which the last in the file is used.");
  }

  Answer find(const Playhead& playhead) override {
    const Duration slack = slackOf(playhead);
    const std::int64_t key = keyOf(playhead);
    const size_t passed = entriesUpTo(key, slack.count(), playhead.frame);
    // A cut is reported once, whether the video has more frames than the file or fewer.
    const size_t before = std::exchange(passed_, passed);
    if (passed == 0)
      return {};
    const auto fresh =
        entries().first(passed).subspan(playhead.continues ? std::min(before, passed) : passed - 1);

    const Entry& entry = entries()[passed - 1];
    if (match_ != Match::Time && entry.key != key)
      return {};
    JsonFrame frame = frameOf(entry);
    const Duration covered = std::max(frame.duration.value_or(playhead.duration), 2 * slack + 1ns);
    if (Duration(key - entry.key) + slack >= covered)
      return {};
    if (!frame.analyzed)
      return {.hasLine = true};
    const bool saysNothing = frame.scene.objects.empty();
    Scene scene = fitted(std::move(frame.scene), playhead.size);
    scene.cut = std::ranges::any_of(fresh, [](const Entry& one) { return one.cut; });
    scene.gradual = std::ranges::any_of(fresh, [](const Entry& one) { return one.gradual; });
    if (!frame.statesCoverage)
      scene.coverage.merge(LabelCoverage::whole(kAnyLabel, playhead.size));
    for (const std::string& label : usersLabels_) {
      if (!scene.coverage.find(label))
        scene.coverage.merge(LabelCoverage::whole(label, playhead.size));
    }
    return {std::move(scene), true, saysNothing};
  }

  JsonFrame frameOf(const Entry& entry) {
    JsonFrame frame = parseJsonLine(read(entry));
    if (keyOf(frame) != entry.key)
      throw ParseError("it is another frame's");
    return frame;
  }

  Scene sceneOf(std::span<const Entry> sameKey) override { return frameOf(sameKey.back()).scene; }

  double positionOf(std::int64_t key, Duration period) const override {
    if (match_ == Match::Time)
      return inSeconds(Duration(key)) / inSeconds(std::max(period, shortest_.value_or(period)));
    return match_ == Match::Timecode ? framesOfTimecode(key, period) : double(key);
  }

  double positionOf(const Playhead& playhead, Duration period) const override {
    return positionOf(keyOf(playhead) + slackOf(playhead).count(), period);
  }

  bool listsLostObjects() const override { return !searchedLabels_.empty(); }

  /// Containers round times to the millisecond, each in its own way.
  Duration slackOf(const Playhead& playhead) const {
    return match_ == Match::Time ? std::min<Duration>(2ms, playhead.duration / 4) : 0s;
  }

  static Place placeOf(const Entry& entry) { return {entry.key, entry.frame}; }

  /// Real streams repeat a timestamp, or nearly, now and then, and 50 Hz ones each timecode. A line
  /// with the frame's very key and number is therefore preferred to the last one within `slack`.
  size_t entriesUpTo(std::int64_t key, std::int64_t slack, std::int64_t frame) const {
    const Place place(key, frame);
    auto end = std::ranges::upper_bound(entries(), place, {}, placeOf);
    if (end == entries().begin() || placeOf(end[-1]) != place)
      end = std::ranges::upper_bound(entries(), key + slack, {}, &Entry::key);
    return end - entries().begin();
  }

  std::int64_t keyOf(const JsonFrame& frame) const {
    if (match_ == Match::Time && frame.time)
      return frame.time->count();
    if (match_ == Match::Frame && frame.frame)
      return *frame.frame;
    if (match_ != Match::Timecode) {
      throw ParseError(std::string("it has no ") +
                       (match_ == Match::Time ? "\"time\"" : "\"frame\"") +
                       ". Add it, or set match to what every line has.");
    }
    if (const auto key = keyOfTimecode(frame.timecode))
      return *key;
    throw ParseError(R"(it has no "timecode" like "10:00:00:00". Add it, or set match=time.)");
  }

  std::int64_t keyOf(const Playhead& playhead) const {
    if (match_ == Match::Time)
      return playhead.time.count();
    if (match_ == Match::Frame)
      return playhead.frame;
    if (const auto key = keyOfTimecode(playhead.timecode))
      return *key;
    throw Error(Error::Kind::Stream,
                "The video has no timecode to find its objects by. Put timecodestamper before "
                "spotimport, or set match=time.");
  }

  Match match_;
  std::string source_;
  std::set<std::string> searchedLabels_;  ///< In lower case.
  /// Those that no detector searched for. The user added them, and is taken at their word.
  std::vector<std::string> usersLabels_;
  std::optional<Duration> shortest_;  ///< Of the lines' durations.
  size_t passed_ = 0;                 ///< How many entries lie at or before the last playhead.
};

}  // namespace

std::unique_ptr<IndexedFile> jsonFile(std::unique_ptr<std::istream> input, std::string name,
                                      Match match) {
  return std::make_unique<JsonFile>(std::move(input), std::move(name), match);
}

}  // namespace spot::formats
