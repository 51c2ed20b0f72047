// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/workers.h"
#include "image/bgr_sampler.h"
#include "network/model.h"
#include "network/schedule.h"

namespace spot::network {

/// The sides of an input are multiples of kLargestStride, up to this.
inline constexpr int kLongestInput = 4096;

/// One of a model's output maps. It is valid from the end of a pass to the start of another.
struct Head {
  int stride = 0;  ///< Input pixels from cell to cell.
  int columns = 0;
  int rows = 0;
  int channels = 0;
  const float* data = nullptr;
  std::ptrdiff_t rowPitch = 0;

  std::span<const float> cell(int column, int row) const {
    return {data + row * rowPitch + column * headPitch(channels), std::size_t(channels)};
  }
};

/// Runs one model, a pass at a time, and owns the memory for that. It allocates only for a size
/// of input that it has not had before.
class Runner {
 public:
  /// With `workers`, which must outlive it, each pass is shared among their threads and gives the
  /// same bits. Such a runner must not be called from one of their jobs.
  explicit Runner(std::shared_ptr<const Model> model, Workers* workers = nullptr);

  const Model& model() const { return *model_; }

  /// A whole pass over `window` of the picture, resampled to `input`. What lies outside the picture
  /// has the grey level `outside`. Throws Error for a size that is not allowed.
  std::span<const Head> run(const Picture& picture, const BoxF& window, Size input,
                            std::uint8_t outside = 0);
  /// A whole pass over rows of blue, green and red bytes, with nothing between the rows.
  std::span<const Head> run(std::span<const std::uint8_t> bgr, Size input);

  /// Begins a pass that is made in parts, each of which may read a later picture.
  void start(const BoxF& window, Size input, std::uint8_t outside = 0);
  /// Goes on until `share` of the pass's work is done; 1 finishes it. This spreads the cost evenly.
  void advanceToShare(const Picture& picture, double share);

  bool finished() const { return planned_.empty() || next_ == schedule_.steps().size(); }
  double shareDone() const { return finished() ? 1 : workDone_ / schedule_.work(); }
  std::span<const Head> heads() const { return heads_; }

 private:
  void plan(Size input);
  void advance(double share, const auto& readInput);

  std::shared_ptr<const Model> model_;
  Workers* workers_;
  std::vector<BgrSampler> samplers_;  // One a thread.
  Schedule schedule_;
  Size planned_;
  std::size_t reservedFloats_ = 0;
  std::unique_ptr<Block[]> memory_;
  std::vector<Map> maps_;
  std::vector<Head> heads_;

  BgrSampler::View view_;
  std::size_t next_ = 0;
  double workDone_ = 0;
};

}  // namespace spot::network
