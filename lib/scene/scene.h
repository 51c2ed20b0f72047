// SPDX-License-Identifier: LGPL-2.1-or-later
// What is known about one frame. The objects meta carries it from element to element.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "scene/coverage.h"

namespace spot {

/// Counts from 1 and is never reused in a stream.
enum class TrackId : std::uint32_t { None = 0 };

/// Counts from 1 in a stream, and lasts across cuts, exits and returns.
enum class PersonId : std::uint32_t { None = 0 };

/// Only confirmed objects are shown and exported by default; redaction covers all three.
enum class ObjectState {
  Tentative,  ///< A track on probation, or a detection too weak to confirm one.
  Confirmed,
  Lost,  ///< A track out of sight; the box is where it is expected.
};

enum class ObjectOrigin {
  Detected,  ///< A detector saw it in this frame.
  Tracked,   ///< Carried here from earlier frames.
  Imported,  ///< Read from a file.
};

/// A face's eyes, the tip of its nose and the corners of its mouth, each pair from left to right in
/// the upright picture.
using Landmarks = std::array<PointF, 5>;

struct Object {
  BoxF box;
  std::string label;
  float confidence = 1;  ///< In 0..1.
  TrackId id = TrackId::None;
  int parent = -1;  ///< The index in Scene::objects of the object that this is a part of.
  ObjectState state = ObjectState::Confirmed;
  ObjectOrigin origin = ObjectOrigin::Detected;
  /// How far this detection goes to prove an object, where its confidence is no probability: 1 does
  /// by itself, and below 0 it speaks against one. 0 leaves that to the confidence.
  float weight = 0;
  /// The standard deviation of the box's place, as a share of its size. 0 is unknown.
  float boxError = 0;
  std::optional<Landmarks> landmarks{};  ///< Only where a detector saw them in this frame.
  /// Whose face it is. Both are empty until an embedding of this track has matched, and again from
  /// each loss of the track until another has.
  PersonId person = PersonId::None;
  std::string name{};  ///< The gallery's.

  bool operator==(const Object&) const = default;
};

/// After a gradual cut, both shots may show for this long.
inline constexpr Duration kLongestMix = std::chrono::seconds(1);

struct Scene {
  Size size;  ///< Of the frame or picture that all coordinates refer to.
  std::vector<Object> objects;
  Coverage coverage;
  bool cut = false;  ///< This frame starts a new shot.
  /// The cut is a dissolve, a wipe or a fade, so the frames on both sides of it show both shots.
  bool gradual = false;
  /// The window that this frame was cut from, in the pixels of the frame before it was reframed.
  std::optional<Box> crop{};

  std::vector<PointF> particles;  ///< A sample of the trackers' particles, for diagnostic views.

  bool operator==(const Scene&) const = default;
};

}  // namespace spot
