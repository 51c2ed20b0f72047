// SPDX-License-Identifier: LGPL-2.1-or-later
// The parts of the native particle filter, each against a plain twin or a known answer.
#include <gtest/gtest.h>

#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "support/footage.h"
#include "support/targets.h"
#include "tracking/block_histograms.h"
#include "tracking/correlation_filter.h"
#include "tracking/particle_set.h"
#include "tracking/search_window.h"

namespace spot::tracking {
namespace {

using Bytes = Image<std::uint8_t>;
constexpr double kTurn = 2 * std::numbers::pi;

template <typename Visit>
void forEachPlace(Size size, Visit&& visit) {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      visit(x, y);
  }
}

Bytes randomBytes(int side, int least, int most, std::mt19937& random) {
  Bytes bytes({side, side});
  forEachPlace(bytes.size(), [&](int x, int y) {
    bytes.row(y)[x] = std::uint8_t(least + random() % (most - least + 1));
  });
  return bytes;
}

Cells randomCells(int count, std::mt19937& random) {
  Cells cells(count);
  for (Cell& cell : cells)
    std::ranges::generate(cell, [&] { return float(random() % 2001) / 1000 - 1; });
  return cells;
}

TEST(BlockHistograms, ColoursVoteByHueAndGreysByLuma) {
  test::forEachTarget([] {
    std::mt19937 random(1);
    for (const int reach : {8, 127}) {
      const Bytes luma = randomBytes(37, 0, 255, random);
      const Chroma chroma{randomBytes(37, 128 - reach, 128 + reach, random),
                          randomBytes(37, 128 - reach, 128 + reach, random)};
      Bytes bins;
      binColors(luma, chroma, bins);
      forEachPlace(luma.size(), [&](int x, int y) {
        const double cb = chroma.blue.row(y)[x] - 128;
        const double cr = chroma.red.row(y)[x] - 128;
        const double r = 1.402 * cr, g = -0.344 * cb - 0.714 * cr, b = 1.772 * cb;
        const double most = std::max({r, g, b});
        const double span = most - std::min({r, g, b});
        if (span < kLeastChroma) {
          ASSERT_EQ(bins.row(y)[x], kHueBins + luma.row(y)[x] * kGrayBins / 256);
          return;
        }
        const double sixths =
            most == r ? (g - b) / span + 6 : (most == g ? (b - r) / span + 2 : (r - g) / span + 4);
        ASSERT_NEAR(bins.row(y)[x] + 0.5, std::fmod(sixths, 6) * kHueBins / 6, 0.501);
      });
    }
  });
}

TEST(BlockHistograms, GradientsVoteByOctant) {
  test::forEachTarget([] {
    std::mt19937 random(2);
    const Bytes luma = randomBytes(39, 0, 255, random);
    Bytes bins;
    binOrientations(luma, bins);
    ASSERT_EQ(bins.size(), (Size{37, 37}));
    forEachPlace(bins.size(), [&](int x, int y) {
      const int dx = luma.row(y + 1)[x + 2] - luma.row(y + 1)[x];
      const int dy = luma.row(y + 2)[x + 1] - luma.row(y)[x + 1];
      ASSERT_EQ(bins.row(y)[x], 4 * (dx < 0) + 2 * (dy < 0) + (std::abs(dx) < std::abs(dy)));
    });
  });
}

TEST(BlockHistograms, SimilarityIsTheMeanBhattacharyyaCoefficient) {
  test::forEachTarget([] {
    std::mt19937 random(3);
    for (const auto layout : {BlockHistograms::Layout{48, 2, 9}, {8, 4, 4}}) {
      const Bytes target = randomBytes(9 * layout.cellPixels, 0, layout.bins - 1, random);
      const Bytes scene = randomBytes(13 * layout.cellPixels, 0, layout.bins - 2, random);
      BlockHistograms reference;
      BlockHistograms seen;
      reference.compute(target, layout);
      seen.compute(scene, layout);
      Image<float> scores({5, 5});
      seen.addSimilarity(reference, 1, scores.plane());

      const int side = layout.blockCells * layout.cellPixels;
      const auto histogram = [&](const Bytes& votes, int left, int top) {
        std::vector<double> shares(layout.bins);
        forEachPlace({side, side}, [&](int x, int y) {
          shares[votes.row(top * layout.cellPixels + y)[left * layout.cellPixels + x]] +=
              1.0 / (side * side);
        });
        return shares;
      };
      const int blocks = 10 - layout.blockCells;
      forEachPlace(scores.size(), [&](int x, int y) {
        double sum = 0;
        forEachPlace({blocks, blocks}, [&](int u, int v) {
          const auto p = histogram(target, u, v);
          const auto q = histogram(scene, x + u, y + v);
          for (int bin = 0; bin < layout.bins; ++bin)
            sum += std::sqrt(p[bin] * q[bin]);
        });
        ASSERT_NEAR(scores.row(y)[x], sum / (blocks * blocks), 1e-4);
      });
    }
  });
}

TEST(Cells, ArithmeticIsPlain) {
  test::forEachTarget([] {
    std::mt19937 random(4);
    const Cells a = randomCells(9, random);
    const Cells b = randomCells(9, random);
    const std::array<float, 3> columns{0.5F, 1, 2.5F};
    const std::array<float, 3> rows{3, 0, 1};
    const Cell mean = weightedMean(a, {columns, rows});
    Cells tapered = a;
    applyTaper(tapered, b[0], {columns, rows});
    Cells summed = a;
    accumulate(summed, 0.25F, b, {columns, rows});
    double product = 0;
    for (int c = 0; c < kChannels; ++c) {
      double total = 0;
      for (int i = 0; i < 9; ++i) {
        const float weight = columns[i % 3] * rows[i / 3];
        total += weight * a[i][c];
        product += a[i][c] * b[i][c];
        ASSERT_NEAR(tapered[i][c], weight * (a[i][c] - b[0][c]), 1e-5);
        ASSERT_NEAR(summed[i][c], 0.25F * a[i][c] + weight * b[i][c], 1e-5);
      }
      ASSERT_NEAR(mean[c], total / 16, 1e-5);
    }
    EXPECT_NEAR(dot(a, b), product, 1e-4);
  });
}

/// The votes of every pixel for one orientation of one cell, with a share that falls with distance.
double plainVotes(const Bytes& luma, int cellX, int cellY, int orientation) {
  const double angle = kTurn * orientation / kOrientations;
  double sum = 0;
  forEachPlace({8, 8}, [&](int u, int v) {
    const int x = 4 * cellX + u + 1;
    const int y = 4 * cellY + v + 1;
    const double dx = luma.row(y)[x + 1] - luma.row(y)[x - 1];
    const double dy = luma.row(y + 1)[x] - luma.row(y - 1)[x];
    const double vote = dx * std::cos(angle) + dy * std::sin(angle) - 0.75 * std::hypot(dx, dy);
    sum += std::max(vote, 0.0) * (1 - std::abs(u - 3.5) / 4) * (1 - std::abs(v - 3.5) / 4);
  });
  return sum;
}

TEST(GradientCells, AreSoftVotesOverTheContrastAround) {
  constexpr int kSide = 5;
  test::forEachTarget([] {
    std::mt19937 random(5);
    for (const int most : {0, 3, 255}) {
      const Bytes luma = randomBytes(4 * kSide + 6, 0, most, random);
      Cells cells;
      GradientCells().compute(Picture(luma.plane()), {3, 3, 4 * kSide, 4 * kSide}, kSide, cells);
      forEachPlace({kSide, kSide}, [&](int x, int y) {
        double energy = 400;
        forEachPlace({3, 3}, [&](int u, int v) {
          for (int c = 0; c < kOrientations; ++c) {
            const double votes = plainVotes(luma, std::clamp(x + u - 1, 0, kSide - 1),
                                            std::clamp(y + v - 1, 0, kSide - 1), c);
            energy += votes * votes * (1 + u % 2) * (1 + v % 2) / 16;
          }
        });
        for (int c = 0; c < kChannels; ++c) {
          const double votes = c < kOrientations ? plainVotes(luma, x, y, c) : 0;
          ASSERT_NEAR(cells[y * kSide + x][c], std::min(votes / std::sqrt(energy), 0.4), 1e-4);
        }
      });
    }
  });
}

TEST(GradientCells, TurnAsThePictureDoes) {
  std::mt19937 random(9);
  const Bytes luma = randomBytes(30, 0, 255, random);
  Bytes clockwise(luma.size());
  forEachPlace(luma.size(), [&](int x, int y) { clockwise.row(y)[x] = luma.row(29 - x)[y]; });
  Cells before;
  Cells after;
  GradientCells().compute(Picture(luma.plane()), {3, 3, 24, 24}, 6, before);
  GradientCells().compute(Picture(clockwise.plane()), {3, 3, 24, 24}, 6, after);
  const Cells foreseen = turned(before, 6, float(kTurn / 4));
  forEachPlace({4, 4}, [&](int x, int y) {
    for (int c = 0, i = (y + 1) * 6 + x + 1; c < kChannels; ++c)
      ASSERT_NEAR(foreseen[i][c], after[i][c], 1e-4);
  });
}

TEST(Fourier, IsTheDiscreteTransformAndItsInverse) {
  test::forEachTarget([] {
    std::mt19937 random(6);
    const Cells cells = randomCells(kGridCells, random);
    Spectrum spectrum;
    toSpectrum(cells, spectrum);
    for (int i = 0; i < kFrequencies; i += 3) {
      const int channel = i % kChannels;
      const int u = i / kGridSide;
      const int v = i % kGridSide;
      std::complex<double> sum;
      forEachPlace({kGridSide, kGridSide}, [&](int x, int y) {
        sum += double(cells[y * kGridSide + x][channel]) *
               std::polar(1.0, -kTurn * (u * x + v * y) / kGridSide);
      });
      ASSERT_NEAR(spectrum[i].real[channel], sum.real(), 1e-3) << i;
      ASSERT_NEAR(spectrum[i].imaginary[channel], sum.imag(), 1e-3) << i;
    }
    Cells back;
    toCells(spectrum, back);
    forEachPlace({kChannels, kGridCells},
                 [&](int c, int i) { ASSERT_NEAR(back[i][c], cells[i][c], 1e-5); });
  });
}

TEST(CorrelationFilter, AnswersAtTheTargetsShiftWhateverSurroundsIt) {
  test::forEachTarget([] {
    std::mt19937 random(7);
    const Cells first = randomCells(kGridCells, random);
    Cells second = randomCells(kGridCells, random);
    forEachPlace({12, 8}, [&](int x, int y) {
      second[(12 + y + 3) * kGridSide + 10 + x - 5] = first[(12 + y) * kGridSide + 10 + x];
    });
    CorrelationFilter filter;
    CorrelationFilter::Workspace work;
    Spectrum spectrum;
    toSpectrum(first, spectrum);
    filter.start(spectrum, {12, 8}, work);
    const float own = filter.respond(spectrum, work)[0];
    for (int lesson = 0; lesson < 30; ++lesson)
      filter.learn(spectrum, 25, work);
    const float learned = filter.respond(spectrum, work)[0];
    EXPECT_GT(learned, own);
    EXPECT_LT(learned, 1);

    toSpectrum(second, spectrum);
    const auto& response = filter.respond(spectrum, work);
    EXPECT_EQ(std::ranges::max_element(response) - response.begin(), 4 * kGridSide - 5);
    EXPECT_NEAR(std::ranges::max(response), learned, 1e-3);
  });
}

TEST(ColorPosterior, BinsACubeWithGreyInTheMiddleOfAStep) {
  test::forEachTarget([] {
    std::mt19937 random(8);
    const Bytes luma = randomBytes(37, 0, 255, random);
    const Chroma chroma{randomBytes(37, 0, 255, random), randomBytes(37, 0, 255, random)};
    ColorBins bins;
    binColorCube(luma, chroma, bins);
    const auto level = [](int value) { return std::clamp((value - 128 + 3 + 8 * 6) / 6, 0, 15); };
    forEachPlace(luma.size(), [&](int x, int y) {
      ASSERT_EQ(bins.row(y)[x], 256 * level(chroma.blue.row(y)[x]) +
                                    16 * level(chroma.red.row(y)[x]) + luma.row(y)[x] / 16);
    });
  });
}

TEST(ColorPosterior, AreHighestOverTheTargetsColours) {
  test::forEachTarget([] {
    test::OwnedFrame frame({128, 128});
    forEachPlace({20, 20}, [&](int x, int y) { frame.plane(2).at(22 + x, 22 + y) = 200; });
    SearchWindow window;
    window.sample(frame.picture(), {0, 0, 128, 128});
    ColorPosterior posterior;
    posterior.learn(window.colorBins(), {22, 22, 20, 20}, 1);
    window.describe(posterior);
    Image<float> means({25, 25});
    window.meanChances({10, 10}, means.plane());
    forEachPlace(means.size(), [&](int x, int y) {
      const int covered = std::max(10 - std::abs(x - 12), 0) * std::max(10 - std::abs(y - 12), 0);
      ASSERT_NEAR(means.row(y)[x], covered / 100.0, 1e-3);
    });
  });
}

ScoreMap bellAt(PointF top, float sigma) {
  ScoreMap scores;
  scores.place({0, 0}, {2, 2}, 21);
  forEachPlace({21, 21}, [&](int x, int y) {
    const float distance = std::hypot(float(2 * x - 20) - top.x, float(2 * y - 20) - top.y);
    scores.nodes().at(x, y) = std::exp(-distance * distance / (2 * sigma * sigma));
  });
  return scores;
}

TEST(ScoreMap, FindsAPeakBetweenNodes) {
  const ScoreMap scores = bellAt({4.6F, -7.3F}, 3);
  EXPECT_EQ(scores.highestNode(), (PointF{4, -8}));
  EXPECT_NEAR(scores.peakFrom({-3, 0}).x, 4.6, 1e-3);
  EXPECT_NEAR(scores.peakFrom({-3, 0}).y, -7.3, 1e-3);
  EXPECT_FLOAT_EQ(scores.at({5, -8}), (scores.at({4, -8}) + scores.at({6, -8})) / 2);
  EXPECT_EQ(scores.at({21, 0}), 0);
  EXPECT_EQ(scores.at({NAN, 0}), 0);
}

TEST(ParticleSet, NoiseHasTheGivenMeanAndSpread) {
  ParticleSet particles(320, 1);
  particles.gatherAt({10, 20});
  particles.predict({1, -2}, 3);
  PointF mean;
  float variance = 0;
  for (const auto [x, y] : particles.centers()) {
    mean = {mean.x + x / 320, mean.y + y / 320};
    variance += ((x - 11) * (x - 11) + (y - 18) * (y - 18)) / 640;
  }
  EXPECT_NEAR(mean.x, 11, 0.1);
  EXPECT_NEAR(mean.y, 18, 0.1);
  EXPECT_NEAR(std::sqrt(variance), 3, 0.1);
}

TEST(ParticleSet, ResamplingCopiesEachAsOftenAsItsWeightSays) {
  for (int seed = 0; seed < 20; ++seed) {
    const int count = 1 + seed * seed;
    ParticleSet particles(count, seed);
    particles.predict({}, 6);
    particles.weigh(bellAt({3, 4}, 5), seed % 2 == 0 ? 5 : 1e30F);
    const std::vector centers(particles.centers().begin(), particles.centers().end());
    const std::vector weights(particles.weights().begin(), particles.weights().end());
    ASSERT_NEAR(std::reduce(weights.begin(), weights.end()), 1, 1e-4);
    particles.resample();
    for (int i = 0; i < count; ++i) {
      ASSERT_NEAR(double(std::ranges::count(particles.centers(), centers[i])),
                  weights[i] * double(count), 1.001);
    }
  }
}

TEST(ParticleSet, EstimatesOneOfTwoLookAlikes) {
  ScoreMap scores = bellAt({-8, 0}, 2);
  ScoreMap other = bellAt({8, 0}, 2);
  forEachPlace({21, 21}, [&](int x, int y) { scores.nodes().at(x, y) += other.nodes().at(x, y); });
  ParticleSet particles(1000, 1);
  particles.predict({}, 8);
  particles.weigh(scores, 10);
  EXPECT_NEAR(std::abs(particles.estimate({4, 4}).x), 8, 0.5);
}

}  // namespace
}  // namespace spot::tracking
