// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/proposals.h"

#include <algorithm>

namespace spot::cascade_detector {

std::vector<Proposal> proposalsOf(const ObjectClass& objectClass, std::span<const ScanJob> jobs,
                                  std::span<const Hit> hits,
                                  const std::function<bool(const BoxF&)>& explained) {
  constexpr double kLeastIou = 0.45;
  std::vector<Proposal> proposals;
  for (const Hit& hit : hits) {
    const Variant* variant = objectClass.variantOf(jobs[hit.job].cascade);
    if (!variant)
      continue;
    const BoxF box = variant->objectIn(toFloat(hit.box), objectClass.window());
    if (explained(box))
      continue;
    const auto same = std::ranges::find_if(proposals, [&](const Proposal& proposal) {
      return iou(proposal.votes.box, box) > kLeastIou;
    });
    if (same != proposals.end())
      same->votes += {1, box};
    else
      proposals.push_back({{1, box}, variant});
    if (proposals.size() == kMostProposals)
      break;
  }
  return proposals;
}

}  // namespace spot::cascade_detector
