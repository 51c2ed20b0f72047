// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>

#include "background/texture.h"
#include "base/duration.h"

namespace spot::background {

/// Follows the contrast of the picture, which a fade takes down to nothing and up again. Lights
/// that are dimmed leave some.
class FadeDetector {
 public:
  void add(const Textures& textures, Duration elapsed);

  /// The picture before this one had lost much of the contrast that the shot has had.
  bool wasFading() const { return wasFading_; }
  /// A fade has reached a plain colour other than white.
  bool fadedOut() const;
  /// A fade has nearly reached white, or this is a flash.
  bool washedOut() const;
  /// This picture or the one before has too little contrast to be compared with the other.
  bool faint() const;

  /// A shot starts at this picture, with or without a fade.
  void startShot(bool inFade);
  /// The fade that started the shot has not ended.
  bool underWay() const { return fade_.has_value(); }
  void reset();

 private:
  struct Fade {
    Duration age{};
    Duration steadyFor{};
    float steadyAt = 0;  ///< A contrast.
  };

  void followFade(Duration elapsed);
  bool faded() const;

  float contrast_ = 0;  ///< In levels.
  float lastContrast_ = 0;
  float usualContrast_ = 0;  ///< The peak, which is slowly forgotten.
  bool wasFading_ = false;
  bool bright_ = false;
  std::optional<Fade> fade_;
};

}  // namespace spot::background
