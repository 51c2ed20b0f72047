// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <vector>

#include "cascade_detector/candidate.h"
#include "cascade_detector/classes.h"
#include "cascade_detector/decoder.h"
#include "cascade_detector/exact_scan.h"
#include "cascade_detector/thumbnail_scanner.h"
#include "cascade_detector/verifier.h"

namespace spot::cascade_detector {

/// Scans coarsely with only the first stages of its cascades, which lets through turned and
/// half-hidden objects among dozens of false alarms, and leaves the decision to the Verifier. What
/// it has found it verifies again, without a scan.
class VerifyingDecoder : public Decoder {
 public:
  /// `objectClass` must outlive it.
  VerifyingDecoder(const ObjectClass& objectClass, const Pyramid& pyramid, bool thorough)
      : objectClass_(objectClass),
        pyramid_(pyramid),
        thorough_(thorough),
        thumbnails_(objectClass) {}

  std::vector<ScanJob> jobs() const override;
  void prepare(const Picture& picture, std::span<ScanJob> jobs) const override;
  LabelCoverage decode(const search::FrameContext& frame, std::span<const ScanJob> jobs,
                       std::span<const Hit> hits, std::vector<Object>& objects) override;
  void forget() override;

 private:
  /// A place that was proposed and found empty.
  struct RejectedRegion {
    BoxF box;
    Duration left{};
  };

  std::vector<Score> verify(const search::FrameContext& frame, std::vector<Pose> poses,
                            Score (Verifier::*how)(const Picture&, const Pose&));
  float biasAt(const BoxF& box) const;
  void verifyKnown(const search::FrameContext& frame, std::vector<BoxF>& areas);
  void propose(std::span<const ScanJob> jobs, std::span<const Hit> hits, Tilt tilt,
               std::vector<Pose>& poses);
  void admit(const search::FrameContext& frame, const std::vector<Pose>& proposed);
  void keep(const Score& score);
  void dropExpired();

  const ObjectClass& objectClass_;
  Pyramid pyramid_;
  bool thorough_;
  ThumbnailScanner thumbnails_;
  std::vector<std::unique_ptr<Verifier>> verifiers_;  ///< One for each worker that has needed one.
  std::vector<Candidate> candidates_;
  std::vector<RejectedRegion> rejected_;
  bool overflowed_ = false;  ///< This frame has passed a limit, and something was left out.
};

}  // namespace spot::cascade_detector
