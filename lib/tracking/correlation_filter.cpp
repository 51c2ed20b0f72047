// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/correlation_filter.h"

#include <numbers>

#include "tracking/gradient_cells.h"
#include "tracking/rates.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/correlation_filter.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#include "base/ramp.h"

HWY_BEFORE_NAMESPACE();
namespace spot::tracking::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kChannels>;

void correlate(const ComplexCell* filter, const ComplexCell* sample, ComplexCell* product) {
  const Floats d;
  for (int i = 0; i < kFrequencies; ++i) {
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
      const auto fr = hn::Load(d, &filter[i].real[lane]);
      const auto fi = hn::Load(d, &filter[i].imaginary[lane]);
      const auto xr = hn::Load(d, &sample[i].real[lane]);
      const auto xi = hn::Load(d, &sample[i].imaginary[lane]);
      hn::Store(hn::MulAdd(fr, xr, hn::Mul(fi, xi)), d, &product[i].real[lane]);
      hn::Store(hn::NegMulAdd(fi, xr, hn::Mul(fr, xi)), d, &product[i].imaginary[lane]);
    }
  }
}

void sumChannels(const Cell* cells, float* sums) {
  const Floats d;
  for (int i = 0; i < kGridCells; ++i) {
    auto sum = hn::Zero(d);
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d))
      sum = hn::Add(sum, hn::Load(d, &cells[i][lane]));
    sums[i] = hn::GetLane(hn::SumOfLanes(d, sum));
  }
}

/// At each frequency, the least change of the filter that removes the part `rate` of its error.
void reduceError(const ComplexCell* sample, const float* label, float rate, float damping,
                 const ComplexCell* filter, ComplexCell* change) {
  const Floats d;
  for (int i = 0; i < kFrequencies; ++i) {
    auto real = hn::Zero(d);
    auto imaginary = hn::Zero(d);
    auto energy = hn::Zero(d);
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
      const auto fr = hn::Load(d, &filter[i].real[lane]);
      const auto fi = hn::Load(d, &filter[i].imaginary[lane]);
      const auto xr = hn::Load(d, &sample[i].real[lane]);
      const auto xi = hn::Load(d, &sample[i].imaginary[lane]);
      real = hn::MulAdd(fr, xr, hn::MulAdd(fi, xi, real));
      imaginary = hn::MulAdd(fr, xi, hn::NegMulAdd(fi, xr, imaginary));
      energy = hn::MulAdd(xr, xr, hn::MulAdd(xi, xi, energy));
    }
    const auto gain =
        hn::Div(hn::Set(d, rate), hn::Add(hn::SumOfLanes(d, energy), hn::Set(d, damping)));
    const auto er = hn::Mul(gain, hn::Sub(hn::Set(d, label[i / kGridSide] * label[i % kGridSide]),
                                          hn::SumOfLanes(d, real)));
    const auto ei = hn::Mul(gain, hn::SumOfLanes(d, imaginary));
    for (size_t lane = 0; lane < kChannels; lane += hn::Lanes(d)) {
      const auto xr = hn::Load(d, &sample[i].real[lane]);
      const auto xi = hn::Load(d, &sample[i].imaginary[lane]);
      hn::Store(hn::MulAdd(xr, er, hn::Neg(hn::Mul(xi, ei))), d, &change[i].real[lane]);
      hn::Store(hn::MulAdd(xi, er, hn::Mul(xr, ei)), d, &change[i].imaginary[lane]);
    }
  }
}

}  // namespace spot::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spot::tracking {
namespace {

/// The standard deviation of the wanted answer's bell, in target sizes.
constexpr float kLabelWidth = 0.1F;
/// Frequencies with less energy than this are mostly noise, and are learned slowly.
constexpr float kDamping = 20;
constexpr int kStartRounds = 4;
constexpr float kStepRate = 0.15F;
constexpr float kForgettingRate = 0.005F;
/// A box's rim is often background, and learns exp(-kRimDoubt) times as fast as its middle.
constexpr float kRimDoubt = 1.5F;

std::array<float, kGridSide> supportOf(float cells) {
  std::array<float, kGridSide> support{};
  for (int i = 0; i < kGridSide; ++i) {
    const float distance = std::abs(float(i) - (kGridSide - 1) / 2.0F);
    const float outwards = 2 * distance / cells;
    support[i] =
        ramp(cells / 2 - distance, -0.5F, 0.5F) * std::exp(-kRimDoubt * outwards * outwards);
  }
  return support;
}

}  // namespace

HWY_EXPORT(correlate);
HWY_EXPORT(sumChannels);
HWY_EXPORT(reduceError);

void CorrelationFilter::start(const Spectrum& sample, PointF targetCells, Workspace& work) {
  const float sigma = kLabelWidth * std::sqrt(targetCells.x * targetCells.y);
  label_ = {};
  for (int x = -kGridSide / 2; x < kGridSide / 2; ++x) {
    const float bell = std::exp(-float(x * x) / (2 * sigma * sigma));
    for (int u = 0; bell > kNegligible && u < kGridSide; ++u)
      label_[u] += bell * std::cos(2 * std::numbers::pi_v<float> * float(u * x) / kGridSide);
  }
  columnSupport_ = supportOf(targetCells.x);
  rowSupport_ = supportOf(targetCells.y);
  weights_.assign(kGridCells, Cell{});
  spectrum_.assign(kFrequencies, ComplexCell{});
  for (int round = 0; round < kStartRounds; ++round)
    fit(sample, 1, 1, work);
}

void CorrelationFilter::learn(const Spectrum& sample, float periods, Workspace& work) {
  fit(sample, compounded(kStepRate, periods), 1 - compounded(kForgettingRate, periods), work);
}

void CorrelationFilter::turn(float radians) {
  const float energy = dot(weights_, weights_);
  weights_ = turned(weights_, kGridSide, radians);
  // Interpolation blurs the weights, which would weaken every answer.
  const float gain = std::sqrt(energy / (dot(weights_, weights_) + kNegligible));
  for (Cell& cell : weights_) {
    for (float& weight : cell)
      weight *= gain;
  }
  toSpectrum(weights_, spectrum_);
}

void CorrelationFilter::fit(const Spectrum& sample, float rate, float keep, Workspace& work) {
  HWY_DYNAMIC_DISPATCH(reduceError)
  (sample.data(), label_.data(), rate, kDamping, spectrum_.data(), work.spectrum.data());
  toCells(work.spectrum, work.cells);
  accumulate(weights_, keep, work.cells, {columnSupport_, rowSupport_});
  toSpectrum(weights_, spectrum_);
}

const CorrelationFilter::Response& CorrelationFilter::respond(const Spectrum& sample,
                                                              Workspace& work) const {
  HWY_DYNAMIC_DISPATCH(correlate)(spectrum_.data(), sample.data(), work.spectrum.data());
  toCells(work.spectrum, work.cells);
  HWY_DYNAMIC_DISPATCH(sumChannels)(work.cells.data(), work.response.data());
  return work.response;
}

}  // namespace spot::tracking
#endif
