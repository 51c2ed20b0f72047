// SPDX-License-Identifier: LGPL-2.1-or-later
// What the kernels share: their vectors, and activations.
#if defined(SPOT_NETWORK_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_NETWORK_VECTORS_INL_H
#undef SPOT_NETWORK_VECTORS_INL_H
#else
#define SPOT_NETWORK_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

#include "network/layer.h"

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBlock>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
inline constexpr int kLanes = int(hn::MaxLanes(Floats()));
inline constexpr int kRegisters = kLanes == 16 || HWY_ARCH_ARM_A64 ? 32 : 16;

/// Hides where a pointer came from. Else GCC works out every address of a tile before the loops,
/// and spills them.
HWY_INLINE const float* opaque(const float* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

/// ReLU, or else nothing, without a branch. Comparing as integers spares the units that multiply.
HWY_INLINE Vector rectified(Vector x, bool relu = true) {
  const Integers d;
  return hn::BitCast(Floats(), hn::Max(hn::BitCast(d, x), hn::Set(d, relu ? 0 : INT32_MIN)));
}

/// Nearly 1 + exp(x), for x of 0 and up. The cubic stands for exp(x / 8), and is a minimax fit that
/// keeps SiLU within 0.0001 and the sigmoid within 0.0002. Each stage waits for the one before it,
/// so several vectors go through them together.
template <int kCount>
HWY_INLINE void onePlusExp(const Vector* x, Vector* out) {
  const Floats d;
  std::fill_n(out, kCount, hn::Set(d, 0.000447811122F));
#pragma GCC unroll 3
  for (const float coefficient : {0.00744222634F, 0.125306233F, 1.0F})
    for (int i = 0; i < kCount; ++i)
      out[i] = hn::MulAdd(out[i], x[i], hn::Set(d, coefficient));
  for (int squaring = 0; squaring < 2; ++squaring)
    for (int i = 0; i < kCount; ++i)
      out[i] = hn::Mul(out[i], out[i]);
  for (int i = 0; i < kCount; ++i)
    out[i] = hn::MulAdd(out[i], out[i], hn::Set(d, 1.0F));
}

template <int kCount = 6>
void applySilu(float* values, int count) {
  const Floats d;
  for (; count >= kCount * kLanes; count -= kCount * kLanes) {
    Vector sizes[kCount];
    Vector divisors[kCount];
    for (int i = 0; i < kCount; ++i)
      sizes[i] = hn::Abs(hn::Load(d, values + i * kLanes));
    onePlusExp<kCount>(sizes, divisors);
    for (int i = 0; i < kCount; ++i, values += kLanes)
      hn::Store(hn::Sub(rectified(hn::Load(d, values)), hn::Div(sizes[i], divisors[i])), d, values);
  }
  if constexpr (kCount > 1)
    applySilu<1>(values, count);
}

HWY_INLINE Vector prelu(Vector x, Vector slope) {
  return hn::IfNegativeThenElse(x, hn::Mul(x, slope), x);
}

/// In place, on whole blocks that a convolution has just left in the first cache.
HWY_INLINE void activate(Activation activation, float* values, int count) {
  if (activation.kind == Activation::Kind::Silu)
    applySilu(values, count);
  if (activation.kind == Activation::Kind::Relu)
    for (int i = 0; i < count; i += kBlock)
      for (int lane = 0; lane < kBlock; lane += kLanes)
        hn::Store(rectified(hn::Load(Floats(), values + i + lane)), Floats(), values + i + lane);
  if (activation.kind == Activation::Kind::Prelu) {
    const Floats d;
    const Vector slope = hn::Set(d, activation.slope);
    for (int i = 0; i < count; i += kBlock)
      for (int lane = 0; lane < kBlock; lane += kLanes)
        hn::Store(prelu(hn::Load(d, values + i + lane), slope), d, values + i + lane);
  }
}

HWY_INLINE Vector sigmoid(Vector x) {
  const Vector one = hn::Set(Floats(), 1.0F);
  const Vector size = hn::Abs(x);
  Vector divisor;
  onePlusExp<1>(&size, &divisor);
  const Vector tail = hn::Div(one, divisor);
  return hn::IfThenElse(hn::Lt(x, hn::Zero(Floats())), tail, hn::Sub(one, tail));
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
