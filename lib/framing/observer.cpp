// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/observer.h"

#include <cmath>
#include <set>
#include <utility>

#include "base/ramp.h"
#include "scene/labels.h"
#include "scene/names.h"

namespace spot::framing {
namespace {

/// Bounds a frame's cost in a crowd.
constexpr size_t kMostCandidates = 16;
/// Other objects count as faces of this share of their size, as a body does.
constexpr float kShareOfFace = 0.2F;
/// An object at the picture's edge loses this share of its salience.
constexpr float kLossAtEdge = 0.5F;
/// A detector is less sure of a head that is turned away, such as the large one in a shot over the
/// shoulder. Clarity falls from 1 to its least between these confidences.
constexpr float kClearConfidence = 0.9F;
constexpr float kUnclearConfidence = 0.65F;
constexpr float kLeastClarity = 0.25F;
/// Speech adds up to this many times a face's salience.
constexpr float kGainOfSpeech = 1.5F;
/// An object without an id is the one that it overlaps this much, if that was seen this lately.
constexpr double kSameObject = 0.3;
constexpr Duration kLongestGap = std::chrono::seconds(1);

Role roleOf(const Scene& scene, const Object& object, const Selection& selection) {
  if (!selection.allowsLabel(object.label) || selection.spares(scene, object))
    return Role::Bystander;
  return !selection.choosesAll() && selection.chooses(scene, object) ? Role::Chosen
                                                                     : Role::Eligible;
}

float clarityOf(const Object& object) {
  return std::lerp(kLeastClarity, 1.F,
                   ramp(object.confidence, kUnclearConfidence, kClearConfidence));
}

float salienceOf(const Object& object, Size picture) {
  const float size = isFace(object) ? object.box.height : kShareOfFace * object.box.longerSide();
  const float offCenter = 2 * object.box.center().x / float(picture.width) - 1;
  return size * clarityOf(object) * (1 - kLossAtEdge * std::min(offCenter * offCenter, 1.F));
}

/// A face stands for the body that it is in, and for its own parts.
std::vector<Candidate> candidatesIn(const Scene& scene, const Selection& selection) {
  const auto inSight = [](const Object& object) {
    return object.state == ObjectState::Confirmed ||
           (object.state == ObjectState::Tentative && object.id != TrackId::None);
  };
  const bool facesAllowed = selection.allowsLabel(kFaceLabel);
  std::set<const Object*> bodies;
  for (const Object& object : scene.objects) {
    if (facesAllowed && isFace(object) && object.state == ObjectState::Confirmed)
      bodies.insert(parentOf(scene, object));
  }
  std::vector<Candidate> candidates;
  for (const Object& object : scene.objects) {
    const Object* whole = parentOf(scene, object);
    if (!inSight(object) || bodies.contains(&object) || (facesAllowed && whole && isFace(*whole)))
      continue;
    if (const Role role = roleOf(scene, object, selection);
        role != Role::Bystander || isFace(object)) {
      candidates.push_back({Key(object.id), object.box, isFace(object),
                            object.state == ObjectState::Confirmed, role,
                            salienceOf(object, scene.size), clarityOf(object)});
    }
  }
  return candidates;
}

}  // namespace

Observation Observer::observe(Duration elapsed, const Scene& scene, const Selection& selection,
                              const Picture* picture) {
  now_ += elapsed;
  std::vector<Candidate> candidates = candidatesIn(scene, selection);
  std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& candidate) {
    return std::pair(candidate.role, candidate.salience);
  });
  candidates.resize(std::min(candidates.size(), kMostCandidates));
  nameUntracked(candidates);
  weighSpeech(candidates, picture);
  return {now_, elapsed, candidates};
}

void Observer::nameUntracked(std::vector<Candidate>& candidates) {
  std::erase_if(untracked_,
                [&](const Untracked& known) { return now_ - known.seenAt > kLongestGap; });
  for (Candidate& candidate : candidates) {
    if (candidate.key != Key::None)
      continue;
    auto same = std::ranges::find_if(untracked_, [&](const Untracked& known) {
      return known.seenAt < now_ && iou(known.box, candidate.box) >= kSameObject;
    });
    if (same == untracked_.end())
      same = untracked_.insert(same, {Key(++lastKey_), {}});
    *same = {same->key, candidate.box, now_};
    candidate.key = same->key;
  }
}

void Observer::weighSpeech(std::vector<Candidate>& candidates, const Picture* picture) {
  const auto competes = [](const Candidate& one) {
    return one.face && one.role != Role::Bystander;
  };
  std::map<Key, MouthMeter> known = std::exchange(mouths_, {});
  if (std::ranges::count_if(candidates, competes) < 2)
    return;
  for (Candidate& candidate : candidates) {
    if (!competes(candidate))
      continue;
    mouths_.insert(known.extract(candidate.key));
    MouthMeter& mouth = mouths_[candidate.key];
    if (picture)
      mouth.measure(*picture, candidate.box, now_);
    // What moves in the lower part of an unclear face may be no mouth.
    candidate.salience *= 1 + kGainOfSpeech * candidate.clarity * mouth.activity();
  }
}

}  // namespace spot::framing
