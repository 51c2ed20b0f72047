// SPDX-License-Identifier: LGPL-2.1-or-later
// What the readers of the two kinds of track file share.
#pragma once

#include <span>

#include "formats/line_reader.h"
#include "formats/track_file.h"

namespace spot::formats {

class IndexedFile : public TrackFile {
 public:
  IndexedFile(std::unique_ptr<std::istream> input, std::string name)
      : input_(std::move(input)), name_(std::move(name)) {}

  /// Checks and indexes the whole file.
  void load();

  std::optional<Scene> sceneAt(const Playhead& playhead) final;
  std::vector<std::string> warnings() const final { return warnings_; }

 protected:
  struct Entry {
    std::int64_t key = 0;
    std::int64_t offset = 0;
    std::uint32_t length : 31 = 0;
    bool cut : 1 = false;
    std::uint32_t frame = 0;  ///< The low bits of its number, to tell apart frames with one key.
  };

  /// Takes each line in turn, and calls addEntry() for those that hold a frame. Throws Damage.
  virtual void add(const Line& line) = 0;
  /// After the last line, with the entries in order. There is at least one.
  virtual void finish() = 0;
  /// Throws Damage if a line is no longer what it was.
  virtual std::optional<Scene> find(const Playhead& playhead) = 0;

  void addEntry(std::int64_t key, const Line& line, bool cut = false, std::int64_t frame = 0);
  /// In the order of their keys, then of their frames, then of the file.
  std::span<const Entry> entries() const { return entries_; }
  /// The text lasts until the next call.
  std::string_view read(const Entry& entry);
  bool cutOff() const { return cutOff_; }
  void warn(const std::string& text) { warnings_.push_back(name_ + ": " + text); }

 private:
  std::unique_ptr<std::istream> input_;
  std::string name_;
  std::vector<Entry> entries_;
  std::string text_;
  bool cutOff_ = false;
  std::vector<std::string> warnings_;
};

inline bool isComment(std::string_view line) {
  return line.starts_with('#') || line.starts_with("//") || line.starts_with("```");
}

/// Also if it is damaged, so that a first line at fault does not pass for a title.
inline bool looksLikeJson(std::string_view line) {
  return !isComment(line) &&
         (line.starts_with('{') || line == "[" || line.find("\":") != line.npos);
}

std::unique_ptr<IndexedFile> jsonFile(std::unique_ptr<std::istream> input, std::string name,
                                      Match match);
std::unique_ptr<IndexedFile> motFile(std::unique_ptr<std::istream> input, std::string name);

}  // namespace spot::formats
