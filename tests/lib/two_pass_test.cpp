// SPDX-License-Identifier: LGPL-2.1-or-later
// The second pass on made-up analyses, pictures and embeddings. Nothing here needs a model.
#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "formats/json_writer.h"
#include "identity/clustering.h"
#include "support/stage.h"
#include "two_pass/completion.h"
#include "two_pass/people.h"

namespace spot::two_pass {
namespace {

using namespace std::chrono_literals;
using identity::Embedding;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr Size kSize{320, 180};
constexpr int kFrames = 100;
constexpr FrameRange kAll{0, kFrames - 1};

BoxF placeAt(FrameNumber frame) { return {40 + 2 * float(frame), 60, 48, 48}; }

/// A head that crosses the picture, and is painted only in some frames.
class Walk : public Footage {
 public:
  explicit Walk(std::vector<FrameRange> shown = {kAll}) : shown_(std::move(shown)) {}

  Size size() const override { return kSize; }
  std::shared_ptr<const Picture> picture(FrameNumber frame) override {
    seeks += frame < std::exchange(last_, frame);
    const bool shown =
        std::ranges::any_of(shown_, [&](auto range) { return range.contains(frame); });
    const auto pixels = std::make_shared<test::OwnedFrame>(
        test::staged(kSize, shown ? std::vector{placeAt(frame)} : std::vector<BoxF>{}));
    return {new Picture(pixels->picture()), [pixels](const Picture* picture) { delete picture; }};
  }

  int seeks = 0;

 private:
  std::vector<FrameRange> shown_;
  FrameNumber last_ = 0;
};

Analysis analysisOf(const std::string& lines) {
  return Analysis(std::make_unique<std::istringstream>(lines));
}

/// The head is tracked in each of `tracks`, with ids from 1. It is tentative before `confirmed`.
Analysis tracked(const std::vector<FrameRange>& tracks, const std::set<FrameNumber>& cuts = {},
                 FrameNumber confirmed = 0) {
  std::string lines;
  for (formats::Record record; record.frame < kFrames; ++record.frame) {
    record.time = record.frame * 40ms;
    record.duration = 40ms;
    record.scene = {};
    record.scene.size = kSize;
    record.scene.cut = cuts.contains(record.frame);
    for (size_t i = 0; i < tracks.size(); ++i) {
      if (tracks[i].contains(record.frame))
        record.scene.objects.push_back(
            {placeAt(record.frame), "face", 0.9F, TrackId(i + 1), -1,
             record.frame < confirmed ? ObjectState::Tentative : ObjectState::Confirmed});
    }
    lines += formats::jsonLine(record, formats::Detail::Exact);
  }
  return analysisOf(lines);
}

Analysis revised(Analysis& analysis, const Revision& revision) {
  std::ostringstream lines;
  revision.write(analysis, lines);
  return analysisOf(lines.str());
}

/// The runs of frames in which a confirmed object of that name is on the head.
std::vector<FrameRange> covered(Analysis analysis, const std::string& name = "") {
  std::vector<FrameRange> runs;
  for (FrameNumber frame = 0; frame < kFrames; ++frame) {
    if (std::ranges::none_of(analysis.record(frame).scene.objects, [&](const Object& object) {
          return object.name == name && object.state == ObjectState::Confirmed &&
                 iou(object.box, placeAt(frame)) > 0.5;
        }))
      continue;
    if (runs.empty() || runs.back().last != frame - 1)
      runs.push_back({frame});
    runs.back().last = frame;
  }
  return runs;
}

struct Completed {
  std::vector<FrameRange> covered;
  std::vector<ReviewPoint> reviewPoints;
};

Completed complete(Analysis analysis, Walk footage, const Selection& selection = {}) {
  Revision revision(analysis.highestId());
  std::vector<ReviewPoint> reviewPoints = completeTracks(selection, analysis, footage, revision);
  return {covered(revised(analysis, revision)), std::move(reviewPoints)};
}

TEST(Completion, FollowsATrackToTheEndsOfItsShotAndNoFurther) {
  const auto [covered, reviewPoints] = complete(tracked({{45, 55}}, {5, 90}), Walk());
  EXPECT_THAT(covered, ElementsAre(FrameRange{5, 89}));
  EXPECT_THAT(reviewPoints, IsEmpty());
}

TEST(Completion, StopsWhereTheObjectDoesAndAsksForAReview) {
  const auto [covered, reviewPoints] = complete(tracked({{45, 55}}), Walk({{30, 70}}));
  EXPECT_THAT(covered, ElementsAre(FrameRange{30, 70}));
  ASSERT_THAT(reviewPoints, ElementsAre(Field(&ReviewPoint::kind, ReviewPoint::Kind::Appears),
                                        Field(&ReviewPoint::kind, ReviewPoint::Kind::Vanishes)));
  EXPECT_LT(reviewPoints[0].at.frame, 30);
  EXPECT_GT(reviewPoints[1].at.frame, 70);
}

TEST(Completion, BridgesAGapInWhichNothingCanBeSeen) {
  const auto [covered, reviewPoints] =
      complete(tracked({{0, 30}, {60, 99}}), Walk({{0, 40}, {54, 99}}));
  EXPECT_THAT(covered, ElementsAre(kAll));
  EXPECT_THAT(reviewPoints, IsEmpty());
}

TEST(Completion, BelievesATrackFromItsStartOnceItIsConfirmed) {
  EXPECT_THAT(complete(tracked({kAll}, {}, 60), Walk()).covered, ElementsAre(kAll));
  EXPECT_THAT(complete(tracked({kAll}, {}, kFrames), Walk()).covered, IsEmpty());
}

TEST(Completion, LeavesAloneWhatIsNotToBeHidden) {
  for (const Selection& selection : {Selection("", "", "1"), {"2", "", ""}, {"", "car", ""}})
    EXPECT_THAT(complete(tracked({{45, 55}}), Walk(), selection).covered,
                ElementsAre(FrameRange{45, 55}));
}

TEST(Completion, FollowsAUsersBoxBothWays) {
  Analysis analysis = tracked({}, {10, 95});
  Revision revision(analysis.highestId());
  Walk footage;
  const Sighting given{60, placeAt(60)};
  EXPECT_THAT(followBoxes({&given, 1}, analysis, footage, revision), IsEmpty());
  EXPECT_THAT(covered(revised(analysis, revision)), ElementsAre(FrameRange{10, 94}));
}

TEST(Revision, WritesAnUnchangedAnalysisAsItWas) {
  formats::Record record;
  record.scene.size = kSize;
  record.scene.coverage.merge(LabelCoverage{"face", 80ms, {{1, 2, 30, 40}}, 12, 360ms});
  record.scene.objects = {{{1.5F, 2, 30, 40}, "face", 0.4321F, TrackId(3), -1, ObjectState::Lost}};
  const std::string line = formats::jsonLine(record, formats::Detail::Exact);
  Analysis analysis = analysisOf(line);
  std::ostringstream written;
  Revision(analysis.highestId()).write(analysis, written);
  EXPECT_EQ(written.str(), line);
}

TEST(FrameCache, SeeksOnceARunBackwardsAndHoldsNoMore) {
  Walk footage;
  FrameCache cache(footage, 20);
  cache.picture(kFrames - 20);
  std::vector<std::weak_ptr<const Picture>> given;
  for (FrameNumber frame = kFrames - 1; frame >= 0; --frame)
    given.push_back(cache.picture(frame));
  EXPECT_EQ(footage.seeks, 4);
  EXPECT_EQ(std::ranges::count(given, false, &std::weak_ptr<const Picture>::expired), 20);
}

/// Unlike every other, or with `cosine` to that one.
Embedding face(int number, float cosine = 1, int rest = 100) {
  Embedding embedding;
  embedding.values.at(number) = cosine;
  embedding.values.at(rest) = std::sqrt(1 - cosine * cosine);
  return embedding;
}

TEST(Clustering, GivesWhatMergingTheClosestPairEachTimeGives) {
  std::mt19937 random(1);
  std::vector<Embedding> faces(60);
  std::set<std::set<size_t>> plain;
  for (Embedding& one : faces) {
    std::generate_n(one.values.begin(), 5,
                    [&] { return std::normal_distribution<float>()(random); });
    one = one.normalized();
    plain.insert({plain.size()});
  }
  const auto linkage = [&](const auto& a, const auto& b) {
    float sum = 0;
    for (const size_t i : a) {
      for (const size_t j : b)
        sum += i / 2 == j / 2 ? -INFINITY : similarity(faces[i], faces[j]);
    }
    return sum / float(a.size() * b.size());
  };
  for (;;) {
    std::tuple<float, std::set<size_t>, std::set<size_t>> best;
    for (const auto& a : plain) {
      for (const auto& b : plain)
        best = std::max(best, {linkage(a, b), a, b});
    }
    auto& [value, a, b] = best;
    if (value <= 0.45F)
      break;
    plain.erase(a);
    plain.erase(b);
    a.merge(b);
    plain.insert(a);
  }

  std::vector<std::pair<size_t, size_t>> apart;
  for (size_t i = 0; i < faces.size(); i += 2)
    apart.emplace_back(i, i + 1);
  std::set<std::set<size_t>> found;
  for (const std::vector<size_t>& members : identity::clusterFaces(faces, apart, 0.45F))
    found.emplace(members.begin(), members.end());
  EXPECT_EQ(found, plain);
}

/// One track through all frames, which has these `views` and may have changed hands at `jump`.
std::vector<FrameRange> sparedOf(const Embedding& photograph,
                                 const std::map<FrameNumber, Embedding>& views,
                                 FrameNumber jump = -1) {
  Analysis analysis = tracked({kAll});
  FaceSegmenter segmenter(analysis);
  for (FrameNumber frame = 0; frame < kFrames; ++frame) {
    std::vector<identity::Report> reports;
    if (views.contains(frame))
      reports.push_back({.track = TrackId(1), .quality = 1, .embedding = views.at(frame)});
    segmenter.update(frame, analysis.record(frame).scene, std::vector(frame == jump, TrackId(1)),
                     reports);
  }
  const People people(segmenter.finish());
  Revision revision(analysis.highestId());
  people.spare(people.matching(photograph), analysis, revision);
  return covered(revised(analysis, revision), kSparedName);
}

TEST(Sparing, ReachesASecondBeyondTheViewsButNotPastAJump) {
  const std::map<FrameNumber, Embedding> views{{40, face(1)}, {50, face(1)}};
  EXPECT_THAT(sparedOf(face(1), views), ElementsAre(FrameRange{15, 75}));
  EXPECT_THAT(sparedOf(face(1), views, 55), ElementsAre(FrameRange{15, 54}));
  EXPECT_THAT(sparedOf(face(1, 0.4F), views), IsEmpty());
}

TEST(Sparing, KeepsAwayFromWhereATrackPassesToAnotherFace) {
  std::map<FrameNumber, Embedding> views;
  for (FrameNumber frame = 0; frame < kFrames; frame += 10)
    views[frame] = face(frame <= 40 ? 1 : 2);
  EXPECT_THAT(sparedOf(face(1), views), ElementsAre(FrameRange{0, 30}));
  EXPECT_THAT(sparedOf(face(2), views), ElementsAre(FrameRange{60, 99}));
}

TEST(Sparing, OverlooksAChangeOfAppearanceThatIsTheSamePerson) {
  std::map<FrameNumber, Embedding> views;
  for (FrameNumber frame = 0; frame < kFrames; frame += 10)
    views[frame] = frame <= 40 ? face(1) : face(1, frame == 50 ? 0.4F : 0.7F);
  EXPECT_THAT(sparedOf(face(1), views), ElementsAre(kAll));
}

FaceSegment segment(FrameRange frames, const Embedding& face, float quality = 1) {
  return {TrackId(1), frames, face, {frames.first, placeAt(0)}, quality};
}

std::vector<int> numbersOf(const People::Choice& choice) {
  std::vector<int> numbers;
  for (const Person* person : choice)
    numbers.push_back(int(person->number));
  return numbers;
}

TEST(People, AreNumberedAsTheyAppearAndOnlyFromGoodViews) {
  const People people({segment({50, 60}, face(1)), segment({0, 9}, face(2, 0.8F), 0.2F),
                       segment({20, 30}, face(1, 0.6F)), segment({70, 80}, face(2)),
                       segment({90, 99}, face(3), 0.2F)});
  const Analysis analysis = tracked({});
  ASSERT_EQ(people.numbered().size(), 2);
  EXPECT_THAT(appearancesOf(people.numbered()[0], analysis, 1s),
              ElementsAre(FrameRange{0, 9}, FrameRange{70, 80}));
  EXPECT_THAT(appearancesOf(people.numbered()[1], analysis, 1s), ElementsAre(FrameRange{20, 60}));
}

TEST(People, WhoAreInViewAtOnceAreNotOne) {
  const People people({segment({0, 50}, face(1, 0.8F)), segment({40, 60}, face(1))});
  EXPECT_THAT(numbersOf(people.matching(face(1))), ElementsAre(2));
}

TEST(People, AreOtherThanAFaceOnlyBeyondDoubt) {
  const People people({segment({0, 9}, face(1)), segment({10, 19}, face(1, 0.4F)),
                       segment({20, 29}, face(2)), segment({30, 39}, face(3), 0.2F),
                       segment({40, 49}, face(4))});
  const Embedding photograph = face(1);
  EXPECT_THAT(numbersOf(people.otherThan({&photograph, 1})), UnorderedElementsAre(3, 4));
}

}  // namespace
}  // namespace spot::two_pass
