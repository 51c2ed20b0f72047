// SPDX-License-Identifier: LGPL-2.1-or-later
// Every measure of accuracy that the tests, the report and the benchmarks use.
#pragma once

#include <cstdint>

#include "accuracy/annotations.h"
#include "image/plane.h"

namespace spot::test {

/// The share of `wanted` that has a box of its own in `among`; 1 if nothing is wanted.
double shareFound(const Annotations& wanted, const Annotations& among, double leastIou);

/// The labels with a confidence of 0.8 and at least this width.
Annotations clearFaces(const Annotations& labels, float leastWidth);

/// Detectors frame a face differently, so a loose fit counts.
inline constexpr double kFaceIou = 0.3;

struct FaceScore {
  double recall = 0;     ///< Of the clear faces from 40 pixels wide.
  double precision = 0;  ///< Against all labels.
};

FaceScore scoreFaces(const Annotations& labels, const Annotations& run);

/// OTB's measures, over the frames with the target in view. A frame without a box is a failure.
struct TargetScore {
  double auc = 0;        ///< The area under the success curve.
  double precision = 0;  ///< The share of frames with the centre within 20 pixels.
};

TargetScore scoreTarget(const Annotations& truth, const Annotations& run);

/// MOTChallenge's measures, at an IoU of 0.5.
struct MotScore {
  double mota = 0;
  double idf1 = 0;
  double recall = 0;
  double precision = 0;
  double switches = 0;
};

MotScore scoreMot(const Annotations& truth, const Annotations& run);

/// The share of a box's pixels in the picture that are set in `mask`.
double shareSet(LumaPlane mask, const BoxF& box);

/// How well faces are hidden, and at what cost.
class RedactionScore {
 public:
  struct Miss {
    int frame = 0;
    BoxF face;
    double hidden = 0;
  };

  /// `hidden` is set where the frame is hidden.
  void add(int frame, LumaPlane hidden, const std::vector<Annotation>& labels);

  /// The clear faces from 24 pixels wide.
  int faces() const { return faces_; }
  /// The share of those with 95 % of their inscribed ellipse hidden.
  double covered() const;
  const std::vector<Miss>& misses() const { return misses_; }
  /// What is hidden, as a multiple of the area of all labels, and as a share of the picture.
  double area() const;
  double picture() const;

 private:
  int faces_ = 0;
  std::vector<Miss> misses_;
  double hiddenPixels_ = 0;
  double labelledPixels_ = 0;
  double pixels_ = 0;
};

/// CDnet's measures of a foreground mask.
class ForegroundScore {
 public:
  /// `truth` has 255 for moving, 0 and 50 for still, and other values for pixels not scored.
  void add(LumaPlane mask, LumaPlane truth);

  double recall() const;
  double precision() const;
  double fMeasure() const;

 private:
  double hits_ = 0;
  double misses_ = 0;
  double falseAlarms_ = 0;
};

}  // namespace spot::test
