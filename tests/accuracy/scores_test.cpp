// SPDX-License-Identifier: LGPL-2.1-or-later
// The measures, on cases small enough to work out on paper.
#include "accuracy/scores.h"

#include <gtest/gtest.h>

#include "support/files.h"

namespace spot::test {
namespace {

constexpr BoxF kLeft{0, 0, 40, 40};
constexpr BoxF kRight{60, 0, 40, 40};

void fill(Image<std::uint8_t>& image, const Box& box, std::uint8_t level) {
  for (int y = box.y; y < box.bottom(); ++y)
    std::fill_n(image.row(y) + box.x, box.width, level);
}

TEST(Scores, AnUnclearFaceIsNeitherMissedNorFalseAndADoubleIsFalse) {
  const Annotations labels{{0, {{kLeft}, {.box = kRight, .confidence = 0.5}}},
                           {1, {{kLeft}, {{60, 0, 39, 39}}}}};
  const FaceScore score = scoreFaces(labels, {{0, {{kLeft}, {kLeft}, {kRight}}}});
  EXPECT_DOUBLE_EQ(score.recall, 0.5);
  EXPECT_DOUBLE_EQ(score.precision, 2.0 / 3);
}

TEST(Scores, ALostTargetFailsUnlessItIsOutOfView) {
  const Scratch scratch;
  const Annotations truth =
      readTargetBoxes(scratch.write("truth", "0,0,40,40\nnan,nan,nan,nan\n0,0,40,40\n0,0,40,40\n"));
  const TargetScore score = scoreTarget(truth, {{0, {{kLeft}}}, {2, {{{0, 0, 40, 20}}}}});
  EXPECT_DOUBLE_EQ(score.auc, (20.0 + 10) / (3 * 21));
  EXPECT_DOUBLE_EQ(score.precision, 2.0 / 3);
}

TEST(Scores, MotCountsMissesFalseBoxesAndSwitches) {
  Annotations truth;
  for (int frame = 0; frame < 5; ++frame)
    truth[frame] = {{kLeft, 1}};
  const MotScore score = scoreMot(
      truth,
      {{0, {{kLeft, 7}}}, {1, {{kLeft, 7}, {kRight, 9}}}, {2, {{kLeft, 7}}}, {4, {{kLeft, 8}}}});
  EXPECT_DOUBLE_EQ(score.switches, 1);
  EXPECT_DOUBLE_EQ(score.mota, 0.4);
  EXPECT_DOUBLE_EQ(score.idf1, 0.6);
}

TEST(Scores, AFaceIsCoveredWithoutItsCornersButNotWithoutItsChin) {
  Image<std::uint8_t> hidden({100, 40});
  fill(hidden, {0, 0, 100, 40}, 0);
  fill(hidden, {0, 5, 40, 30}, 1);
  fill(hidden, {5, 0, 30, 40}, 1);
  fill(hidden, {60, 0, 40, 30}, 1);
  RedactionScore score;
  score.add(0, hidden.plane(), {{kLeft}, {kRight}});
  EXPECT_DOUBLE_EQ(score.covered(), 0.5);
  EXPECT_EQ(score.misses().at(0).face, kRight);
  EXPECT_DOUBLE_EQ(score.area(), 2700.0 / 3200);
  EXPECT_DOUBLE_EQ(score.picture(), 2700.0 / 4000);
}

TEST(Scores, ShadowsAreStillAndUnknownPixelsAreNotScored) {
  const std::uint8_t truth[] = {255, 255, 255, 50, 0, 85, 170};
  const std::uint8_t mask[] = {255, 0, 0, 255, 0, 255, 255};
  ForegroundScore score;
  score.add({mask, 7, 1, 7}, {truth, 7, 1, 7});
  EXPECT_DOUBLE_EQ(score.recall(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(score.precision(), 0.5);
  EXPECT_DOUBLE_EQ(score.fMeasure(), 0.4);
}

}  // namespace
}  // namespace spot::test
