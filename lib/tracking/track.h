// SPDX-License-Identifier: LGPL-2.1-or-later
// One target's life. Boxes are in picture coordinates.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scene/scene.h"
#include "tracking/appearance.h"
#include "tracking/target_filter.h"
#include "tracking/trajectory.h"

namespace spot::tracking {

/// The weight of one of a series of detections `interval` apart. The further apart they are, the
/// less likely they are to repeat one mistake.
float spacedOut(float weight, Duration interval);

/// On each frame: predict(), step(), follow(), then hit() or miss() if a detector searched,
/// review() and learn(). Only step() and learn() read pixels: they may be left out, and different
/// tracks' may run at once.
class Track {
 public:
  enum class Source { Detector, User };

  /// What the filter made of this frame.
  struct Measurement {
    BoxF box;  ///< With the filter's known drift taken off.
    float confidence = 0;
  };

  /// How other tracks bear on a measurement.
  enum class Occlusion {
    Clear,
    Partial,  ///< Another target is in its box, and must not be learned.
    Full,     ///< Its filter is following another target.
  };

  /// Begins with the `first` object, whose id it takes. `weight` is as for hit().
  Track(const Object& first, float weight, Source source, std::unique_ptr<TargetFilter> filter);

  TrackId id() const { return id_; }
  const std::string& label() const { return label_; }
  ObjectState state() const { return state_; }
  /// Since its last hit, or the start of the last whole search that missed it.
  Duration searchLag() const { return searchLag_; }
  bool givenByUser() const { return source_ == Source::User; }
  const BoxF& box() const { return trajectory_.box(); }
  const std::optional<Appearance>& appearance() const { return appearance_; }
  const std::optional<Measurement>& measurement() const { return measurement_; }
  Object object() const;
  /// As Trajectory::negativeLogLikelihood(), allowing that the filter may have slipped since the
  /// last hit.
  float negativeLogLikelihood(const BoxF& detection) const;

  /// The track that this is a part of.
  TrackId parent() const { return parent_; }
  void setParent(TrackId parent) { parent_ = parent; }

  void predict(Duration elapsed);
  void step(const Picture& picture);
  void follow(Occlusion occlusion);
  /// `weight` is as Object::weight, but always given.
  void hit(const Object& detection, float weight);
  /// A search that began `lag` ago has not found it.
  void miss(Duration lag);
  /// False if the track ends at a gradual cut. A pan or a zoom can pass for one, and nothing would
  /// find a user's target again, so that ends only if it fades from sight while it learns nothing.
  bool enterTransition();
  /// Moves on to the state that this frame calls for. False once the track has ended.
  bool review(Size picture, Duration memory);
  void learn(const Picture& picture);

  /// Carries on at `box` in a picture of another size. In one that is `turned`, its velocity is
  /// no longer known.
  void moveTo(const BoxF& box, bool turned);
  void sampleParticles(int most, std::vector<PointF>& centers) const;

 private:
  void weigh(const Object& detection, float weight);
  void fix(const Object& detection);
  bool predictable() const;
  float confidence() const;
  bool outOfSight(Size picture) const;
  void teachFilter(const Picture& picture);
  void teachAppearance(const Picture& picture);

  TrackId id_;
  TrackId parent_ = TrackId::None;
  std::string label_;
  PersonId person_;  ///< As the last detection gave it, until the track is lost; so is the name.
  std::string name_;
  Source source_;
  ObjectState state_ = ObjectState::Tentative;

  Trajectory trajectory_;
  Trajectory deadReckoning_;  ///< The same without what the filter has said since the last hit.
  std::optional<Appearance> appearance_;
  double appearanceSeconds_ = 0;  ///< How much has been learned into it.
  std::unique_ptr<TargetFilter> filter_;
  bool filterStarted_ = false;
  float filterConfidence_ = 1;
  Duration sinceStep_{};
  BoxF steppedAt_;        ///< Its box on the frame of the last step.
  Duration unseenFor_{};  ///< By the filter and the detector both.
  Duration lostFor_{};
  Duration transitionLeft_{};

  // This frame.
  Duration elapsed_{};
  std::optional<Measurement> measurement_;
  bool resting_ = false;  ///< Its filter was not stepped, and the measurement is the prediction.
  Occlusion occlusion_ = Occlusion::Clear;
  ObjectOrigin origin_ = ObjectOrigin::Tracked;

  // What the detector has said.
  float detectorConfidence_ = 0;
  bool calibrated_ = false;  ///< Its confidence is a probability.
  float evidence_ = 0;       ///< That the target is real; 1 confirms it.
  double coastingTime_;      ///< Seconds for which it is still shown without a hit. Hits earn them.
  double owed_ =
      0;            ///< Coasting time used since the detector last searched, due if it next misses.
  int misses_ = 0;  ///< In a row.
  Duration sinceFix_{};  ///< Since a detection last placed it.
  Duration sinceSearch_{};
  Duration searchLag_{};
  Duration sinceHit_{};
};

}  // namespace spot::tracking
