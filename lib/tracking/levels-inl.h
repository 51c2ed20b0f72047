// SPDX-License-Identifier: LGPL-2.1-or-later
// Loads of 8-bit samples into wider lanes. It is included once for each instruction set.
#if defined(SPOT_TRACKING_LEVELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPOT_TRACKING_LEVELS_INL_H
#undef SPOT_TRACKING_LEVELS_INL_H
#else
#define SPOT_TRACKING_LEVELS_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using Bytes = hn::Rebind<std::uint8_t, Floats>;

HWY_INLINE hn::Vec<Ints> loadLevels(const std::uint8_t* levels) {
  return hn::PromoteTo(Ints(), hn::LoadU(Bytes(), levels));
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
