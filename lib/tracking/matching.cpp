// SPDX-License-Identifier: LGPL-2.1-or-later
// A pairing's gain is the logit that the detection is the track's and not something new.
#include "tracking/matching.h"

#include "tracking/bounds.h"

namespace spot::tracking {
namespace {

/// Targets that overlap by less, such as a face and its eye, do not confuse each other's filters.
constexpr double kRivalIou = 0.15;
/// A filter that searches widely for its target may leap onto another from afar.
constexpr double kLeapIou = 0.3;
constexpr double kClosingIou = 0.1;
constexpr double kMergedIou = 0.5;

/// A detection further from a track than this many of its sizes is not considered.
constexpr float kReach = 1.5F;
/// Bounds the work for a track under a heap of regions.
constexpr size_t kMostCandidates = 8;

constexpr double kBestGain = 8;
constexpr double kTentativeCost = 1;
constexpr double kDoubtCost = 2;
/// Appearances count for a pairing when they are closer than is usual for one target, else against
/// it.
constexpr double kUsualAppearanceDistance = 0.36;
constexpr double kMostAppearanceGain = 4;
constexpr double kAppearanceCost = 30;
/// A target that has been followed up to here may have turned, or walked into the light.
constexpr double kMostAppearanceCostInView = 3;
constexpr double kLeastShareToCompare = 0.6;
constexpr double kLeastIouWithUsers = 0.4;

/// The probabilities at which one detection confirms a track, and two do. Else it takes three.
constexpr float kSure = 0.8F;
constexpr float kLikely = 0.5F;
/// A box that lies this much inside another target of its kind is often a piece of that target.
constexpr double kFragmentShare = 0.6;
constexpr float kFragmentWeight = 0.3F;

/// How little a track's filter agrees with what was expected of it.
double residual(const Track& track, const Track::Measurement& measurement) {
  return (1 - iou(measurement.box, track.box())) + (1 - measurement.confidence);
}

/// Two filters that close in on each other faster than their targets were moving have found the
/// same target, and it is the one with the larger residual that has left its own.
Track::Occlusion occlusionOf(const Track& track, const Track& other) {
  if (other.state() != ObjectState::Confirmed || !track.measurement() || !other.measurement() ||
      track.parent() == other.id() || other.parent() == track.id())
    return Track::Occlusion::Clear;
  const double expected = iou(track.box(), other.box());
  const double found = iou(track.measurement()->box, other.measurement()->box);
  if (expected <= kRivalIou && found <= kLeapIou)
    return Track::Occlusion::Clear;
  const bool same = found > expected + kClosingIou || (found > kMergedIou && !track.givenByUser());
  return same && residual(track, *track.measurement()) > residual(other, *other.measurement())
             ? Track::Occlusion::Full
             : Track::Occlusion::Partial;
}

double gainOfPlace(const Track& track, const Object& detection, Size bounds) {
  if (track.givenByUser())
    return 2 * kBestGain * (iou(track.box(), detection.box) - kLeastIouWithUsers);
  return kBestGain - track.negativeLogLikelihood(unclipped(detection.box, track, bounds)) -
         (track.state() == ObjectState::Tentative ? kTentativeCost : 0) -
         kDoubtCost * (1 - detection.confidence);
}

double costOfAppearance(const Track& track, float distance) {
  const double cost =
      std::max(kAppearanceCost * (distance - kUsualAppearanceDistance), -kMostAppearanceGain);
  return track.state() == ObjectState::Lost ? cost : std::min(cost, kMostAppearanceCostInView);
}

/// The detections whose edges are nearest to the track's.
std::vector<int> nearestTo(const Track& track, std::span<const Object> detections) {
  const BoxF& expected = track.box();
  const float reach = 4 * kReach * expected.longerSide();
  std::vector<std::pair<float, int>> near;
  for (int index = 0; index < std::ssize(detections); ++index) {
    const BoxF& box = detections[index].box;
    const float distance = std::abs(box.x - expected.x) + std::abs(box.right() - expected.right()) +
                           std::abs(box.y - expected.y) +
                           std::abs(box.bottom() - expected.bottom());
    if (distance < reach && (track.givenByUser() || track.label() == detections[index].label))
      near.emplace_back(distance, index);
  }
  std::vector<int> nearest(std::min(near.size(), kMostCandidates));
  std::ranges::partial_sort(near, near.begin() + std::ssize(nearest));
  for (size_t i = 0; i < nearest.size(); ++i)
    nearest[i] = near[i].second;
  return nearest;
}

}  // namespace

BoxF unclipped(const BoxF& seen, const Track& track, Size bounds) {
  const float near = 0.01F * float(bounds.shorterSide());
  const BoxF inner = BoxF::of(bounds).grown(-near, -near);
  const BoxF& expected = track.box();
  return BoxF::between(
      seen.x < inner.x && expected.x < 0 ? expected.x : seen.x,
      seen.y < inner.y && expected.y < 0 ? expected.y : seen.y,
      seen.right() > inner.right() && expected.right() > float(bounds.width) ? expected.right()
                                                                             : seen.right(),
      seen.bottom() > inner.bottom() && expected.bottom() > float(bounds.height) ? expected.bottom()
                                                                                 : seen.bottom());
}

std::vector<Track::Occlusion> occlusionStates(std::span<const Track> tracks) {
  std::vector occlusion(tracks.size(), Track::Occlusion::Clear);
  for (size_t i = 0; i < tracks.size(); ++i) {
    for (size_t j = 0; j < tracks.size(); ++j) {
      if (i != j)
        occlusion[i] = std::max(occlusion[i], occlusionOf(tracks[i], tracks[j]));
    }
  }
  return occlusion;
}

std::vector<int> matchDetections(std::span<const Track> tracks, std::span<const Object> detections,
                                 Size bounds, const Picture* picture) {
  std::vector<std::unique_ptr<Appearance>> appearances(detections.size());
  std::vector<Pairing> candidates;
  for (int row = 0; row < std::ssize(tracks); ++row) {
    const Track& track = tracks[row];
    const std::optional<Appearance>& known = track.appearance();
    for (const int column : nearestTo(track, detections)) {
      double gain = gainOfPlace(track, detections[column], bounds);
      // A strip of a target does not look like the whole of it.
      const bool whole = shareInside(track.box(), bounds) >= kLeastShareToCompare;
      if (gain > -kMostAppearanceGain && picture && known && whole) {
        if (!appearances[column])
          appearances[column] = std::make_unique<Appearance>(*picture, detections[column].box);
        gain -= costOfAppearance(track, known->distance(*appearances[column]));
      }
      candidates.push_back({row, column, gain});
    }
  }
  return assign(int(tracks.size()), int(detections.size()), candidates);
}

float weightOf(const Object& detection, std::span<const Track> tracks, TrackId id) {
  if (detection.weight == 0)
    return detection.confidence >= kSure ? 1 : detection.confidence >= kLikely ? 0.5F : 0.34F;

  const bool fragment = std::ranges::any_of(tracks, [&](const Track& other) {
    return intersection(other.box(), detection.box).area() >
               kFragmentShare * detection.box.area() &&
           other.id() != id && other.state() == ObjectState::Confirmed &&
           other.label() == detection.label;
  });
  return detection.weight * (fragment ? kFragmentWeight : 1);
}

}  // namespace spot::tracking
