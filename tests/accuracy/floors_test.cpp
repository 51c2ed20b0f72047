// SPDX-License-Identifier: LGPL-2.1-or-later
// Floors under the plugin's accuracy, against regressions: the clips are too few and too easy to
// say how accurate it is. Their labels are a model's, with straight lines between the labelled
// frames.
#include <gtest/gtest.h>

#include <cstdio>
#include <random>

#include "accuracy/labelled_clips.h"
#include "accuracy/runs.h"
#include "network_detector/network.h"
#include "support/footage.h"

namespace spot::test {
namespace {

/// What spotter must reach with one detector.
struct Floors {
  const char* name;
  const char* properties;
  double recall;
  double precision;
  int mostFalseFaces;
  double covered;
  double mostArea;
  double mota;
  double idf1;
};

constexpr Floors kFloors[] = {
    {"cascade", "detector=cascade", 0.88, 0.95, 1, 0.97, 3.4, 0.45, 0.64},
    {"network", "detector=network", 0.93, 0.95, 1, 0.99, 3.0, 0.7, 0.8},
};

void PrintTo(const Floors& floors, std::ostream* out) { *out << floors.name; }

double shown(const std::string& name, double figure) {
  std::printf("  %s: %.3f\n", name.c_str(), figure);
  return figure;
}

Annotations onLabelledFrames(const LabelledClip& clip, const Annotations& run) {
  return filtered(run, [&](int frame, const Annotation&) { return clip.truth.contains(frame); });
}

class Spotter : public testing::TestWithParam<Floors> {
 protected:
  void SetUp() override {
    if (GetParam().name == std::string("network") &&
        !network_detector::modelsPresent("face,person"))
      GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  }

  static std::string finding(const std::string& what) {
    return " ! spotter find=" + what + " " + GetParam().properties;
  }

  static void expectFound(const LabelledClip& clip) {
    const FaceScore score =
        scoreFaces(clip.truth, onLabelledFrames(clip, objectsOf(clip.source + finding("faces"))));
    EXPECT_GE(shown("recall", score.recall), GetParam().recall);
    EXPECT_GE(shown("precision", score.precision), GetParam().precision);
  }

  static void expectHidden(const LabelledClip& clip) {
    const RedactionScore score =
        measureRedaction(clip.source + finding("faces") + " ! spoteffect", clip.truth);
    EXPECT_GE(shown("covered", score.covered()), GetParam().covered);
    EXPECT_LE(shown("area", score.area()), GetParam().mostArea);
  }
};

INSTANTIATE_TEST_SUITE_P(Floor, Spotter, testing::ValuesIn(kFloors),
                         testing::PrintToStringParamName());

TEST_P(Spotter, FindsCartoonFaces) { expectFound(cartoonFaces()); }

TEST_P(Spotter, FindsPastedFaces) { expectFound(pastedFaces()); }

TEST_P(Spotter, HidesCartoonFacesAndLittleElse) { expectHidden(cartoonFaces()); }

TEST_P(Spotter, HidesPastedFacesAndLittleElse) { expectHidden(pastedFaces()); }

TEST_P(Spotter, FindsNoFaceInPhotographsOfThings) {
  size_t faces = 0;
  for (const char* name :
       {"aero1.jpg", "aero3.jpg", "board.jpg", "box_in_scene.png", "building.jpg", "butterfly.jpg",
        "fruits.jpg", "home.jpg", "smarties.png", "starry_night.jpg", "stuff.jpg", "sudoku.png"}) {
    faces += objectsOf(heldPicture(samplePath(name)) + finding("faces")).at(kHeldFrames - 1).size();
  }
  EXPECT_LE(shown("false faces", double(faces)), GetParam().mostFalseFaces);
}

TEST_P(Spotter, FollowsPeople) {
  const LabelledClip& clip = pedestrians();
  const MotScore score = scoreMot(clip.truth, objectsOf(clip.source + finding("people")));
  EXPECT_GE(shown("MOTA", score.mota), GetParam().mota);
  EXPECT_GE(shown("IDF1", score.idf1), GetParam().idf1);
}

TEST(Floor, SpottrackFollowsOneTarget) {
  const LabelledClip& clip = pedestrians();
  const std::vector<Annotation>& targets = clip.truth.at(0);
  double sum = 0;
  for (const Annotation& target : targets) {
    const Annotations truth =
        filtered(clip.truth, [&](int, const Annotation& one) { return one.id == target.id; });
    sum += scoreTarget(truth, followTarget(clip.source, truth, "")).auc;
  }
  EXPECT_GE(shown("AUC", sum / double(targets.size())), 0.55);
}

/// The truth as a detector might give it: edges are off by up to a tenth of the size, one box in
/// five is missing, and one frame in three has a false box.
Annotations withErrors(const Annotations& truth) {
  std::mt19937 random(1);
  const auto upTo = [&](float most) { return most * float(random() % 1000) / 1000; };
  const auto near = [&](float edge, float size) { return edge + upTo(size / 5) - size / 10; };
  Annotations detections;
  for (const auto& [frame, objects] : truth) {
    for (const Annotation& object : objects) {
      const BoxF& box = object.box;
      const PointF from{near(box.x, box.width), near(box.y, box.height)};
      const PointF to{near(box.right(), box.width), near(box.bottom(), box.height)};
      if (random() % 5 != 0)
        detections[frame].push_back({.box = boxSpanning(from, to), .confidence = 0.99});
    }
    if (random() % 3 == 0)
      detections[frame].push_back({.box = {upTo(700), upTo(480), 30, 80}, .confidence = 0.7});
  }
  return detections;
}

MotScore scoreWithDetectionsOfEvery(int every) {
  const LabelledClip& clip = pedestrians();
  return scoreMot(clip.truth, trackDetections(clip.source, withErrors(clip.truth), every, ""));
}

TEST(Floor, SpottrackFollowsGivenDetections) {
  const MotScore score = scoreWithDetectionsOfEvery(1);
  EXPECT_GE(shown("MOTA", score.mota), 0.93);
  EXPECT_GE(shown("IDF1", score.idf1), 0.9);
}

TEST(Floor, SpottrackFollowsDetectionsOfEveryFifthFrame) {
  const MotScore score = scoreWithDetectionsOfEvery(5);
  EXPECT_GE(shown("MOTA", score.mota), 0.85);
  EXPECT_GE(shown("IDF1", score.idf1), 0.85);
}

}  // namespace
}  // namespace spot::test
