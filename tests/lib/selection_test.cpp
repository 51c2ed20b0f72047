// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/selection.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "lib/made_up_scenes.h"

namespace spot {
namespace {

using test::objectAt;
using test::sceneOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<int> shownIds(const Selection& selection, const Scene& scene) {
  std::vector<int> ids;
  for (const Object& object : selection.shownIn(scene))
    ids.push_back(int(object.id));
  return ids;
}

TEST(Selection, CombinesIdsLabelsAndSparedIds) {
  const Scene scene =
      sceneOf({objectAt(0, 1), objectAt(0, 2, "Upper Body"), objectAt(0, 3), objectAt(0, 0)});
  EXPECT_THAT(shownIds({}, scene), ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(shownIds({"3,1", "", ""}, scene), ElementsAre(1, 3));
  EXPECT_THAT(shownIds({"", "face", "3"}, scene), ElementsAre(1, 0));
  EXPECT_THAT(shownIds({"1,2", "car, upper body ", ""}, scene), ElementsAre(2));
  for (const char* typed : {"1;3", " 1 , 3 ,", "1 3", "<1,3>", "1\r\n3\r\n"})
    EXPECT_THAT(shownIds({typed, " ; ", " "}, scene), ElementsAre(1, 3)) << typed;
}

TEST(Selection, APartGoesWithItsParent) {
  Scene scene = sceneOf({objectAt(0, 1), objectAt(0, 0, "eye"), objectAt(0, 2)});
  scene.objects[1].parent = 0;
  EXPECT_THAT(shownIds({"", "", "1"}, scene), ElementsAre(2));
  EXPECT_THAT(shownIds({"1", "eye", ""}, scene), ElementsAre(0));
}

TEST(Selection, ShowsOnlyConfirmedObjectsInTheFrame) {
  Scene scene = sceneOf(
      {objectAt(-50, 1), objectAt(0, 2), objectAt(0, 3), objectAt(1280, 4), objectAt(NAN, 5)});
  scene.objects[1].state = ObjectState::Tentative;
  scene.objects[2].state = ObjectState::Lost;
  EXPECT_THAT(shownIds({}, scene), ElementsAre(1));
}

TEST(Selection, RefusesWhatIsNotAnId) {
  for (const char* typed : {"face", "0", "-1", "1.5", "1-3", "4294967296"})
    EXPECT_THAT([&] { Selection("", "", typed); },
                testing::ThrowsMessage<Error>(HasSubstr("spare-ids: \"")));
}

}  // namespace
}  // namespace spot
