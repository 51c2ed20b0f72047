// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/dissolves.h"

#include <algorithm>
#include <cmath>

namespace spot::background {
namespace {

/// Four pictures, or one block of each, at thirds of the time.
template <typename T>
using Thirds = std::array<const T*, 4>;

constexpr float progressAt(int third) { return float(third) / 3; }

Thirds<Texture> blockOf(const Thirds<Textures>& pictures, size_t block) {
  Thirds<Texture> textures;
  std::ranges::transform(pictures, textures.begin(), [&](auto* all) { return &(*all)[block]; });
  return textures;
}

/// Of a feature that is linear in the picture, at each third.
struct Energies {
  std::array<float, 4> at{};
  float shared = 0;  ///< The dot product of the first and the last.

  static Energies of(const Thirds<Texture>& block) {
    return {{block[0]->energy, block[1]->energy, block[2]->energy, block[3]->energy},
            dot(*block[0], *block[3])};
  }

  void add(const Energies& other) {
    for (size_t i = 0; i < at.size(); ++i)
      at[i] += other.at[i];
    shared += other.shared;
  }

  float ofBothEnds() const { return std::sqrt(at[0] * at[3]); }
  bool correlateLessThan(float correlation) const { return shared < correlation * ofBothEnds(); }
  float squaredDistance() const { return at[0] + at[3] - 2 * shared; }

  /// Two pictures partly cancel in a blend, whereas one that moves keeps its energy. Whether both
  /// inner thirds lack what a blend would, within a share of that.
  bool dipAsInABlend(float tolerance) const {
    const float expected = progressAt(1) * progressAt(2) * squaredDistance();
    const auto dips = [&](int third) {
      const float lost = at[0] + progressAt(third) * (at[3] - at[0]) - at[third];
      return std::abs(lost - expected) < tolerance * expected;
    };
    return dips(1) && dips(2);
  }
};

/// The mean levels of blocks, or the steps between them, which motion is slow to change.
struct Layout {
  Energies energies;
  std::array<float, 2> offLine{};  ///< Squared, from an even blend, at the inner thirds.

  void add(const std::array<float, 4>& values) {
    for (size_t i = 0; i < values.size(); ++i)
      energies.at[i] += values[i] * values[i];
    energies.shared += values[0] * values[3];
    for (const int third : {1, 2}) {
      const float off = values[third] - values[0] - progressAt(third) * (values[3] - values[0]);
      offLine[third - 1] += off * off;
    }
  }

  /// `tolerance` is a share of the change that a gain does not account for.
  bool changesEvenly(float tolerance) const {
    return std::ranges::max(offLine) < tolerance * (energies.ofBothEnds() - energies.shared);
  }
};

struct Layouts {
  Layout levels;  ///< Less their mean.
  Layout steps;
};

Layouts layoutsOf(const Thirds<Textures>& pictures) {
  std::array<float, 4> means{};
  std::ranges::transform(pictures, means.begin(), [](const Textures* textures) {
    const auto add = [](float sum, const Texture& texture) { return sum + texture.level; };
    return std::accumulate(textures->begin(), textures->end(), 0.0F, add) / float(textures->size());
  });
  Layout levels;
  Layout steps;
  for (size_t i = 0; i < pictures[0]->size(); ++i) {
    const auto [a, b, c, d] = blockOf(pictures, i);
    if (!a->usable() || !d->usable())
      continue;
    levels.add(
        {a->level - means[0], b->level - means[1], c->level - means[2], d->level - means[3]});
    for (const int axis : {0, 1})
      steps.add({a->steps[axis], b->steps[axis], c->steps[axis], d->steps[axis]});
  }
  return {levels, steps};
}

/// Whether the old texture fades evenly while another shows. Light would only scale the old one.
bool blends(const Thirds<Texture>& block, const Energies& energies) {
  if (energies.shared > 0.85F * energies.at[0] || !energies.correlateLessThan(0.93F) ||
      !energies.dipAsInABlend(0.7F))
    return false;
  const Texture& first = *block[0];
  const Texture& last = *block[3];
  const float rise = last.level - first.level;
  const auto isOnTheWay = [&](int third) {
    const Texture& inner = *block[third];
    const float along = dot(inner, last) - dot(inner, first) - energies.shared + first.energy;
    return std::abs(along / energies.squaredDistance() - progressAt(third)) < 0.2F &&
           std::abs(inner.level - first.level - progressAt(third) * rise) < std::abs(rise) / 4 + 1;
  };
  return isOnTheWay(1) && isOnTheWay(2);
}

/// This shows early, but only where both shots hold still.
bool blocksBlend(const Thirds<Textures>& pictures) {
  const size_t blocks = pictures[0]->size();
  int textured = 0;
  int stronger = 0;
  int weaker = 0;
  for (size_t i = 0; i < blocks; ++i) {
    const Thirds<Texture> block = blockOf(pictures, i);
    const Texture& first = *block[0];
    const Texture& last = *block[3];
    if (!first.usable() || !last.usable() || std::min(first.energy, last.energy) < kNoiseEnergy)
      continue;
    ++textured;
    if (blends(block, Energies::of(block)))
      ++(last.energy > first.energy ? stronger : weaker);
  }
  const auto areEnough = [&](int blended) { return shareOf(blended, textured, blocks) > 0.35F; };
  if (!areEnough(stronger + weaker))
    return false;
  // A change of focus takes every block the same way, and leaves the layout.
  const auto [levels, steps] = layoutsOf(pictures);
  return areEnough(4 * std::min(stronger, weaker)) ||
         (levels.energies.correlateLessThan(0.93F) && steps.changesEvenly(0.2F));
}

/// Most textures are replaced, and their energy dips on the way.
bool detailDips(const Thirds<Textures>& pictures) {
  const size_t blocks = pictures[0]->size();
  Energies detail;
  int textured = 0;
  int replaced = 0;
  for (size_t i = 0; i < blocks; ++i) {
    const Thirds<Texture> block = blockOf(pictures, i);
    if (!block[0]->usable() || !block[3]->usable() ||
        std::max(block[0]->energy, block[3]->energy) < kTexturedEnergy)
      continue;
    const Energies energies = Energies::of(block);
    detail.add(energies);
    ++textured;
    replaced += energies.correlateLessThan(0.8F);
  }
  const auto [weaker, stronger] = std::minmax(detail.at[0], detail.at[3]);
  return shareOf(replaced, textured, blocks) > 0.6F && stronger < 6 * weaker &&
         detail.dipAsInABlend(0.4F);
}

/// This shows through motion, but only once much of the new shot is there.
bool layoutBlends(const Thirds<Textures>& pictures) {
  const auto [levels, steps] = layoutsOf(pictures);
  return levels.energies.correlateLessThan(0.7F) && levels.changesEvenly(0.25F) &&
         steps.changesEvenly(0.6F) && steps.energies.dipAsInABlend(0.35F);
}

}  // namespace

bool showDissolve(std::span<const Textures> pictures) {
  const size_t third = pictures.size() / 3;
  const Thirds<Textures> thirds = {&pictures.front(), &pictures[third], &pictures[2 * third],
                                   &pictures.back()};
  // Over three steps, a jolt of the camera with its blur can pass for a blend of layouts.
  return blocksBlend(thirds) || (third > 1 && detailDips(thirds) && layoutBlends(thirds));
}

}  // namespace spot::background
