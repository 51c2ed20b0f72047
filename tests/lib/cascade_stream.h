// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gmock/gmock.h>

#include "background/segmenter.h"
#include "cascade_detector/cascade_detector.h"
#include "search/searcher.h"
#include "support/footage.h"

namespace spot::search {

inline constexpr Size kSize{400, 240};
inline constexpr BoxF kLeft{50, 70, 80, 80};
inline constexpr BoxF kRight{260, 90, 70, 70};

MATCHER_P(IsAt, box, "") { return iou(arg.box, box) > 0.5; }

struct Setup {
  int minNeighbors = 3;
  bool verify = false;
  SearchOptions search{};
};

inline Searcher searcherOf(const Setup& setup, const char* cascades) {
  Detectors detectors;
  cascade_detector::addDetectors(cascade_detector::loadClasses(cascades),
                                 {.minNeighbors = setup.minNeighbors, .verify = setup.verify},
                                 detectors);
  return {std::move(detectors), setup.search};
}

/// A searcher behind a background model.
class Stream {
 public:
  explicit Stream(const Setup& setup = {}, const char* cascades = "frontalface_alt2",
                  int threads = 1)
      : searcher_(searcherOf(setup, cascades)), workers_(threads) {}

  background::Motion motionOf(const test::OwnedFrame& frame) {
    return segmenter_.analyze(frame.luma(), frame.picture().lumaRange(), kNominalFramePeriod, {});
  }
  Scene search(const test::OwnedFrame& frame, const background::Motion* motion,
               Pace pace = Pace::OnTime, Scene scene = {}) {
    counts =
        searcher_.search({frame.picture(), kNominalFramePeriod, pace, workers_}, motion, scene);
    return scene;
  }
  /// Cuts are left out, since they would make every test's big change a full search.
  Scene next(const test::OwnedFrame& frame, Pace pace = Pace::OnTime) {
    background::Motion motion = motionOf(frame);
    motion.cut = false;
    return search(frame, &motion, pace);
  }
  Scene hold(const test::OwnedFrame& frame, Duration time) {
    for (; time > kNominalFramePeriod; time -= kNominalFramePeriod)
      next(frame);
    return next(frame);
  }
  double shareEvaluated() const {
    return double(counts.windowsEvaluated) / double(counts.windowsPossible);
  }

  SearchCounts counts;

 private:
  background::Segmenter segmenter_;
  Searcher searcher_;
  Workers workers_;
};

inline std::vector<Object> confirmed(Scene scene) {
  std::erase_if(scene.objects,
                [](const Object& object) { return object.state != ObjectState::Confirmed; });
  return scene.objects;
}

}  // namespace spot::search
