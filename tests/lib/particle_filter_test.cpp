// SPDX-License-Identifier: LGPL-2.1-or-later
// The native filter as the track life cycle uses it: a real face, moved over a real street.
#include "tracking/particle_filter.h"

#include <gtest/gtest.h>

#include <complex>
#include <random>
#include <span>

#include "base/workers.h"
#include "support/stage.h"
#include "support/targets.h"

namespace spot::tracking {
namespace {

using namespace std::chrono_literals;
using test::OwnedFrame;

constexpr Size kSize{384, 288};
constexpr BoxF kFace{100, 120, 48, 48};

const OwnedFrame& street() {
  static const test::Clip clip =
      test::readClip(test::samplePath("vtest.avi"), {.frames = 1, .size = kSize});
  return clip.frames[0];
}

OwnedFrame faceAt(const BoxF& face) { return test::staged(street(), {face}); }

BoxF shifted(const BoxF& box, float x, float y) {
  return {box.x + x, box.y + y, box.width, box.height};
}

float distance(const BoxF& a, const BoxF& b) {
  return std::hypot(a.center().x - b.center().x, a.center().y - b.center().y);
}

/// A filter that follows a user's target.
struct Follower {
  explicit Follower(Model model, const OwnedFrame& first = faceAt(kFace), const BoxF& box = kFace,
                    std::uint64_t seed = 1)
      : filter(nativeFilters({model})(seed)) {
    filter->start(first.picture(), box);
  }

  BoxF see(const OwnedFrame& frame, Duration elapsed = 40ms) const {
    filter->step(frame.picture(), elapsed);
    filter->learn(frame.picture(), elapsed);
    return filter->box();
  }

  void watch(const OwnedFrame& frame, int times) const {
    for (int i = 0; i < times; ++i)
      see(frame);
  }

  std::unique_ptr<TargetFilter> filter;
};

constexpr std::array kModelNames{"adaptive", "color", "hog", "fused"};

class EveryModel : public testing::TestWithParam<Model> {};
INSTANTIATE_TEST_SUITE_P(Filter, EveryModel,
                         testing::Values(Model::Adaptive, Model::Color, Model::Hog, Model::Fused),
                         [](const auto& info) { return kModelNames.at(info.index); });

/// The street with a face whose skin has a colour.
OwnedFrame tintedFaceAt(const BoxF& face) {
  OwnedFrame frame = faceAt(face);
  const Box skin = rounded({face.x / 2, face.y / 2, face.width / 2, face.height / 2});
  for (int y = skin.y; y < skin.bottom(); ++y) {
    std::fill_n(&frame.plane(1).at(skin.x, y), skin.width, 115);
    std::fill_n(&frame.plane(2).at(skin.x, y), skin.width, 155);
  }
  return frame;
}

TEST_P(EveryModel, FollowsOnEveryInstructionSet) {
  test::forEachTarget([] {
    const Follower follower(GetParam(), tintedFaceAt(kFace));
    for (int i = 1; i <= 15; ++i) {
      const BoxF face = shifted(kFace, 4.0F * float(i), -2.0F * float(i));
      ASSERT_GT(iou(follower.see(tintedFaceAt(face)), face), 0.75) << i;
      ASSERT_GT(follower.filter->confidence(), 0.5) << i;
    }
  });
}

// https://github.com/open-edge-platform/dlstreamer/issues/255
TEST_P(EveryModel, FollowsAlikeAt5And60FramesASecond) {
  for (const int rate : {5, 60}) {
    const Follower follower(GetParam(), tintedFaceAt(kFace));
    for (int i = 1; i <= 2 * rate; ++i) {
      const float time = float(i) / float(rate);
      const BoxF face = shifted(kFace, 90 * time, 30 * std::sin(2 * time));
      ASSERT_GT(iou(follower.see(tintedFaceAt(face), Duration(1s) / rate), face), 0.7)
          << rate << " a second, at " << time;
    }
  }
}

TEST_P(EveryModel, ConfidenceFallsWhenTheTargetIsGone) {
  const Follower follower(GetParam(), tintedFaceAt(kFace));
  follower.watch(tintedFaceAt(kFace), 25);
  EXPECT_GT(follower.filter->confidence(), 0.5);
  for (int i = 0; i < 50; ++i) {
    follower.see(street());
    ASSERT_LT(follower.filter->confidence(), 0.25) << i;
  }
}

TEST_P(EveryModel, TheSameSeedGivesTheSameParticlesOnAnyThread) {
  const FilterFactory filters = nativeFilters({GetParam()});
  std::vector<OwnedFrame> frames(8, street());
  for (int i = 0; i < 8; ++i)
    frames[i] = faceAt(shifted(kFace, 3.0F * float(i), 0));
  std::array<std::vector<PointF>, 6> trails;
  Workers(2).forEach(6, [&](int job, int) {
    const auto filter = filters(job == 5 ? 8 : 7);
    filter->start(frames[0].picture(), kFace);
    for (const OwnedFrame& frame : frames) {
      filter->step(frame.picture(), 40ms);
      filter->learn(frame.picture(), 40ms);
      filter->sampleParticles(20, trails[job]);
      trails[job].push_back(filter->box().center());
    }
  });
  EXPECT_EQ(trails[0].size(), 8 * 21);
  for (int job = 1; job < 6; ++job)
    EXPECT_EQ(trails[job] == trails[0], job != 5) << job;
}

void expectSound(const TargetFilter& filter, Size size) {
  const BoxF box = filter.box();
  ASSERT_TRUE(BoxF::of(size).grown(0.01F, 0.01F).contains(box.center()));
  ASSERT_TRUE(!box.empty() && std::isfinite(box.area()));
  ASSERT_TRUE(filter.confidence() >= 0 && filter.confidence() <= 1);
  std::vector<PointF> centers;
  filter.sampleParticles(1000, centers);
  for (const auto [x, y] : centers)
    ASSERT_TRUE(std::isfinite(x) && std::isfinite(y));
}

TEST_P(EveryModel, StaysFiniteWhateverItIsGiven) {
  OwnedFrame black(kSize);
  for (int y = 0; y < kSize.height; ++y)
    std::fill_n(black.plane(0).row(y), kSize.width, 0);
  const std::array frames{faceAt(kFace), black, OwnedFrame(kSize), OwnedFrame({1, 1}),
                          OwnedFrame({3, 500})};
  const std::array<BoxF, 9> boxes{{kFace,
                                   {},
                                   {50, 50, 0.01F, 1},
                                   {0, 0, 384, 1},
                                   {-900, 900, 20, 20},
                                   {-1e30F, -1e30F, 3e30F, 3e30F},
                                   {9, 9, -5, -5},
                                   {NAN, NAN, NAN, NAN},
                                   {0, 0, INFINITY, 5}}};
  const std::array<Duration, 6> periods{40ms, 40ms, 0s, 1ns, -1s, 1000h};
  std::mt19937 random(1);
  const auto any = [&](const auto& choices) -> auto& { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 90; ++trial) {
    const auto filter = nativeFilters({GetParam(), any(std::array{0, 1, 320})})(trial);
    const OwnedFrame* frame = &frames[trial % frames.size()];
    filter->start(frame->picture(), boxes[trial % boxes.size()]);
    for (int i = 0; i < 6; ++i) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", frame " << i);
      frame = i < 3 ? frame : &any(frames);
      filter->step(frame->picture(), any(periods));
      if (random() % 4 == 0)
        filter->correct(any(boxes), any(std::array{0.5F, 9.0F, NAN}));
      filter->learn(frame->picture(), any(periods));
      ASSERT_NO_FATAL_FAILURE(expectSound(*filter, frame->size()));
    }
  }
}

TEST_P(EveryModel, CorrectionMovesTheBoxAndTheParticlesAsFarAsItIsTrusted) {
  const Follower follower(GetParam());
  follower.filter->correct({200, 120, 68, 48}, 0.5F);
  EXPECT_EQ(follower.filter->box(), (BoxF{150, 120, 58, 48}));
  std::vector<PointF> centers;
  follower.filter->sampleParticles(3, centers);
  EXPECT_EQ(centers, std::vector<PointF>(3, follower.filter->box().center()));
}

// https://github.com/norihiro/obs-face-tracker/issues/174
TEST_P(EveryModel, DoesNotCreepOnAFrozenPicture) {
  const OwnedFrame frozen = tintedFaceAt(kFace);
  const Follower follower(GetParam(), frozen);
  for (int i = 0; i < 300; ++i)
    ASSERT_GT(iou(follower.see(frozen, i < 150 ? 40ms : 1s), kFace), 0.75) << i;
  EXPECT_GT(follower.filter->confidence(), 0.5);
  EXPECT_NEAR(follower.filter->box().width, kFace.width, 2);
}

TEST(Filter, LearningDoesNotWalkTheBoxTowardsItsColours) {
  const OwnedFrame frozen = tintedFaceAt(kFace);
  const BoxF beside = shifted(kFace, 10, -10);
  for (const Model model : {Model::Adaptive, Model::Fused}) {
    const Follower follower(model, frozen, beside);
    for (int i = 0; i < 500; ++i)
      follower.see(frozen, 200ms);
    EXPECT_GT(iou(follower.filter->box(), beside), 0.9);
  }
}

TEST(Filter, ThePapersModelsKeepTheirSizeAndTheOthersFollowIt) {
  for (const Model model : {Model::Adaptive, Model::Color, Model::Hog, Model::Fused}) {
    const Follower follower(model, tintedFaceAt(kFace));
    BoxF face;
    for (int i = 0; i <= 50; ++i) {
      face = kFace.grown(0.3F * float(i), 0.3F * float(i));
      follower.see(tintedFaceAt(face));
    }
    if (model == Model::Color || model == Model::Hog)
      EXPECT_EQ(follower.filter->box().width, kFace.width);
    else
      EXPECT_GT(iou(follower.filter->box(), face), 0.85);
  }
}

TEST(Adaptive, IsSteadyInNoiseAndDoesNotLag) {
  std::mt19937 random(1);
  const auto noisy = [&](OwnedFrame frame) {
    for (int y = 0; y < kSize.height; ++y) {
      for (std::uint8_t& level : std::span(frame.plane(0).row(y), kSize.width))
        level = std::uint8_t(std::clamp(level + int(random() % 11) - 5, 0, 255));
    }
    return frame;
  };
  const Follower follower(Model::Auto, noisy(faceAt(kFace)));
  BoxF last = kFace;
  for (int i = 0; i < 40; ++i) {
    const BoxF box = follower.see(noisy(faceAt(kFace)));
    ASSERT_LT(distance(box, last), 0.5) << i;
    ASSERT_NEAR(box.width, last.width, 0.4) << i;
    last = box;
  }
  for (int i = 1; i <= 12; ++i) {
    const BoxF face = shifted(kFace, 12.0F * float(i), 0);
    ASSERT_LT(distance(follower.see(noisy(faceAt(face))), face), 1.5) << i;
  }
}

TEST(Adaptive, FollowsAHeadThatTiltsQuickly) {
  const OwnedFrame upright = faceAt(kFace);
  const PointF pivot = kFace.center();
  for (const float radiansAFrame : {0.12F, -0.12F}) {
    const Follower follower(Model::Auto);
    follower.watch(upright, 25);
    for (int i = 1; i <= 12; ++i) {
      OwnedFrame frame = upright;
      for (int y = 80; y < 210; ++y) {
        for (int x = 60; x < 190; ++x) {
          const auto from = std::complex(float(x) + 0.5F - pivot.x, float(y) + 0.5F - pivot.y) *
                            std::polar(1.0F, radiansAFrame * float(i));
          frame.plane(0).at(x, y) =
              upright.luma().at(int(pivot.x + from.real()), int(pivot.y + from.imag()));
        }
      }
      ASSERT_GT(iou(follower.see(frame), kFace), 0.85) << i;
      ASSERT_GT(follower.filter->confidence(), 0.25) << i;
    }
  }
}

TEST(Adaptive, FollowsOnGreyVideo) {
  const auto filter = nativeFilters({})(1);
  filter->start(Picture(faceAt(kFace).luma()), kFace);
  for (int i = 1; i <= 30; ++i) {
    const BoxF face = shifted(kFace, 5.0F * float(i), float(i));
    const OwnedFrame frame = faceAt(face);
    filter->step(Picture(frame.luma()), 40ms);
    filter->learn(Picture(frame.luma()), 40ms);
    ASSERT_GT(iou(filter->box(), face), 0.85) << i;
  }
}

TEST(Adaptive, DoesNotLeaveWithAnOccluder) {
  const Follower follower(Model::Auto);
  follower.watch(faceAt(kFace), 25);
  // A piece of the street slides over the face, rests there for two seconds, and slides on.
  for (int i = 0; i < 90; ++i) {
    OwnedFrame frame = faceAt(kFace);
    const int left = 4 + 4 * (std::min(i, 20) + std::max(i - 70, 0));
    for (int y = 0; y < 80; ++y)
      std::copy_n(&street().luma().at(200, 10 + y), 80, &frame.plane(0).at(left, 104 + y));
    follower.see(frame);
    if (i >= 20 && i <= 70) {
      ASSERT_LT(follower.filter->confidence(), 0.25) << i;
    }
  }
  EXPECT_GT(iou(follower.filter->box(), kFace), 0.8);
  EXPECT_GT(follower.filter->confidence(), 0.5);
}

TEST(Adaptive, FindsATargetThatComesBackElsewhere) {
  for (const int rate : {5, 25, 60}) {
    const Follower follower(Model::Auto, tintedFaceAt(kFace));
    follower.watch(tintedFaceAt(kFace), 25);
    const BoxF face = shifted(kFace, 200, -80);
    const OwnedFrame elsewhere = tintedFaceAt(face);
    for (int i = 0; i < 3 * rate; ++i)
      follower.see(elsewhere, Duration(1s) / rate);
    EXPECT_GT(iou(follower.filter->box(), face), 0.8) << rate;
  }
}

// https://github.com/blakeblackshear/frigate/issues/2842
TEST(Adaptive, KeepsItsTargetThroughAChangeOfLight) {
  const Follower follower(Model::Auto);
  follower.watch(faceAt(kFace), 25);
  for (int i = 1; i <= 25; ++i) {
    const BoxF face = shifted(kFace, 2.0F * float(i), 0);
    OwnedFrame frame = faceAt(face);
    for (int y = 0; y < kSize.height; ++y) {
      for (std::uint8_t& level : std::span(frame.plane(0).row(y), kSize.width))
        level = std::uint8_t(level / 2 + (i == 1 ? 120 : 8));
    }
    ASSERT_GT(iou(follower.see(frame), face), 0.8) << i;
  }
  EXPECT_GT(follower.filter->confidence(), 0.5);
}

}  // namespace
}  // namespace spot::tracking
