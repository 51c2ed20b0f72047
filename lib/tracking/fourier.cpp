// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/fourier.h"

#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/fourier.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#ifndef SPOT_FOURIER_TABLES
#define SPOT_FOURIER_TABLES
namespace spot::tracking {
namespace {

struct Tables {
  std::array<float, kGridSide / 2> cosine{};
  std::array<float, kGridSide / 2> sine{};
  std::array<int, kGridSide> reversed{};  ///< Each index with its bits in reverse order.

  Tables() {
    for (int i = 0; i < kGridSide / 2; ++i) {
      cosine[i] = float(std::cos(2 * std::numbers::pi * i / kGridSide));
      sine[i] = float(std::sin(2 * std::numbers::pi * i / kGridSide));
    }
    for (int i = 1; i < kGridSide; ++i)
      reversed[i] = reversed[i / 2] / 2 + i % 2 * kGridSide / 2;
  }
};

const Tables& tables() {
  static const Tables kTables;
  return kTables;
}

}  // namespace
}  // namespace spot::tracking
#endif

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kChannels>;
using Line = std::array<ComplexCell, kGridSide>;

/// Radix 2, in place, from bit-reversed order to natural order. `sign` is that of the exponent.
void transform(ComplexCell* line, float sign, const Tables& table) {
  const Floats d;
  for (int half = 1; half < kGridSide; half *= 2) {
    const int turn = kGridSide / 2 / half;
    for (int k = 0; k < half; ++k) {
      const auto cosine = hn::Set(d, table.cosine[k * turn]);
      const auto sine = hn::Set(d, sign * table.sine[k * turn]);
      for (int i = k; i < kGridSide; i += 2 * half) {
        ComplexCell& a = line[i];
        ComplexCell& b = line[i + half];
        for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
          const auto ar = hn::Load(d, &a.real[lane]);
          const auto ai = hn::Load(d, &a.imaginary[lane]);
          const auto br = hn::Load(d, &b.real[lane]);
          const auto bi = hn::Load(d, &b.imaginary[lane]);
          const auto tr = hn::NegMulAdd(bi, sine, hn::Mul(br, cosine));
          const auto ti = hn::MulAdd(br, sine, hn::Mul(bi, cosine));
          hn::Store(hn::Add(ar, tr), d, &a.real[lane]);
          hn::Store(hn::Add(ai, ti), d, &a.imaginary[lane]);
          hn::Store(hn::Sub(ar, tr), d, &b.real[lane]);
          hn::Store(hn::Sub(ai, ti), d, &b.imaginary[lane]);
        }
      }
    }
  }
}

/// out = scale * (a + sign * b)
HWY_INLINE void combine(const Cell& a, float sign, const Cell& b, float scale, Cell& out) {
  const Floats d;
  for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
    const auto sum = hn::MulAdd(hn::Set(d, sign), hn::Load(d, &b[lane]), hn::Load(d, &a[lane]));
    hn::Store(hn::Mul(sum, hn::Set(d, scale)), d, &out[lane]);
  }
}

// Two real rows go through one transform, as its real and imaginary parts.
void forward(const Cell* cells, ComplexCell* spectrum) {
  const Tables& table = tables();
  Line line;
  for (int y = 0; y < kGridSide; y += 2) {
    for (int x = 0; x < kGridSide; ++x) {
      line[table.reversed[x]].real = cells[y * kGridSide + x];
      line[table.reversed[x]].imaginary = cells[(y + 1) * kGridSide + x];
    }
    transform(line.data(), -1, table);
    for (int u = 0; u < kSpectrumColumns; ++u) {
      const ComplexCell& here = line[u];
      const ComplexCell& mirror = line[(kGridSide - u) % kGridSide];
      ComplexCell& even = spectrum[u * kGridSide + table.reversed[y]];
      ComplexCell& odd = spectrum[u * kGridSide + table.reversed[y + 1]];
      combine(here.real, 1, mirror.real, 0.5F, even.real);
      combine(here.imaginary, -1, mirror.imaginary, 0.5F, even.imaginary);
      combine(here.imaginary, 1, mirror.imaginary, 0.5F, odd.real);
      combine(mirror.real, -1, here.real, 0.5F, odd.imaginary);
    }
  }
  for (int u = 0; u < kSpectrumColumns; ++u)
    transform(spectrum + u * kGridSide, -1, table);
}

void inverse(ComplexCell* spectrum, Cell* cells) {
  const Tables& table = tables();
  for (int u = 0; u < kSpectrumColumns; ++u) {
    ComplexCell* column = spectrum + u * kGridSide;
    for (int v = 0; v < kGridSide; ++v) {
      if (v < table.reversed[v])
        std::swap(column[v], column[table.reversed[v]]);
    }
    transform(column, 1, table);
  }
  const float scale = 1.0F / kGridCells;
  Line line;
  for (int y = 0; y < kGridSide; y += 2) {
    for (int u = 0; u < kSpectrumColumns; ++u) {
      const ComplexCell& even = spectrum[u * kGridSide + y];
      const ComplexCell& odd = spectrum[u * kGridSide + y + 1];
      ComplexCell& here = line[table.reversed[u]];
      ComplexCell& mirror = line[table.reversed[(kGridSide - u) % kGridSide]];
      combine(even.real, 1, odd.imaginary, scale, mirror.real);
      combine(odd.real, -1, even.imaginary, scale, mirror.imaginary);
      combine(even.real, -1, odd.imaginary, scale, here.real);
      combine(odd.real, 1, even.imaginary, scale, here.imaginary);
    }
    transform(line.data(), 1, table);
    for (int x = 0; x < kGridSide; ++x) {
      cells[y * kGridSide + x] = line[x].real;
      cells[(y + 1) * kGridSide + x] = line[x].imaginary;
    }
  }
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::tracking {

HWY_EXPORT(forward);
HWY_EXPORT(inverse);

void toSpectrum(const Cells& cells, Spectrum& spectrum) {
  spectrum.resize(kFrequencies);
  HWY_DYNAMIC_DISPATCH(forward)(cells.data(), spectrum.data());
}

void toCells(Spectrum& spectrum, Cells& cells) {
  cells.resize(kGridCells);
  HWY_DYNAMIC_DISPATCH(inverse)(spectrum.data(), cells.data());
}

}  // namespace spot::tracking
#endif
