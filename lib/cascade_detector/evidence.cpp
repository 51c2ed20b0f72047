// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/evidence.h"

#include <algorithm>
#include <cmath>

namespace spot::cascade_detector {
namespace {

// As fit-cascades prints them for 300 photographs of WIDER FACE, 12 model-labelled clips of
// television and film, and 7 clips without faces.
constexpr float kIntercept = -6.0F;
constexpr float kPerLogVote = 3.2F;
constexpr float kPerLogSize = 0.7F;
constexpr float kPerTiltStep = -0.5F;
constexpr float kPerRedder = 2.3F;
constexpr float kPerYellower = -2.9F;
constexpr float kPerPatchiness = -1.1F;
constexpr float kIfMonochrome = 1.1F;
constexpr float kExactIntercept = -3.2F;
constexpr float kExactPerLogHit = 2.3F;

/// Paint and stage light can give a face any colour, so colour alone never rules one out.
constexpr float kWorstOfSkin = -3;

}  // namespace

float Evidence::logVotes() const {
  constexpr float kVotesByChance = 5;
  return std::log1p(votes / kVotesByChance);
}

float Evidence::logSize() const { return std::clamp(std::log(10 * size), -0.45F, 1.F); }

float Evidence::logit() const {
  const float ofSkin = kPerRedder * skin.redder + kPerYellower * skin.yellower +
                       kPerPatchiness * skin.patchiness + (skin.monochrome ? kIfMonochrome : 0);
  return kIntercept + kPerLogVote * logVotes() + kPerLogSize * logSize() +
         kPerTiltStep * tiltSteps + std::max(ofSkin, kWorstOfSkin);
}

double logHits(int neighbors, double scaleFactor) {
  return std::log(neighbors * std::log(scaleFactor) / std::log(1.25));
}

float confidenceOfHits(int neighbors, double scaleFactor) {
  const double logit = kExactIntercept + kExactPerLogHit * logHits(neighbors, scaleFactor);
  return float(1 / (1 + std::exp(-logit)));
}

}  // namespace spot::cascade_detector
