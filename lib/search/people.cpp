// SPDX-License-Identifier: LGPL-2.1-or-later
#include "search/people.h"

#include <span>

#include "background/moving_objects.h"
#include "scene/labels.h"
#include "scene/placement.h"

namespace spot::search {
namespace {

constexpr const char* kSilhouette = background::kMotionLabel;

/// The part of the full-body cascade's window that the body fills.
constexpr float kBodyWidth = 0.6F;
constexpr float kBodyHeight = 0.85F;
/// In pixels: the cascade can vouch for no smaller body.
constexpr float kLeastHeight = 20;
/// Height over width of one upright person, from a long stride to standing side on.
constexpr float kSquattest = 1.7F;
constexpr float kThinnest = 5;
/// A body and a silhouette that overlap by this much are the same person.
constexpr double kAgreement = 0.4;
/// A body in a group lies this much inside the group's silhouette, and has this much of its height.
constexpr double kShareInGroup = 0.7;
constexpr float kHeightInGroup = 0.65F;
/// The cascade's confidence from which it is believed with no silhouette of the body's own.
constexpr float kSureBody = 0.3F;
/// Bounds the time to compare each body with each silhouette.
constexpr size_t kMostSilhouettes = 1000;

struct Score {
  float confidence;
  ObjectState state;
};

constexpr Score kBothAgree = {0.9F, ObjectState::Confirmed};
constexpr Score kBodyInGroup = {0.45F, ObjectState::Confirmed};
constexpr Score kShapeOnly = {0.4F, ObjectState::Tentative};
constexpr Score kDoubtful = {0.2F, ObjectState::Tentative};

bool isUpright(const BoxF& box) {
  return box.height >= kSquattest * box.width && box.height <= kThinnest * box.width;
}

void rate(Object& object, Score score) {
  object.label = kPersonLabel;
  object.confidence = score.confidence;
  object.state = score.state;
  object.weight = 0;
}

/// Lets a body speak for the silhouette that it lies in. False if it adds nothing of its own.
bool placeBody(Object& body, std::span<Object* const> silhouettes) {
  const bool sure = body.confidence >= kSureBody;
  BoxF& box = body.box;
  box = boxAround(box.center(), kBodyWidth * box.width, kBodyHeight * box.height);
  for (Object* const silhouette : silhouettes) {
    const BoxF& shape = silhouette->box;
    if (isUpright(shape) && iou(shape, box) >= kAgreement) {
      rate(*silhouette, kBothAgree);
      return false;
    }
    if (intersection(shape, box).area() >= kShareInGroup * box.area()) {
      rate(body, sure ? kBodyInGroup : kDoubtful);
      return box.height >= kHeightInGroup * shape.height;
    }
  }
  // A person who stands still fades into the background, and is then kept by the cascade alone.
  rate(body, kDoubtful);
  return sure;
}

}  // namespace

void fusePeople(Scene& scene) {
  std::vector<Object*> silhouettes;
  std::vector<Object*> bodies;
  for (Object& object : scene.objects) {
    if (object.label == kPersonLabel) {
      bodies.push_back(&object);
    } else if (object.label == kSilhouette) {
      rate(object, isUpright(object.box) ? kShapeOnly : kDoubtful);
      if (object.box.height < kLeastHeight)
        object.box = {};
      else if (silhouettes.size() < kMostSilhouettes)
        silhouettes.push_back(&object);
    }
  }
  for (Object* const body : bodies) {
    if (!placeBody(*body, silhouettes))
      body->box = {};
  }
  std::vector<LabelCoverage>& labels = scene.coverage.labels;
  if (const auto motion = std::ranges::find(labels, kSilhouette, &LabelCoverage::label);
      motion != labels.end()) {
    LabelCoverage people = std::move(*motion);
    labels.erase(motion);
    people.label = kPersonLabel;
    scene.coverage.merge(people);
  }
  clipScene(scene);  // Removes what was emptied.
}

}  // namespace spot::search
