// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/verifying_decoder.h"

#include <algorithm>
#include <cmath>

#include "cascade_detector/exact_scan.h"
#include "cascade_detector/lenient.h"
#include "cascade_detector/proposals.h"

namespace spot::cascade_detector {
namespace {

using namespace std::chrono_literals;

/// A newcomer that overlaps a candidate by more is a better view of it, or nothing new.
constexpr double kSameCandidate = 0.3;
/// A limit to a frame's work, far above what a crowd needs.
constexpr size_t kMostCandidates = 4096;

/// A place with a lower logit is not screened again for a while, unless kInsistentHits point at it.
constexpr float kHopeless = -3.F;
constexpr Duration kRejectionLife = 500ms;
constexpr float kSamePlace = 0.6F;
constexpr float kInsistentHits = 3;

/// An object is kept this far past the limits of size, lest it flicker at one.
constexpr float kSizeSlack = 1.4F;

/// A face is seldom seen on the hair or before the chest of a larger one, and shirts are full of
/// patterns that pass for faces.
constexpr float kLogitOnABody = -2.5F;

/// To redaction, a miss costs more than a false alarm.
constexpr float kLogitIfThorough = 0.5F;

bool onBodyOf(const BoxF& face, const BoxF& other) {
  const BoxF head = face.grown(0.3F * face.width, 0.3F * face.height);
  const BoxF chest{face.x - 0.7F * face.width, face.bottom(), 2.4F * face.width, 3 * face.height};
  return (other.width < 0.8F * face.width && chest.contains(other.center())) ||
         (iou(face, other) < 0.5 && intersection(head, other).area() > 0.6 * other.area());
}

/// What to hide of a cascade's square. That takes in some of what is beside a plain face, and only
/// part of one that is turned, which is what a low confidence mostly means.
BoxF faceIn(const BoxF& square, float confidence) {
  constexpr float kBreadth = 0.85F;
  constexpr float kZoomPerDoubt = 0.7F;
  const float zoom = 1 + kZoomPerDoubt * (1 - confidence);
  return boxAround(square.center(), zoom * kBreadth * square.width, zoom * square.height);
}

/// A sure object accounts for hits on its parts too. A doubtful one may be a part itself. In a
/// thorough search, either may have given way to another beside it.
bool explains(const Candidate& candidate, const BoxF& hit, bool thorough) {
  constexpr float kSureLogit = 2;
  const BoxF known = candidate.pose().box;
  const bool sure = candidate.convincing() && candidate.logit() > kSureLogit;
  if (!candidate.seen() || (thorough && !sure))
    return false;
  if (sure && !thorough)
    return sameObject(known, hit) && hit.width < 1.6F * known.width;
  return iou(known, hit) > kSamePlace;
}

}  // namespace

std::vector<ScanJob> VerifyingDecoder::jobs() const {
  std::vector<ScanJob> jobs;
  for (const Variant& variant : objectClass_.variants) {
    if (variant.verifier)
      continue;
    for (const Level& level : pyramid_.levels(variant.cascade, variant.framing.size))
      jobs.push_back(lenientScanJob(variant.cascade, level));
  }
  return jobs;
}

void VerifyingDecoder::prepare(const Picture& picture, std::span<ScanJob> jobs) const {
  const float flatness = flatnessOf(picture, picture.lumaRange());
  for (ScanJob& job : jobs) {
    if (objectClass_.variantOf(job.cascade))
      job.leastDeviation = flatness;
  }
}

LabelCoverage VerifyingDecoder::decode(const search::FrameContext& frame,
                                       std::span<const ScanJob> jobs, std::span<const Hit> hits,
                                       std::vector<Object>& objects) {
  LabelCoverage coverage{objectClass_.label};
  overflowed_ = false;
  verifyKnown(frame, coverage.areas);

  std::vector<Pose> proposed;
  propose(jobs, hits, {}, proposed);
  admit(frame, proposed);
  for (const Tilt tilt : thumbnails_.due(frame)) {
    const std::vector<Hit> closeUps = thumbnails_.scan(frame, tilt);
    proposed.clear();
    propose(thumbnails_.jobs(), closeUps, tilt, proposed);
    admit(frame, proposed);
  }
  dropExpired();

  for (const Candidate& candidate : candidates_) {
    if (!candidate.seen())
      continue;
    Object& object = objects.emplace_back(candidate.object());
    if (thorough_ && objectClass_.isFace())
      object.box = faceIn(object.box, object.confidence);
    object.box = intersection(object.box, BoxF::of(pyramid_.picture));
    object.label = objectClass_.label;
  }
  if (!overflowed_)
    coverage.lag = Duration::zero();
  return coverage;
}

void VerifyingDecoder::forget() {
  candidates_.clear();
  rejected_.clear();
  thumbnails_.restart();
}

std::vector<Score> VerifyingDecoder::verify(const search::FrameContext& frame,
                                            std::vector<Pose> poses,
                                            Score (Verifier::*how)(const Picture&, const Pose&)) {
  verifiers_.resize(frame.workers.count());
  std::vector<Score> scores(poses.size());
  frame.workers.forEach(int(poses.size()), [&](int index, int worker) {
    if (!verifiers_[worker])
      verifiers_[worker] = std::make_unique<Verifier>(objectClass_);
    poses[index].bias = biasAt(poses[index].box);
    scores[index] = (*verifiers_[worker].*how)(frame.picture, poses[index]);
  });
  return scores;
}

float VerifyingDecoder::biasAt(const BoxF& box) const {
  const bool onABody =
      objectClass_.isFace() && std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
        return candidate.convincing() && candidate.seen() && onBodyOf(candidate.pose().box, box);
      });
  return (onABody ? kLogitOnABody : 0) + (thorough_ ? kLogitIfThorough : 0);
}

void VerifyingDecoder::verifyKnown(const search::FrameContext& frame, std::vector<BoxF>& areas) {
  std::erase_if(rejected_, [&](RejectedRegion& old) { return (old.left -= frame.elapsed) <= 0s; });
  std::vector<Candidate*> due;
  std::vector<Pose> expected;
  for (Candidate& candidate : candidates_) {
    candidate.age(frame.elapsed);
    if (thorough_ || candidate.due(frame.pace)) {
      due.push_back(&candidate);
      const BoxF box = expected.emplace_back(candidate.pose()).box;
      areas.push_back(box.grown(0.4F * box.width, 0.4F * box.height));
    }
  }
  const std::vector<Score> scores = verify(frame, expected, &Verifier::follow);
  for (size_t i = 0; i < due.size(); ++i)
    due[i]->take(scores[i]);
}

/// Appends the places that the hits point at and that are not accounted for.
void VerifyingDecoder::propose(std::span<const ScanJob> jobs, std::span<const Hit> hits, Tilt tilt,
                               std::vector<Pose>& poses) {
  const std::vector<Proposal> proposals =
      proposalsOf(objectClass_, jobs, hits, [&](const BoxF& box) {
        return std::ranges::any_of(candidates_, [&](const Candidate& candidate) {
          return explains(candidate, box, thorough_);
        });
      });
  overflowed_ |= proposals.size() == kMostProposals;
  for (const Proposal& proposal : proposals) {
    const auto repeats = [&](const RejectedRegion& old) {
      return iou(old.box, proposal.votes.box) > kSamePlace;
    };
    if (proposal.votes.count >= kInsistentHits || std::ranges::none_of(rejected_, repeats))
      poses.push_back({proposal.votes.box, tilt, proposal.variant});
  }
}

void VerifyingDecoder::admit(const search::FrameContext& frame, const std::vector<Pose>& proposed) {
  std::vector<Score> scores = verify(frame, proposed, &Verifier::screen);
  for (size_t i = 0; i < proposed.size(); ++i) {
    if (scores[i].logit < kHopeless)
      rejected_.push_back({proposed[i].box, kRejectionLife});
  }
  std::ranges::stable_sort(scores, std::greater(), &Score::logit);
  for (Score& score : scores) {
    // The faces just admitted have bodies too.
    score.logit += biasAt(score.pose.box) - score.pose.bias;
    if (Candidate::worthKeeping(score))
      keep(score);
  }
}

/// A thorough search lets no earlier scores weigh on what may be another object.
void VerifyingDecoder::keep(const Score& score) {
  const auto known = std::ranges::find_if(candidates_, [&](const Candidate& candidate) {
    return iou(candidate.pose().box, score.pose.box) > (thorough_ ? kSamePlace : kSameCandidate);
  });
  if (known != candidates_.end()) {
    const bool better = score.logit > known->logit() + 1;
    if (better && thorough_)
      *known = Candidate(score);
    else if (better || !known->seen())
      known->take(score);
  } else if (candidates_.size() < kMostCandidates) {
    candidates_.emplace_back(score);
  } else {
    overflowed_ = true;
  }
}

/// Of two candidates on one object the better one stays.
void VerifyingDecoder::dropExpired() {
  std::ranges::stable_sort(candidates_, std::greater(), [](const Candidate& candidate) {
    return std::tuple(candidate.seen(), candidate.convincing(), candidate.logit());
  });
  std::vector<Candidate> kept;
  for (const Candidate& candidate : candidates_) {
    const BoxF box = candidate.pose().box;
    const auto same = std::ranges::find_if(
        kept, [&](const Candidate& better) { return sameObject(better.pose().box, box); });
    const bool fits = box.shorterSide() * kSizeSlack >= float(pyramid_.sizes.least) &&
                      box.longerSide() <= kSizeSlack * float(pyramid_.sizes.most) &&
                      BoxF::of(pyramid_.picture).contains(box.center());
    if (same == kept.end() && fits && !candidate.expired())
      kept.push_back(candidate);
  }
  candidates_ = std::move(kept);
}

}  // namespace spot::cascade_detector
