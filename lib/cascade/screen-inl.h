// SPDX-License-Identifier: LGPL-2.1-or-later
// Bounds a stage's sum in 16 bits. That rejects nearly all that the exact stage does, and never
// more, with a third of its arithmetic.
#if defined(SPOT_CASCADE_SCREEN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_CASCADE_SCREEN_INL_H
#undef SPOT_CASCADE_SCREEN_INL_H
#else
#define SPOT_CASCADE_SCREEN_INL_H
#endif

#include <span>

#include "cascade/features-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spot::cascade::HWY_NAMESPACE {

/// A vector of windows.
struct Windows {
  int corner;  ///< The top left corner of the first, in Screen::integral.
  int index;   ///< Of its deviations.
  LaneSet alive;
  LaneSet sure;  ///< Those that surely pass, if Screen::bothBounds.
};

/// A stage, and what it runs on.
struct Screen {
  const Program& program;
  const StageCode& code;
  Layout layout;
  const std::uint16_t* integral;
  /// Haar: a vector for each Windows::index, in parts of kDeviationScale.
  const std::int16_t* deviations;
  bool bothBounds = false;
};

/// Stumps that all err towards the larger sum give its upper bound directly. For the lower one, and
/// in trees, the splits that could go either way are counted up as well.
enum class Method { UpperBound, BothBounds, General };

/// kCount vectors of windows on their way through a stage.
template <Method kMethod, int kSpread, int kCount>
class ScreenedSums {
 public:
  /// For each of Node's slots, all ones in the windows that take its branch.
  using Slots = Shorts[kMethod == Method::General ? Node::kSlots : 1][kCount];

  HWY_INLINE ScreenedSums(const Screen& screen, const Windows* windows, Slots& slots)
      : slots_(slots) {
    forEachVector([&](int k) HWY_ATTR {
      // Else GCC adds the integral to each offset, and not once to each vector.
      corners_[k] = opaque(screen.integral + windows[k].corner);
      deviations_[k] = hn::Load(ds, screen.deviations + windows[k].index * kLanes);
      sums_[k] = hn::Set(ds, screen.code.bounds.start);
      doubts_[k] = hn::Zero(ds);
      slots_[0][k] = hn::Set(ds, -1);
    });
  }

  HWY_INLINE void addHaar(const Node& node) {
    Words words[kCount];
    if (HWY_LIKELY(node.shape < Shape::Pieces)) {
      sumPiece<kSpread>(node, corners_, words);
      return compare(node, [&](int k, int /*bias*/) HWY_ATTR { return hn::BitCast(ds, words[k]); });
    }
    Shorts values[kCount];
    forEachVector([&](int k) HWY_ATTR { values[k] = hn::Zero(ds); });
    for (const Node& piece : std::span(&node + 1, node.parts)) {
      sumPiece<kSpread>(piece, corners_, words);
      const Shorts weight = hn::Set(ds, piece.bounds.weight);
      forEachVector([&](int k) HWY_ATTR {
        values[k] = hn::Add(values[k], hn::MulHigh(hn::BitCast(ds, words[k]), weight));
      });
    }
    compare(node, [&](int k, std::int16_t bias)
                      HWY_ATTR { return hn::Add(values[k], hn::Set(ds, bias)); });
  }

  HWY_INLINE void addLbp(const Node& node, const Program& program) {
    testLbp<kSpread, kMethod == Method::General>(
        node, program, [&](const auto& goesRight) HWY_ATTR {
          addGains(node, [&](int k) HWY_ATTR { return goesRight(corners_[k]); });
        });
  }

  HWY_INLINE void judge(const Screen& screen, Windows* windows) const {
    forEachVector([&](int k) HWY_ATTR {
      const Shorts most =
          kMethod == Method::General ? hn::SaturatedAdd(sums_[k], doubts_[k]) : sums_[k];
      windows[k].alive &= ~lanesOf(hn::Lt(most, hn::Zero(ds)));
      if (kMethod != Method::UpperBound && screen.bothBounds)
        windows[k].sure = lanesOf(hn::Gt(hn::SaturatedSub(sums_[k], doubts_[k]),
                                         hn::Set(ds, screen.code.bounds.roundingError)));
    });
  }

 private:
  template <typename Visit>
  static HWY_INLINE void forEachVector(const Visit& visit) {
    HWY_UNROLL(4)
    for (int k = 0; k < kCount; ++k)
      visit(k);
  }

  static HWY_INLINE Shorts broadcast(WordPair pair) { return hn::BitCast(ds, broadcastWord(pair)); }

  template <typename BiasedValue>
  HWY_INLINE void compare(const Node& node, const BiasedValue& value) {
    const SplitBounds& bounds = node.bounds;
    const auto goesRight = [&](int k, int test) HWY_ATTR {
      return hn::Gt(value(k, bounds.biases[test]),
                    hn::MulHigh(deviations_[k], broadcast(bounds.slopes[test])));
    };
    if constexpr (kMethod != Method::UpperBound)
      forEachVector([&](int k) HWY_ATTR {
        const Mask eitherWay = hn::Xor(goesRight(k, 0), goesRight(k, 1));
        doubts_[k] =
            hn::SaturatedAdd(doubts_[k], hn::IfThenElseZero(eitherWay, broadcast(bounds.range)));
      });
    addGains(node, [&](int k) HWY_ATTR { return goesRight(k, 0); });
  }

  template <typename GoesRight>
  HWY_INLINE void addGains(const Node& node, const GoesRight& goesRight) {
    const Shorts gain = broadcast(node.bounds.gain);
    if constexpr (kMethod != Method::General) {
      forEachVector([&](int k) HWY_ATTR { sums_[k] = addWhere(goesRight(k), sums_[k], gain); });
    } else {
      const auto& here = slots_[node.entry];
      Shorts right[kCount];
      forEachVector([&](int k) HWY_ATTR {
        right[k] = hn::IfThenElseZero(goesRight(k), here[k]);
        sums_[k] = hn::Add(sums_[k], hn::And(right[k], gain));
      });
      if (const int exit = node.exits[kLeft]; exit != 0)
        forEachVector([&](int k) HWY_ATTR { slots_[exit][k] = hn::Xor(here[k], right[k]); });
      if (const int exit = node.exits[kRight]; exit != 0)
        forEachVector([&](int k) HWY_ATTR { slots_[exit][k] = right[k]; });
    }
  }

  Slots& slots_;  ///< Not a member, as an array that is indexed keeps all of them out of registers.
  const std::uint16_t* corners_[kCount];
  Shorts deviations_[kCount];
  Shorts sums_[kCount];
  Shorts doubts_[kCount];  ///< How far the sums could be out, for splits that could go either way.
};

template <FeatureType kType, Method kMethod, int kSpread, int kCount>
HWY_NOINLINE HWY_FLATTEN void screenBy(const Screen& screen, Windows* list, int length) {
  const std::span<const Node> nodes = screen.program.nodesOf(screen.code, screen.layout);
  using Sums = ScreenedSums<kMethod, kSpread, kCount>;
  typename Sums::Slots slots;
  for (int first = 0; first < length; first += kCount) {
    Sums sums(screen, list + first, slots);
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
      if constexpr (kType == FeatureType::Haar)
        sums.addHaar(*node);
      else
        sums.addLbp(*node, screen.program);
      if (HWY_UNLIKELY(node->shape >= Shape::Pieces))
        node += node->parts;
    }
    sums.judge(screen, list + first);
  }
}

/// Leaves alive only the windows that may pass. Takes kCount vectors at a time, to share the loads
/// of each node, so the list must be padded to a multiple of that.
template <int kSpread, int kCount>
HWY_INLINE void screenStage(const Screen& screen, Windows* list, int length) {
  constexpr FeatureType kHaar = FeatureType::Haar;
  constexpr FeatureType kLbp = FeatureType::Lbp;
  const bool haar = screen.program.type == kHaar;
  if (haar && screen.code.general)
    screenBy<kHaar, Method::General, kSpread, kCount>(screen, list, length);
  else if (haar && screen.bothBounds)
    screenBy<kHaar, Method::BothBounds, kSpread, kCount>(screen, list, length);
  else if (haar)
    screenBy<kHaar, Method::UpperBound, kSpread, kCount>(screen, list, length);
  else if (screen.code.general)
    screenBy<kLbp, Method::General, kSpread, 1>(screen, list, length);
  else
    screenBy<kLbp, Method::BothBounds, kSpread, kCount>(screen, list, length);
}

}  // namespace spot::cascade::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
