// SPDX-License-Identifier: LGPL-2.1-or-later
// The scanner against OpenCV, and against itself however the work is cut up.
#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>
#include <set>

#include "cascade/resampler.h"
#include "random_cascade.h"
#include "support/cascade_peer.h"
#include "support/files.h"
#include "support/footage.h"
#include "support/targets.h"

namespace spot::test {
namespace {

using namespace cascade;
constexpr DetectOptions kRawHits{.minNeighbors = 0, .minSize = {}};

/// A face that fills a third of the height.
LumaPlane portrait() {
  static const Clip clip =
      readClip(samplePath("Megamind.avi"), {.frames = 1, .first = 30, .size = {360, 264}});
  return clip.frames.front().luma();
}

/// Wider and taller than a tile.
LumaPlane crowd() {
  static const Clip clip = readClip(samplePath("messi5.jpg"), {.size = {700, 300}});
  return clip.frames.front().luma();
}

/// The part of a picture in memory of its own, so that a sanitizer sees any read outside it.
cv::Mat copyOf(LumaPlane picture, const Box& part) { return toMat(picture.part(part)).clone(); }

LumaPlane planeOf(const cv::Mat& mat) {
  return {mat.data, mat.cols, mat.rows, std::ptrdiff_t(mat.step)};
}

Box randomPart(cv::RNG& random, Size size, int most = 1 << 20) {
  const int width = random.uniform(1, std::min(size.width, most) + 1);
  const int height = random.uniform(1, std::min(size.height, most) + 1);
  return {random.uniform(0, size.width - width + 1), random.uniform(0, size.height - height + 1),
          width, height};
}

/// A stock cascade's file with only its first stages, which has hits in any picture.
std::string firstStagesOf(const Cascade& cascade, int stages) {
  std::string xml = readFile(cascade.path());
  const bool old = xml.find("<stage_threshold>") != std::string::npos;
  const std::string marker = old ? "</next>" : "</weakClassifiers>";
  size_t end = 0;
  for (int stage = 0; stage < stages; ++stage)
    end = xml.find("</_>", xml.find(marker, end)) + 4;
  return xml.erase(end, xml.find("</stages>") - end);
}

class Scan : public testing::Test {
 protected:
  /// Returns how many boxes there are.
  size_t expectAsOpenCv(const Cascade& cascade, cv::CascadeClassifier& peer, LumaPlane picture,
                        const DetectOptions& options) {
    const std::vector<Detection> expected = detectWithOpenCv(peer, picture, options);
    forEachTarget([&] { EXPECT_EQ(detect(scanner_, one_, cascade, picture, options), expected); });
    return expected.size();
  }

  size_t expectFileAsOpenCv(const std::string& xml, LumaPlane picture) {
    const std::string path = scratch_.write("cascade.xml", xml);
    cv::CascadeClassifier peer(path);
    return expectAsOpenCv(Cascade::load(path), peer, picture, kRawHits);
  }

  std::vector<Hit> scan(LumaPlane picture, const std::vector<ScanJob>& jobs) {
    return scanner_.scan(picture, jobs, one_);
  }

  /// Jobs of the whole picture with thousands of hits.
  static std::vector<ScanJob> lenientJobs(const Cascade& cascade, Size picture) {
    std::vector<ScanJob> jobs = scanJobsFor(cascade, picture, kRawHits);
    for (ScanJob& job : jobs)
      job.stages = 5;
    return jobs;
  }

  Scanner scanner_;
  Workers one_{1};
  Scratch scratch_;
  cv::RNG random_{1};
};

class StockCascade : public Scan, public testing::WithParamInterface<const char*> {};

// https://github.com/opencv/opencv/issues/4823
TEST_P(StockCascade, HasOpenCvsHitsAndBoxes) {
  const Cascade cascade = Cascade::load(GetParam());
  cv::CascadeClassifier peer(cascade.path());
  expectAsOpenCv(cascade, peer, portrait(), kRawHits);
  const LumaPlane part = portrait().part({61, 30, 201, 173});
  expectAsOpenCv(cascade, peer, part, {.minNeighbors = 1});
  EXPECT_GT(expectFileAsOpenCv(firstStagesOf(cascade, 4), part), 0U);
}

TEST_P(StockCascade, MirroredFindsTheMirrorImage) {
  const Cascade cascade = Cascade::load(GetParam());
  const Cascade mirrored = cascade.mirrored();
  const LumaPlane picture = portrait().part({61, 30, 131, 111});
  cv::Mat flipped;
  cv::flip(toMat(picture), flipped, 1);
  const Level level = Level::at(picture.size(), cascade.window(), 1);
  ScanJob job{&cascade, level, {level.positions}, 3, false};

  std::set<std::tuple<int, int, float>> expected;
  for (const Hit& hit : scan(planeOf(flipped), {job}))
    expected.emplace(picture.width - hit.box.right(), hit.y, hit.margin);
  job.cascade = &mirrored;
  std::set<std::tuple<int, int, float>> found;
  for (const Hit& hit : scan(picture, {job}))
    found.emplace(hit.x, hit.y, hit.margin);
  EXPECT_EQ(found, expected);
  EXPECT_FALSE(found.empty());
}

INSTANTIATE_TEST_SUITE_P(All, StockCascade, testing::ValuesIn(kStockCascades),
                         [](const auto& test) { return std::string(test.param); });

TEST_F(Scan, FindsTheFaceAtAnyScaleFactorAndSizeLimits) {
  const Cascade cascade = Cascade::load("frontalface_default");
  cv::CascadeClassifier peer(cascade.path());
  for (const DetectOptions& options : std::vector<DetectOptions>{
           {},
           {1.05, 5, {60, 60}},
           {1.1, 0, {50, 40}, {100, 90}},
           {2, 0},
           {1.25, 0, {80, 80}, {80, 80}},  // Between two levels, so the nearer is taken.
       })
    EXPECT_GT(expectAsOpenCv(cascade, peer, portrait(), options), 0U) << options.scaleFactor;
}

TEST_F(Scan, HasOpenCvsHitsAcrossTiles) {
  for (const char* name : {"frontalface_default", "upperbody", "lbpcascade_frontalface"})
    EXPECT_GT(expectFileAsOpenCv(firstStagesOf(Cascade::load(name), 7), crowd()), 100U) << name;
}

TEST_F(Scan, HasOpenCvsHitsInPicturesOfAnySize) {
  const std::string path =
      scratch_.write("few.xml", firstStagesOf(Cascade::load("frontalface_alt"), 1));
  const Cascade cascade = Cascade::load(path);
  cv::CascadeClassifier peer(path);
  size_t hits = 0;
  for (int round = 0; round < 80; ++round) {
    const cv::Mat part = copyOf(crowd(), randomPart(random_, crowd().size(), 90));
    SCOPED_TRACE(testing::Message() << part.size());
    hits += expectAsOpenCv(cascade, peer, planeOf(part), {random_.uniform(1.05, 2.5), 0, {}});
  }
  EXPECT_GT(hits, 1000U);
}

TEST_F(Scan, RunsAnyCascadeAsOpenCvDoes) {
  // Black and white blocks take sums to their limits.
  cv::Mat picture = copyOf(crowd(), {200, 0, 290, 270});
  for (int block = 0; block < 12; ++block) {
    const Box box = randomPart(random_, {picture.cols, picture.rows}, 100);
    picture({box.x, box.y, box.width, box.height}) = block % 2 * 255;
  }
  size_t hits = 0;
  for (int seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    const RandomCascade cascade(seed);
    const Size window = cascade.window();
    hits += expectFileAsOpenCv(cascade.xml(),
                               planeOf(picture).part({0, 0, std::min(window.width + 90, 290),
                                                      std::min(window.height + 40, 270)}));
  }
  EXPECT_GT(hits, 5000U);
}

TEST_F(Scan, RunsWeightsOfAnyMagnitudeAsOpenCvDoes) {
  for (const double magnitude : {1e-43, 1e-11, 0.3, 1e10}) {
    SCOPED_TRACE(magnitude);
    size_t hits = 0;
    for (const int seed : {2, 7, 14, 22})
      hits += expectFileAsOpenCv(RandomCascade(seed, magnitude).xml(),
                                 portrait().part({100, 60, 90, 70}));
    EXPECT_GT(hits, 100U);
  }
}

// The screen knows deviations least well where they are small and the picture is bright. OpenCV
// finds the same at four times the contrast, since these features are blind to gain and offset.
TEST_F(Scan, HasOpenCvsHitsInFaintWindows) {
  cv::Mat noise(300, 400, CV_8U);
  random_.fill(noise, cv::RNG::UNIFORM, 0, 9);  // Its deviation is 2.58.
  const cv::Mat strong = noise * 4;
  const cv::Mat faint = noise + 247;
  for (const char* name : {"frontalface_default", "frontalface_alt2"}) {
    const std::string path = scratch_.write("few.xml", firstStagesOf(Cascade::load(name), 2));
    const Cascade cascade = Cascade::load(path);
    cv::CascadeClassifier peer(path);
    const DetectOptions unscaled{.minNeighbors = 0, .minSize = {}, .maxSize = cascade.window()};
    const std::vector<Detection> expected = detectWithOpenCv(peer, planeOf(strong), unscaled);
    EXPECT_GT(expected.size(), 100U);
    std::vector<ScanJob> jobs = scanJobsFor(cascade, planeOf(faint).size(), unscaled);
    jobs.front().leastDeviation = 2.5F;
    forEachTarget([&] {
      const std::vector<Hit> hits = scan(planeOf(faint), jobs);
      EXPECT_EQ(toDetections(groupHits(hits, 0, planeOf(faint).size())), expected) << name;
    });
  }
}

TEST_F(Scan, AreasHoldJustTheFullScansHits) {
  for (const char* name : {"frontalface_alt2", "lbpcascade_frontalface"}) {
    const Cascade cascade = Cascade::load(name);
    std::vector<ScanJob> jobs = lenientJobs(cascade, crowd().size());
    std::vector<Hit> expected = scan(crowd(), jobs);

    std::set<std::array<int, 3>> windows;
    for (int index = 0; index < std::ssize(jobs); ++index) {
      const Level& level = jobs[index].level;
      jobs[index].areas = {{-9, -9, 20, 20}, {level.positions.width - 3, 5, 1000, 4}, {}};
      for (int count = 0; count < 25; ++count)
        jobs[index].areas.push_back(randomPart(random_, level.size, 50));
      for (const Box& area : jobs[index].areas) {
        const Box inside = intersection(area, level.positions);
        for (int y = inside.y; y < inside.bottom(); ++y)
          for (int x = inside.x; x < inside.right(); ++x)
            if (x % level.step == 0 && y % level.step == 0)
              windows.insert({index, x, y});
      }
    }
    std::erase_if(expected, [&](Hit& hit) { return !windows.contains({hit.job, hit.x, hit.y}); });
    EXPECT_GT(expected.size(), 100U);
    forEachTarget([&] {
      EXPECT_EQ(scan(crowd(), jobs), expected);
      EXPECT_EQ(scanner_.windowsEvaluated(), std::ssize(windows));
    });
  }
}

// https://github.com/opencv/opencv/issues/4287
TEST_F(Scan, CascadesAndThreadsTogetherChangeNothing) {
  const std::array cascades{Cascade::load("frontalface_default"), Cascade::load("smile").mirrored(),
                            Cascade::load("lbpcascade_silverware")};
  std::vector<ScanJob> all;
  std::vector<Hit> expected;
  std::int64_t windows = 0;
  for (const Cascade& cascade : cascades)
    for (const ScanJob& job : lenientJobs(cascade, crowd().size())) {
      for (Hit hit : scan(crowd(), {job})) {
        hit.job = int(all.size());
        expected.push_back(hit);
      }
      all.push_back(job);
      windows += job.level.windowsIn(job.level.positions);
    }
  Workers many(0);
  EXPECT_EQ(scanner_.scan(crowd(), all, many), expected);
  EXPECT_EQ(scanner_.windowsEvaluated(), windows);
}

TEST_F(Scan, MarginIsTheLastStagesSumOverItsThreshold) {
  const Cascade cascade = Cascade::load("frontalface_default");
  std::vector<cv::Rect> boxes;
  std::vector<int> stages;
  std::vector<double> sums;
  cv::CascadeClassifier(cascade.path())
      .detectMultiScale(toMat(portrait()), boxes, stages, sums, 1.25, 0, 0, {30, 30}, {}, true);
  const std::vector<Hit> hits = scan(portrait(), scanJobsFor(cascade, portrait().size(), {}));
  ASSERT_EQ(hits.size(), boxes.size());
  ASSERT_FALSE(hits.empty());
  for (const auto& [job, x, y, box, margin] : hits) {
    const auto same = std::ranges::find(boxes, cv::Rect(box.x, box.y, box.width, box.height));
    EXPECT_NEAR(margin, sums.at(same - boxes.begin()) + 2.9928278923034668, 1e-3);
  }
}

TEST_F(Scan, LooksCloserAndInTheDark) {
  const Cascade cascade = Cascade::load("frontalface_default");
  cv::Mat tiny;
  cv::resize(toMat(portrait()), tiny, {}, 0.2, 0.2, cv::INTER_AREA);
  const Level level = Level::at(planeOf(tiny).size(), cascade.window(), 0.7F);
  ScanJob job{&cascade, level, {level.positions}};
  EXPECT_FALSE(scan(planeOf(tiny), {job}).empty());

  const cv::Mat dark = tiny / 8;
  EXPECT_TRUE(scan(planeOf(dark), {job}).empty());
  job.leastDeviation = 2;
  EXPECT_FALSE(scan(planeOf(dark), {job}).empty());
}

TEST_F(Scan, ResamplesAsOpenCvDoes) {
  cascade::Resampler resampler;
  cascade::Buffer<std::uint8_t> buffer;
  std::uint8_t* row = buffer.reserve(4096);
  for (int round = 0; round < 150; ++round) {
    cv::Mat source(random_.uniform(1, 40), random_.uniform(1, round % 3 ? 900 : 30), CV_8U);
    random_.fill(source, cv::RNG::UNIFORM, 0, 256);
    const double scale = round % 10 ? std::exp(random_.uniform(-1.0, 3.5)) : round / 10.0 + 1;
    const Size size{int(std::ceil(source.cols / scale)), int(std::ceil(source.rows / scale))};
    cv::Mat expected;
    cv::resize(source, expected, {size.width, size.height}, 0, 0, cv::INTER_LINEAR_EXACT);
    const Box part = randomPart(random_, size);
    forEachTarget([&] {
      resampler.start(planeOf(source), size, part.x, part.width);
      for (int y = part.y; y < part.bottom(); ++y) {
        resampler.resampleRow(y, row);
        ASSERT_TRUE(std::equal(row, row + part.width, expected.ptr(y, part.x)))
            << source.size() << " to " << expected.size() << ", row " << y;
      }
    });
  }
}

TEST_F(Scan, GroupsAsOpenCvDoes) {
  for (int round = 0; round < 200; ++round) {
    std::vector<Hit> hits(random_.uniform(0, 400));
    std::vector<cv::Rect> boxes;
    const int span = random_.uniform(20, 300);
    for (Hit& hit : hits) {
      const int side = round % 2 ? random_.uniform(3, 90) : 20 << random_.uniform(0, 3);
      hit.box = {random_.uniform(0, span), random_.uniform(0, span), side, side + round % 7};
      boxes.emplace_back(hit.box.x, hit.box.y, hit.box.width, hit.box.height);
    }
    std::vector<int> neighbors;
    cv::groupRectangles(boxes, neighbors, round % 5, 0.2);
    EXPECT_EQ(toDetections(groupHits(hits, round % 5, {999, 999})), toDetections(boxes, neighbors));
  }
}

// https://github.com/opencv/opencv/pull/445
TEST_F(Scan, GroupHasItsBestMarginAndIsInsideThePicture) {
  const std::array<Hit, 3> hits{{{.box = {60, 8, 42, 42}, .margin = 0.5F},
                                 {.box = {62, 10, 42, 42}, .margin = 2},
                                 {.box = {61, 12, 42, 42}, .margin = 1}}};
  EXPECT_EQ(groupHits(hits, 2, {100, 100}), (std::vector<Group>{{{61, 10, 39, 42}, 3, 2}}));
}

TEST_F(Scan, GroupsAHitAtEveryPosition) {
  std::vector<Hit> hits;
  for (const Level& level : pyramidLevels({640, 480}, {24, 24}, 1.25, {}, {60, 60}))
    for (int y = 0; y < level.positions.height; y += level.step)
      for (int x = 0; x < level.positions.width; x += level.step)
        hits.push_back({.box = level.boxAt(x, y)});
  const std::vector<Group> groups = groupHits(hits, 3, {640, 480});
  ASSERT_EQ(groups.size(), 1U);
  EXPECT_EQ(groups.front().neighbors, std::ssize(hits));
}

}  // namespace
}  // namespace spot::test
