// SPDX-License-Identifier: LGPL-2.1-or-later
// Where graphics go, with plain rectangles standing in for text.

#include "render/overlay.h"

#include <gmock/gmock.h>

#include <set>

#include "lib/plain_frame.h"
#include "render/diagnostics.h"

namespace spot::test {
namespace {

using namespace render;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::FloatNear;
using testing::IsEmpty;
using testing::Pointwise;

constexpr Size kSize{640, 360};

Sprite solid(Size size, std::uint32_t pixel) {
  Sprite sprite(size);
  for (int y = 0; y < size.height; ++y)
    std::fill_n(sprite.row(y), size.width, pixel);
  return sprite;
}

Object face(BoxF box, int id = 1) { return {.box = box, .label = "face", .id = TrackId(id)}; }

class OverlayTest : public testing::Test {
 protected:
  OverlayTest() { style.boxes = style.labels = false; }

  /// Twice as wide as high, with a mark in its top left corner.
  void pinPicture() {
    Sprite picture = solid({200, 100}, 0xFFFFFFFF);
    picture.row(0)[0] = kMark;
    style.picture = std::make_shared<Artwork>(std::move(picture));
    apply();
  }

  void apply() {
    overlay.setStyle(style);
    overlay.setTypesetter([this](const Plate& plate) {
      texts.push_back(plate.text);
      return solid({int(plate.text.size()) * plate.fontSize / 2, plate.fontSize * 2}, plate.paper);
    });
  }

  std::vector<Layer> draw(const std::vector<Object>& objects, Duration elapsed = 40ms) {
    std::vector<Layer> layers;
    overlay.draw(canvas, objects, elapsed, layers);
    return layers;
  }

  Box onlyBox(const BoxF& object) {
    overlay.cut();
    const std::vector<Layer> layers = draw({face(object)});
    EXPECT_EQ(layers.size(), 1);
    return layers.at(0).box();
  }

  static constexpr std::uint32_t kMark = 0xFF123456;
  Canvas canvas{kSize, 1, {}};
  OverlayStyle style;
  Overlay overlay;
  std::vector<std::string> texts;
};

TEST_F(OverlayTest, ABoxIsAClosedLineInsideTheObject) {
  style.boxes = true;
  apply();
  PlainFrame plain(kGray8, kSize);
  const PlainFrame before = plain;
  const Box box{100, 50, 120, 80};
  for (const Layer& layer : draw({face(toFloat(box), 0)}))
    Blender().blend(plain.frame(), layer);
  plain.forEachSample([&](int, int x, int y) {
    const auto within = [&](int dx, int dy) {
      return box.grown(-dx, -dy).contains({float(x), float(y)});
    };
    if (!within(0, 0) || within(6, 6)) {
      ASSERT_EQ(plain.get(0, x, y), before.get(0, x, y));
    } else if ((within(1, 6) || within(6, 1)) && !within(3, 3)) {
      ASSERT_EQ(plain.get(0, x, y), 0xF0);
    }
  });
}

TEST_F(OverlayTest, LayersStayInTheFrameForAnyBoxAndFrame) {
  style.boxes = style.labels = true;
  style.caption = "a caption";
  style.timing.trail = 1s;
  pinPicture();
  Noise noise;
  for (const Size size : {Size{1, 1}, Size{3, 90}, kSize}) {
    canvas = {size, 1.4, {.transpose = true}};
    for (int frame = 0; frame < 30; ++frame) {
      const float side = frame % 3 ? float(1 + noise.below(50)) / 4 : 1e6F;
      const PointF center{float(noise.below(size.width)), float(noise.below(size.height))};
      for (const Layer& layer : draw({face(boxAround(center, side, side))}))
        ASSERT_EQ(intersection(layer.box(), Box::of(size)), layer.box());
    }
  }
}

TEST_F(OverlayTest, WhatIsPinnedInOneFrameIsBounded) {
  canvas = {{4000, 2000}, 1, {}};
  pinPicture();
  EXPECT_EQ(draw(std::vector<Object>(200, face({0, 0, 4000, 2000}, 0))).size(), 7);
  EXPECT_EQ(draw(std::vector<Object>(300, face({0, 0, 40, 20}, 0))).size(),
            Overlay::kMostAnnotated);
}

TEST_F(OverlayTest, NeighbouringIdsDifferInColor) {
  std::set<Color> colors;
  for (int id = 0; id <= 10; ++id)
    colors.insert(colorOf(TrackId(id)));
  EXPECT_EQ(colors.size(), 11);
}

TEST_F(OverlayTest, TextIsSetOnceAndLabelsStayText) {
  style.labels = true;
  style.caption = "{label} is #{id} {x}";
  apply();
  Object object = face({100, 100, 80, 80}, 7);
  object.label = "{id}";
  for (int frame = 0; frame < 3; ++frame, object.box.width += 20)
    draw({object});
  EXPECT_THAT(texts, ElementsAre("{id} 7", "{id} is #7 {x}"));
}

TEST_F(OverlayTest, ACaptionWithANameWaitsForOne) {
  style.labels = true;
  style.caption = "{name}, guest {person}";
  apply();
  Object object = face({100, 100, 80, 80}, 7);
  object.person = PersonId(2);
  draw({object});
  object.name = "Zoë {id}";
  draw({object});
  EXPECT_THAT(texts, ElementsAre("face 7", "Zoë {id} 7", "Zoë {id}, guest 2"));
}

TEST_F(OverlayTest, APictureScalesWithItsObjectAndStaysWhole) {
  pinPicture();
  EXPECT_EQ(onlyBox({100, 100, 80, 80}), (Box{100, 120, 80, 40}));
  EXPECT_EQ(onlyBox({100, 100, 160, 160}), (Box{100, 140, 160, 80}));
  EXPECT_EQ(onlyBox({600, -60, 80, 80}), (Box{560, 0, 80, 40}));
  EXPECT_EQ(onlyBox({-500, -500, 2000, 1360}), (Box{0, 20, 640, 320}));
  style.picturePin = {Anchor::Above, 0.5F, {0.25F, 0}};
  apply();
  EXPECT_EQ(onlyBox({100, 100, 100, 100}), (Box{150, 60, 50, 25}));
}

TEST_F(OverlayTest, ACaptionSitsBelowWithinTheSafeArea) {
  style.caption = "Ada";
  apply();
  const Box small = onlyBox({200, 100, 75, 75});
  EXPECT_GT(small.y, 175);
  EXPECT_NEAR(small.center().x, 237.5, 1);
  EXPECT_EQ(onlyBox({200, 100, 150, 150}).height, 2 * small.height);
  EXPECT_EQ(onlyBox({200, 300, 75, 75}).bottom(), 342);
  EXPECT_EQ(onlyBox({0, 100, 20, 20}).x, 32);
}

TEST_F(OverlayTest, ACaptionRestsWhileItsFaceSwaysAndEasesAfterOneThatGoes) {
  style.caption = "Ada Lovelace";
  apply();
  std::vector<Box> boxes;
  for (int frame = 0; frame < 150; ++frame) {
    const float t = float(frame) / 25;
    const float x =
        150 + 15 * std::sin(6 * t) * (t < 2) + 50 * std::clamp(t - 2, 0.F, 1.F) + 250 * (t > 4.5);
    const BoxF box = boxAround({x, 120 + 6 * std::sin(9 * t)}, 80 + 5 * std::sin(7 * t), 80);
    boxes.push_back(draw({face(box)}).at(0).box());
    ASSERT_TRUE(box.contains({boxes.back().center().x, 120})) << frame;
  }
  EXPECT_EQ(std::count(boxes.begin(), boxes.begin() + 55, boxes[0]), 55);
  for (int frame = 55; frame < 100; ++frame)
    ASSERT_LE(std::abs(boxes[frame + 1].x - 2 * boxes[frame].x + boxes[frame - 1].x), 3) << frame;
  EXPECT_NEAR(boxes[100].center().x, 200, 12);
  EXPECT_EQ(std::count(boxes.begin() + 130, boxes.end(), boxes.back()), 20);
}

TEST_F(OverlayTest, CaptionsKeepOffEachOtherAndTheFirstKeepsItsPlace) {
  style.caption = "The guest with number {id}";
  apply();
  for (const float y : {100.F, 260.F}) {
    const Box alone = onlyBox({280, y, 70, 70});
    for (int frame = 0; frame < 150; ++frame) {
      const std::vector<Layer> layers =
          draw({face({280, y, 70, 70}), face({50 + 3 * float(frame), y, 70, 70}, 2),
                face({360, y, 70, 70}, 3)});
      ASSERT_EQ(layers.size(), 3) << frame;
      ASSERT_EQ(layers[0].box(), alone);
      for (size_t i = 0; i < 3; ++i) {
        ASSERT_EQ(intersection(layers[i].box(), titleSafeArea(kSize)), layers[i].box());
        ASSERT_TRUE(intersection(layers[i].box(), layers[(i + 1) % 3].box()).empty()) << frame;
      }
    }
  }
}

TEST_F(OverlayTest, GraphicsLookRightOnAnamorphicAndTurnedFrames) {
  pinPicture();
  canvas = {kSize, 2, {}};
  EXPECT_EQ(onlyBox({100, 100, 50, 100}), (Box{100, 125, 50, 50}));

  // Shown after a quarter turn clockwise, which takes the bottom left corner to the top left.
  canvas = {kSize, 1, {.transpose = true, .mirrorX = true}};
  const Layer layer = draw({face({100, 100, 200, 200})}).at(0);
  EXPECT_EQ(layer.box(), (Box{150, 100, 100, 200}));
  EXPECT_EQ(layer.pixels.at(0, 199), kMark);
}

TEST_F(OverlayTest, FadesTakeTheirTimeAtAnyFrameRate) {
  style.timing.fade = 200ms;
  pinPicture();
  const std::vector<Object> present = {face({100, 100, 80, 80})};
  for (const Duration period : {10ms, 100ms}) {
    const auto after100ms = [&](const std::vector<Object>& objects) {
      std::vector<Layer> layers;
      for (Duration time{}; time < 100ms; time += period)
        layers = draw(objects, period);
      return layers.empty() ? 0 : layers[0].opacity;
    };
    const std::vector<float> seen = {after100ms({}), after100ms(present), after100ms(present),
                                     after100ms({}), after100ms({})};
    EXPECT_THAT(seen, Pointwise(FloatNear(0.01F), {0.0F, 0.5F, 1.0F, 0.5F, 0.0F}));
  }
}

// https://github.com/open-edge-platform/dlstreamer/issues/362
TEST_F(OverlayTest, NothingLingersOverACut) {
  style.timing = {1s, 1s};
  pinPicture();
  EXPECT_EQ(draw({face({100, 100, 80, 80})}).at(0).opacity, 1);
  overlay.cut();
  EXPECT_THAT(draw({}), IsEmpty());
}

TEST_F(OverlayTest, ATremblingSizeDoesNotShakeThePicture) {
  pinPicture();
  for (int frame = 0; frame < 10; ++frame) {
    const float side = frame == 0 ? 100 : frame % 2 ? 102 : 98;
    ASSERT_EQ(draw({face(boxAround({200, 200}, side, side))}).at(0).box(),
              (Box{150, 175, 100, 50}));
  }
  EXPECT_NEAR(draw({face({100, 100, 200, 200})}, 1s).at(0).box().width, 200, 7);
}

TEST_F(OverlayTest, ATrailCoversItsDurationOfThePath) {
  style.timing.trail = 400ms;
  apply();
  std::vector<Layer> layers;
  for (int frame = 0; frame <= 20; ++frame)
    layers = draw({face(boxAround({100 + 20 * float(frame), 200}, 40, 40))});
  Box path;
  for (const Layer& layer : layers)
    path = hull(path, layer.box());
  EXPECT_EQ(path, Box::between(319, 218, 502, 222));
}

TEST(Diagnostics, ShowWhereThingsHappened) {
  const Canvas canvas({16, 8}, 1, {});
  const std::uint8_t counts[] = {0, 64};
  const std::uint32_t integral[] = {0, 0, 0, 0, 0, 64};
  background::Motion motion;
  motion.size = {16, 8};
  motion.counts = {counts, 2, 1, 2};
  motion.integral = {integral, 3, 2, 3};
  Scene scene;
  scene.coverage.merge({.areas = {{-4, 0, 8, 4}}});
  scene.particles = {{5, 5}, {NAN, 1e30F}};

  std::vector<Layer> layers;
  showChange(canvas, motion, layers);
  showSearched(canvas, scene, layers);
  showParticles(canvas, scene, layers);
  ASSERT_EQ(layers.size(), 3);
  EXPECT_EQ(layers[0].pixels.at(7, 7), 0);
  EXPECT_NE(layers[0].pixels.at(8, 0), 0);
  EXPECT_EQ(layers[1].box(), (Box{0, 0, 4, 4}));
  EXPECT_EQ(layers[2].box(), (Box{4, 4, 2, 2}));
}

}  // namespace
}  // namespace spot::test
