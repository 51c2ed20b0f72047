// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/names.h"

#include <gmock/gmock.h>

#include "scene/selection.h"

namespace spot {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Object object(int id, const char* label, const char* name = "", int parent = -1) {
  return {.box = {0, 0, 9, 9}, .label = label, .id = TrackId(id), .parent = parent, .name = name};
}

Selection choosing(const char* names, const char* ids = "") {
  return {ids, "", "", NameList::parse(names)};
}

Selection sparing(const char* names) { return {"", "", "", {}, NameList::parse(names)}; }

std::vector<int> selected(const Selection& selection, std::vector<Object> objects) {
  Scene scene;
  scene.size = {100, 100};
  scene.objects = std::move(objects);
  std::vector<int> ids;
  for (const Object& shown : selection.shownIn(scene))
    ids.push_back(int(shown.id));
  return ids;
}

TEST(NameList, IsReadAsTyped) {
  for (const char* typed : {"Ada Lovelace,O'Brien", " Ada Lovelace ; O'Brien,",
                            "\xEF\xBB\xBF\"Ada Lovelace\"\r\nO'Brien\r\n"})
    EXPECT_THAT(NameList::parse(typed).names(), ElementsAre("Ada Lovelace", "O'Brien")) << typed;
  EXPECT_THAT(NameList::parse("\"King, Jr.\", Bo").names(), ElementsAre("King, Jr.", "Bo"));
  EXPECT_THAT(NameList::parse(" , \"\"").names(), IsEmpty());
}

TEST(IdentityChanges, TellsOfEachChangeOnce) {
  IdentityChanges changes;
  std::vector<std::string> told;
  for (const char* name : {"", "Ada", "Ada", "Bo", "", "", "Bo"}) {
    Scene scene;
    scene.objects = {object(1, "face", name), object(0, "face", name)};
    for (const Object& changed : changes.update(scene))
      told.push_back(changed.name);
  }
  EXPECT_THAT(told, ElementsAre("Ada", "Bo", "", "Bo"));
}

TEST(SelectionByName, ChoosesThoseWithTheNameOrTheId) {
  const std::vector faces{object(1, "face", "Ada"), object(2, "face", "Bo"), object(3, "face")};
  EXPECT_THAT(selected(choosing("ADA"), faces), ElementsAre(1));
  EXPECT_THAT(selected(choosing("ada", "3"), faces), ElementsAre(1, 3));
  EXPECT_THAT(selected(choosing("Ad"), faces), IsEmpty());
  EXPECT_THAT(selected(sparing("bo"), faces), ElementsAre(1, 3));
  EXPECT_THAT(selected({"1,2", "", "", {}, NameList::parse("Bo")}, faces), ElementsAre(1));
}

TEST(SelectionByName, AFaceNamesItsPartsAndItsBody) {
  const std::vector objects{object(1, "person"), object(2, "face", "Ada", 0),
                            object(3, "eye", "", 1), object(4, "person")};
  EXPECT_THAT(selected(choosing("Ada"), objects), ElementsAre(1, 2, 3));
  EXPECT_THAT(selected(sparing("Ada"), objects), ElementsAre(4));
}

TEST(SelectionByName, ABodyWithTwoFacesIsChosenForEitherAndSparedForNeither) {
  const std::vector objects{object(1, "person"), object(2, "face", "Ada", 0),
                            object(3, "face", "", 0)};
  EXPECT_THAT(selected(choosing("Ada"), objects), ElementsAre(1, 2));
  EXPECT_THAT(selected(sparing("Ada"), objects), ElementsAre(1, 3));
}

TEST(SelectionByName, AnswersForOneIdOrName) {
  const Selection selection("1", "", "2", NameList::parse("Ada"), NameList::parse("Bo"));
  EXPECT_TRUE(selection.choosesId(TrackId(1)) && !selection.choosesId(TrackId(2)));
  EXPECT_TRUE(selection.sparesId(TrackId(2)) && !selection.sparesId(TrackId(1)));
  EXPECT_TRUE(selection.choosesName("ada") && !selection.choosesName("Bo"));
  EXPECT_TRUE(selection.sparesName("BO") && !selection.sparesName(""));
  EXPECT_TRUE(selection.choosesByName() && !selection.choosesAll());
  EXPECT_TRUE(sparing("Bo").choosesAll() && !sparing("Bo").choosesByName());
}

}  // namespace
}  // namespace spot
