// SPDX-License-Identifier: LGPL-2.1-or-later
// The boxes that the network detector wants to look at again.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "network_detector/network.h"

namespace spot::network_detector {

/// Upright, and the three ways in which the network must be shown a face that is not.
inline constexpr std::array<Orientation, 4> kRotations = {
    {{}, {true, true, false}, {false, true, true}, {true, false, true}}};

struct Candidate {
  /// A box whose object was not found again is remembered for this long.
  static constexpr Duration kPatience = std::chrono::milliseconds(400);

  Object object;
  Orientation turn;
  bool seen = false;
  Duration untilDue{};
  Duration sinceSeen{};
  Duration patience = kPatience;  ///< Runs out while it is not seen.
  bool cutOff = false;            ///< By the edge of the crop that it was found in.
};

class Candidates {
 public:
  Candidates(const Traits& traits, bool thorough) : traits_(traits), thorough_(thorough) {}

  std::span<Candidate> all() { return all_; }
  /// `changed` is whether anything in the picture has.
  void age(Duration elapsed, bool changed);
  void clear();
  /// What is worth a second view.
  float leastScore() const;

  /// A pass that re-detects known objects has been over `window`. What it found there comes next.
  void missIn(const BoxF& window);
  /// Takes in what one pass found.
  void offer(std::vector<Candidate> found);
  /// Takes in what a candidate's patches showed. Different candidates' may come at once.
  void take(Candidate& candidate, std::optional<Object> found, Pace pace) const;
  void dropRepeats();
  /// False if there were too many to keep.
  bool keepWithinLimit();

  /// Of the faces in this shot.
  Orientation commonTurn() const { return commonTurn_; }
  /// True if most of the faces are now turned in a way that is neither upright nor commonTurn().
  bool updateCommonTurn();

 private:
  Candidate* likeliest(const Object& object, size_t count);
  bool isNews(const Candidate& fresh, const Candidate& known) const;
  float rankingScore(const Candidate& candidate) const;

  const Traits& traits_;
  bool thorough_;
  std::vector<Candidate> all_;
  std::optional<Duration> shotAge_;
  Orientation commonTurn_;
};

}  // namespace spot::network_detector
