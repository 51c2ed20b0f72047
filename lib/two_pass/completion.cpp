// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/completion.h"

#include <algorithm>
#include <map>

#include "base/words.h"
#include "scene/keyframes.h"
#include "scene/labels.h"
#include "two_pass/extension.h"

namespace spot::two_pass {
namespace {

using namespace std::chrono_literals;

/// The decoded frames that are held at once: 200 MB in 8-bit 4:2:0.
constexpr double kPixelsCached = 256.0 * 960 * 540;
/// Two tracks are one if the second begins this soon after the first, where that ended.
constexpr Duration kLongestGap = 2s;
constexpr double kSamePlace = 0.2;
/// Redaction masks an object for less than this before it is seen, and after.
constexpr Duration kBeyondMask = 450ms;
/// A face that is never confirmed, and has this many detections and this confidence, may be real.
constexpr int kDetectionsOfWeak = 2;
constexpr float kConfidenceOfWeak = 0.45F;

void extendAll(std::span<Extension> extensions, Analysis& analysis, Footage& footage) {
  if (extensions.empty())
    return;
  const double pixels = Box::of(footage.size()).area();
  extend(extensions, analysis, footage,
         FrameNumber(std::clamp(kPixelsCached / pixels, 4.0, 256.0)));
}

/// In the order of their frames.
std::vector<BoxF> pathOf(const Extension& extension) {
  std::vector<BoxF> path = extension.boxes;
  if (extension.direction == Direction::Backwards)
    std::ranges::reverse(path);
  return path;
}

/// One end of a tracklet, as far as it could be followed.
struct End {
  const Tracklet* tracklet = nullptr;
  Sighting at;
  bool joined = false;  ///< To another tracklet.
};

class Completion {
 public:
  Completion(const Selection& selection, Analysis& analysis, Revision& revision)
      : selection_(selection), analysis_(analysis), revision_(revision) {}

  void followEnds(Footage& footage) {
    std::vector<Extension> extensions;
    for (const Tracklet& one : analysis_.tracklets()) {
      const FrameRange shot = analysis_.shotOf(one.first.frame);
      if (one.confirmed && one.first.frame > shot.first && hidden(one, one.first.frame))
        extensions.push_back({Direction::Backwards, one.first, &one});
      if (one.confirmed && one.last.frame < shot.last && hidden(one, one.last.frame))
        extensions.push_back({Direction::Forwards, one.lastDetection, &one});
    }
    extendAll(extensions, analysis_, footage);
    for (const Extension& extension : extensions) {
      if (extension.direction == Direction::Forwards)
        takeTail(extension);
      else if (!reached(*extension.tracklet))
        takeHead(extension);
    }
  }

  /// Redaction by itself learns too late that a track was real if that takes long to confirm.
  void coverTentativeStarts() {
    for (const Tracklet& one : analysis_.tracklets()) {
      const FrameRange frames{one.first.frame, one.first.frame + one.tentativeFrames};
      if (!one.confirmed || analysis_.between(frames.first, frames.last) < kBeyondMask)
        continue;
      std::vector<BoxF> boxes;
      for (FrameNumber frame = frames.first; frame <= frames.last; ++frame) {
        const std::vector<Object> objects = analysis_.record(frame).scene.objects;
        boxes.push_back(hidden(one, frame) ? std::ranges::find(objects, one.id, &Object::id)->box
                                           : BoxF{});
      }
      if (!std::ranges::all_of(boxes, &BoxF::empty))
        revision_.add(one.label, frames.first, std::move(boxes));
    }
  }

  /// Joins each loose tail to the first loose head that may be the same object, in a straight line.
  void bridgeGaps() {
    for (End& tail : tails_) {
      const FrameNumber last = tail.tracklet->last.frame;
      const FrameRange shot = analysis_.shotOf(last);
      auto head = std::ranges::upper_bound(
          heads_, last, {}, [](const End& end) { return end.tracklet->first.frame; });
      for (; !tail.joined && head != heads_.end() && shot.contains(head->at.frame); ++head) {
        if (head->joined || !continues(tail, *head))
          continue;
        tail.joined = head->joined = true;
        bridge(tail, *head);
      }
    }
  }

  std::vector<ReviewPoint> reviewPoints() {
    std::vector<ReviewPoint> reviewPoints;
    for (const End& head : heads_)
      noteLooseEnd(head, ReviewPoint::Kind::Appears, -kBeyondMask, reviewPoints);
    for (const End& tail : tails_)
      noteLooseEnd(tail, ReviewPoint::Kind::Vanishes, kBeyondMask, reviewPoints);
    for (const Tracklet& face : analysis_.tracklets()) {
      if (!face.confirmed && sameWord(face.label, kFaceLabel) && hidden(face, face.last.frame) &&
          face.detections >= kDetectionsOfWeak && face.confidence >= kConfidenceOfWeak)
        reviewPoints.push_back({ReviewPoint::Kind::Weak, face.lastDetection});
    }
    return reviewPoints;
  }

 private:
  bool hidden(const Tracklet& tracklet, FrameNumber frame) const {
    return selection_.allowsKindOf(tracklet.label) && !selection_.sparesId(tracklet.id) &&
           (selection_.choosesAll() || selection_.choosesId(tracklet.id)) &&
           !revision_.spares(tracklet.id, frame);
  }

  void takeTail(const Extension& extension) {
    const Tracklet& tracklet = *extension.tracklet;
    const bool further = extension.end.frame > tracklet.last.frame;
    const bool joined = extension.met != TrackId::None;
    tails_.push_back({&tracklet, further ? extension.end : tracklet.last, joined});
    if (joined)
      reached_.emplace(extension.met, FrameRange{tracklet.last.frame, extension.end.frame});
    if (further)
      revision_.add(tracklet.label, extension.start.frame, pathOf(extension));
  }

  void takeHead(const Extension& extension) {
    const Sighting& end = extension.end;
    heads_.push_back({extension.tracklet, end, extension.met != TrackId::None});
    for (End& tail : tails_) {
      tail.joined |= tail.tracklet->id == extension.met &&
                     analysis_.between(tail.tracklet->last.frame, end.frame) < kBeyondMask;
    }
    if (end.frame < extension.start.frame)
      revision_.add(extension.tracklet->label, end.frame, pathOf(extension));
  }

  /// Whether an earlier tracklet was followed up to its start.
  bool reached(const Tracklet& tracklet) const {
    const auto [first, end] = reached_.equal_range(tracklet.id);
    return std::any_of(
        first, end, [&](const auto& entry) { return entry.second.contains(tracklet.first.frame); });
  }

  bool continues(const End& tail, const End& head) const {
    const bool soon = head.at.frame <= tail.at.frame ||
                      analysis_.between(tail.at.frame, head.at.frame) <= kLongestGap;
    return tail.tracklet->id == head.tracklet->id ||
           (soon && confusable(tail.tracklet->label, head.tracklet->label) &&
            iou(tail.at.box, head.at.box) >= kSamePlace);
  }

  void bridge(const End& tail, const End& head) {
    const FrameNumber length = head.at.frame - tail.at.frame;
    if (length < 2)
      return;
    Span span{.from = {.box = tail.at.box, .label = {}}, .to = head.at.box};
    std::vector<BoxF> boxes;
    for (FrameNumber step = 0; step <= length; ++step) {
      span.progress = float(step) / float(length);
      boxes.push_back(span.interpolated());
    }
    revision_.add(tail.tracklet->label, tail.at.frame, std::move(boxes));
  }

  void noteLooseEnd(const End& end, ReviewPoint::Kind kind, Duration offset,
                    std::vector<ReviewPoint>& reviewPoints) {
    const Duration time = analysis_.timeOf(end.at.frame) + offset;
    const FrameNumber frame = analysis_.frameAt(time);
    if (!end.joined && time >= 0s && time < analysis_.duration() &&
        analysis_.shotOf(end.at.frame).contains(frame) &&
        !atEdge(end.at.box, analysis_.record(frame).scene.size))
      reviewPoints.push_back({kind, {frame, end.at.box}});
  }

  const Selection& selection_;
  Analysis& analysis_;
  Revision& revision_;
  std::vector<End> heads_;  ///< In the order of their tracklets.
  std::vector<End> tails_;
  std::multimap<TrackId, FrameRange> reached_;  ///< The frames in which a track was run into.
};

}  // namespace

std::vector<ReviewPoint> completeTracks(const Selection& selection, Analysis& analysis,
                                        Footage& footage, Revision& revision) {
  Completion completion(selection, analysis, revision);
  completion.followEnds(footage);
  completion.coverTentativeStarts();
  completion.bridgeGaps();
  return completion.reviewPoints();
}

std::vector<ReviewPoint> followBoxes(std::span<const Sighting> boxes, Analysis& analysis,
                                     Footage& footage, Revision& revision) {
  std::vector<Extension> extensions;
  for (const Sighting& given : boxes) {
    extensions.push_back({Direction::Backwards, given});
    extensions.push_back({Direction::Forwards, given});
  }
  extendAll(extensions, analysis, footage);

  for (auto before = extensions.begin(); before != extensions.end(); before += 2) {
    std::vector<BoxF> path = pathOf(*before);
    path.insert(path.end(), before[1].boxes.begin() + 1, before[1].boxes.end());
    revision.add(kManualLabel, before->end.frame, std::move(path));
  }
  std::vector<ReviewPoint> reviewPoints;
  for (const Extension& extension : extensions) {
    if (extension.lost)
      reviewPoints.push_back({ReviewPoint::Kind::Lost, *extension.lost});
  }
  return reviewPoints;
}

}  // namespace spot::two_pass
