// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/bgr_sampler.h"

#include <gtest/gtest.h>

#include "plain_frame.h"

namespace spot {
namespace {

using test::PlainFrame;
using View = BgrSampler::View;
using Bytes = std::vector<std::uint8_t>;

Bytes sampled(const Picture& picture, const View& view, int band = BgrSampler::kMostRows) {
  BgrSampler sampler;
  Bytes bgr;
  for (int top = 0; top < view.size.height; top += band) {
    const auto rows = sampler.sample(picture, view, top, std::min(band, view.size.height - top));
    for (int y = 0; y < rows.height; ++y)
      bgr.insert(bgr.end(), rows.row(y), rows.row(y) + rows.width);
  }
  return bgr;
}

/// The stored lines, of those from `first` to `last`, under an output, and the share of each.
std::vector<std::pair<int, double>> sharesOf(double from, double to, int first, int last,
                                             int step) {
  const int count = (last - first) / step + 1;
  const int width =
      std::clamp(int(std::lround(std::abs(to - from) / step)), 1, std::min(16, count));
  const double center = ((from + to) / 2 - 0.5 - first) / step + 0.5;
  const double start = std::clamp(center - width / 2.0, 0.0, double(count - width));
  std::vector<std::pair<int, double>> shares;
  for (int i = int(start); i < start + width; ++i)
    shares.emplace_back(first + i * step,
                        (std::min(i + 1.0, start + width) - std::max<double>(i, start)) / width);
  return shares;
}

/// The plain twin, for the pixel that covers `area` of the picture.
std::array<double, 3> plainBgr(const PlainFrame& source, const Mapping& mapping, const BoxF& area) {
  const Frame& frame = source.description;
  const BoxF box = mapping.toFrame(area);
  std::array<double, 3> means{};
  for (int c = 0; c < source.channels(); ++c) {
    const auto [xShift, yShift] = source.shiftOf(c);
    const double width = 1 << xShift;
    const double height = 1 << yShift;
    const Box& crop = frame.crop;
    for (const auto& [y, down] :
         sharesOf((crop.y + box.y) / height, (crop.y + box.bottom()) / height, crop.y >> yShift,
                  (crop.bottom() - 1) >> yShift, frame.field == Field::Both ? 1 : 2))
      for (const auto& [x, across] :
           sharesOf((crop.x + box.x) / width, (crop.x + box.right()) / width, crop.x >> xShift,
                    (crop.right() - 1) >> xShift, 1))
        means[c] += down * across * (source.get(c, x, y) >> (frame.depth - 8));
  }
  if (frame.model == ColorModel::Gray)
    return {means[0], means[0], means[0]};
  if (frame.model == ColorModel::Rgb)
    return {means[2], means[1], means[0]};
  const bool limited = frame.range == Range::Limited;
  const auto [kr, kb] = frame.matrix;
  const double luma = limited ? (means[0] - 16) * 255 / 219 : means[0];
  const double blue = luma + (means[1] - 128) * (2 - 2 * kb) * (limited ? 255.0 / 224 : 1);
  const double red = luma + (means[2] - 128) * (2 - 2 * kr) * (limited ? 255.0 / 224 : 1);
  return {blue, (luma - kr * red - kb * blue) / (1 - kr - kb), red};
}

void expectLikeThePlainTwin(PlainFrame& source, const View& view) {
  const Picture picture(source.frame());
  const Bytes bgr = sampled(picture, view);
  test::forEachTarget([&] { EXPECT_EQ(sampled(picture, view, 5), bgr); });
  const float width = view.window.width / view.size.width;
  const float height = view.window.height / view.size.height;
  // Each axis rounds its weights and its result, by half a level each. Blue is 3.3 times Y and U.
  const double tolerance = source.description.model == ColorModel::Yuv ? 7 : 2;
  double bias = 0;
  for (int y = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x) {
      const BoxF area{view.window.x + x * width, view.window.y + y * height, width, height};
      const bool inside = BoxF::of(picture.size()).contains(area.center());
      const auto expected = plainBgr(source, picture.mapping(), area);
      for (int c = 0; c < 3; ++c) {
        const double error = bgr[3 * (y * view.size.width + x) + c] -
                             (inside ? std::clamp(expected[c], 0.0, 255.0) : view.outside);
        ASSERT_LE(std::abs(error), inside ? tolerance : 0) << "at " << x << ", " << y;
        bias += error / double(bgr.size());
      }
    }
  }
  EXPECT_LT(std::abs(bias), 1);
}

const View kViews[] = {
    {{0, 0, 200, 120}, {67, 40}},
    {{-31.3F, -20.1F, 260, 170}, {21, 14}, 114},
    {{150.2F, 90.7F, 61, 33}, {70, 37}, 7},
    {{3, 2, 196, 110}, {5, 3}},
};

TEST(BgrSampler, AveragesAreasOfEveryFormat) {
  test::forEachFrame({200, 120}, [](PlainFrame& source) {
    for (const View& view : kViews)
      expectLikeThePlainTwin(source, view);
  });
}

TEST(BgrSampler, FollowsOrientationPixelAspectAndColorimetry) {
  for (int turn = 0; turn < 8; ++turn) {
    SCOPED_TRACE(turn);
    PlainFrame source(test::kI420, {150, 140});
    source.description.orientation = {bool(turn & 1), bool(turn & 2), bool(turn & 4)};
    source.description.pixelAspect = turn % 3 == 0 ? 1.25 : 1;
    source.description.range = turn < 4 ? Range::Full : Range::Limited;
    source.description.matrix = {0.2126F, 0.0722F};
    for (const View& view : kViews)
      expectLikeThePlainTwin(source, view);
  }
}

TEST(BgrSampler, ReadsFramesSmallerThanAVector) {
  for (const test::Layout& layout : test::kLayouts) {
    for (const Size size : {Size{1, 1}, Size{7, 2}, Size{17, 3}}) {
      PlainFrame source(layout, size);
      expectLikeThePlainTwin(source, {{-1.1F, -0.3F, 19, 4}, {9, 9}});
    }
  }
}

TEST(BgrSampler, CopiesRgbAtItsOwnSize) {
  PlainFrame source(test::kLayouts[9], {70, 20});
  const Bytes bgr = sampled(Picture(source.frame()), {{0, 0, 70, 20}, {70, 20}});
  source.forEachSample(
      [&](int c, int x, int y) { ASSERT_EQ(bgr[3 * (70 * y + x) + 2 - c], source.get(c, x, y)); });
}

TEST(BgrSampler, TurnsFineStripesGrey) {
  PlainFrame source(test::kGray8, {384, 384});
  source.forEachSample([&](int c, int x, int y) { source.set(c, x, y, (x + y) % 2 * 255); });
  for (const int side : {128, 77, 50, 32})
    for (const int level : sampled(Picture(source.frame()), {{0, 0, 384, 384}, {side, side}}))
      ASSERT_NEAR(level, 128, 16) << side;
}

TEST(BgrSampler, AWindowThatMissesThePictureIsAllOutside) {
  PlainFrame source(test::kI420, {40, 30});
  for (const BoxF window : {BoxF{}, BoxF{50, 0, 9, 9}, BoxF{0, 0, -9, 9}, BoxF{NAN, 0, 9, 9},
                            BoxF{0, 0, INFINITY, 9}, BoxF{-1e30F, -1e30F, 3e30F, 3e30F}})
    EXPECT_EQ(sampled(Picture(source.frame()), {window, {4, 4}, 9}), Bytes(48, 9));
}

}  // namespace
}  // namespace spot
