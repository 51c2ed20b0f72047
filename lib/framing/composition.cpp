// SPDX-License-Identifier: LGPL-2.1-or-later
#include "framing/composition.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace spot::framing {
namespace {

constexpr float kPlacesInWindow = 48;
constexpr int kMostPlacesEachWay = 128;

// Costs, for a second.
constexpr float kSubjectCut = 10;
constexpr float kSubjectCrowded = 3;
constexpr float kFaceHalved = 3;
constexpr float kCompanionLeftOut = 1;
constexpr float kChosenLeftOut = 6;
constexpr float kAwayFromCenter = 1.5F;
/// Times the square of how far the subjects are from their ideal place, in windows; and that of how
/// far they are beyond the dead zone around it.
constexpr float kOffIdeal = 1;
constexpr float kOffDeadZone = 12;
constexpr float kDeadZone = 0.1F;
/// The weight of a subject that the frame does not show.
constexpr float kOutOfSight = 0.2F;

// The room around a face, as shares of its size. Its box leaves out the hair.
constexpr float kRoom = 0.2F;
constexpr float kHeadRoom = 0.45F;
/// This share of the space that faces leave belongs above them, which puts the eyes at a third.
constexpr float kSpaceAbove = 0.32F;
/// What is to be shown whole may fill this share of the window.
constexpr float kFullest = 0.94F;
/// One who is this large beside the subject is framed with it, if they fit.
constexpr float kCompanion = 0.5F;

/// A stretch of an axis.
struct Extent {
  float from = 0;
  float to = 0;

  float length() const { return to - from; }
  float center() const { return (from + to) / 2; }
  /// The share of this that lies outside `window`.
  float outside(Extent window) const {
    const float out = std::max(window.from - from, 0.F) + std::max(to - window.to, 0.F);
    return std::min(out / length(), 1.F);
  }
};

Extent extentOf(const BoxF& box, Axis axis) {
  return axis == Axis::Horizontal ? Extent{box.x, box.right()} : Extent{box.y, box.bottom()};
}

/// What there is room for. Of a tall object that is the top, where a head is.
BoxF essentialPart(const Candidate& candidate, const BoxF& window) {
  BoxF part =
      boxAround(candidate.box.center(), std::min(candidate.box.width, kFullest * window.width),
                std::min(candidate.box.height, kFullest * window.height));
  if (!candidate.face)
    part.y = candidate.box.y;
  return part;
}

/// Beside the subject's, up to 1.
float relativeSize(const Candidate& other, const Candidate& subject) {
  return other.face == subject.face ? std::min(other.box.height / subject.box.height, 1.F)
                                    : float(other.face);
}

/// The share of `box` that is beside the window, along the axis that `rail` is not on. Until the
/// vertical path is planned, the window is taken to be on the subject.
float besideWindow(const BoxF& box, const Observation& frame, const Rail& rail) {
  const BoxF window = boxAround({frame.centerX, frame.subject.candidate.box.center().y},
                                rail.window().width, rail.window().height);
  const Axis across = rail.axis() == Axis::Horizontal ? Axis::Vertical : Axis::Horizontal;
  return extentOf(box, across).outside(extentOf(window, across));
}

/// Whether `other` is to be framed with the subject.
bool isCompanion(const Candidate& other, const Observation& frame, const Rail& rail) {
  const Candidate& subject = frame.subject.candidate;
  const BoxF both = hull(subject.box, other.box);
  return other.mayBeFramed() && other.key != subject.key && other.role == subject.role &&
         (other.role == Role::Chosen || relativeSize(other, subject) >= kCompanion) &&
         both.width <= kFullest * rail.window().width &&
         both.height <= kFullest * rail.window().height &&
         (rail.axis() == Axis::Horizontal || besideWindow(other.box, frame, rail) < 1);
}

/// Adds `costOf` the window at each place.
template <typename CostOf>
void add(const Rail& rail, std::span<float> costs, CostOf costOf) {
  for (int place = 0; place < rail.places(); ++place) {
    const float center = rail.centerAt(place);
    costs[place] += costOf(Extent{center - rail.length() / 2, center + rail.length() / 2});
  }
}

/// The subject is whole, with room around it.
void addSubject(const Candidate& subject, float weight, const Rail& rail, std::span<float> costs) {
  const Extent body = extentOf(essentialPart(subject, rail.window()), rail.axis());
  const float spare = (rail.length() - body.length()) / 2;
  const float after = std::min(kRoom * body.length(), spare);
  const bool head = rail.axis() == Axis::Vertical && subject.face;
  const float before = head ? std::min(kHeadRoom * body.length(), spare) : after;
  add(rail, costs, [&](Extent window) {
    const float crowded = std::clamp(
        std::max(1 - (body.from - window.from) / before, 1 - (window.to - body.to) / after), 0.F,
        1.F);
    const float cut = body.outside(window);
    return weight *
           (kSubjectCrowded * crowded * crowded + (cut > 0 ? kSubjectCut * (1 + cut) / 2 : 0));
  });
}

/// The subject, with the companions that the window holds, is where the eye expects it.
void addBalance(const Observation& frame, float weight, const Rail& rail, std::span<float> costs) {
  const Candidate& subject = frame.subject.candidate;
  const Extent body = extentOf(essentialPart(subject, rail.window()), rail.axis());
  std::vector<Extent> companions;
  for (const Candidate& other : frame.candidates) {
    if (isCompanion(other, frame, rail))
      companions.push_back(extentOf(other.box, rail.axis()));
  }
  const float above = rail.axis() == Axis::Vertical && subject.face ? kSpaceAbove : 0.5F;
  add(rail, costs, [&](Extent window) {
    Extent group = body;
    for (const Extent other : companions) {
      if (other.from >= window.from && other.to <= window.to)
        group = {std::min(group.from, other.from), std::max(group.to, other.to)};
    }
    const float ideal = group.from - above * (rail.length() - group.length());
    const float off = std::min(std::abs(window.from - ideal) / rail.length(), 1.F);
    const float astray = std::max(off - kDeadZone, 0.F);
    return weight * (kOffIdeal * off * off + kOffDeadZone * astray * astray);
  });
}

/// Another face is in or out, and a companion is in.
void addOther(const Candidate& other, float halved, float leftOut, const Rail& rail,
              std::span<float> costs) {
  // Boxes are not exact, so an edge that comes this near a face counts.
  constexpr float kNear = 0.06F;
  const Extent body =
      extentOf(other.box.grown(kNear * other.box.width, kNear * other.box.height), rail.axis());
  add(rail, costs, [&](Extent window) {
    const float out = body.outside(window);
    return halved * std::min(std::min(out, 1 - out) / (2 * kNear), 1.F) +
           leftOut * std::min(out / (2 * kNear), 1.F);
  });
}

}  // namespace

Rail::Rail(Axis axis, Size picture, const BoxF& window) : axis_(axis), window_(window) {
  const float travel = extentOf(BoxF::of(picture), axis).length() - length();
  if (travel <= 0)
    return;
  places_ =
      1 + 2 * std::min(int(std::ceil(travel / 2 / length() * kPlacesInWindow)), kMostPlacesEachWay);
  spacing_ = travel / float(places_ - 1);
}

void scoreComposition(const Observation& frame, const Rail& rail, std::span<float> costs) {
  std::ranges::fill(costs, 0.F);
  if (!frame.subject.exists()) {
    const float middle = rail.centerAt(rail.places() / 2);
    add(rail, costs, [&](Extent window) {
      const float off = std::abs(window.center() - middle);
      return off > rail.spacing() / 2 ? kAwayFromCenter * (1 + off / rail.length()) : 0;
    });
    return;
  }
  const Candidate& subject = frame.subject.candidate;
  const float weight = frame.subject.seenAt == frame.time ? 1 : kOutOfSight;
  addSubject(subject, weight, rail, costs);
  addBalance(frame, weight, rail, costs);
  for (const Candidate& other : frame.candidates) {
    if (!other.confirmed || other.key == subject.key)
      continue;
    const float size = relativeSize(other, subject);
    const float halved =
        other.face && besideWindow(other.box, frame, rail) < 1 ? kFaceHalved * size : 0;
    const float leftOut = other.role == Role::Chosen ? kChosenLeftOut : kCompanionLeftOut * size;
    addOther(other, halved, isCompanion(other, frame, rail) ? leftOut : 0, rail, costs);
  }
}

}  // namespace spot::framing
