// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/segmenter.h"

#include <utility>

#include "background/ghosts.h"
#include "background/kernels.h"
#include "background/moving_objects.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;

struct Tuning {
  double learningRate;
  double changedShare;  ///< Of the learning rate, for pixels that are not background.
  int threshold;
};

constexpr Tuning kChangeTuning{0.7, 1, 15};
constexpr Tuning kForegroundTuning{0.02, 0.1, 25};

/// A picture that stays mostly foreground for this long shows a camera that was moved.
constexpr Duration kLongestMostlyForeground = 2s;

int blocksIn(int pixels) { return (pixels + Motion::kBlockSide - 1) / Motion::kBlockSide; }

}  // namespace

// Two segmenters may have the same address or the same time of birth, but not both.
Segmenter::Segmenter()
    : source_(std::uint64_t(reinterpret_cast<std::uintptr_t>(this)) * 0x9E3779B97F4A7C15 +
              std::chrono::steady_clock::now().time_since_epoch().count()) {}

void Segmenter::skip(Duration elapsed) {
  ++sequence_;
  skipped_ += elapsed;
}

Motion Segmenter::analyze(LumaPlane picture, Range range, Duration elapsed,
                          const BackgroundSettings& settings) {
  const bool foreground = settings.mode == BackgroundMode::Foreground;
  const Tuning& tuning = foreground ? kForegroundTuning : kChangeTuning;
  const double rate = settings.learningRate.value_or(tuning.learningRate);
  const int threshold = settings.threshold.value_or(tuning.threshold);
  mode_ = settings.mode;
  elapsed += std::exchange(skipped_, {});

  if (!started_ || !background_.fits(picture.size(), range)) {
    started_ = true;
    ++sequence_;
    startBackground(picture, range);
    cuts_.reset();
  } else if (foreground) {
    relighter_.follow(picture, elapsed, int(threshold * levelScale(range)), background_.means());
  }
  background_.update(picture, elapsed, {rate, rate * tuning.changedShare}, threshold, mask_);

  const Cut cut = cuts_.next(background_.thumbnail(), elapsed);
  if (cuts_.inTransition())
    ++sequence_;
  if (cut != Cut::None || (foreground && cuts_.inTransition())) {
    startBackground(picture, range);
    if (foreground)
      mask_.clear();
  }
  if (foreground)
    findForeground(picture, range, elapsed);
  return publish(cut, settings.pixelMask);
}

void Segmenter::startBackground(LumaPlane picture, Range range) {
  background_.start(picture, range);
  relighter_.reset();
  mostlyForegroundFor_ = {};
}

void Segmenter::findForeground(LumaPlane picture, Range range, Duration elapsed) {
  mask_.clean(scratch_);
  regions_.find(mask_);
  removeGhosts(picture, regions_, background_, mask_);

  const bool mostlyForeground = regions_.area() > Box::of(picture.size()).area() / 2;
  mostlyForegroundFor_ = mostlyForeground ? mostlyForegroundFor_ + elapsed : Duration{};
  if (mostlyForegroundFor_ > kLongestMostlyForeground)
    startBackground(picture, range);
}

Motion Segmenter::publish(Cut cut, bool pixelMask) {
  const Size size = mask_.size();
  const std::shared_ptr<Planes> planes = planes_.acquire();
  planes->counts.resize({blocksIn(size.width), blocksIn(size.height)});
  countBlocks(mask_, planes->counts);
  integrate(planes->counts, planes->integral);
  if (pixelMask) {
    planes->mask.resize(size);
    expand(mask_, planes->mask);
  }
  return {.source = source_,
          .sequence = ++sequence_,
          .size = size,
          .cut = cut != Cut::None,
          .gradual = cut == Cut::Gradual,
          .counts = planes->counts.plane(),
          .integral = planes->integral.plane(),
          .mask = pixelMask ? planes->mask.plane() : Plane<std::uint8_t>{},
          .storage = planes};
}

std::vector<Object> Segmenter::movingObjects(double leastArea) {
  const double pixels = leastArea * Box::of(mask_.size()).area();
  if (mode_ == BackgroundMode::Foreground)
    return objectsOfSilhouettes(regions_, pixels);
  mask_.clean(scratch_);
  regions_.find(mask_);
  return objectsOfChanges(regions_, pixels);
}

}  // namespace spot::background
