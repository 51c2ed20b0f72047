// SPDX-License-Identifier: LGPL-2.1-or-later
// What to look for, when and where: all that is decided before a pixel is read.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "base/error.h"
#include "cascade_detector/classes.h"
#include "search/change_history.h"
#include "search/scan_plan.h"
#include "search/segmentation.h"

namespace spot::search {
namespace {

using namespace cascade_detector;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Size kPicture{333, 205};

background::Motion motionAt(const std::vector<PointF>& changes, std::uint64_t sequence = 0) {
  struct Planes {
    Image<std::uint8_t> counts{{(kPicture.width + 7) / 8, (kPicture.height + 7) / 8}};
    Image<std::uint32_t> integral{{counts.size().width + 1, counts.size().height + 1}};
  };
  const auto planes = std::make_shared<Planes>();
  const auto sums = planes->integral.plane();
  for (const PointF& change : changes)
    planes->counts.plane().at(int(change.x) / 8, int(change.y) / 8) = 1;
  for (int y = 1; y < sums.height; ++y) {
    for (int x = 1; x < sums.width; ++x) {
      sums.at(x, y) = planes->counts.row(y - 1)[x - 1] + sums.at(x - 1, y) + sums.at(x, y - 1) -
                      sums.at(x - 1, y - 1);
    }
  }
  return {1, sequence, kPicture, false, false, planes->counts.plane(), sums, {}, planes};
}

int timesIn(const std::vector<Box>& areas, int x, int y) {
  return int(std::ranges::count_if(areas, [&](const Box& area) {
    return area.contains({float(x), float(y)});
  }));
}

TEST(CascadeList, ReadsLabelsAndOptions) {
  EXPECT_THAT(
      parseCascadeList("frontalface_alt2,side=profileface:both,eye:in=face:mirrored,smile:opinion"),
      ElementsAre(CascadeEntry{"frontalface_alt2", "face", ""},
                  CascadeEntry{"profileface", "side", "", true, true},
                  CascadeEntry{"eye", "eye", "face", false, true},
                  CascadeEntry{"smile", "smile", "", true, false, true}));
}

TEST(CascadeList, KeepsPathsWhole) {
  EXPECT_THAT(parseCascadeList("/mes modèles/a=b:c/Cars.XML, van = ./x=1.xml:both"),
              ElementsAre(CascadeEntry{"/mes modèles/a=b:c/Cars.XML", "cars", ""},
                          CascadeEntry{"./x=1.xml", "van", "", true, true}));
}

TEST(CascadeList, ReadsAnUntidyListAsATidyOne) {
  EXPECT_EQ(parseCascadeList("\xEF\xBB\xBF fullbody : Both ;\r\n\r\n eye:IN = person,,"),
            parseCascadeList("fullbody:both,eye:in=person"));
}

TEST(CascadeList, NamesWhatIsWrong) {
  std::string tooLong;
  for (int i = 0; i <= kMostCascades; ++i)
    tooLong += "eye,";
  const std::pair<std::string, const char*> faults[] = {
      {"face=", "names no cascade"},
      {"eye:in=", "needs the label"},
      {"eye:in=eye", "inside itself"},
      {"a=eye:in=b,b=eye:in=a", "inside itself"},
      {"eye:opinion", "one must do the finding"},
      {"eye:mirorred", "eye:mirorred"},
      {tooLong, "more than 64"},
  };
  for (const auto& [list, message] : faults)
    EXPECT_THAT([&text = list] { loadClasses(text); }, ThrowsMessage<Error>(HasSubstr(message)));
}

TEST(CascadeList, PutsWholesBeforeParts) {
  const std::vector<ObjectClass> classes =
      loadClasses("eye:in=face,lbpcascade_frontalface,lbpcascade_profileface:both");
  ASSERT_EQ(classes.size(), 2);
  EXPECT_EQ(classes[0].label, "face");
  EXPECT_EQ(classes[0].variants.size(), 3);
  EXPECT_EQ(classes[1].parent, "face");
}

TEST(Segmentation, TakesEachWindowThatTouchesAChangeOnce) {
  std::mt19937 random(1);
  for (const int count : {0, 1, 2, 5, 40, 2000}) {
    std::vector<PointF> changes(count);
    for (PointF& change : changes)
      change = {float(random() % kPicture.width), float(random() % kPicture.height)};
    const background::Motion motion = motionAt(changes);
    for (const cascade::Level& level : cascade::pyramidLevels(kPicture, {14, 28}, 1.37)) {
      std::vector<Box> areas;
      appendChangedAreas(level, level.positions, motion, areas);
      int wrong = 0;
      for (int y = 0; y < level.positions.bottom(); ++y) {
        for (int x = 0; x < level.positions.right(); ++x) {
          const int times = timesIn(areas, x, y);
          wrong += times > 1 || (times == 0 && motion.changedIn(level.boxAt(x, y)) > 0);
        }
      }
      EXPECT_EQ(wrong, 0) << count << " changes at scale " << level.scale;
      EXPECT_EQ(areas.empty(), count == 0);
    }
  }
}

TEST(Segmentation, LeavesOutWhatIsFarFromAChange) {
  const cascade::Level level = cascade::Level::at(kPicture, {24, 24}, 1);
  std::vector<Box> areas;
  appendChangedAreas(level, level.positions, motionAt({{166, 102}}), areas);
  double windows = 0;
  for (const Box& area : areas)
    windows += area.area();
  EXPECT_LT(windows, 0.06 * level.positions.area());
}

TEST(ChangeHistory, AddsUpFrames) {
  ChangeHistory history;
  for (int frame = 0; frame < 4; ++frame) {
    const background::Motion motion = motionAt({{float(frame * 80), 0}}, frame);
    history.record(&motion, kPicture);
  }
  for (int frames = 1; frames <= 3; ++frames) {
    for (int frame = 0; frame < 4; ++frame)
      EXPECT_EQ(history.changesIn(frames)->changedIn({frame * 80, 0, 8, 8}), frame >= 4 - frames);
  }
  EXPECT_EQ(history.changesIn(4), nullptr);
}

TEST(ChangeHistory, KnowsWhenItHasMissedSomething) {
  const auto trustsAfter = [](const std::function<void(background::Motion&)>& damage) {
    ChangeHistory history;
    background::Motion motion = motionAt({});
    history.record(&motion, kPicture);
    ++motion.sequence;
    damage(motion);
    history.record(&motion, kPicture);
    return history.changesIn(1) != nullptr;
  };
  EXPECT_TRUE(trustsAfter([](background::Motion&) {}));
  EXPECT_FALSE(trustsAfter([](background::Motion& motion) { ++motion.sequence; }));
  EXPECT_FALSE(trustsAfter([](background::Motion& motion) { --motion.sequence; }));
  EXPECT_FALSE(trustsAfter([](background::Motion& motion) { ++motion.source; }));
  EXPECT_FALSE(trustsAfter([](background::Motion& motion) { motion.size.width *= 2; }));
}

/// Runs a schedule through a plan, and notes when each row of windows was last searched.
class Cycles {
 public:
  explicit Cycles(Duration period) : schedule_(period, 1s) {
    for (const Grid& grid : grids_)
      visits_.emplace_back(grid.positions.height);
  }

  FrameBudget step(Duration elapsed, Pace pace, const background::Motion* changes = nullptr) {
    now_ += elapsed;
    const FrameBudget budget = schedule_.next(elapsed, pace);
    const auto regions = plan_.plan(budget, changes);
    windows_ = 0;
    for (size_t i = 0; i < visits_.size(); ++i) {
      for (const Box& area : regions[i]) {
        std::fill_n(visits_[i].begin() + area.y, area.height, now_);
        windows_ += grids_[i].windowsIn(area);
      }
    }
    return budget;
  }

  double shareSearched() const { return double(windows_) / double(plan_.windowsPossible()); }
  Duration longestWait() const {
    Duration oldest = now_;
    for (const auto& rows : visits_)
      oldest = std::min(oldest, std::ranges::min(rows));
    return now_ - oldest;
  }

 private:
  std::vector<Level> levels_ = cascade::pyramidLevels(kPicture, {24, 24}, 1.25);
  std::vector<Grid> grids_{levels_.begin(), levels_.end()};
  ScanPlan plan_{grids_, SearchArea(kPicture, {}, {})};
  Schedule schedule_;
  std::vector<std::vector<Duration>> visits_;
  Duration now_ = 1h;
  std::int64_t windows_ = 0;
};

TEST(Schedule, SpreadsACycleEvenlyOverThePeriodAtAnyRate) {
  for (const Duration frame : {200ms, 40ms, 33ms, 16ms}) {
    Cycles search(400ms);
    EXPECT_EQ(search.step(frame, Pace::OnTime).lag, 0s);
    EXPECT_EQ(search.shareSearched(), 1);
    for (int i = 0; i < 100; ++i) {
      EXPECT_LT(search.step(frame, Pace::OnTime).lag.value(), 400ms + frame);
      EXPECT_NEAR(search.shareSearched(), inSeconds(frame) / 0.4, 0.01);
      EXPECT_LT(search.longestWait(), 400ms);
    }
  }
}

TEST(Schedule, NeverUnderstatesTheLag) {
  std::mt19937 random(2);
  for (const Duration period : {0ms, 300ms}) {
    Cycles search(period);
    int stated = 0;
    for (int i = 0; i < 500; ++i) {
      const Pace pace = i < 20               ? Pace::Late
                        : random() % 30 == 0 ? Pace::VeryLate
                                             : Pace(random() % 2);
      const FrameBudget budget = search.step(1ms * (10 + random() % 60), pace);
      if (search.longestWait() > 1h || pace == Pace::VeryLate) {
        ASSERT_FALSE(budget.lag);
      } else if (budget.lag) {
        ASSERT_GE(budget.lag, search.longestWait());
        ++stated;
      }
    }
    EXPECT_GT(stated, 200);
  }
}

TEST(Schedule, HasNoLagUntilItHasBeenEverywhereSinceASkip) {
  Cycles search(200ms);
  search.step(40ms, Pace::OnTime);
  search.step(40ms, Pace::VeryLate);
  for (int frame = 0; frame < 5; ++frame)
    EXPECT_FALSE(search.step(40ms, Pace::OnTime).lag);
  EXPECT_EQ(search.step(40ms, Pace::OnTime).lag, 200ms);
}

TEST(Schedule, ThinsOutWhileLateAndRecovers) {
  Cycles search(0s);
  search.step(40ms, Pace::OnTime);
  search.step(500ms, Pace::Late);
  EXPECT_LT(search.shareSearched(), 0.15);
  search.step(40ms, Pace::VeryLate);
  EXPECT_EQ(search.shareSearched(), 0);
  const FrameBudget budget = search.step(40ms, Pace::OnTime);
  EXPECT_EQ(budget.lag, 0s);
  EXPECT_EQ(budget.unseenFrames, 3);
}

TEST(Schedule, RefreshesAStillPicture) {
  const background::Motion still = motionAt({});
  for (const Duration period : {0ms, 320ms}) {
    Cycles search(period);
    search.step(40ms, Pace::OnTime);
    double cycles = 0;
    for (int i = 0; i < 200; ++i) {
      search.step(40ms, Pace::OnTime, &still);
      cycles += search.shareSearched();
      EXPECT_LE(search.longestWait(), 1s + 2 * period);
    }
    EXPECT_NEAR(cycles, 8s / 1s, 0.5);
  }
}

TEST(SearchArea, IsTheIncludedLessTheExcluded) {
  const std::vector<Box> include = {{-5, -5, 30, 30}, {10, 10, 40, 20}};
  const std::vector<Box> exclude = {{15, 15, 5, 5}, {40, 0, 500, 12}};
  const SearchArea area({45, 40}, include, exclude);
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 45; ++x)
      ASSERT_EQ(timesIn(area.pieces(), x, y), timesIn(include, x, y) && !timesIn(exclude, x, y));
  }
}

}  // namespace
}  // namespace spot::search
