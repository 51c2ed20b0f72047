// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>
#include <numeric>

#include "formats/indexed_file.h"
#include "formats/mot_reader.h"

namespace spot::formats {
namespace {

class MotFile : public IndexedFile {
 public:
  using IndexedFile::IndexedFile;

 private:
  void add(const Line& line) override {
    if (entries().empty() ? !layout_.learn(line.text) : isComment(line.text))
      return;
    std::optional<MotRow> row;
    try {
      row = layout_.parse(line.text);
    } catch (const ParseError& error) {
      // A row that was cut after a minus sign.
      if (!line.ended && line.text.ends_with('-'))
        throw TruncatedLine(error.what());
      throw;
    }
    if (!row)
      return;
    if (!line.ended && row->fields < lastFields_)
      throw TruncatedLine("it has fewer fields than the row above.");
    lastFields_ = row->fields;
    // Exact for a file in frame order; find() sees to the others.
    const bool sameFrame = !entries().empty() && entries().back().key == row->frame;
    rowsInFrame_ = sameFrame ? rowsInFrame_ + 1 : 1;
    if (rowsInFrame_ > kMostObjectsInFrame)
      throw ParseError("its frame has more than 100000 objects.");
    addEntry(row->frame, line);
    if (row->ignored)
      return;
    highestId_ = std::max(highestId_, row->id);
    noteObject(row->frame, TrackId(std::max<std::int64_t>(row->id, 0)), row->label);
  }

  /// MOT has no row for an empty frame. If all rows lie on every nth frame, the detector ran on
  /// only those.
  void finish() override {
    std::int64_t step = 0;
    for (const Entry& entry : entries())
      step = std::gcd(step, entry.key - entries().front().key);
    const bool threeFrames = entries().back().key - entries().front().key > step;
    step_ = threeFrames ? step : 1;
    firstFrame_ = layout_.indexesFrames() || entries().front().key == 0 ? 0 : 1;
  }

  bool upright() const override { return true; }

  double positionOf(std::int64_t key, Duration /*period*/) const override {
    return double(key - firstFrame_);
  }

  Answer find(const Playhead& playhead) override {
    const std::int64_t key = playhead.frame + firstFrame_;
    if (cutOff() && key > entries().back().key)
      return {};
    const std::span rows(std::ranges::lower_bound(entries(), key, {}, &Entry::key),
                         std::ranges::upper_bound(entries(), key, {}, &Entry::key));
    Scene scene = fitted(sceneOf(rows), playhead.size);
    const std::int64_t behind = ((key - entries().front().key) % step_ + step_) % step_;
    const auto timeOf = [&](std::int64_t frames) {
      constexpr Duration kLongest = std::chrono::hours(24);
      return std::min(frames, kLongest / playhead.duration + 1) * playhead.duration;
    };
    LabelCoverage searched = behind > 0 ? LabelCoverage{.lag = timeOf(behind)}
                                        : LabelCoverage::whole(kAnyLabel, playhead.size);
    searched.period = step_ > 1 ? timeOf(step_) : Duration{};
    scene.coverage.merge(searched);
    return {std::move(scene), !rows.empty()};
  }

  Scene sceneOf(std::span<const Entry> sameKey) override {
    if (sameKey.size() > kMostObjectsInFrame)
      throw Error(Error::Kind::File, "A frame of the MOT file has more than 100000 objects.");
    Scene scene;
    for (const Entry& entry : sameKey) {
      const std::optional<MotRow> row = layout_.parse(read(entry));
      if (!row || row->frame != entry.key)
        throw ParseError("it is another frame's");
      if (row->ignored)
        continue;
      scene.objects.push_back({.box = row->box,
                               .label = std::string(row->label),
                               .confidence = row->confidence,
                               .id = trackOf(row->id),
                               .origin = ObjectOrigin::Imported,
                               .weight = kUnstatedWeight});
    }
    return scene;
  }

  /// Some trackers count from 0, and some detectors write 0 for no id.
  TrackId trackOf(std::int64_t id) const {
    if (id == 0 && highestId_ > 0)
      return TrackId(highestId_ + 1);
    return TrackId(std::max<std::int64_t>(id, 0));
  }

  MotLayout layout_;
  int lastFields_ = 0;
  size_t rowsInFrame_ = 0;
  std::int64_t highestId_ = 0;
  std::int64_t step_ = 1;
  std::int64_t firstFrame_ = 1;  ///< The file's number for it.
};

}  // namespace

std::unique_ptr<IndexedFile> motFile(std::unique_ptr<std::istream> input, std::string name) {
  return std::make_unique<MotFile>(std::move(input), std::move(name));
}

}  // namespace spot::formats
