// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/landmark_detector.h"

#include <algorithm>

#include "base/ramp.h"
#include "network_detector/patch_verifier.h"
#include "scene/labels.h"

namespace spot::identity {
namespace {

constexpr network_detector::Patch kPatch{96, 1.6F};
constexpr double kLeastIou = 0.3;

// A view is good from the middle of each of these ranges.
constexpr float kLeastScore = 0.75F;
constexpr float kBestScore = 0.97F;
constexpr float kLeastSide = 22;
constexpr float kBestSide = 50;
constexpr float kLeastFrontality = 0.15F;
constexpr float kBestFrontality = 0.85F;

/// A second face in a photograph refuses it, so that must be beyond doubt.
constexpr float kSureScore = 0.82F;

/// The distance between the eyes, across the face, over that from the eyes to the mouth: about 1
/// from the front, and 0 in profile.
float frontalityOf(const Landmarks& landmarks) {
  const auto& [leftEye, rightEye, nose, leftLip, rightLip] = landmarks;
  const PointF across{rightEye.x - leftEye.x, rightEye.y - leftEye.y};
  const PointF down{(leftLip.x + rightLip.x - leftEye.x - rightEye.x) / 2,
                    (leftLip.y + rightLip.y - leftEye.y - rightEye.y) / 2};
  return (across.x * down.y - across.y * down.x) / std::max(down.x * down.x + down.y * down.y, 1.F);
}

View viewOf(const Object& face, Size picture) {
  return {face.box, face.landmarks.value_or(Landmarks{}), qualityOf(face, picture)};
}

}  // namespace

float qualityOf(const Object& face, Size picture) {
  const auto inside = [&](PointF point) { return BoxF::of(picture).contains(point); };
  if (!face.landmarks || !std::ranges::all_of(*face.landmarks, inside))
    return 0;
  return std::min({ramp(face.confidence, kLeastScore, kBestScore),
                   ramp(face.box.longerSide(), kLeastSide, kBestSide),
                   ramp(frontalityOf(*face.landmarks), kLeastFrontality, kBestFrontality)});
}

LandmarkDetector::LandmarkDetector()
    : network_(network_detector::loadNetworks(kFaceLabel).front()), runner_(network_->model()) {}

std::vector<Object> LandmarkDetector::detect(const Picture& picture, const BoxF& window,
                                             Size input) {
  return network_->find(runner_, picture, window, input, {}, network_->traits().faint);
}

std::optional<Object> LandmarkDetector::verify(const Picture& picture, const BoxF& box) {
  return network_detector::nearestTo(
      box, detect(picture, kPatch.around(box), {kPatch.side, kPatch.side}), kLeastIou);
}

std::optional<View> LandmarkDetector::find(const Picture& picture, const BoxF& box) {
  const std::optional<Object> face =
      box.longerSide() > kLeastSide ? verify(picture, box) : std::nullopt;
  const View view = face ? viewOf(*face, picture.size()) : View{};
  return view.quality > 0 ? std::optional(view) : std::nullopt;
}

std::vector<View> LandmarkDetector::findAll(const Picture& picture) {
  constexpr double kSameFace = 0.5;  // Of the smaller box.
  const Size size = picture.size();
  std::vector<View> views;
  // Each level leaves a margin, for a portrait that is cropped to the face.
  for (const float side : {96.F, 320.F, 1280.F}) {
    const float pitch = float(size.longerSide()) / side;
    const auto padded = [&](int length) {
      return (int(float(length) / pitch) / network::kLargestStride + 2) * network::kLargestStride;
    };
    const Size input{padded(size.width), padded(size.height)};
    const BoxF window =
        boxAround(BoxF::of(size).center(), float(input.width) * pitch, float(input.height) * pitch);
    for (const Object& candidate : detect(picture, window, input)) {
      const std::optional<Object> face = verify(picture, candidate.box);
      if (!face || face->confidence < kSureScore || face->box.longerSide() <= kLeastSide)
        continue;
      if (std::ranges::none_of(views, [&](const View& other) {
            return overlapCoefficient(other.box, face->box) > kSameFace;
          }))
        views.push_back(viewOf(*face, size));
    }
    if (pitch <= 1)
      break;
  }
  return views;
}

}  // namespace spot::identity
