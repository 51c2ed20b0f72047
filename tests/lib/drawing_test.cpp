// SPDX-License-Identifier: LGPL-2.1-or-later
// The kernels that change pixels, in every layout and on every instruction set.

#include <gtest/gtest.h>

#include <cmath>

#include "image/blend.h"
#include "lib/plain_frame.h"
#include "redaction/concealer.h"
#include "render/artwork.h"
#include "render/spotlight.h"
#include "render/sprites.h"

namespace spot::test {
namespace {

using namespace redaction;
using namespace render;

constexpr Size kSize{101, 44};

SharedSprite noisySprite(Size size) {
  Noise noise;
  auto sprite = std::make_shared<Sprite>(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      sprite->row(y)[x] = premultiplied(Color(std::clamp(noise.below(400) - 70, 0, 255)) << 24 |
                                        noise.below(1 << 24));
  return sprite;
}

/// From the formulas of ITU-R BT.601 and BT.709, for a premultiplied pixel, less the level of
/// black.
double plainSample(const Frame& frame, int index, std::uint32_t pixel) {
  const double rgb[] = {(pixel >> 16 & 255) / 255.0, (pixel >> 8 & 255) / 255.0,
                        (pixel & 255) / 255.0};
  const double kr = frame.matrix.red, kb = frame.matrix.blue;
  const double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
  const double yuv[] = {luma, (rgb[2] - luma) / (2 - 2 * kb), (rgb[0] - luma) / (2 - 2 * kr)};
  const double span = frame.range == Range::Full ? (1 << frame.depth) - 1
                                                 : (index ? 224 : 219) << (frame.depth - 8);
  return span * (frame.model == ColorModel::Rgb ? rgb : yuv)[index];
}

int plainZero(const Frame& frame, int index) {
  const bool chroma = frame.model == ColorModel::Yuv && index > 0;
  return (chroma ? 128 : frame.range == Range::Limited ? 16 : 0) << (frame.depth - 8);
}

/// Expects that only samples of pixels in `box` differ.
void expectUntouchedOutside(const PlainFrame& after, PlainFrame before, const Box& box) {
  after.forEachSample([&](int index, int x, int y) {
    if (after.get(index, x, y) != before.get(index, x, y) && after.colors(index, x, y, box))
      before.set(index, x, y, after.get(index, x, y));
  });
  EXPECT_EQ(after.mismatch(before), "");
}

TEST(Samples, EveryRunOfEveryLayoutReadsAndWritesExactly) {
  for (const Layout& layout : kLayouts) {
    SCOPED_TRACE(layout.name);
    forEachTarget([&] {
      PlainFrame plain(layout, {150, 2});
      PlainFrame expected = plain;
      const Frame frame = plain.frame();
      Noise noise;
      Samples samples;
      for (int index = 0; index < plain.channels(); ++index) {
        const Size size = plain.sizeOf(index);
        for (int width = 1; width <= size.width; ++width) {
          const int spare = size.width - width;
          const Box block{width % 2 ? spare : noise.below(spare + 1), size.height - 1, width, 1};
          ChannelSamples(frame, index).read(block, samples);
          for (int x = 0; x < width; ++x) {
            ASSERT_EQ(samples.row(0)[x], expected.get(index, block.x + x, block.y)) << width;
            samples.row(0)[x] = noise.below(plain.largest() + 1);
            expected.set(index, block.x + x, block.y, samples.row(0)[x]);
          }
          ChannelSamples(frame, index).write(block, samples.plane());
          ASSERT_TRUE(plain.sameBytes(expected)) << width;
        }
      }
    });
  }
}

TEST(Blend, MatchesThePlainBlendAndTouchesNothingElse) {
  const SharedSprite sprite = noisySprite({71, 37});
  forEachFrame(kSize, [&](PlainFrame& before) {
    before.description.matrix = {0.2126F, 0.0722F};
    const Frame& frame = before.description;
    for (const Layer& layer : {layerOf(sprite, 11, 3), layerOf(sprite, -9, -20, 0.6F),
                               layerOf(sprite, 94, 30), layerOf(sprite, 200, 0)}) {
      const Box visible = intersection(layer.box(), Box::of(frame.size()));
      PlainFrame expected = before;
      before.forEachSample([&](int index, int x, int y) {
        double sum = 0, count = 0;
        const double level = before.get(index, x, y) - plainZero(frame, index);
        for (const Box& pixels : before.pixelsOf(index, x, y)) {
          count += pixels.area();
          const Box part = intersection(pixels, visible);
          for (int row = part.y; row < part.bottom(); ++row) {
            for (int column = part.x; column < part.right(); ++column) {
              const std::uint32_t pixel = layer.pixels.at(column - layer.x, row - layer.y);
              sum += plainSample(frame, index, pixel) - level * (pixel >> 24) / 255;
            }
          }
        }
        expected.set(index, x, y,
                     std::lround(before.get(index, x, y) + layer.opacity * sum / count));
      });
      const PlainFrame after =
          drawn(before, [&](const Frame& target) { Blender().blend(target, layer); });
      // Subsampling rounds the sprite to eight bits.
      EXPECT_EQ(after.mismatch(expected, std::max(before.shiftOf(1).width << (frame.depth - 8), 1)),
                "");
      expectUntouchedOutside(after, before, visible);
    }
  });
}

TEST(Blend, RedIsTheRedOfTheStandards) {
  const auto blended = [](Range range, Matrix matrix) {
    PlainFrame plain(kI420, {2, 2});
    plain.description.range = range;
    plain.description.matrix = matrix;
    Blender().blend(plain.frame(), Tint(0xFFFF0000, 2).over({0, 0, 2, 2}));
    return std::array{plain.get(0, 0, 0), plain.get(1, 0, 0), plain.get(2, 0, 0)};
  };
  EXPECT_EQ(blended(Range::Limited, {}), (std::array{81, 90, 240}));
  EXPECT_EQ(blended(Range::Limited, {0.2126F, 0.0722F}), (std::array{63, 102, 240}));
  EXPECT_EQ(blended(Range::Full, {}), (std::array{76, 85, 255}));
}

PlainFrame concealed(const PlainFrame& before, const Region& region, const ConcealStyle& style) {
  return drawn(before, [&](const Frame& frame) {
    Concealer().conceal(frame, {&region, 1}, style);
  });
}

/// The finest detail there is, at full contrast, around a mean of mid grey.
void checker(PlainFrame& frame) {
  frame.forEachSample(
      [&](int index, int x, int y) { frame.set(index, x, y, (x + y) % 2 * frame.largest()); });
}

TEST(Conceal, LeavesNoDetailInTheAreaAndAllElseUntouched) {
  forEachFrame(kSize, [&](PlainFrame& before) {
    checker(before);
    for (const Concealment kind : {Concealment::Blur, Concealment::Pixelate}) {
      for (const Box area : {Box{21, 9, 51, 25}, Box{-30, -7, 60, 30}, Box{80, 30, 50, 50}}) {
        const PlainFrame after = concealed(before, {toFloat(area), toFloat(area)}, {kind, 4, 0});
        int worst = 0;
        after.forEachSample([&](int index, int x, int y) {
          if (after.colors(index, x, y, area))
            worst = std::max(worst, std::abs(after.get(index, x, y) - after.largest() / 2));
        });
        EXPECT_LE(worst, after.largest() / 12);
        expectUntouchedOutside(after, before,
                               kind == Concealment::Blur ? area.grown(17, 17) : area.grown(3, 3));
      }
    }
  });
}

TEST(Conceal, FillIsOpaqueWhateverItsAlpha) {
  forEachFrame(kSize, [&](PlainFrame& before) {
    const Box area{21, 9, 51, 25};
    const PlainFrame after =
        concealed(before, {toFloat(area), toFloat(area)}, {Concealment::Fill, 4, 0x002080C0});
    PlainFrame expected = after;
    after.forEachSample([&](int index, int x, int y) {
      if (after.colors(index, x, y, area))
        expected.set(index, x, y,
                     std::lround(plainZero(after.description, index) +
                                 plainSample(after.description, index, 0x2080C0)));
    });
    EXPECT_EQ(after.mismatch(expected), "");
    expectUntouchedOutside(after, before, area.grown(3, 3));
  });
}

/// Whether a sample colours a visible pixel that the mask touches.
bool touches(const PlainFrame& frame, int index, int x, int y, const Mask& mask) {
  return std::ranges::any_of(frame.pixelsOf(index, x, y), [&](const Box& pixels) {
    const BoxF& area = mask.area;
    const BoxF part =
        intersection(toFloat(intersection(pixels, Box::of(frame.description.size()))), area);
    const PointF center = area.center();
    return !part.empty() &&
           (mask.shape == Shape::Box ||
            std::hypot((std::clamp(center.x, part.x, part.right()) - center.x) / area.width,
                       (std::clamp(center.y, part.y, part.bottom()) - center.y) / area.height) <
                0.4999);
  });
}

Mask grown(const Mask& mask, float pixels) { return {mask.area.grown(pixels, pixels), mask.shape}; }

/// Of a checker: that the samples for which `hidden` holds are grey, and the `clear` ones as
/// before.
template <typename Hidden, typename Clear>
void expectHidden(const PlainFrame& after, const PlainFrame& before, Hidden hidden, Clear clear) {
  int leaks = 0, smears = 0;
  after.forEachSample([&](int index, int x, int y) {
    const int value = after.get(index, x, y);
    leaks += hidden(index, x, y) && std::abs(value - after.largest() / 2) > after.largest() / 12;
    smears += clear(index, x, y) && value != before.get(index, x, y);
  });
  EXPECT_EQ(leaks, 0);
  EXPECT_EQ(smears, 0);
}

constexpr Concealment kConcealments[] = {Concealment::Blur, Concealment::Pixelate,
                                         Concealment::Fill};

TEST(Conceal, AnOvalHidesAllThatItTouchesAndKeepsItsShapeAtTheEdge) {
  forEachFrame(kSize, [&](PlainFrame& before) {
    checker(before);
    for (const Concealment kind : kConcealments) {
      for (const BoxF area : {BoxF{20.3F, 2.6F, 61, 37}, {-50, -40, 120, 80}, {70, 9, 99, 70}}) {
        const Mask oval{area, Shape::Oval};
        const Mask outer = grown(oval, kind == Concealment::Blur ? 9 : 4);
        expectHidden(
            concealed(before, {area, {0, 0, 32, 32}, Shape::Oval}, {kind, 2, 0x808080}), before,
            [&](int index, int x, int y) { return touches(before, index, x, y, oval); },
            [&](int index, int x, int y) { return !touches(before, index, x, y, outer); });
      }
    }
  });
}

TEST(Conceal, AnOvalsBlurFadesOutWithoutAStep) {
  PlainFrame before(kGray8, {200, 200});
  checker(before);
  const BoxF area{40, 40, 120, 120};
  const PlainFrame after = concealed(before, {area, area, Shape::Oval}, {Concealment::Blur, 3, 0});
  EXPECT_EQ(after.get(0, 0, 0), 0);
  EXPECT_NEAR(after.get(0, 99, 99), 127, 1);
  for (int at = 1; at < 200; ++at)
    ASSERT_NEAR(after.get(0, at, at), after.get(0, at - 1, at - 1), 18) << at;
}

TEST(Conceal, OnlyTheShapeOfARegionThatDoesNotYieldCoversWhatIsKeptClear) {
  const Region patch{BoxF::of(kSize), {0, 0, 32, 32}, Shape::Box, true};
  const Region face{{52, 4, 40, 36}, {0, 0, 32, 32}, Shape::Oval};
  const Mask head{face.area, face.shape};
  const Mask kept[] = {{{20, 3, 50, 38}, Shape::Oval}, {{-8, 28, 20, 40}}, {{500, 0, 9, 9}}};
  forEachFrame(kSize, [&](PlainFrame& before) {
    checker(before);
    const auto isKept = [&](int index, int x, int y, float margin) {
      return std::ranges::any_of(kept, [&](const Mask& mask) {
        return touches(before, index, x, y, grown(mask, margin));
      });
    };
    for (const Concealment kind : kConcealments) {
      const PlainFrame after = drawn(before, [&](const Frame& frame) {
        Concealer().conceal(frame, std::array{patch, face}, {kind, 2, 0x808080}, kept);
      });
      expectHidden(
          after, before,
          [&](int index, int x, int y) {
            return touches(before, index, x, y, head) ||
                   (touches(before, index, x, y, {patch.area}) && !isKept(index, x, y, 4));
          },
          [&](int index, int x, int y) {
            return isKept(index, x, y, 0) && !touches(before, index, x, y, grown(head, 2));
          });
    }
  });
}

TEST(Conceal, PixelationGivesAsManyMeansAtAnySize) {
  for (const int side : {32, 160}) {
    const PlainFrame before(kGray8, {side, side});
    const BoxF all = BoxF::of({side, side});
    const int cell = side / 4;
    std::array<double, 16> means{};
    before.forEachSample(
        [&](int, int x, int y) { means[y / cell * 4 + x / cell] += before.get(0, x, y); });
    PlainFrame expected = before;
    before.forEachSample([&](int, int x, int y) {
      expected.set(0, x, y, std::lround(means[y / cell * 4 + x / cell] / (cell * cell)));
    });
    EXPECT_EQ(concealed(before, {all, all}, {Concealment::Pixelate, 4, 0}).mismatch(expected), "");
  }
}

TEST(Conceal, BlurIsSmoothAndKeepsASlope) {
  PlainFrame before(kGray8, {120, 120});
  before.forEachSample([&](int, int x, int y) { before.set(0, x, y, x + y); });
  const PlainFrame after =
      concealed(before, {{0, 0, 120, 120}, {30, 30, 60, 60}}, {Concealment::Blur, 4, 0});
  for (int y = 23; y < 97; ++y)
    for (int x = 23; x < 97; ++x)
      ASSERT_EQ(after.get(0, x, y), x + y);
}

TEST(Conceal, HidesEachOfTenThousandLargeAreas) {
  PlainFrame plain(kGray8, {640, 360});
  std::vector<Region> regions(10'000);
  for (int index = 0; index < 10'000; ++index)
    regions[index] = {{float(index % 300), float(index % 101), 300, 200}, {0, 0, 100, 100}};
  Concealer().conceal(plain.frame(), regions, {Concealment::Fill, 4, 0xFFFFFF});
  for (const Region& region : regions)
    ASSERT_EQ(plain.get(0, int(region.area.right()) - 1, int(region.area.bottom()) - 1), 255);
}

TEST(Drawing, CopesWithTinyFramesAndVastBoxes) {
  for (const Layout& layout : kLayouts) {
    for (const Size size : {Size{1, 1}, Size{2, 3}, Size{7, 5}}) {
      for (const BoxF box : {BoxF{-1e6F, -1e6F, 2e6F, 2e6F}, BoxF{0.2F, 0.2F, 1e-3F, 1e-3F}}) {
        PlainFrame plain(layout, size);
        plain.description.field = Field::Top;
        const Beam beam{box};
        Spotlight().light(plain.frame(), {&beam, 1}, {1, 1});
        for (const Shape shape : {Shape::Box, Shape::Oval}) {
          const Region region{box, box, shape};
          const Mask kept{box, shape};
          Blender().blend(plain.frame(), layerOf(noisySprite({9, 9}), -1, -1));
          Concealer().conceal(plain.frame(), {&region, 1}, {Concealment::Fill, 4, 0}, {&kept, 1});
          if (shape == Shape::Box)  // An oval this small is a part of one block.
            Concealer().conceal(plain.frame(), {&region, 1}, {Concealment::Pixelate, 4, 0});
          EXPECT_EQ(plain.get(0, 0, 0), plainZero(plain.description, 0)) << layout.name;
          for (const Concealment kind : {Concealment::Pixelate, Concealment::Blur})
            Concealer().conceal(plain.frame(), {&region, 1}, {kind, 4, 0});
        }
      }
    }
  }
}

double plainLight(std::span<const Beam> beams, PointF point) {
  double light = 0;
  for (const Beam& beam : beams) {
    const double distance = std::hypot((point.x - beam.object.center().x) / beam.object.width,
                                       (point.y - beam.object.center().y) / beam.object.height);
    const double t = std::clamp((1 - distance * distance) / (1 - 0.45 * 0.45), 0.0, 1.0);
    light = std::max(light, beam.strength * t * t * (3 - 2 * t));
  }
  return light;
}

TEST(Light, MatchesThePlainCurveWhereBeamsOverlapToo) {
  const Beam beams[] = {{{30, 12, 20, 14}, 1}, {{10, 10, 18, 20}, 0.5F}, {{90, 30, 15, 15}, 1}};
  forEachFrame(kSize, [&](PlainFrame& before) {
    const Frame& frame = before.description;
    for (const LightStyle style : {LightStyle{0.8F, 0}, LightStyle{0.5F, 0.6F}}) {
      const PlainFrame after =
          drawn(before, [&](const Frame& target) { Spotlight().light(target, beams, style); });
      PlainFrame expected = before;
      before.forEachSample([&](int index, int x, int y) {
        if (!before.colors(index, x, y, Box::of(kSize)))
          return;
        const std::vector<Box> pixels = before.pixelsOf(index, x, y);
        const double light = plainLight(beams, hull(pixels.front(), pixels.back()).center());
        const double level = before.get(index, x, y) - plainZero(frame, index);
        const bool chroma = frame.model == ColorModel::Yuv && index > 0;
        const double most = chroma ? 112 << (frame.depth - 8) : plainSample(frame, index, 0xFFFFFF);
        const double lift = style.lift * (chroma ? 0.5 : std::max(1 - level / most, 0.0));
        const double lit = std::clamp(level * (1 - style.dim + light * (style.dim + lift)),
                                      std::min(chroma ? -most : 0, level), std::max(most, level));
        expected.set(index, x, y, std::lround(lit + plainZero(frame, index)));
        if (light == 0 && style.dim == 0) {
          EXPECT_EQ(after.get(index, x, y), before.get(index, x, y));
        }
      });
      EXPECT_EQ(after.mismatch(expected, 1), "");
    }
  });
}

TEST(Artwork, ScalesWithoutAliasingOrShifting) {
  // Stripes a pixel wide on the left, solid on the right.
  Sprite original({256, 64});
  for (int y = 0; y < 64; ++y)
    for (int x = 0; x < 256; ++x)
      original.row(y)[x] = x >= 128 ? 0xFF102030 : x % 2 ? 0xFEFEFEFE : 0;
  forEachTarget([&] {
    const Artwork artwork(original);
    EXPECT_EQ(artwork.scaled({256, 64}).row(9)[5], 0xFEFEFEFE);
    EXPECT_EQ(artwork.scaled({700, 99}).row(98)[699], 0xFF102030);
    const Sprite small = artwork.scaled({74, 19});
    for (int x = 0; x < 74; ++x)
      ASSERT_EQ(small.row(18)[x], x < 37 ? 0x7F7F7F7F : 0xFF102030) << x;
  });
}

}  // namespace
}  // namespace spot::test
