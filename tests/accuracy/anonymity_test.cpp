// SPDX-License-Identifier: LGPL-2.1-or-later
// A hidden face matches its owner's photograph no better than a stranger's.
#include "accuracy/anonymity.h"

#include <gtest/gtest.h>

#include "identity/identifier.h"

namespace spot::test {
namespace {

class Anonymity : public testing::Test {
 protected:
  void SetUp() override {
    if (!identity::modelsPresent())
      GTEST_SKIP() << "The models are missing; run tools/fetch-models";
  }

  /// Of some forty people in the pictures of OpenCV's manual.
  static AnonymityScore scoreOf(const std::string& settings) {
    Attacker attacker;
    std::vector<AttackedFace> faces;
    for (const std::string name : {"2.jpg", "3.jpg", "facereg.jpg", "face_swapped.jpg",
                                   "Cascade_Classifier_Tutorial_Result_Haar.jpg"}) {
      const OwnedFrame frame = readClip(samplePath("../../opencv4/html/" + name)).frames.at(0);
      std::ranges::copy(attacker.attack(frame, attacker.facesIn(frame), "spoteffect " + settings),
                        std::back_inserter(faces));
    }
    EXPECT_GE(faces.size(), 30U);
    return scoreAnonymity(faces);
  }
};

TEST_F(Anonymity, TheDefaultsLeaveNoLandmarksAndNoLikeness) {
  for (const char* settings : {"effect=blur", "effect=pixelate", "effect=blur shape=box"}) {
    SCOPED_TRACE(settings);
    const AnonymityScore score = scoreOf(settings);
    EXPECT_EQ(score.located, 0);
    EXPECT_EQ(score.named, 0);
    // Two standard errors of chance, with this many faces.
    EXPECT_LT(score.auc, 0.6);
    EXPECT_LT(score.owner, score.stranger + 0.03);
  }
}

TEST_F(Anonymity, TheAttackSeesThroughAWeakBlur) {
  const AnonymityScore score = scoreOf("effect=blur blocks=20");
  EXPECT_GT(score.located, 0.5);
  EXPECT_GT(score.auc, 0.9);
}

}  // namespace
}  // namespace spot::test
