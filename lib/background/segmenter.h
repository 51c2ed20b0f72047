// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "background/adaptive_mean.h"
#include "background/bit_mask.h"
#include "background/cut_detector.h"
#include "background/motion.h"
#include "background/regions.h"
#include "background/relighter.h"
#include "base/free_list.h"
#include "scene/scene.h"

namespace spot::background {

enum class BackgroundMode {
  Change,      ///< What differs from the last few pictures: where a detector must look again.
  Foreground,  ///< What stands in front of a fixed camera's scene: silhouettes.
};

struct BackgroundSettings {
  BackgroundMode mode = BackgroundMode::Change;
  std::optional<double> learningRate{};  ///< Per kNominalFramePeriod; the mode's own if absent.
  std::optional<int> threshold{};        ///< In full-range levels; the mode's own if absent.
  bool pixelMask = false;                ///< Fill Motion::mask.
};

/// Splits each picture of a stream into background and the rest, and finds the cuts.
class Segmenter {
 public:
  Segmenter();

  /// `elapsed` is the time since the picture before. The first picture, also after reset() or a
  /// change of size or range, is all background.
  Motion analyze(LumaPlane picture, Range range, Duration elapsed,
                 const BackgroundSettings& settings);
  /// Stands for a picture that there was no time to read. Readers see a gap in the sequence.
  void skip(Duration elapsed);
  void reset() { started_ = false; }

  /// What moves in the last picture analysed, labelled "motion", the largest first. `leastArea` is
  /// a share of the picture.
  std::vector<Object> movingObjects(double leastArea);

 private:
  struct Planes {
    Image<std::uint8_t> counts;
    Image<std::uint32_t> integral;
    Image<std::uint8_t> mask;
  };

  void startBackground(LumaPlane picture, Range range);
  void findForeground(LumaPlane picture, Range range, Duration elapsed);
  Motion publish(Cut cut, bool pixelMask);

  std::uint64_t source_;
  std::uint64_t sequence_ = 0;
  bool started_ = false;
  BackgroundMode mode_ = BackgroundMode::Change;
  Duration skipped_{};
  Duration mostlyForegroundFor_{};  ///< For how long most of the picture has been foreground.

  AdaptiveMean background_;
  CutDetector cuts_;
  Relighter relighter_;
  BitMask mask_;
  BitMask scratch_;
  Regions regions_;
  FreeList<Planes> planes_;
};

}  // namespace spot::background
