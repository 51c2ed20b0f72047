// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/duration.h"
#include "base/geometry.h"
#include "base/glide.h"

namespace spot::render {

/// The box that graphics hang on. It rests while its object only sways or trembles, then eases to
/// it, and its centre never leaves the object.
class SteadyBox {
 public:
  explicit SteadyBox(const BoxF& object);

  void follow(const BoxF& object, Duration elapsed);

  BoxF box() const { return sizedAround({x_.value, y_.value}); }
  BoxF sizedAround(PointF center) const { return boxAround(center, width_.value, height_.value); }

 private:
  /// In shares of the object's size.
  struct Slack {
    float atRest = 0;  ///< Beyond this, a move begins.
    float most = 0;
  };

  struct Follower {
    explicit Follower(float start) : glide(start), value(start) {}
    void follow(float wanted, float size, Slack slack, Duration elapsed);

    Glide glide;
    float value;
  };

  Follower x_;
  Follower y_;
  Follower width_;
  Follower height_;
};

}  // namespace spot::render
