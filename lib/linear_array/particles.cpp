// SPDX-License-Identifier: LGPL-2.1-or-later
#include "linear_array/particles.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "linear_array/checks.h"

namespace spot::linear_array {
namespace {

/// The places in the noise table at which a batch may start. A power of two.
constexpr int kNoiseStarts = 2048;
/// Half a word is this many standard deviations of the table's widest noise.
constexpr double kNoiseDeviations = 3.5;
/// The share of a random move that stays in the velocity.
constexpr double kAcceleration = 0.4;

int fractionBitsFor(const Machine& machine, Extent picture) {
  const unsigned last = std::max(picture.width, picture.height) - 1;
  return machine.config().wordBits - int(std::bit_width(last));
}

}  // namespace

Particles::Particles(Machine& machine, const TrackerConfig& config, const FeatureGrid& grid,
                     std::uint64_t seed)
    : machine_(machine),
      count_(config.particles),
      pitch_(grid.cells.width),
      fractionBits_(fractionBitsFor(machine, config.picture)),
      bias_((machine.maxWord() + 1) / 2),
      axes_{
          makeAxis(grid.step.width, grid.homeColumn(), grid.cells.width - grid.regionCells.width),
          makeAxis(grid.step.height, grid.homeRow(), grid.cells.height - grid.regionCells.height)},
      ancestors_(count_),
      random_(machine.scalar(std::int64_t((seed ^ seed >> 32) & 0x7fffffff))) {
  fillNoise(seed);
}

Particles::Axis Particles::makeAxis(int step, int homeCell, int spareCells) const {
  // Regions keep a cell away from the picture's edges, which covers rounding and the false
  // gradients there.
  if (spareCells < 2)
    throw std::invalid_argument(
        "the region leaves no room to move: make it smaller than the picture");
  const int unit = step << fractionBits_;
  const std::vector<Word> words(count_);
  return {unit, homeCell * unit, (spareCells - 1) * unit, homeCell * unit,
          {},   {words, words},  {words, words}};
}

// The table is a constant of the program. It mixes three widths, so that one pass both finds a
// target that has jumped and places exactly one that has not.
void Particles::fillNoise(std::uint64_t seed) {
  std::mt19937_64 generator(seed);
  for (int i = 0; i < kNoiseStarts + machine_.config().elements; ++i) {
    const double width = std::ldexp(bias_ / kNoiseDeviations, -(i % 3));
    for (Axis& axis : axes_) {
      // Four uniform numbers add up to a near-normal one, within sqrt(12) deviations.
      const std::uint64_t bits = generator();
      double sum = 0;
      for (int part = 0; part < 4; ++part)
        sum += double(bits >> (16 * part) & 0xffff) / 0xffff - 0.5;
      axis.noise.push_back(Word(bias_ + std::lround(sum * std::sqrt(3.0) * width)));
    }
  }
}

void Particles::reset() {
  Line line(machine_);
  for (Axis& axis : axes_) {
    axis.mean = axis.home;
    machine_.copy(line, axis.home);
    machine_.write(std::span(axis.position[generation_]).first(1), line);
    machine_.copy(line, bias_);
    machine_.write(std::span(axis.velocity[generation_]).first(1), line);
  }
  std::fill(ancestors_.begin(), ancestors_.end(), 0);
}

std::vector<Batch> Particles::predict(const Motion& motion) {
  requireRange("the spread of a motion", motion.spread.x, 0, 1e9);
  requireRange("the spread of a motion", motion.spread.y, 0, 1e9);
  requireRange("the persistence of a motion", motion.persistence, 0, 1);
  const int elements = machine_.config().elements;
  std::vector<Batch> batches;
  for (int first = 0; first < count_; first += elements) {
    Batch& batch = batches.emplace_back(Batch{first,
                                              std::min(elements, count_ - first),
                                              {Line(machine_), Line(machine_)},
                                              Line(machine_)});
    const int noiseAt = int((draw() & (kNoiseStarts - 1)).value());
    move(axes_[0], batch, batch.position[0], noiseAt, motion.spread.x, motion.persistence);
    move(axes_[1], batch, batch.position[1], noiseAt, motion.spread.y, motion.persistence);
  }
  generation_ ^= 1;
  return batches;
}

void Particles::move(Axis& axis, Batch& batch, Line& position, int noiseAt, double spread,
                     double persistence) {
  Machine& machine = machine_;
  const auto firstAncestor = ancestors_.begin() + batch.first;
  const Addresses ancestors(std::vector<int>(firstAncestor, firstAncestor + batch.count));
  Line velocity(machine);
  Line noise(machine);
  Line travel(machine);
  machine.gather(position, axis.position[generation_], ancestors);
  machine.gather(velocity, axis.velocity[generation_], ancestors);
  machine.read(noise, std::span(axis.noise).subspan(noiseAt, batch.count));

  // Velocity and noise each stay within a quarter of a word, so their sum cannot wrap.
  scaleBiased(velocity, velocity, persistence);
  scaleBiased(noise, noise,
              std::min(0.5, std::ldexp(spread, fractionBits_) * kNoiseDeviations / bias_));
  addBiased(travel, velocity, noise);
  scaleBiased(noise, noise, kAcceleration);
  addBiased(velocity, velocity, noise);
  clamp(machine, velocity, bias_ / 2 + 1, bias_ * 3 / 2 - 1);

  // The window has followed the last mean.
  const Scalar drift = machine.scalar(axis.mean) - axis.home;
  if (drift > 0)
    subtractSaturated(machine, position, position, drift);
  else
    addSaturated(machine, position, position, drift * -1);

  subtractSaturated(machine, noise, travel, bias_);
  addSaturated(machine, position, position, noise);
  subtractSaturated(machine, noise, bias_, travel);
  subtractSaturated(machine, position, position, noise);
  clamp(machine, position, axis.step, axis.highest);

  const int next = generation_ ^ 1;
  machine.write(std::span(axis.position[next]).subspan(batch.first, batch.count), position);
  machine.write(std::span(axis.velocity[next]).subspan(batch.first, batch.count), velocity);
}

void Particles::scaleBiased(Line& to, const Line& from, double factor) const {
  const Factor fixed = Factor::near(factor, machine_);
  scale(machine_, to, from, fixed);
  const long scaledBias = std::lround(std::ldexp(double(bias_) * fixed.mantissa, -fixed.shift));
  machine_.add(to, to, bias_ - scaledBias);
}

void Particles::addBiased(Line& to, const Line& a, const Line& b) const {
  machine_.add(to, a, b);
  machine_.subtract(to, to, bias_);
}

Addresses Particles::corners(const std::vector<Batch>& batches) const {
  Addresses corners;
  Line column(machine_);
  Line row(machine_);
  for (const Batch& batch : batches) {
    scale(machine_, column, batch.position[0], Factor::near(1.0 / axes_[0].step, machine_));
    scale(machine_, row, batch.position[1], Factor::near(1.0 / axes_[1].step, machine_));
    corners.append(machine_.addresses(column, row, pitch_, batch.count));
  }
  return corners;
}

Offset Particles::conclude(const std::array<Scalar, 2>& mean, std::vector<int> ancestors) {
  ancestors_ = std::move(ancestors);
  const auto pixels = [&](Axis& axis, const Scalar& exact) {
    axis.mean = int(((exact + (1 << (kMeanBits - 1))) >> kMeanBits).value());
    return std::ldexp(double(exact.value() - (axis.home << kMeanBits)), -kMeanBits - fractionBits_);
  };
  return {pixels(axes_[0], mean[0]), pixels(axes_[1], mean[1])};
}

Scalar Particles::draw() {
  random_ = (random_ * 1103515245 + 12345) & 0x7fffffff;
  return random_ >> 16;
}

std::vector<Offset> Particles::offsets() const {
  std::vector<Offset> offsets;
  offsets.reserve(ancestors_.size());
  for (const int ancestor : ancestors_) {
    const auto pixels = [&](const Axis& axis) {
      return std::ldexp(axis.position[generation_][ancestor] - axis.mean, -fractionBits_);
    };
    offsets.push_back({pixels(axes_[0]), pixels(axes_[1])});
  }
  return offsets;
}

}  // namespace spot::linear_array
