// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/exact_finder.h"

#include <algorithm>

namespace spot::search {
namespace {

/// Noise makes a weak object's hits come and go; its place is watched through such a gap.
constexpr Duration kLeadLife = std::chrono::milliseconds(300);
constexpr int kCellSide = 8;

}  // namespace

void ExactFinder::prepare(const Picture& /*picture*/, SweepPlan& plan) const {
  for (const auto& [cell, lead] : leads_)
    plan.addAround(*lead.cascade, lead.window);
}

void ExactFinder::conclude(const Moment& moment, std::span<const cascade::ScanJob> jobs,
                           std::span<const cascade::Hit> hits, Scene& scene) {
  for (auto& [cell, lead] : leads_) {
    scene.searched.push_back(toFloat(lead.window));
    lead.age += moment.elapsed;
  }
  for (const cascade::Hit& hit : hits) {
    const cascade::Cascade* cascade = jobs[hit.job].cascade;
    if (kind_.viewOf(cascade))
      leads_[{hit.job, hit.x / kCellSide, hit.y / kCellSide}] = {cascade, hit.box};
  }
  std::erase_if(leads_, [](const auto& entry) { return entry.second.age > kLeadLife; });

  std::ranges::move(objectsOf(kind_, jobs, hits, pyramid_, minNeighbors_),
                    std::back_inserter(scene.objects));
}

void ExactFinder::forget() { leads_.clear(); }

}  // namespace spot::search
