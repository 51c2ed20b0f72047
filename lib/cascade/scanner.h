// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/geometry.h"
#include "base/workers.h"
#include "cascade/cascade.h"
#include "cascade/pyramid.h"
#include "image/plane.h"

namespace spot::cascade {

/// Where one cascade is to look on one level.
struct ScanJob {
  const Cascade* cascade = nullptr;
  Level level;  ///< Made for the picture's size and this cascade's window.
  /// Rectangles of positions. They may overlap, and reach outside the level: each window that is in
  /// any of them is evaluated once.
  std::vector<Box> areas;
  /// A window that passes this many stages is a hit. 0 means all of them.
  int stages = 0;
  /// Whether to pass over the window after one that fails the first stage, as OpenCV does.
  bool skipAfterRejection = true;
  /// A Haar cascade rejects a window whose standard deviation is no more than this, or than 2.
  /// OpenCV's is 10.
  float leastDeviation = 10;
};

/// A job of every position, for each of `levels`.
std::vector<ScanJob> fullScanJobs(const Cascade& cascade, std::span<const Level> levels);

/// A window that passed.
struct Hit {
  int job = 0;  ///< The index of its job, which gives its cascade and level.
  int x = 0;    ///< Its position.
  int y = 0;
  Box box;           ///< Level::boxAt() that position.
  float margin = 0;  ///< How far the sum of its last stage is above that stage's threshold.

  bool operator==(const Hit&) const = default;
};

/// Runs cascades over a picture. It owns scratch memory that does not grow with the picture, and
/// remembers nothing else from one scan to the next.
class Scanner {
 public:
  Scanner();
  ~Scanner();
  Scanner(Scanner&&) noexcept;
  Scanner& operator=(Scanner&&) noexcept;

  /// The hits that OpenCV's full scan has in the jobs' areas, ordered by job, y and x, and
  /// valid until the next scan. The picture is resized and integrated only under the areas, and
  /// once for all jobs of the same scale and step. One call with many jobs is faster than many
  /// calls, since windows from all of them share vectors in the late stages.
  const std::vector<Hit>& scan(LumaPlane picture, std::span<const ScanJob> jobs, Workers& workers);

  /// How many windows the last scan covered. Level::windowsIn() counts those possible.
  std::int64_t windowsEvaluated() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace spot::cascade
