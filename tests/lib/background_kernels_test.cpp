// SPDX-License-Identifier: LGPL-2.1-or-later
// The background's kernels and masks, against plain twins and OpenCV.
#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "background/adaptive_mean.h"
#include "background/kernels.h"
#include "background/regions.h"
#include "background/segmenter.h"
#include "grey_footage.h"
#include "support/targets.h"

namespace spot::background {
namespace {

using namespace std::chrono_literals;

constexpr Size kSizes[] = {{1, 1},   {7, 3},    {63, 9},   {64, 8},
                           {65, 17}, {200, 33}, {500, 20}, {577, 10}};

/// With no padding, so that a sanitizer sees any read past the end.
cv::Mat noise(Size size, cv::RNG& random, int least = 0, int most = 255) {
  cv::Mat mat(size.height, size.width, CV_8U);
  random.fill(mat, cv::RNG::UNIFORM, least, most + 1);
  return mat;
}

BitMask bitsOf(const cv::Mat& bytes) {
  BitMask mask;
  mask.resize({bytes.cols, bytes.rows});
  for (int y = 0; y < bytes.rows; ++y) {
    for (int x = 0; x < bytes.cols; ++x)
      mask.fill(y, x, x + 1, bytes.at<std::uint8_t>(y, x) != 0);
  }
  return mask;
}

TEST(BackgroundKernels, HalveEqualsItsPlainTwin) {
  test::forEachTarget([] {
    cv::RNG random(1);
    for (const Size size : kSizes) {
      const cv::Mat picture = noise(size, random, size.height % 2 == 0 ? 250 : 0);
      Image<std::uint8_t> half;
      halve(planeOf(picture), half);
      ASSERT_EQ(half.size(), (Size{size.width / 2, size.height / 2}));
      for (int y = 0; y < size.height / 2; ++y) {
        for (int x = 0; x < size.width / 2; ++x)
          ASSERT_EQ(half.row(y)[x], int(cv::sum(picture(cv::Rect(2 * x, 2 * y, 2, 2)))[0]) / 4);
      }
    }
  });
}

TEST(BackgroundKernels, CountFlashesEqualsItsPlainTwin) {
  test::forEachTarget([] {
    cv::RNG random(1);
    for (const Size size : kSizes) {
      const cv::Mat rows = noise({size.width + Image<std::uint8_t>::kPadding, 3}, random);
      const std::uint8_t *before = rows.ptr(0), *now = rows.ptr(1), *after = rows.ptr(2);
      for (const std::uint8_t threshold : {0, 15, 130, 255}) {
        Flashes flashes;
        countFlashes(before, now, after, size.width, threshold, flashes);
        for (int x = 0; x < size.width; ++x) {
          flashes.light -= now[x] - std::max(before[x], after[x]) > threshold;
          flashes.dark -= std::min(before[x], after[x]) - now[x] > threshold;
        }
        EXPECT_EQ(std::pair(flashes.light, flashes.dark), std::pair(0, 0)) << size.width;
      }
    }
  });
}

TEST(BackgroundKernels, CompareAndLearnEqualsItsPlainTwin) {
  test::forEachTarget([] {
    cv::RNG random(1);
    for (const Size size : kSizes) {
      AdaptiveMean model;
      model.start(planeOf(noise(size, random)), Range::Full);
      BitMask changed;
      changed.resize(size);
      for (const auto& [least, most] : {std::pair{0, 255}, {255, 255}, {0, 0}, {0, 255}, {0, 3}}) {
        const cv::Mat picture = noise(size, random, least, most);
        const MeanStep step{std::int16_t(random.uniform(0, 100 << kMeanFractionBits)),
                            std::int16_t(random.uniform(0, 32768)),
                            std::int16_t(least == most ? 32767 : random.uniform(0, 32768))};
        const Plane<std::int16_t> means = model.means();
        const std::vector<std::int16_t> before(means.data, means.row(size.height));
        std::vector<std::uint16_t> sums(means.stride);
        compareAndLearn(planeOf(picture), 0, size.height, step, means, changed, sums.data());

        for (int x = 0; x < means.stride; ++x) {
          int sum = 0;
          for (int y = 0; y < size.height; ++y) {
            const int level = x < size.width ? planeOf(picture).at(x, y) : 0;
            const int mean = before[y * means.stride + x];
            const int error = (level << kMeanFractionBits) - mean;
            const bool differs = std::abs(error) > step.threshold;
            const int rate = differs ? step.changedRate : step.stillRate;
            ASSERT_EQ(changed.at(x, y), differs) << size.width << " at " << x << "," << y;
            ASSERT_EQ(means.at(x, y), mean + ((error * rate + (1 << 14)) >> 15));
            sum += level;
          }
          ASSERT_EQ(sums[x], sum);
        }
      }
    }
  });
}

TEST(BackgroundKernels, MaskCountsAndIntegralAgree) {
  test::forEachTarget([] {
    cv::RNG random(2);
    Segmenter segmenter;
    for (const Size size : kSizes) {
      const cv::Mat first = noise(size, random);
      const cv::Mat second = noise(size, random);
      const BackgroundSettings settings{.threshold = 60, .pixelMask = true};
      segmenter.analyze(planeOf(first), Range::Full, 40ms, settings);
      const Motion motion = segmenter.analyze(planeOf(second), Range::Full, 40ms, settings);

      cv::Mat difference;
      cv::absdiff(first, second, difference);
      const cv::Mat expected = difference > 60;
      const cv::Mat mask(size.height, size.width, CV_8U,
                         const_cast<std::uint8_t*>(motion.mask.data), motion.mask.stride);
      ASSERT_EQ(cv::countNonZero(mask != expected), 0) << size.width;
      for (int y = 0; y < size.height; y += 8) {
        for (int x = 0; x < size.width; x += 8) {
          const cv::Rect block = cv::Rect(x, y, 8, 8) & cv::Rect({}, mask.size());
          ASSERT_EQ(motion.counts.at(x / 8, y / 8), cv::countNonZero(expected(block)));
          ASSERT_EQ(motion.changedIn({0, 0, x + 1, y + 1}),
                    cv::countNonZero(expected(cv::Rect({}, block.br()))));
        }
      }
    }
  });
}

TEST(BackgroundKernels, TheThumbnailHoldsTheMeansOfWholeCells) {
  test::forEachTarget([] {
    cv::RNG random(5);
    for (const Size size : {Size{64, 8}, Size{577, 25}, Size{2200, 80}}) {
      const cv::Mat picture = noise(size, random);
      AdaptiveMean model;
      BitMask changed;
      model.start(planeOf(picture), Range::Full);
      model.update(planeOf(picture), 40ms, {}, 15, changed);
      const Plane<const float> cells = model.thumbnail();
      const int side = (size.width + 63) / 64;
      ASSERT_EQ(cells.size(), (Size{size.width / side, size.height / side}));
      for (int y = 0; y < cells.height; ++y) {
        for (int x = 0; x < cells.width; ++x)
          ASSERT_NEAR(cells.at(x, y), cv::mean(picture({x * side, y * side, side, side}))[0], 1e-3);
      }
    }
  });
}

TEST(BitMask, CleansAsOpenCvDoes) {
  cv::RNG random(3);
  BitMask scratch;
  for (const Size size : kSizes) {
    for (const int density : {60, 100, 128, 250}) {
      const cv::Mat bytes = noise(size, random) < density;
      BitMask mask = bitsOf(bytes);
      mask.clean(scratch);

      cv::Mat padded;
      cv::copyMakeBorder(bytes, padded, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
      cv::medianBlur(padded, padded, 3);
      cv::Mat expected = padded(cv::Rect(1, 1, size.width, size.height)).clone();
      cv::morphologyEx(expected, expected, cv::MORPH_CLOSE, cv::Mat::ones(5, 5, CV_8U));
      const BitMask wanted = bitsOf(expected);
      ASSERT_TRUE(std::equal(mask.row(-1), mask.row(size.height + 1), wanted.row(-1)))
          << size.width << " at density " << density;
    }
  }
}

TEST(Regions, AreOpenCvsComponents) {
  using Summary = std::multiset<std::array<int, 5>>;
  cv::RNG random(4);
  Regions regions;
  for (const Size size : kSizes) {
    for (const int density : {0, 30, 100, 130, 256}) {
      const cv::Mat bytes = noise(size, random) < density;
      regions.find(bitsOf(bytes));
      Summary found;
      for (const auto& [box, area] : regions.regions())
        found.insert({box.x, box.y, box.width, box.height, area});

      cv::Mat labels, stats, centers;
      Summary expected;
      for (int i = cv::connectedComponentsWithStats(bytes, labels, stats, centers); --i > 0;) {
        const int* row = stats.ptr<int>(i);
        expected.insert({row[0], row[1], row[2], row[3], row[4]});
      }
      ASSERT_EQ(found, expected) << size.width << " at density " << density;
    }
  }
}

/// The mean of a pixel that was `from` and has then been `to` for `time`.
double meanAfter(std::uint8_t from, std::uint8_t to, double rate, Duration time, Duration period) {
  AdaptiveMean model;
  BitMask changed;
  model.start({&from, 1, 1, 1}, Range::Full);
  for (Duration now = period; now <= time; now += period)
    model.update({&to, 1, 1, 1}, period, {rate, rate}, 15, changed);
  return double(model.means().at(0, 0)) / (1 << kMeanFractionBits);
}

TEST(AdaptiveMean, FollowsTheFormulaAtAnyRateOfLearningAndOfFrames) {
  for (const double rate : {0.7, 0.02, 0.002, 0.0001}) {
    for (const Duration period : {Duration(200ms), Duration(40ms), Duration(10ms)}) {
      const int periods = 5 * int(std::ceil(0.2 / rate));
      const double expected = 250 - 240 * std::pow(1 - rate, periods);
      EXPECT_NEAR(meanAfter(10, 250, rate, periods * 40ms, period), expected, 0.8) << rate;
    }
  }
}

TEST(AdaptiveMean, ConvergesFromBothSidesAtSmallRates) {
  EXPECT_NEAR(meanAfter(100, 104, 0.0002, 1000s, 40ms), 104, 0.51);
  EXPECT_NEAR(meanAfter(100, 96, 0.0002, 1000s, 40ms), 96, 0.51);
  EXPECT_EQ(meanAfter(100, 200, 0, 10s, 40ms), 100);
  EXPECT_NEAR(meanAfter(0, 255, 1, 40ms, 40ms), 255, 0.01);
}

TEST(AdaptiveMean, TakesItsThresholdInFullRangeLevels) {
  const auto changes = [](Range range, std::uint8_t level) {
    AdaptiveMean model;
    BitMask changed;
    const std::uint8_t start = 50;
    model.start({&start, 1, 1, 1}, range);
    model.update({&level, 1, 1, 1}, 40ms, {}, 100, changed);
    return changed.at(0, 0);
  };
  EXPECT_FALSE(changes(Range::Full, 150));
  EXPECT_TRUE(changes(Range::Full, 151));
  EXPECT_FALSE(changes(Range::Limited, 50 + 85));  // 100 * 219 / 255 is 85.9.
  EXPECT_TRUE(changes(Range::Limited, 50 + 86));
}

}  // namespace
}  // namespace spot::background
