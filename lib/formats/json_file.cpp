// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>
#include <charconv>
#include <unordered_set>
#include <utility>

#include "base/error.h"
#include "base/words.h"
#include "formats/indexed_file.h"
#include "formats/json_reader.h"

namespace spot::formats {
namespace {

using namespace std::chrono_literals;

/// GLib keeps every label that reaches a buffer for as long as the process lives.
constexpr size_t kMostLabels = 100'000;

/// A number that rises with the timecode.
std::optional<std::int64_t> keyOfTimecode(std::string_view timecode) {
  std::int64_t key = 0;
  for (int part = 0; part < 4; ++part) {
    const std::string_view digits = takePiece(timecode, ":;.,");
    std::uint16_t number = 0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc() || stop != digits.end() || number >= 1000)
      return std::nullopt;
    key = key * 1000 + number;
  }
  return timecode.empty() ? std::optional(key) : std::nullopt;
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
    if (!frame.source.empty() && frame.source != source_) {
      throw Damage("it is from the source " + quoted(frame.source) + ", after lines from " +
                   quoted(source_) + ". Give each source a file of its own.");
    }
    for (const Object& object : frame.scene.objects)
      labels_.insert(std::hash<std::string>()(object.label));
    if (labels_.size() > kMostLabels)
      throw Damage("the file has more than 100000 different labels.");
    addEntry(keyOf(frame), line, frame.scene.cut, frame.frame.value_or(0));
  }

  void finish() override {
    labels_ = {};
    if (std::ranges::adjacent_find(entries(), {}, placeOf) != entries().end())
      warn("some frames have more than one line, of which the last in the file is used.");
  }

  std::optional<Scene> find(const Playhead& playhead) override {
    // Containers round times to the millisecond, each in its own way.
    const Duration slack =
        match_ == Match::Time ? std::min<Duration>(2ms, playhead.duration / 4) : 0s;
    const std::int64_t key = keyOf(playhead);
    const size_t passed = entriesUpTo(key, slack.count(), playhead.frame);
    // A cut is reported once, whether the video has more frames than the file or fewer.
    const size_t before = std::exchange(passed_, passed);
    if (passed == 0)
      return std::nullopt;
    const size_t firstNew = playhead.continues ? std::min(before, passed) : passed - 1;
    const bool cut = std::ranges::any_of(entries().first(passed).subspan(firstNew),
                                         [](const Entry& entry) { return entry.cut; });

    const Entry& entry = entries()[passed - 1];
    if (match_ != Match::Time && entry.key != key)
      return std::nullopt;
    JsonFrame frame = parseJsonLine(read(entry));
    if (keyOf(frame) != entry.key)
      throw Damage("it is another frame's");
    const Duration covered = std::max(frame.duration.value_or(playhead.duration), 2 * slack + 1ns);
    if (!frame.analyzed || Duration(key - entry.key) + slack >= covered)
      return std::nullopt;
    frame.scene.cut = cut;
    frame.scene.coverage.merge({.lag = 0s});
    return std::move(frame.scene);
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
      throw Damage(std::string("it has no ") + (match_ == Match::Time ? "\"time\"" : "\"frame\"") +
                   ". Add it, or set match to what every line has.");
    }
    if (const auto key = keyOfTimecode(frame.timecode))
      return *key;
    throw Damage(R"(it has no "timecode" like "10:00:00:00". Add it, or set match=time.)");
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
  std::unordered_set<size_t> labels_;
  size_t passed_ = 0;  ///< How many entries lie at or before the last playhead.
};

}  // namespace

std::unique_ptr<IndexedFile> jsonFile(std::unique_ptr<std::istream> input, std::string name,
                                      Match match) {
  return std::make_unique<JsonFile>(std::move(input), std::move(name), match);
}

}  // namespace spot::formats
