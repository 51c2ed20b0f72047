// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/coverage.h"

#include <algorithm>

#include "base/words.h"

namespace spot {
namespace {

void narrow(LabelCoverage& own, const LabelCoverage& other) {
  own.lag = own.lag && other.lag ? std::max(own.lag, other.lag) : std::nullopt;
  own.areas = commonAreas(own.areas, other.areas);
  own.minSize = std::max(own.minSize, other.minSize);
  own.period = std::max(own.period, other.period);
}

}  // namespace

const LabelCoverage* Coverage::find(std::string_view label) const {
  auto found = std::ranges::find_if(
      labels, [&](const LabelCoverage& own) { return sameWord(own.label, label); });
  if (found == labels.end())
    found = std::ranges::find(labels, kAnyLabel, &LabelCoverage::label);
  return found == labels.end() ? nullptr : &*found;
}

void Coverage::merge(const LabelCoverage& other) { merge(Coverage{{other}}); }

void Coverage::merge(const Coverage& other) {
  std::vector<LabelCoverage> added;
  for (const LabelCoverage& theirs : other.labels) {
    const LabelCoverage* own = find(theirs.label);
    if (own && sameWord(own->label, theirs.label))
      continue;
    added.push_back(theirs);
    if (own)
      narrow(added.back(), *own);
  }
  for (LabelCoverage& own : labels) {
    if (const LabelCoverage* theirs = other.find(own.label))
      narrow(own, *theirs);
  }
  std::ranges::move(added, std::back_inserter(labels));
}

std::vector<BoxF> commonAreas(const std::vector<BoxF>& some, const std::vector<BoxF>& others) {
  std::vector<BoxF> common;
  for (const BoxF& one : some) {
    for (const BoxF& other : others) {
      if (const BoxF both = intersection(one, other); !both.empty())
        common.push_back(both);
    }
  }
  return common;
}

}  // namespace spot
