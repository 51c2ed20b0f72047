// SPDX-License-Identifier: LGPL-2.1-or-later
// One stage of a cascade on a batch of windows, in OpenCV's own arithmetic.
#if defined(SPOT_CASCADE_EXACT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_CASCADE_EXACT_INL_H
#undef SPOT_CASCADE_EXACT_INL_H
#else
#define SPOT_CASCADE_EXACT_INL_H
#endif

#include <span>

#include "cascade/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// A batch, with 32-bit values in the order of wideIndexOf().
struct ExactBatch {
  const Program& program;
  const std::uint16_t* patches;
  /// Haar: 2^-16 over each window's area and standard deviation.
  HWY_ALIGN float norms[kWideLength] = {};
  /// Each window's coarse sum less its need, in the last stage that was run.
  HWY_ALIGN std::int32_t surpluses[kWideLength] = {};
};

/// Times 2^16, which the norms take back.
HWY_INLINE Halves<Floats> valuesOfPiece(const Node& piece, const std::uint16_t* patches) {
  Words words[1];
  sumPiece<kBatchSpread>(piece, {patches}, words);
  return toFloats(words[0]);
}

/// Adds up pieces as far as the end of their term, and leaves `piece` at the last.
HWY_INLINE Halves<Floats> sumTerm(const Node*& piece, const std::uint16_t* patches) {
  Halves<Floats> sum{hn::Zero(df), hn::Zero(df)};
  do
    sum = sum + valuesOfPiece(*++piece, patches);
  while (!piece->endsTerm);
  return sum;
}

HWY_INLINE Halves<Floats> haarValues(const Node& node, const std::uint16_t* patches) {
  if (HWY_LIKELY(node.shape < Shape::Pieces))
    return valuesOfPiece(node, patches);
  Halves<Floats> total{hn::Zero(df), hn::Zero(df)};
  for (const Node* piece = &node; piece < &node + node.parts;) {
    const Halves<Floats> term = sumTerm(piece, patches);
    const Floats weight = hn::Set(df, piece->weight);
    total = total + Halves<Floats>{hn::Mul(term.even, weight), hn::Mul(term.odd, weight)};
  }
  return total;
}

/// Negative where the window goes left, and 0 elsewhere.
HWY_INLINE Halves<Floats> lbpValues(const Node& node, const ExactBatch& batch) {
  const Mask right = testLbp<kBatchSpread, true>(node, batch.program,
                                                 [&](const auto& goesRight)
                                                     HWY_ATTR { return goesRight(batch.patches); });
  return toFloats(hn::BitCast(dw, hn::VecFromMask(ds, hn::Not(right))));
}

/// In a tree each branch has a copy of the norms, with NaN for the windows that do not take it, and
/// so fail all its tests.
template <FeatureType kType, bool kTrees>
HWY_NOINLINE HWY_FLATTEN Halves<Ints> sumGainsAs(const ExactBatch& batch, const StageCode& code,
                                                 Precision precision, std::int32_t start) {
  constexpr bool kHaar = kType == FeatureType::Haar;
  Floats norms[kTrees ? Node::kSlots : 1][2];
  for (int half = 0; half < 2; ++half)
    norms[0][half] = kHaar ? hn::Load(df, batch.norms + half * kWideLanes) : hn::Set(df, 1);
  Halves<Ints> sums{hn::Set(di, start), hn::Set(di, start)};
  const std::span<const Node> nodes = batch.program.nodesOf(code, kBatch);
  for (auto node = nodes.begin(); node != nodes.end(); ++node) {
    const Halves<Floats> values =
        kHaar ? haarValues(*node, batch.patches) : lbpValues(*node, batch);
    const auto addGain = [&](Ints sum, Floats value, int half) HWY_ATTR {
      const Floats norm = norms[kTrees ? node->entry : 0][half];
      const auto left = hn::Lt(hn::Mul(value, norm), hn::Set(df, node->threshold));
      if (kTrees && node->exits[kLeft] != 0)
        norms[node->exits[kLeft]][half] = hn::Or(norm, hn::VecFromMask(df, hn::Not(left)));
      if (kTrees && node->exits[kRight] != 0)
        norms[node->exits[kRight]][half] = hn::Or(norm, hn::VecFromMask(df, left));
      return addWhere(hn::RebindMask(di, left), sum, hn::Set(di, node->gain[precision]));
    };
    sums = {addGain(sums.even, values.even, 0), addGain(sums.odd, values.odd, 1)};
    if (HWY_UNLIKELY(node->shape >= Shape::Pieces))
      node += node->parts;
  }
  return sums;
}

HWY_INLINE Halves<Ints> sumGains(const ExactBatch& batch, const StageCode& code,
                                 Precision precision, std::int32_t start) {
  if (batch.program.type == FeatureType::Lbp)
    return sumGainsAs<FeatureType::Lbp, true>(batch, code, precision, start);
  return code.general ? sumGainsAs<FeatureType::Haar, true>(batch, code, precision, start)
                      : sumGainsAs<FeatureType::Haar, false>(batch, code, precision, start);
}

/// Those of `alive` that pass.
inline LaneSet runExactStage(ExactBatch& batch, const StageCode& code, LaneSet alive) {
  const auto [even, odd] = sumGains(batch, code, kCoarse, -code.need);
  hn::Store(even, di, batch.surpluses);
  hn::Store(odd, di, batch.surpluses + kWideLanes);
  const Ints mostCarry = hn::Set(di, code.mostCarry);
  alive &= ~negativeLanes(hn::Add(even, mostCarry), hn::Add(odd, mostCarry));
  if (HWY_LIKELY((alive & negativeLanes(even, odd)) == 0))
    return alive;
  const Halves<Ints> fine = sumGains(batch, code, kFine, code.rest);
  return alive & ~negativeLanes(hn::Add(even, hn::ShiftRightSame(fine.even, code.fineBits)),
                                hn::Add(odd, hn::ShiftRightSame(fine.odd, code.fineBits)));
}

/// After `code` was run.
HWY_INLINE float marginOf(const ExactBatch& batch, int lane, const StageCode& code) {
  return float(std::max(batch.surpluses[wideIndexOf(lane)], 0)) * code.unit;
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
