// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/face_segments.h"

#include <algorithm>
#include <utility>

#include "scene/labels.h"
#include "scene/placement.h"

namespace spot::two_pass {
namespace {

using namespace std::chrono_literals;

constexpr Duration kCheckInterval = 400ms;
/// A view vouches for its track this long before and after, if nothing speaks against that.
constexpr Duration kReach = 1s;
/// The least cosine with the views before it, of a good view and of a poor one.
constexpr float kLeastOfGood = 0.47F;
constexpr float kLeastOfPoor = 0.37F;

}  // namespace

void FaceSegmenter::update(FrameNumber frame, const Scene& scene, std::span<const TrackId> begun,
                           std::span<const identity::Report> views) {
  std::map<TrackId, Open> ended = std::exchange(open_, {});
  for (const Object& object : scene.objects) {
    if (!isFace(object) || object.id == TrackId::None || object.state == ObjectState::Lost)
      continue;
    if (std::ranges::count(begun, object.id) == 0)
      open_.insert(ended.extract(object.id));
    Open& open = open_.try_emplace(object.id, Open{{frame, frame}}).first->second;
    open.frames.last = frame;
    if (const auto view = std::ranges::find(views, object.id, &identity::Report::track);
        view != views.end())
      addView(open, *view, {frame, object.box});
  }
  for (auto& [id, open] : ended)
    close(open, false);
}

// Where a track passes from one face to another unnoticed, the views next to that may be blends. So
// neither segment has the frames up to its own next view.
void FaceSegmenter::addView(Open& open, const identity::Report& view, const Sighting& where) {
  const float least = view.quality >= identity::View::kGoodQuality ? kLeastOfGood : kLeastOfPoor;
  const bool refutes =
      open.segment && similarity(view.embedding, open.segment->face.normalized()) < least;
  if (refutes)
    close(open, true);

  if (!open.segment) {
    const FrameNumber reach = analysis_.frameAt(analysis_.timeOf(where.frame) - kReach);
    open.segment = {view.track, {std::clamp(reach, open.frames.first, where.frame)}, {}, where};
    open.segment->continues = refutes;
  } else {
    if (open.afterAnother)
      open.segment->frames.first = where.frame;
    open.segment->frames.last = open.lastView;
  }
  open.afterAnother = refutes;
  open.lastView = where.frame;

  FaceSegment& segment = *open.segment;
  segment.face.add(view.embedding, view.quality);
  if (view.quality > segment.quality ||
      (view.quality == segment.quality && where.box.area() > segment.best.box.area())) {
    segment.best = where;
    segment.quality = view.quality;
  }
}

void FaceSegmenter::close(Open& open, bool refuted) {
  if (!open.segment)
    return;
  FaceSegment& segment = segments_.emplace_back(*open.segment);
  segment.face = segment.face.normalized();
  if (open.afterAnother) {
    segment.frames = {open.lastView, open.lastView - 1};
  } else if (!refuted) {
    const FrameNumber reach = analysis_.frameAt(analysis_.timeOf(open.lastView) + kReach);
    segment.frames.last = std::clamp(reach, open.lastView, open.frames.last);
  }
  open.segment.reset();
}

std::vector<FaceSegment> FaceSegmenter::finish() {
  update(analysis_.frames(), {}, {}, {});
  std::ranges::stable_sort(segments_, {}, &FaceSegment::track);
  return std::move(segments_);
}

std::vector<FaceSegment> segmentFaces(Analysis& analysis, Footage& footage) {
  identity::Identifier identifier;
  identifier.configure({}, {.thresholds = {}, .checkInterval = kCheckInterval});
  FaceSegmenter segmenter(analysis);
  for (FrameNumber frame = 0; frame < analysis.frames(); ++frame) {
    const formats::Record record = analysis.record(frame);
    const bool anyFace = std::ranges::any_of(record.scene.objects, isFace);
    const std::shared_ptr<const Picture> picture = anyFace ? footage.picture(frame) : nullptr;
    if (!picture) {
      identifier.restart();
      segmenter.update(frame, {}, {}, {});
      continue;
    }
    Scene scene = record.scene;
    moveScene(scene, picture->size(),
              [&](const BoxF& box) { return picture->mapping().toPicture(box); });
    const Duration elapsed = frame > 0 ? analysis.between(frame - 1, frame) : 0s;
    const std::vector<identity::Report> views =
        identifier.update(*picture, {elapsed > 0s ? elapsed : record.duration}, scene);
    segmenter.update(frame, record.scene, identifier.begun(), views);
  }
  return segmenter.finish();
}

}  // namespace spot::two_pass
