// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/people.h"

#include <gmock/gmock.h>

namespace spot::search {
namespace {

using testing::ElementsAre;

/// What is left of `objects`, each as its label, its state and its width.
std::vector<std::string> fused(const std::vector<Object>& objects) {
  Scene scene;
  scene.size = {640, 480};
  scene.objects = objects;
  fusePeople(scene);
  std::vector<std::string> texts;
  texts.reserve(scene.objects.size());
  for (const Object& object : scene.objects) {
    texts.push_back(object.label + (object.state == ObjectState::Confirmed ? " " : "? ") +
                    std::to_string(rounded(object.box).width));
  }
  return texts;
}

Object body(float confidence = 0.9F) { return {{90, 92, 50, 100}, "person", confidence}; }
Object silhouette(const BoxF& box) { return {box, "motion"}; }

TEST(People, ConfirmsASilhouetteThatTheCascadeKnows) {
  EXPECT_THAT(fused({silhouette({100, 100, 32, 84}), body(0.1F)}), ElementsAre("person 32"));
}

TEST(People, BelievesNeitherAlone) {
  EXPECT_THAT(fused({silhouette({100, 100, 32, 84})}), ElementsAre("person? 32"));
  EXPECT_THAT(fused({body()}), ElementsAre("person? 30"));
  EXPECT_THAT(fused({body(0.1F), silhouette({300, 100, 4, 10})}), ElementsAre());
}

TEST(People, PicksABodyOutOfAGroupButNotOutOfABus) {
  EXPECT_THAT(fused({silhouette({100, 100, 90, 84}), body()}),
              ElementsAre("person? 90", "person 30"));
  EXPECT_THAT(fused({silhouette({50, 50, 400, 200}), body()}), ElementsAre("person? 400"));
}

TEST(People, LeavesOtherLabelsAlone) {
  EXPECT_THAT(fused({{{100, 100, 12, 12}, "face"}}), ElementsAre("face 12"));
}

}  // namespace
}  // namespace spot::search
