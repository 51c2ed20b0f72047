// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/indexed_file.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "image/mapping.h"
#include "scene/placement.h"

namespace spot::formats {
namespace {

/// They are all kept in memory.
constexpr size_t kMostKeyframes = 1'000'000;

}  // namespace

void IndexedFile::load(const ImportOptions& options) {
  options_ = options;
  LineReader lines(*input_);
  try {
    while (const std::optional<Line> line = lines.next()) {
      try {
        add(*line);
      } catch (const TruncatedLine& error) {
        const std::int64_t number = lines.number();
        if (entries_.empty() || lines.next())
          throw error.in(name_, number);
        cutOff_ = true;
        warn("line " + std::to_string(number) + ", the last, is cut off and was left out.");
      }
    }
  } catch (const ParseError& error) {
    throw error.in(name_, lines.number());
  }
  std::ranges::sort(entries_, {},
                    [](const Entry& e) { return std::tuple(e.key, e.frame, e.offset); });
  finish();
}

IndexedFile::Entry& IndexedFile::addEntry(std::int64_t key, const Line& line) {
  return entries_.emplace_back(Entry{key, line.offset, std::uint32_t(line.text.size())});
}

void IndexedFile::noteObject(std::int64_t key, TrackId id, std::string_view label,
                             const std::string& name) {
  if (!labels_.contains(label))
    labels_.emplace(label);
  if (labels_.size() > kMostLabels)
    throw ParseError("the file has more than 100000 different labels.");
  if (!name.empty() && names_.insert(name).second && names_.size() > kMostLabels)
    throw ParseError("the file has more than 100000 different names.");
  if (id == TrackId::None)
    return;
  Extent& extent = extents_.try_emplace(id, Extent{key, key}).first->second;
  extent = {std::min(extent.first, key), std::max(extent.last, key), extent.boxes + 1};
}

std::string_view IndexedFile::read(const Entry& entry) {
  text_.resize(entry.length);
  input_->clear();
  if (!input_->seekg(entry.offset).read(text_.data(), entry.length))
    throw ParseError("it is shorter");
  return text_;
}

void IndexedFile::fillIn(Object& object) const {
  if (object.label.empty())
    object.label = options_.label;
  if (std::isnan(object.weight))
    object.weight = options_.weightOf(object.confidence);
}

Scene IndexedFile::fitted(Scene scene, Size size) const {
  for (Object& object : scene.objects)
    fillIn(object);
  const Size from = scene.size.empty() ? size : scene.size;
  moveScene(scene, size, [&](const BoxF& box) { return rescaled(box, from, size); });
  clipScene(scene);
  return scene;
}

std::optional<Scene> IndexedFile::sceneAt(const Playhead& playhead) {
  const Mapping mapping(playhead.size, 1, playhead.orientation);
  if (!upright() || mapping.identity())
    return sceneAsWritten(playhead);
  Playhead shown = playhead;
  shown.size = mapping.pictureSize();
  std::optional<Scene> scene = sceneAsWritten(shown);
  if (scene)
    moveScene(*scene, playhead.size, [&](const BoxF& box) { return mapping.toFrame(box); });
  for (Span& span : spans_) {
    span.from.box = mapping.toFrame(span.from.box);
    span.to = mapping.toFrame(span.to);
  }
  return scene;
}

std::optional<Scene> IndexedFile::sceneAsWritten(const Playhead& playhead) {
  try {
    if (period_ == Duration::zero()) {
      period_ = playhead.duration;
      loadIfKeyframes();
    }
    Answer answer = find(playhead);
    return keyframes_ ? betweenKeyframes(std::move(answer), playhead) : std::move(answer.scene);
  } catch (const ParseError&) {
    throw Error(
        Error::Kind::File,
        name_ + " was rewritten while it played. Save it under a new name, and set location.");
  }
}

/// Decides whether the boxes are keyframes, to be followed in between, and if so loads them all.
void IndexedFile::loadIfKeyframes() {
  std::vector<TrackId> sparse;
  size_t dense = 0;
  for (const auto& [id, extent] : std::exchange(extents_, {})) {
    const double frames = positionOf(extent.last, period_) - positionOf(extent.first, period_) + 1;
    if (2 * extent.boxes <= std::llround(frames))
      sparse.push_back(id);
    else
      dense += extent.boxes > 1;
  }
  const bool typed = !sparse.empty() && sparse.size() >= dense && leavesOutFrames();
  if (options_.follow == Follow::Always || (options_.follow == Follow::Auto && typed)) {
    loadKeyframes();
  } else if (options_.follow == Follow::Auto && !sparse.empty() && listsLostObjects()) {
    warn("id " + std::to_string(std::uint32_t(sparse.front())) +
         " has boxes on only a few frames, and the lines between them say that it is not there. "
         "To have it followed, move its boxes to a file of their own, for a second spotimport.");
  }
}

/// Lines that are numbered one after the other leave out nothing, whatever their times.
bool IndexedFile::leavesOutFrames() const {
  const auto apart = [&](const Entry& a, const Entry& b) {
    return b.frame != a.frame + 1 &&
           std::llround(positionOf(b.key, period_) - positionOf(a.key, period_)) > 1;
  };
  return std::ranges::adjacent_find(entries_, apart) != entries_.end();
}

void IndexedFile::loadKeyframes() {
  Keyframes keyframes;
  size_t boxes = 0;
  for (auto first = entries_.begin(); first != entries_.end();) {
    const auto end = std::ranges::upper_bound(entries_, first->key, {}, &Entry::key);
    Scene scene = sceneOf({first, end});
    boxes += scene.objects.size();
    if (boxes > kMostKeyframes)
      throw Error(Error::Kind::File,
                  name_ + " has more than 1000000 boxes to follow. Split it, or set follow=never.");
    for (Object& object : scene.objects)
      fillIn(object);
    keyframes.add(positionOf(first->key, period_), scene);
    first = end;
  }
  if (keyframes.oddities().noId)
    warn("a box without an id of its own holds for its frame only. Give it one to be followed.");
  if (const TrackId id = keyframes.oddities().renamed; id != TrackId::None) {
    warn("id " + std::to_string(std::uint32_t(id)) +
         " changes its label or name, so labels and names choose it for only a part of its way. "
         "Repeat them with each box.");
  }
  keyframes_ = std::move(keyframes);
}

std::optional<Scene> IndexedFile::betweenKeyframes(Answer answer, const Playhead& playhead) {
  const double position = positionOf(playhead, period_);
  spans_ = keyframes_->spansAt(position, playhead.size);
  const bool lost = cutOff_ && position > positionOf(entries_.back().key, period_);
  if (!answer.hasLine && !lost)
    answer.scene.emplace().size = playhead.size;
  if (!answer.scene)
    return std::nullopt;
  answer.scene->coverage = {{LabelCoverage::whole(kAnyLabel, playhead.size)}};
  for (Span& span : spans_)
    span.absent = answer.saysNothing;
  return std::move(answer.scene);
}

}  // namespace spot::formats
