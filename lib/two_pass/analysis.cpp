// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/analysis.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/words.h"
#include "formats/json_reader.h"
#include "search/foreign_detector.h"

namespace spot::two_pass {
namespace {

using namespace std::chrono_literals;

formats::Record recordOf(const std::string& line) {
  formats::JsonFrame parsed = formats::parseJsonLine(line);
  formats::Record record;
  record.frame = parsed.frame.value_or(0);
  record.time = parsed.time.value_or(0s);
  record.duration = parsed.duration.value_or(0s);
  record.timecode = std::move(parsed.timecode);
  record.analyzed = parsed.analyzed;
  record.scene = std::move(parsed.scene);
  if (!parsed.statesCoverage)
    record.scene.coverage.merge(LabelCoverage::whole(kAnyLabel, record.scene.size));
  for (Object& object : record.scene.objects) {
    if (std::isnan(object.weight))
      object.weight = search::weightOfForeignScore(object.confidence);
  }
  return record;
}

}  // namespace

Analysis::Analysis(std::unique_ptr<std::istream> lines) : lines_(std::move(lines)) {
  InSight inSight;
  Size size;
  std::streamoff offset = 0;
  for (std::string line; std::getline(*lines_, line); offset += std::ssize(line) + 1) {
    const formats::Record record = recordOf(line);
    if (std::exchange(size, record.scene.size) != record.scene.size || record.scene.cut) {
      shotStarts_.push_back(frames());
      inSight.clear();
    }
    noteContents(record.scene);
    inSight = extendTracklets(frames(), record.scene, inSight);
    offsets_.push_back(offset);
    noteTime(record);
  }
  if (times_.empty())
    throw Error(Error::Kind::File, "No frame of it can be decoded.");
  shotStarts_.push_back(frames());
}

void Analysis::noteTime(const formats::Record& record) {
  if (!times_.empty() && record.time + restarts_ < times_.back())
    restarts_ = times_.back() + record.duration - record.time;
  times_.push_back(record.time + restarts_);
  duration_ = times_.back() + record.duration - times_.front();
}

void Analysis::noteContents(const Scene& scene) {
  for (const Object& object : scene.objects) {
    highestId_ = std::max(highestId_, object.id);
    labels_.insert(lowered(object.label));
    names_.insert(object.name);
  }
  for (const LabelCoverage& searched : scene.coverage.labels) {
    // A tracker says of its users' targets that it has none, and searches nowhere.
    if (searched.label != kAnyLabel && (!searched.areas.empty() || searched.period > 0s))
      labels_.insert(lowered(searched.label));
  }
}

Analysis::InSight Analysis::extendTracklets(FrameNumber frame, const Scene& scene,
                                            const InSight& before) {
  InSight inSight;
  for (const Object& object : scene.objects) {
    if (object.id == TrackId::None || object.state == ObjectState::Lost)
      continue;
    const Sighting here{frame, object.box};
    const auto known = before.find(object.id);
    const size_t index = known == before.end() ? tracklets_.size() : known->second;
    if (index == tracklets_.size())
      tracklets_.push_back({object.id, object.label, here, here, here});
    inSight[object.id] = index;

    Tracklet& tracklet = tracklets_[index];
    tracklet.last = here;
    tracklet.confirmed |= object.state == ObjectState::Confirmed;
    tracklet.tentativeFrames += !tracklet.confirmed;
    tracklet.confidence = std::max(tracklet.confidence, object.confidence);
    if (object.origin != ObjectOrigin::Tracked) {
      tracklet.lastDetection = here;
      ++tracklet.detections;
    }
  }
  return inSight;
}

FrameNumber Analysis::frameAt(Duration time) const {
  // Times are typed, and stored by some containers, to the millisecond.
  const auto after = std::ranges::upper_bound(times_, times_.front() + time + 1ms);
  return std::max<FrameNumber>(after - times_.begin() - 1, 0);
}

FrameNumber Analysis::frameAfter(FrameNumber last, Duration time) const {
  const FrameNumber next = last + 1;
  if (next >= frames())
    return next;
  const FrameNumber showing = std::max(frameAt(time), next);
  const auto nearer = [&](FrameNumber a, FrameNumber b) {
    return abs(timeOf(a) - time) < abs(timeOf(b) - time);
  };
  return std::min({next, showing, std::min(showing + 1, frames() - 1)}, nearer);
}

FrameRange Analysis::shotOf(FrameNumber frame) const {
  const auto next = std::ranges::upper_bound(shotStarts_, frame);
  return {next[-1], *next - 1};
}

formats::Record Analysis::record(FrameNumber frame) {
  std::string line;
  lines_->clear();
  std::getline(lines_->seekg(offsets_[frame]), line);
  return recordOf(line);
}

}  // namespace spot::two_pass
