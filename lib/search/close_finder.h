// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <vector>

#include "search/finder.h"
#include "search/judge.h"
#include "search/kinds.h"
#include "search/overview.h"
#include "search/watch.h"

namespace spot::search {

/// Sweeps coarsely with only the first stages of its cascades, which lets through turned and
/// half-hidden objects among dozens of false alarms, and leaves the decision to close looks. What
/// it has found it follows with close looks alone.
class CloseFinder : public Finder {
 public:
  /// `kind` must outlive it.
  CloseFinder(const Kind& kind, const Pyramid& pyramid)
      : kind_(kind), pyramid_(pyramid), overview_(kind) {}

  std::vector<cascade::ScanJob> jobs() const override;
  void prepare(const Picture& picture, SweepPlan& plan) const override;
  void conclude(const Moment& moment, std::span<const cascade::ScanJob> jobs,
                std::span<const cascade::Hit> hits, Scene& scene) override;
  void forget() override;

 private:
  /// A place that was proposed and found empty.
  struct Dismissal {
    BoxF box;
    Duration left{};
  };

  std::vector<Verdict> judge(const Moment& moment, std::vector<Pose> poses,
                             Verdict (Judge::*how)(const Picture&, const Pose&));
  float biasAt(const BoxF& box) const;
  void followKnown(const Moment& moment, Scene& scene);
  void propose(std::span<const cascade::ScanJob> jobs, std::span<const cascade::Hit> hits,
               Tilt tilt, std::vector<Pose>& poses) const;
  void admit(const Moment& moment, const std::vector<Pose>& proposed);
  void dropSpent();

  const Kind& kind_;
  Pyramid pyramid_;
  Overview overview_;
  std::vector<std::unique_ptr<Judge>> judges_;  ///< One for each worker that has needed one.
  std::vector<Watch> watches_;
  std::vector<Dismissal> dismissals_;
};

}  // namespace spot::search
