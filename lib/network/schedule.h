// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "network/layer.h"

namespace spot::network {

/// The order in which a pass makes the rows of its layers, and the memory that this order needs.
/// A band of rows is made as soon as its sources allow, so that it finds them in the cache, and a
/// ring holds only the rows that are still to be read.
class Schedule {
 public:
  struct Step {
    int layer = 0;
    Rows rows;
    double work = 0;  ///< An estimate, in no unit.
  };

  /// The layers must outlive it.
  explicit Schedule(std::span<const Layer> layers);

  /// Allocates only for more steps than ever before. More threads get taller bands to share.
  void plan(Size input, int threads);

  const std::vector<Step>& steps() const { return steps_; }
  double work() const { return work_; }
  std::size_t floats() const { return floats_; }
  /// Lays each layer's map out in `memory`, which has floats() and starts on a cache line.
  void place(float* memory, std::span<Map> maps) const;

 private:
  struct Progress {
    Map map;
    std::size_t offset = 0;
    int band = 0;  ///< Rows in a step.
    int made = 0;
  };

  Rows nextBand(int layer) const;
  bool ready(int layer) const;
  void makeBand(int layer);
  void layOut();

  std::span<const Layer> layers_;
  std::vector<Progress> progress_;
  std::vector<Step> steps_;
  double work_ = 0;
  std::size_t floats_ = 0;
};

}  // namespace spot::network
