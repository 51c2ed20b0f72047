// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/revision.h"

#include <algorithm>

#include "formats/json_writer.h"
#include "scene/placement.h"
#include "search/foreign_detector.h"

namespace spot::two_pass {

/// Past the highest that there can be, it starts again from 1.
TrackId Revision::nextId() { return lastId_ = TrackId(std::uint32_t(lastId_) % UINT32_MAX + 1); }

void Revision::add(std::string label, FrameNumber first, std::vector<BoxF> boxes) {
  additions_.emplace(first, Addition{nextId(), std::move(label), std::move(boxes)});
}

void Revision::spare(TrackId id, FrameRange frames, PersonId person) {
  spared_[id].push_back({frames, nextId(), person});
}

std::vector<TrackId> Revision::addedIds() const {
  std::vector<TrackId> ids;
  for (const auto& [first, addition] : additions_)
    ids.push_back(addition.id);
  return ids;
}

const Revision::Spared* Revision::sparedAt(TrackId id, FrameNumber frame) const {
  const auto track = spared_.find(id);
  if (track == spared_.end())
    return nullptr;
  const auto found = std::ranges::find_if(
      track->second, [&](const Spared& spared) { return spared.frames.contains(frame); });
  return found == track->second.end() ? nullptr : &*found;
}

Revision::Aliases Revision::markSpared(FrameNumber frame, Scene& scene,
                                       const Aliases& before) const {
  Aliases aliases;
  for (Object& object : scene.objects) {
    const TrackId id = object.id;
    // What is left of a track cannot count on the spared part to confirm it.
    if (object.state == ObjectState::Tentative && spared_.contains(id))
      object.state = ObjectState::Confirmed;
    if (object.state == ObjectState::Lost) {
      if (before.contains(id))
        object.id = aliases[id] = before.at(id);
    } else if (const Spared* spared = sparedAt(id, frame)) {
      object.id = aliases[id] = spared->alias;
      object.person = spared->person;
      object.name = kSparedName;
    }
  }
  return aliases;
}

void Revision::write(Analysis& analysis, std::ostream& file) const {
  Aliases aliases;
  auto next = additions_.begin();
  std::vector<decltype(next)> running;
  for (FrameNumber frame = 0; frame < analysis.frames(); ++frame) {
    formats::Record record = analysis.record(frame);
    aliases = markSpared(frame, record.scene, aliases);
    for (; next != additions_.end() && next->first == frame; ++next)
      running.push_back(next);
    std::erase_if(running, [&](auto entry) {
      return frame - entry->first >= std::ssize(entry->second.boxes);
    });
    for (const auto entry : running) {
      const auto& [first, addition] = *entry;
      record.scene.objects.push_back({.box = addition.boxes[frame - first],
                                      .label = addition.label,
                                      .id = addition.id,
                                      .origin = ObjectOrigin::Imported,
                                      .weight = search::weightOfForeignScore(1)});
    }
    clipScene(record.scene);
    file << formats::jsonLine(record, formats::Detail::Exact);
  }
}

}  // namespace spot::two_pass
