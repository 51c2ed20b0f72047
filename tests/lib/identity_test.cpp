// SPDX-License-Identifier: LGPL-2.1-or-later
// All that needs no model. Embeddings are made up, with the cosines that a case calls for.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <random>

#include "base/error.h"
#include "identity/identifier.h"

namespace spot::identity {
namespace {

using namespace std::chrono_literals;
using enum Matcher::Outcome;
using testing::ElementsAre;
using testing::HasSubstr;

/// Unlike every other.
Embedding face(int number) {
  Embedding embedding;
  embedding.values.at(number) = 1;
  return embedding;
}

/// With this cosine to face(number), and the rest from face(rest).
Embedding like(int number, float cosine, int rest = 100) {
  Embedding embedding;
  embedding.add(face(number), cosine);
  embedding.add(face(rest), std::sqrt(1 - cosine * cosine));
  return embedding;
}

View viewOf(float quality) { return {{}, {}, quality}; }

/// Eyes `width` apart, and a mouth 40 below them, about the origin.
Landmarks landmarksOf(float width) {
  return {{{-width / 2, -20}, {width / 2, -20}, {0, 0}, {-0.4F * width, 20}, {0.4F * width, 20}}};
}

TEST(Alignment, PutsTheSamePointsInTheSamePlacesAtAnySizeAndAngle) {
  for (const float scale : {0.5F, 1.F, 2.7F, 6.F}) {
    for (const float angle : {0.F, 0.4F, -1.F, std::numbers::pi_v<float>}) {
      const float c = scale * std::cos(angle);
      const float s = scale * std::sin(angle);
      const auto waves = [](float x, float y) { return 128 + 60 * std::sin(x / 19) + y * 0.6F; };
      Image<std::uint8_t> gray({1500, 1500});
      for (int y = 0; y < 1500; ++y) {
        for (int x = 0; x < 1500; ++x) {
          const float u = (float(x) - 749.5F) / scale / scale;
          const float v = (float(y) - 749.5F) / scale / scale;
          gray.row(y)[x] =
              std::uint8_t(std::clamp(waves(c * u + s * v, c * v - s * u), 0.F, 255.F));
        }
      }
      // The template about its own centre, which alignment widens by a tenth.
      const PointF center{64.0F, 82.25F};
      Landmarks landmarks{
          {{40.4F, 59.1F}, {87.4F, 59.1F}, {64, 82}, {44.7F, 105.6F}, {83.6F, 105.6F}}};
      for (PointF& point : landmarks) {
        const PointF p{(point.x - center.x) / 1.1F, (point.y - center.y) / 1.1F};
        point = {750 + c * p.x - s * p.y, 750 + s * p.x + c * p.y};
      }
      AlignedFace aligned;
      aligned.take(Picture(gray.plane()), landmarks);
      const Picture picture = aligned.picture();
      for (int i = 0; i < 128 * 128; i += 37) {
        const int x = i % 128;
        const int y = i / 128;
        ASSERT_NEAR(picture.luma().at(x, y),
                    waves(float(x) + 0.5F - center.x, float(y) + 0.5F - center.y), 3)
            << "scale " << scale << ", angle " << angle << ", at " << x << ", " << y;
      }
    }
  }
}

TEST(Alignment, IsBlackOutsideThePictureAndSurvivesLandmarksInOnePoint) {
  Image<std::uint8_t> gray({64, 64});
  std::fill_n(gray.row(0), 64 * 64, 200);
  AlignedFace aligned;
  aligned.take(Picture(gray.plane()), landmarksOf(40));
  EXPECT_EQ(aligned.picture().luma().at(10, 10), 0);
  EXPECT_EQ(aligned.picture().luma().at(100, 110), 200);
  aligned.take(Picture(gray.plane()), {{{9, 9}, {9, 9}, {9, 9}, {9, 9}, {9, 9}}});
  EXPECT_EQ(aligned.picture().luma().at(10, 10), 200);
}

TEST(ViewQuality, IsTheWorstOfScoreSizeAndPose) {
  const auto quality = [](float score, float side, float eyes, float x = 100) {
    Object object{{0, 0, side, side}, "face", score};
    for (PointF& point : object.landmarks.emplace(landmarksOf(eyes)))
      point = {point.x + x, point.y + 100};
    return qualityOf(object, {200, 200});
  };
  EXPECT_EQ(quality(1, 90, 40), 1);
  EXPECT_NEAR(quality(0.86F, 90, 40), 0.5, 0.01);
  EXPECT_NEAR(quality(1, 36, 40), 0.5, 0.01);
  EXPECT_NEAR(quality(1, 90, 20), 0.5, 0.01);
  EXPECT_EQ(quality(1, 90, 4), 0) << "in profile";
  EXPECT_EQ(quality(1, 90, 40, 10), 0) << "an eye is outside the picture";
}

Gallery annAndBob() {
  Gallery gallery;
  gallery.add("Ann", face(1));
  gallery.add("Bob", face(2));
  return gallery;
}

TEST(Gallery, GivesNoNameBetweenTwoAndRefusesOneFaceUnderTwo) {
  Gallery gallery = annAndBob();
  EXPECT_EQ(gallery.nearest(like(2, 0.8F, 1)).entry->name, "Bob");
  EXPECT_EQ(gallery.nearest(like(2, 0.72F, 1)).entry, nullptr);
  EXPECT_THAT([&] { gallery.add("Annie", like(1, 0.9F)); },
              testing::ThrowsMessage<Error>(HasSubstr("\"Ann\" and \"Annie\" have the same face")));
}

class Matching : public testing::Test {
 protected:
  Matching() { matcher_.roster().configure(annAndBob(), {}); }

  Matcher::Outcome learn(int track, const Embedding& embedding, float quality = 1) {
    return matcher_.learn(TrackId(track), embedding, viewOf(quality)).outcome;
  }
  Matcher::Outcome enter(int track, const Embedding& embedding, float quality = 1) {
    matcher_.begin(TrackId(track));
    return learn(track, embedding, quality);
  }
  void leave(int track) { matcher_.end(TrackId(track)); }
  int person(int track) const { return int(matcher_.personOf(TrackId(track))); }
  std::string name(int track) const {
    const Roster::Person* found = matcher_.roster().find(PersonId(person(track)));
    return found ? found->name : "";
  }

  Matcher matcher_;
};

TEST_F(Matching, APersonWhoReturnsHasTheSameNumber) {
  EXPECT_EQ(enter(1, face(5)), Enrolled);
  leave(1);
  EXPECT_EQ(enter(2, face(6)), Enrolled);
  EXPECT_EQ(enter(3, like(5, 0.6F)), Joined);
  EXPECT_THAT((std::array{person(1), person(2), person(3)}), ElementsAre(0, 2, 1));
}

TEST_F(Matching, TwoFacesOfOneFrameAreNeverOnePersonNorHaveOneName) {
  enter(1, face(1));
  matcher_.begin(TrackId{2});
  EXPECT_EQ(matcher_.learn(TrackId{2}, face(1), viewOf(1)).rival, TrackId{1});
  leave(1);
  EXPECT_EQ(learn(2, face(1)), Undecided);
  EXPECT_EQ(learn(2, face(1)), Enrolled);
  EXPECT_EQ(learn(2, face(1)), Confirmed);
  EXPECT_EQ(person(2), 2);
  EXPECT_EQ(name(2), "");
}

TEST_F(Matching, APoorViewJoinsAPersonButEnrollsNone) {
  EXPECT_EQ(enter(1, face(5), 0.3F), Undecided);
  leave(1);
  enter(2, face(5));
  leave(2);
  EXPECT_EQ(enter(3, like(5, 0.6F), 0.3F), Joined);
  EXPECT_EQ(matcher_.roster().find(PersonId{1})->centroid.values, face(5).values);
}

TEST_F(Matching, ANearMissWaitsForMoreViews) {
  enter(1, face(5));
  leave(1);
  EXPECT_EQ(enter(2, like(5, 0.5F, 100)), Undecided);
  EXPECT_EQ(learn(2, like(5, 0.5F, 101)), Joined);
}

TEST_F(Matching, TwoPeopleWhoTurnOutToBeOneKeepTheLowerNumber) {
  enter(1, face(5));
  leave(1);
  EXPECT_EQ(enter(2, like(5, 0.3F)), Enrolled);
  learn(2, like(5, 0.9F));
  EXPECT_EQ(person(2), 1);
  EXPECT_EQ(matcher_.roster().size(), 1U);
}

TEST_F(Matching, ALostTrackIsNobodysUntilItMatchesAsANewOneMust) {
  enter(1, face(1));
  EXPECT_EQ(name(1), "Ann");
  matcher_.suspend(TrackId{1});
  matcher_.begin(TrackId{1});
  EXPECT_EQ(person(1), 0);
  EXPECT_EQ(learn(1, face(1)), Confirmed);
  EXPECT_EQ(name(1), "Ann");
  EXPECT_EQ(enter(1, like(1, 0.45F)), Undecided);
  EXPECT_EQ(person(1), 0);
}

TEST_F(Matching, AFailedCheckChangesOrClearsThePersonAtOnce) {
  enter(1, face(1));
  EXPECT_EQ(learn(1, face(2)), Enrolled);
  EXPECT_EQ(name(1), "Bob");
  EXPECT_EQ(learn(1, face(7), 0.3F), Refuted);
  EXPECT_EQ(person(1), 0);
}

TEST_F(Matching, TracksThatSwapFacesSwapNames) {
  enter(1, face(1));
  enter(2, face(2));
  EXPECT_EQ(matcher_.learn(TrackId{1}, face(2), viewOf(1)).rival, TrackId{2});
  EXPECT_EQ(person(1), 0);
  learn(2, face(1));
  learn(1, face(2));
  EXPECT_THAT((std::array{name(1), name(2)}), ElementsAre("Bob", "Ann"));
}

TEST_F(Matching, ANameGoesToTheNearerOfTwoAndReachesTracksThroughTheirPerson) {
  enter(1, like(1, 0.5F, 100));
  EXPECT_EQ(name(1), "Ann");
  enter(2, like(1, 0.7F, 101));
  EXPECT_THAT((std::array{name(1), name(2)}), ElementsAre("", "Ann"));
  for (int view = 0; view < 2; ++view)
    learn(2, like(1, 0.7F, 101));
  leave(2);
  enter(3, face(101));
  EXPECT_EQ(name(3), "Ann");
}

TEST_F(Matching, AnotherGalleryNamesTheSamePeopleAnew) {
  enter(1, face(5));
  enter(2, face(1));
  Gallery gallery;
  gallery.add("Eve", face(5));
  matcher_.roster().configure(gallery, {});
  EXPECT_THAT((std::array{name(1), name(2)}), ElementsAre("Eve", ""));
}

TEST_F(Matching, AnEndlessStreamForgetsStrangersFirst) {
  enter(1, face(1));
  leave(1);
  std::mt19937 random(1);
  for (int track = 2; track < 1200; ++track) {
    Embedding stranger;
    std::ranges::generate(stranger.values, [&] { return float(random() % 3) - 1; });
    ASSERT_EQ(enter(track, stranger.normalized()), Enrolled);
    matcher_.end(TrackId(track - 1));
  }
  EXPECT_EQ(matcher_.roster().size(), Roster::kMostPeople);
  EXPECT_EQ(enter(1, face(1)), Joined);
  EXPECT_EQ(person(1), 1);
}

TEST_F(Matching, NoOrderOfEventsGivesTwoTracksOnePersonOrOneName) {
  std::mt19937 random(1);
  std::array<bool, 5> inView{};
  int identified = 0;
  for (int event = 0; event < 20000; ++event) {
    if (event % 200 == 0) {
      (matcher_ = {}).roster().configure(annAndBob(), {});
      inView = {};
    }
    const int track = 1 + int(random() % 4);
    const auto what = random() % 10;
    if (what == 0)
      leave(track);
    else if (what == 1)
      matcher_.suspend(TrackId(track));
    else if (!inView.at(track) || what == 2)
      matcher_.begin(TrackId(track));
    else
      learn(track, like(int(random() % 4), float(random() % 11) / 10, 4 + int(random() % 3)),
            float(1 + random() % 4) / 4);
    inView.at(track) = what > 1;
    identified += int(person(track) != 0);
    for (int a = 1; a <= 4; ++a) {
      for (int b = 1; b < a; ++b) {
        ASSERT_TRUE(person(a) == 0 || person(a) != person(b)) << event;
        ASSERT_TRUE(name(a).empty() || name(a) != name(b)) << event;
      }
    }
  }
  EXPECT_GT(identified, 5000);
}

class Scheduling : public testing::Test {
 protected:
  /// Stripes, whose distance from others is 1 less the cosine of their difference in phase.
  static Thumbnail stripes(float phase) {
    Image<std::uint8_t> gray({130, 130});
    for (int y = 0; y < 130; ++y)
      std::fill_n(gray.row(y), 130, int(128 + 100 * std::sin(float(y) * 0.0967F + phase)));
    Image<std::uint8_t> scratch;
    return {Picture(gray.plane()), {15, 15, 100, 100}, scratch};
  }

  /// Runs for `frames`, and gives those on which there was an embedding.
  std::vector<int> run(int frames) {
    std::vector<int> embeddings;
    for (int frame = 0; frame < frames; ++frame) {
      const Thumbnail thumbnail = stripes(phase_ += drift_);
      trusted_ = schedule_.follow(40ms, box_, &thumbnail, crossing_) && trusted_;
      if (schedule_.overdue() >= 0s && schedule_.consider(view_)) {
        schedule_.embedded(matches_, true, 2s);
        embeddings.push_back(frame);
      }
    }
    return embeddings;
  }

  ViewSchedule schedule_;
  BoxF box_{0, 0, 100, 100};
  std::optional<View> view_ = viewOf(1);
  float phase_ = 0;
  float drift_ = 0;
  bool crossing_ = false;
  bool matches_ = true;
  bool trusted_ = true;
};

TEST_F(Scheduling, AQuietTrackIsEmbeddedAtOnceAndThenAtTheInterval) {
  EXPECT_THAT(run(110), ElementsAre(0, 50, 100));
  view_ = viewOf(0.2F);
  EXPECT_THAT(run(80), ElementsAre(testing::AllOf(testing::Ge(60), testing::Lt(65))));
  EXPECT_TRUE(trusted_);
}

TEST_F(Scheduling, FailuresAreRetriedLessAndLessButABetterViewAtOnce) {
  matches_ = false;
  view_ = viewOf(0.2F);
  EXPECT_EQ(run(250).size(), 7U);
  view_ = viewOf(0.6F);
  EXPECT_EQ(run(4).size(), 1U);
}

TEST_F(Scheduling, AJumpEndsTheTrust) {
  run(10);
  box_.x += 70;
  EXPECT_THAT(run(10), ElementsAre(0));
  EXPECT_FALSE(trusted_);
}

TEST_F(Scheduling, ASuddenChangeEndsTheTrust) {
  run(10);
  phase_ += 0.6F;
  EXPECT_THAT(run(10), ElementsAre(0));
  EXPECT_FALSE(trusted_);
}

TEST_F(Scheduling, ASlowChangeCallsForACheck) {
  run(10);
  drift_ = 0.1F;
  EXPECT_THAT(run(14), ElementsAre(8));
  drift_ = 0;
  EXPECT_THAT(run(30), ElementsAre(0)) << "The first may have been of a blend.";
  EXPECT_TRUE(trusted_);
}

TEST_F(Scheduling, ACrossingCallsForChecksAndWithoutThemEndsTheTrust) {
  run(10);
  crossing_ = true;
  EXPECT_THAT(run(15), ElementsAre(0, 6, 12));
  crossing_ = false;
  EXPECT_THAT(run(15), ElementsAre(3));
  EXPECT_TRUE(trusted_);
  crossing_ = true;
  view_.reset();
  run(15);
  EXPECT_FALSE(trusted_);
}

}  // namespace
}  // namespace spot::identity
