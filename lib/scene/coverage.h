// SPDX-License-Identifier: LGPL-2.1-or-later
// What has been searched for, where and when. Every producer of objects writes it, and trackers and
// redaction read it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.h"
#include "base/geometry.h"

namespace spot {

/// Stands for every label that is not named beside it.
inline constexpr char kAnyLabel[] = "";

struct LabelCoverage {
  std::string label = kAnyLabel;
  /// The whole picture has been searched up to this long before the frame. Absent if the search
  /// skipped the frame, gave up on it, or has not been everywhere since it did.
  std::optional<Duration> lag{};
  /// Where the answer holds for this very frame, so that no object means nothing is there.
  std::vector<BoxF> areas{};
  float minSize = 0;  ///< Smaller objects were not searched for.
  Duration period{};  ///< How long a search of the whole picture takes when all is well.

  /// All of a frame, searched now.
  static LabelCoverage whole(std::string label, Size size) {
    return {std::move(label), Duration::zero(), {BoxF::of(size)}};
  }

  bool operator==(const LabelCoverage&) const = default;
};

struct Coverage {
  std::vector<LabelCoverage> labels;

  /// Whatever the letter case. Null if nobody searches for the label.
  const LabelCoverage* find(std::string_view label) const;

  /// Takes in another producer's word. Each may find what the others cannot, so a label is covered
  /// only as far as all who search for it have come.
  void merge(const LabelCoverage& other);
  void merge(const Coverage& other);

  bool operator==(const Coverage&) const = default;
};

/// The parts that lie in one of `some` and in one of `others`.
std::vector<BoxF> commonAreas(const std::vector<BoxF>& some, const std::vector<BoxF>& others);

}  // namespace spot
