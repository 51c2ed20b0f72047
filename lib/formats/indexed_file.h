// SPDX-License-Identifier: LGPL-2.1-or-later
// What the readers of the two kinds of track file share.
#pragma once

#include <map>
#include <set>
#include <span>

#include "formats/line_reader.h"
#include "formats/track_file.h"

namespace spot::formats {

class IndexedFile : public TrackFile {
 public:
  IndexedFile(std::unique_ptr<std::istream> input, std::string name)
      : input_(std::move(input)), name_(std::move(name)) {}

  /// Checks and indexes the whole file.
  void load(const ImportOptions& options);

  std::optional<Scene> sceneAt(const Playhead& playhead) final;
  const std::vector<Span>& spans() const final { return spans_; }
  std::vector<std::string> names() const final { return {names_.begin(), names_.end()}; }
  std::vector<std::string> warnings() const final { return warnings_; }

 protected:
  struct Entry {
    std::int64_t key = 0;
    std::int64_t offset = 0;
    std::uint32_t length : 30 = 0;
    bool cut : 1 = false;
    bool gradual : 1 = false;
    std::uint32_t frame = 0;  ///< The low bits of its number, to tell apart frames with one key.
  };

  struct Answer {
    std::optional<Scene> scene{};  ///< At the playhead's size.
    bool hasLine = false;
    bool saysNothing = false;  ///< Its line lists no object, not even outside the frame.
  };

  /// Takes each line in turn, and calls addEntry() for those that hold a frame. Throws ParseError.
  virtual void add(const Line& line) = 0;
  /// After the last line, with the entries in order. There is at least one.
  virtual void finish() = 0;
  /// Throws ParseError if a line is no longer what it was.
  virtual Answer find(const Playhead& playhead) = 0;
  /// What the entries with one key hold, as the file has it. Throws ParseError likewise.
  virtual Scene sceneOf(std::span<const Entry> sameKey) = 0;
  /// In frames, for a video whose frames last `period`.
  virtual double positionOf(std::int64_t key, Duration /*period*/) const { return double(key); }
  virtual double positionOf(const Playhead& playhead, Duration /*period*/) const {
    return double(playhead.frame);
  }
  /// Whether a tracker wrote it, which reports each id on every frame from its first to its last.
  virtual bool listsLostObjects() const { return false; }
  /// Whether its boxes are in the picture as a rotation tag shows it, and not as it is stored.
  virtual bool upright() const { return false; }

  Entry& addEntry(std::int64_t key, const Line& line);
  /// Throws ParseError.
  void noteObject(std::int64_t key, TrackId id, std::string_view label,
                  const std::string& name = {});
  /// `scene` in a frame of `size`, with what the file leaves unsaid filled in.
  Scene fitted(Scene scene, Size size) const;
  /// In the order of their keys, then of their frames, then of the file.
  std::span<const Entry> entries() const { return entries_; }
  /// The text lasts until the next call.
  std::string_view read(const Entry& entry);
  const ImportOptions& options() const { return options_; }
  /// Those of its objects; empty for one that has none.
  const std::set<std::string, std::less<>>& labels() const { return labels_; }
  bool cutOff() const { return cutOff_; }
  void warn(const std::string& text) { warnings_.push_back(name_ + ": " + text); }

 private:
  /// The keys of an id's first and last boxes, and how many it has.
  struct Extent {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t boxes = 0;
  };

  std::optional<Scene> sceneAsWritten(const Playhead& playhead);
  void fillIn(Object& object) const;
  void loadIfKeyframes();
  bool leavesOutFrames() const;
  void loadKeyframes();
  std::optional<Scene> betweenKeyframes(Answer answer, const Playhead& playhead);

  std::unique_ptr<std::istream> input_;
  std::string name_;
  std::vector<Entry> entries_;
  std::string text_;
  bool cutOff_ = false;
  std::vector<std::string> warnings_;
  ImportOptions options_;
  std::set<std::string, std::less<>> labels_;
  std::set<std::string> names_;

  std::map<TrackId, Extent> extents_;  ///< Until loadIfKeyframes(), which needs the period.
  Duration period_{};                  ///< Of the first frame that is asked about.
  std::optional<Keyframes> keyframes_;
  std::vector<Span> spans_;
};

/// True for damaged JSON too, so that a first line at fault does not pass for a title.
inline bool looksLikeJson(std::string_view line) {
  return !isComment(line) &&
         (line.starts_with('{') || line == "[" || line.find("\":") != line.npos);
}

std::unique_ptr<IndexedFile> jsonFile(std::unique_ptr<std::istream> input, std::string name,
                                      Match match);
std::unique_ptr<IndexedFile> motFile(std::unique_ptr<std::istream> input, std::string name);

}  // namespace spot::formats
