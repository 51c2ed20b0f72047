// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/appearance.h"

namespace spot::tracking {
namespace {

constexpr Size kSamples = {8, 24};

/// Bins are narrow where clothes and skin mostly are: in the dark, and close to grey.
float placeOfLuma(int level) { return std::sqrt(float(level) / 255); }

float placeOfChroma(int level) {
  constexpr float kReach = 40;
  const float offset = std::clamp(float(level - 128) / kReach, -1.F, 1.F);
  return (1 + std::copysign(std::sqrt(std::abs(offset)), offset)) / 2;
}

}  // namespace

Appearance::Appearance(const Picture& picture, const BoxF& box)
    : channels_(picture.hasColor() ? kChannels : 1) {
  // A box's sides are mostly background.
  const BoxF core = box.grown(-0.25F * box.width, -0.08F * box.height);
  Image<std::uint8_t> luma(kSamples);
  picture.sampleLuma(core, luma);
  vote(0, luma.plane(), placeOfLuma);
  if (picture.hasColor()) {
    Chroma chroma;
    picture.sampleChroma(core, kSamples, chroma);
    vote(1, chroma.blue.plane(), placeOfChroma);
    vote(2, chroma.red.plane(), placeOfChroma);
  }
}

/// Each sample is shared between its two nearest bins, so a small change of light moves few votes.
void Appearance::vote(int channel, LumaPlane samples, float (*place)(int level)) {
  const float weight = float(kBands) / float(samples.width * samples.height);
  for (int y = 0; y < samples.height; ++y) {
    Histogram& histogram = histograms_[channel][y * kBands / samples.height];
    for (int x = 0; x < samples.width; ++x) {
      const float position = place(samples.at(x, y)) * (kBins - 1);
      const int bin = std::min(int(position), kBins - 2);
      const float above = std::min(position - float(bin), 1.F);
      histogram[bin] += weight * (1 - above);
      histogram[bin + 1] += weight * above;
    }
  }
}

float Appearance::distance(const Appearance& other) const {
  const int channels = std::min(channels_, other.channels_);
  float common = 0;
  for (int channel = 0; channel < channels; ++channel) {
    for (int band = 0; band < kBands; ++band) {
      for (int bin = 0; bin < kBins; ++bin)
        common +=
            std::sqrt(histograms_[channel][band][bin] * other.histograms_[channel][band][bin]);
    }
  }
  return std::sqrt(std::max(0.F, 1 - common / float(channels * kBands)));
}

void Appearance::blend(const Appearance& other, float share) {
  if (other.channels_ != channels_) {
    *this = other;
    return;
  }
  for (int channel = 0; channel < channels_; ++channel) {
    for (int band = 0; band < kBands; ++band) {
      Histogram& mine = histograms_[channel][band];
      for (int bin = 0; bin < kBins; ++bin)
        mine[bin] += share * (other.histograms_[channel][band][bin] - mine[bin]);
    }
  }
}

}  // namespace spot::tracking
