// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "network_detector/network.h"

namespace spot::identity {

/// A view is one face in one picture, located well enough to align it.
struct View {
  BoxF box;
  Landmarks landmarks{};
  float quality = 0;  ///< In 0..1: the worst of its score, its size and its pose.

  static constexpr float kGoodQuality = 0.5F;

  /// Poorer views resemble each other, whoever is in them. They may be compared with good ones,
  /// but never stand for a person.
  bool good() const { return quality >= kGoodQuality; }
};

/// 0 for a face that is too faint, small or turned to recognise. It must have landmarks.
float qualityOf(const Object& face, Size picture);

/// Gets landmarks from the face network, on a patch of a fixed size. A detector's own are coarser,
/// are on few frames, and cascades and track files have none.
class LandmarkDetector {
 public:
  /// Throws Error if the model is missing or damaged.
  LandmarkDetector();

  /// The face that `box` is on. None if its quality would be 0.
  std::optional<View> find(const Picture& picture, const BoxF& box);
  /// Each face of a still picture that is surely one, whatever its share of the picture.
  std::vector<View> findAll(const Picture& picture);

 private:
  std::vector<Object> detect(const Picture& picture, const BoxF& window, Size input);
  std::optional<Object> verify(const Picture& picture, const BoxF& box);

  std::shared_ptr<const network_detector::Network> network_;
  network::Runner runner_;
};

}  // namespace spot::identity
