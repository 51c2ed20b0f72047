// SPDX-License-Identifier: LGPL-2.1-or-later
// The seam between the search of a stream and what recognises objects.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/duration.h"
#include "base/grid.h"
#include "base/workers.h"
#include "image/picture.h"
#include "scene/scene.h"

namespace spot::search {

/// The sides of the objects to find, in pixels of the picture.
struct SizeRange {
  int least = 0;
  int most = kLongestSide;
};

struct FrameContext {
  const Picture& picture;
  Duration elapsed;  ///< Since the last frame that was searched.
  Pace pace;
  Workers& workers;
};

/// One frame's share of the search.
struct Request {
  FrameContext frame;
  /// For each of the detector's grids, the rectangles of positions to scan. They may overlap.
  std::span<const std::vector<Box>> regions;
  /// The same for all that changed in this frame. Empty unless the search is thorough.
  std::span<const std::vector<Box>> changed;
  Duration period;     ///< A change is given in the regions within this time.
  const Scene& known;  ///< What other detectors have found in this frame.
};

struct Findings {
  /// A parent is an index into Request::known.
  std::vector<Object> objects;
  /// For each label. Its lag counts from when the regions were given, and its areas are those in
  /// which a known object was looked for again. Its least size may be left at 0.
  Coverage coverage;
  std::int64_t windowsEvaluated = 0;
};

/// It calibrates its own confidence, and remembers only the boxes that it wants to look at again.
/// Boxes are in picture coordinates.
class Detector {
 public:
  virtual ~Detector() = default;

  virtual std::vector<std::string> labels() const = 0;
  /// The side of the smallest object that it can see in any picture.
  virtual int leastSize() const = 0;
  /// A block with fewer changed pixels is not worth its search.
  virtual int leastChange() const { return 1; }
  /// How often it can afford to search where nothing seems to change.
  virtual Duration refreshPeriod() const { return std::chrono::seconds(1); }

  /// Gets ready for pictures of one size, and gives the windows that it would scan in them. With
  /// none it searches what is known, and its coverage is passed on as it is.
  virtual std::vector<Grid> layOut(Size picture, SizeRange sizes) = 0;
  virtual Findings detect(const Request& request) = 0;
  /// The next frame does not continue the last.
  virtual void forget() {}
};

}  // namespace spot::search
