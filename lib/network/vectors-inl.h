// SPDX-License-Identifier: LGPL-2.1-or-later
// What the kernels share: their vectors, and activations.
#if defined(SPOT_NETWORK_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_NETWORK_VECTORS_INL_H
#undef SPOT_NETWORK_VECTORS_INL_H
#else
#define SPOT_NETWORK_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "network/layer.h"

#define SPOT_UNROLL _Pragma("GCC unroll 32")

HWY_BEFORE_NAMESPACE();
namespace spot::network::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBlock>;
using Vector = hn::Vec<Floats>;
inline constexpr int kLanes = int(hn::MaxLanes(Floats()));
inline constexpr int kRegisters = kLanes == 16 || HWY_ARCH_ARM_A64 ? 32 : 16;

/// 1 + exp(-x), to 4 parts in a million.
HWY_INLINE Vector sigmoidDivisor(Vector x) {
  const Floats d;
  const hn::RebindToSigned<Floats> integers;
  // Adding this rounds to an integer and leaves it, with the exponent's bias, in the lowest bits.
  const Vector rounder = hn::Set(d, 0x1.8p23F + 127);
  const Vector toPower = hn::Set(d, -1.44269504F);
  x = hn::Min(hn::Max(x, hn::Set(d, -40.0F)), hn::Set(d, 40.0F));
  const Vector whole = hn::MulAdd(x, toPower, rounder);
  const Vector fraction = hn::MulAdd(x, toPower, hn::Sub(rounder, whole));
  Vector power = hn::Set(d, 0.00957010F);
  for (const float coefficient : {0.05591786F, 0.24024745F, 0.69312182F, 0.99999926F})
    power = hn::MulAdd(power, fraction, hn::Set(d, coefficient));
  const Vector scale = hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(integers, whole)));
  return hn::MulAdd(power, scale, hn::Set(d, 1.0F));
}

template <Activation kActivation>
HWY_INLINE Vector activated(Vector x) {
  if constexpr (kActivation == Activation::Relu)
    return hn::Max(x, hn::Zero(Floats()));
  if constexpr (kActivation == Activation::Silu)
    return hn::Div(x, sigmoidDivisor(x));
  return x;
}

}  // namespace spot::network::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
