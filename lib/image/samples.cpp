// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/samples.h"

#include <cstring>

#include "image/prefetch.h"
#include "image/sample_layout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/samples.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace spot::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

/// Where a sample lies in the little-endian unit that holds it.
struct Bits {
  int shift;
  uint32_t mask;  ///< Before the shift.
};

HWY_INLINE void fetchAhead(const Channel& channel, int row, int bottom, int from, int to) {
  constexpr int kRowsAhead = 8;
  if (row + kRowsAhead < bottom)
    prefetch(channel.row(row + kRowsAhead) + from, to - from);
}

// Each move*() reads samples out of the frame or, if they are const, writes them into it.
template <typename Sample>
constexpr bool kWrites = std::is_const_v<Sample>;

template <typename Unit, typename Sample>
HWY_INLINE void moveOne(uint8_t* stored, Bits bits, Sample* sample) {
  Unit unit;
  std::memcpy(&unit, stored, sizeof unit);
  if constexpr (kWrites<Sample>) {
    unit = (unit & ~(bits.mask << bits.shift)) | uint32_t(*sample) << bits.shift;
    std::memcpy(stored, &unit, sizeof unit);
  } else {
    *sample = unit >> bits.shift & bits.mask;
  }
}

#if HWY_TARGET != HWY_SCALAR
template <typename D, typename Sample>
HWY_INLINE void moveBytes(D d, uint8_t* stored, Sample* samples) {
  const hn::Rebind<uint8_t, D> bytes;
  if constexpr (kWrites<Sample>)
    hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(hn::RebindToSigned<D>(), hn::LoadU(d, samples))),
               bytes, stored);
  else
    hn::StoreU(hn::PromoteTo(d, hn::LoadU(bytes, stored)), d, samples);
}

/// Which sample each of 48 bytes is when samples are three apart; 0x80 for the bytes between.
constexpr std::array<uint8_t, 48> kThirds = [] {
  std::array<uint8_t, 48> order{};
  for (int byte = 0; byte < 48; ++byte)
    order[byte] = byte % 3 == 0 ? byte / 3 : 0x80;
  return order;
}();

/// Sixteen samples that are three bytes apart. Merging them into each 16 bytes is quicker
/// than taking the pixels apart and interleaving them again.
template <typename Sample>
HWY_INLINE void moveThirds(uint8_t* stored, Sample* samples) {
  const hn::Full128<uint8_t> bytes;
  const hn::Full128<uint16_t> words;
  if constexpr (kWrites<Sample>) {
    const auto values = hn::ConcatEven(bytes, hn::BitCast(bytes, hn::LoadU(words, samples + 8)),
                                       hn::BitCast(bytes, hn::LoadU(words, samples)));
    for (int block = 0; block < 48; block += 16) {
      const auto order = hn::LoadU(bytes, &kThirds[block]);
      const auto merged =
          hn::IfThenElse(hn::Eq(order, hn::Set(bytes, 0x80)), hn::LoadU(bytes, stored + block),
                         hn::TableLookupBytesOr0(values, order));
      hn::StoreU(merged, bytes, stored + block);
    }
  } else {
    hn::Vec<decltype(bytes)> values, second, third;
    hn::LoadInterleaved3(bytes, stored, values, second, third);
    hn::StoreU(hn::BitCast(words, hn::InterleaveLower(bytes, values, hn::Zero(bytes))), words,
               samples);
    hn::StoreU(hn::BitCast(words, hn::InterleaveUpper(bytes, values, hn::Zero(bytes))), words,
               samples + 8);
  }
}

/// Samples that each lie in a lane of two or four bytes.
template <typename D, typename Sample>
HWY_INLINE void moveLanes(D d, uint8_t* stored, Bits bits, Sample* samples) {
  constexpr bool kWide = sizeof(hn::TFromD<D>) > sizeof(Sample);
  const hn::Repartition<uint8_t, D> bytes;
  const hn::Rebind<uint16_t, D> words;
  const auto lanes = hn::BitCast(d, hn::LoadU(bytes, stored));
  if constexpr (kWrites<Sample>) {
    hn::Vec<D> values;
    if constexpr (kWide)
      values = hn::PromoteTo(d, hn::LoadU(words, samples));
    else
      values = hn::LoadU(words, samples);
    const auto others = hn::AndNot(hn::Set(d, bits.mask << bits.shift), lanes);
    hn::StoreU(hn::BitCast(bytes, hn::Or(others, hn::ShiftLeftSame(values, bits.shift))), bytes,
               stored);
  } else {
    const auto values = hn::And(hn::ShiftRightSame(lanes, bits.shift), hn::Set(d, bits.mask));
    if constexpr (kWide)
      hn::StoreU(hn::DemoteTo(words, hn::BitCast(hn::RebindToSigned<D>(), values)), words, samples);
    else
      hn::StoreU(values, words, samples);
  }
}

/// Moves all `count` samples, the last vector overlapping the one before, or none if they do not
/// fill a vector.
template <int kStep, int kMostLanes, typename Sample>
HWY_INLINE bool moveVectors(uint8_t* stored, Bits bits, Sample* samples, int count) {
  const hn::CappedTag<std::conditional_t<kStep == 4, uint32_t, uint16_t>, kMostLanes> d;
  const int lanes = kStep == 3 ? 16 : int(hn::Lanes(d));
  if (count < lanes)
    return false;
  for (int next = 0; next < count; next += lanes) {
    const int x = std::min(next, count - lanes);
    if constexpr (kStep == 1)
      moveBytes(d, stored + x, samples + x);
    else if constexpr (kStep == 3)
      moveThirds(stored + x * kStep, samples + x);
    else
      moveLanes(d, stored + x * kStep, bits, samples + x);
  }
  return true;
}
#endif

/// A block, of whose rows only `runs` are moved if there are any.
struct Rows {
  Box block;
  std::span<const RowRun> runs{};

  RowRun operator[](int y) const { return runs.empty() ? RowRun{block.x, block.right()} : runs[y]; }
};

template <typename Unit, int kStep, typename Sample>
void moveBlock(const Channel& channel, Bits bits, Rows rows, Plane<Sample> plane) {
  const Box& block = rows.block;
  for (int y = 0; y < block.height; ++y) {
    const auto [from, to] = rows[y];
    uint8_t* const stored = channel.row(block.y + y) + from * kStep;
    Sample* const samples = plane.row(y) + (from - block.x);
    fetchAhead(channel, block.y + y, block.bottom(), block.x * kStep, block.right() * kStep);
    int x = 0;
#if HWY_TARGET != HWY_SCALAR
    // A vector takes whole steps, which for the last sample may end past the frame's memory.
    const int safe = to - from - (kStep > sizeof(Unit));
    if (moveVectors<kStep, 64>(stored, bits, samples, safe) ||
        moveVectors<kStep, 8>(stored, bits, samples, safe))
      x = safe;
#endif
    for (; x < to - from; ++x)
      moveOne<Unit>(stored + x * kStep, bits, samples + x);
  }
}

/// A v210 group is twelve 10-bit fields, three to a word, in the order of UYVY.
template <int kChannel>
struct V210 {
  static constexpr int kGroupBytes = 16;
  static constexpr int kPerGroup = kChannel == 0 ? 6 : 3;
  static constexpr uint32_t kMask = 0x3FF;

  /// Every field lies within two neighbouring bytes, so a shuffle and a multiplication move it.
  struct Tables {
    uint8_t gather[kGroupBytes] = {};
    uint8_t scatter[kGroupBytes] = {};
    uint8_t owned[kGroupBytes] = {};
    uint16_t toTop[kGroupBytes / 2] = {};
    uint16_t toPlace[kGroupBytes / 2] = {};
  };

  static constexpr Tables tables() {
    Tables tables;
    for (int x = 0; x < kPerGroup; ++x) {
      const int bit = v210Field(kChannel, x) / 3 * 32 + v210Field(kChannel, x) % 3 * 10;
      for (int half = 0; half < 2; ++half) {
        tables.gather[2 * x + half] = bit / 8 + half;
        tables.scatter[bit / 8 + half] = 2 * x + half;
        tables.owned[bit / 8 + half] = uint8_t(kMask << bit % 8 >> 8 * half);
      }
      tables.toTop[x] = 1 << (6 - bit % 8);
      tables.toPlace[x] = 1 << bit % 8;
    }
    return tables;
  }

  template <typename Sample>
  static HWY_INLINE void moveSingly(uint8_t* row, int from, int to, Sample* samples) {
    for (int x = from; x < to; ++x)
      moveOne<uint32_t>(row + v210Field(kChannel, x) / 3 * 4,
                        {v210Field(kChannel, x) % 3 * 10, kMask}, samples++);
  }

  template <typename Sample>
  static HWY_INLINE void moveGroups(uint8_t* row, int from, int to, Sample* samples) {
#if HWY_TARGET == HWY_SCALAR
    moveSingly(row, from, to, samples);
#else
    static constexpr Tables kTables = tables();
    const hn::Full128<uint8_t> bytes;
    const hn::Full128<uint16_t> words;
    const auto order = hn::LoadU(bytes, kWrites<Sample> ? kTables.scatter : kTables.gather);
    const auto factor = hn::LoadU(words, kWrites<Sample> ? kTables.toPlace : kTables.toTop);
    const auto owned = hn::LoadU(bytes, kTables.owned);
    uint8_t* const end = row + to / kPerGroup * kGroupBytes;
#pragma GCC unroll 4
    for (row += from / kPerGroup * kGroupBytes; row < end; row += kGroupBytes) {
      const auto group = hn::LoadU(bytes, row);
      if constexpr (kWrites<Sample>) {
        const auto placed = hn::BitCast(bytes, hn::Mul(hn::LoadU(words, samples), factor));
        hn::StoreU(hn::OrAnd(hn::AndNot(owned, group), hn::TableLookupBytes(placed, order), owned),
                   bytes, row);
      } else {
        const auto pairs = hn::BitCast(words, hn::TableLookupBytes(group, order));
        hn::StoreU(hn::ShiftRight<6>(hn::Mul(pairs, factor)), words, samples);
      }
      samples += kPerGroup;
    }
#endif
  }

  template <typename Sample>
  static void moveBlock(const Channel& channel, Rows rows, Plane<Sample> plane) {
    const Box& block = rows.block;
    for (int y = 0; y < block.height; ++y) {
      const auto [from, to] = rows[y];
      const int first = std::min((from + kPerGroup - 1) / kPerGroup * kPerGroup, to);
      const int last = std::max(to / kPerGroup * kPerGroup, first);
      uint8_t* const row = channel.row(block.y + y);
      fetchAhead(channel, block.y + y, block.bottom(), v210Field(kChannel, block.x) / 3 * 4,
                 v210Field(kChannel, block.right() - 1) / 3 * 4);
      moveSingly(row, from, first, plane.row(y) + from - block.x);
      moveGroups(row, first, last, plane.row(y) + first - block.x);
      moveSingly(row, last, to, plane.row(y) + last - block.x);
    }
  }
};

template <typename Sample>
void moveChannel(const Frame& frame, int index, const Rows& rows, Plane<Sample> plane) {
  const Channel& channel = frame.channels[index];
  const Bits bits{frame.shift, (1U << frame.depth) - 1};
  switch (frame.storage) {
    case Storage::V210:
      return index == 0   ? V210<0>::moveBlock(channel, rows, plane)
             : index == 1 ? V210<1>::moveBlock(channel, rows, plane)
                          : V210<2>::moveBlock(channel, rows, plane);
    case Storage::Word:
      return channel.step == 2 ? moveBlock<uint16_t, 2>(channel, bits, rows, plane)
                               : moveBlock<uint16_t, 4>(channel, bits, rows, plane);
    case Storage::Byte:
      return channel.step == 1   ? moveBlock<uint8_t, 1>(channel, bits, rows, plane)
             : channel.step == 2 ? moveBlock<uint8_t, 2>(channel, bits, rows, plane)
             : channel.step == 3 ? moveBlock<uint8_t, 3>(channel, bits, rows, plane)
                                 : moveBlock<uint8_t, 4>(channel, bits, rows, plane);
  }
}

void readBlock(const Frame& frame, int index, const Box& block, Plane<uint16_t> plane) {
  moveChannel(frame, index, {block}, plane);
}

void writeBlock(const Frame& frame, int index, const Box& block, Plane<const uint16_t> plane,
                std::span<const RowRun> runs) {
  moveChannel(frame, index, {block, runs}, plane);
}

}  // namespace
}  // namespace spot::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot {

HWY_EXPORT(readBlock);
HWY_EXPORT(writeBlock);

ChannelSamples::ChannelSamples(const Frame& frame, int index)
    : frame_(frame), channel_(frame.channels[index]), index_(index) {}

Box ChannelSamples::blockOf(const Box& pixels) const {
  Box stored = intersection(pixels, Box::of(frame_.size()));
  if (stored.empty())
    return {};
  stored.x += frame_.crop.x;
  stored.y += frame_.crop.y;
  if (splitByField()) {
    const int bottom = std::min((stored.bottom() + 3) & ~3, frame_.crop.bottom());
    stored = Box::between(stored.x, stored.y & ~3, stored.right(), bottom);
  }
  return Box::between(stored.x >> channel_.xShift, stored.y >> channel_.yShift,
                      ((stored.right() - 1) >> channel_.xShift) + 1,
                      ((stored.bottom() - 1) >> channel_.yShift) + 1);
}

std::array<int, 2> ChannelSamples::pixelRows(int y) const {
  const int first = (splitByField() ? 2 * y - y % 2 : y << channel_.yShift) - frame_.crop.y;
  return {first, first + (splitByField() ? 2 : pitch().height - 1)};
}

PointF ChannelSamples::centerOf(int x, int y) const {
  const auto [first, last] = pixelRows(y);
  return {float(pixelColumn(x)) + float(pitch().width) / 2, float(first + last + 1) / 2};
}

float ChannelSamples::zero() const {
  return float((isChroma() ? 128 : frame_.range == Range::Limited ? 16 : 0) << (frame_.depth - 8));
}

float ChannelSamples::span() const {
  return frame_.range == Range::Full ? largest()
                                     : float((isChroma() ? 224 : 219) << (frame_.depth - 8));
}

ColorWeights ChannelSamples::weights() const {
  const float full = white();
  if (frame_.model == ColorModel::Rgb)
    return {index_ == 0 ? full : 0, index_ == 1 ? full : 0, index_ == 2 ? full : 0};
  const float red = frame_.matrix.red;
  const float blue = frame_.matrix.blue;
  const float green = 1 - red - blue;
  if (index_ == 0)
    return {full * red, full * green, full * blue};
  const float scale = full / 2 / (1 - (index_ == 1 ? blue : red));
  return {index_ == 1 ? -scale * red : full / 2, -scale * green,
          index_ == 1 ? full / 2 : -scale * blue};
}

void ChannelSamples::read(const Box& block, Samples& samples) const {
  samples.resize({block.width, block.height});
  HWY_DYNAMIC_DISPATCH(readBlock)(frame_, index_, block, samples.plane());
}

void ChannelSamples::write(const Box& block, Plane<const std::uint16_t> samples,
                           std::span<const RowRun> runs) const {
  HWY_DYNAMIC_DISPATCH(writeBlock)(frame_, index_, block, samples, runs);
}

}  // namespace spot
#endif
