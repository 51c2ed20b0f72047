// SPDX-License-Identifier: LGPL-2.1-or-later
#include "network_detector/patch_verifier.h"

#include <algorithm>
#include <array>

namespace spot::network_detector {
namespace {

constexpr Patch kQuick{64, 1.6F};
/// A second chance for an object that the quick patch leaves in doubt.
constexpr Patch kWide{96, 2};
/// A blurred pattern can pass for a large face, but seldom both up close and in its surroundings.
constexpr std::array kOfLarge = {Patch{128, 1.5F}, Patch{160, 2.6F}};
constexpr float kLargeSide = 128;
constexpr float kSureOfLarge = 0.8F;
/// A real face of that size scores higher than a small one does.
constexpr float kDoubtOfLarge = 0.05F;
constexpr double kLeastIou = 0.15;

float scoreOf(const std::optional<Object>& found) { return found ? found->confidence : 0; }

}  // namespace

std::optional<Object> nearestTo(const BoxF& box, const std::vector<Object>& found,
                                double leastIou) {
  const auto nearest = std::ranges::max_element(
      found, {}, [&](const Object& object) { return iou(object.box, box); });
  const bool same = nearest != found.end() && iou(nearest->box, box) >= leastIou;
  return same ? std::optional(*nearest) : std::nullopt;
}

BoxF PatchVerifier::areaAround(const BoxF& box) { return kQuick.around(box); }

std::optional<Object> PatchVerifier::verify(const Picture& picture, const BoxF& box,
                                            Orientation turn, float leastScore) {
  const Traits& traits = network_.traits();
  const auto findOn = [&](Patch patch) {
    return nearestTo(box,
                     network_.find(runner_, picture, patch.around(box), {patch.side, patch.side},
                                   turn, leastScore),
                     kLeastIou);
  };

  const bool large = box.longerSide() > kLargeSide;
  std::optional<Object> found = findOn(kQuick);
  if (scoreOf(found) >= (large ? kSureOfLarge : traits.sure))
    return found;
  if (!large)
    return std::ranges::max(found, findOn(kWide), {}, scoreOf);
  found = findOn(kOfLarge[0]);
  if (found)
    found = std::ranges::min(found, findOn(kOfLarge[1]), {}, scoreOf);
  if (found)
    found->confidence -= kDoubtOfLarge;
  return found;
}

}  // namespace spot::network_detector
