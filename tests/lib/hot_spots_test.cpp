// SPDX-License-Identifier: LGPL-2.1-or-later
#include "interaction/hot_spots.h"

#include <gtest/gtest.h>

#include "lib/made_up_scenes.h"

namespace spot::interaction {
namespace {

using namespace std::chrono_literals;
using test::objectAt;
using test::sceneOf;

TEST(HotSpots, PicksTheFrameOnScreenAndItsSmallestObject) {
  HotSpots spots;
  EXPECT_EQ(spots.onScreen(0ms), nullptr);
  for (const Duration time : {40ms, 80ms, 400ms})
    spots.add({time, 40ms, sceneOf({{.box = {0, 0, 500, 500}, .label = "body"}, objectAt(100)})});
  EXPECT_EQ(spots.onScreen(59ms)->runningTime, 40ms);
  EXPECT_EQ(spots.onScreen(61ms)->runningTime, 80ms);
  EXPECT_EQ(spots.onScreen(std::nullopt)->runningTime, 400ms);
  EXPECT_EQ(spots.onScreen(80ms)->objectAt({150, 150}, {})->label, "face");
  EXPECT_EQ(spots.onScreen(80ms)->objectAt({50, 50}, {})->label, "body");
  EXPECT_EQ(spots.onScreen(80ms)->objectAt({500, 50}, {}), std::nullopt);
}

TEST(HotSpots, ForgetsTheOldest) {
  HotSpots spots;
  for (size_t frame = 0; frame <= HotSpots::kMostRemembered; ++frame)
    spots.add({frame * 40ms, 40ms, {}});
  EXPECT_EQ(spots.onScreen(0ms)->runningTime, 40ms);
}

}  // namespace
}  // namespace spot::interaction
