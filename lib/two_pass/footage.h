// SPDX-License-Identifier: LGPL-2.1-or-later
// The pixels of a file, for the second pass.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "image/picture.h"

namespace spot::two_pass {

/// From 0.
using FrameNumber = std::int64_t;

class Footage {
 public:
  virtual ~Footage() = default;

  /// Of its frames, which may be smaller than those that were analysed.
  virtual Size size() const = 0;
  /// Null for a frame that cannot be decoded. Going back costs a seek.
  virtual std::shared_ptr<const Picture> picture(FrameNumber frame) = 0;
};

/// Holds a run of frames, so that they can be asked for in any order. A later frame moves the run
/// on; an earlier one ends a new run, so going backwards costs one seek for each.
class FrameCache : public Footage {
 public:
  FrameCache(Footage& source, FrameNumber length) : source_(source), length_(length) {}

  Size size() const override { return source_.size(); }
  std::shared_ptr<const Picture> picture(FrameNumber frame) override;

 private:
  FrameNumber end() const { return first_ + std::ssize(held_); }

  Footage& source_;
  FrameNumber length_;
  FrameNumber first_ = 0;
  std::deque<std::shared_ptr<const Picture>> held_;
};

}  // namespace spot::two_pass
