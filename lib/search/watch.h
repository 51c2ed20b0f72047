// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>

#include "base/duration.h"
#include "scene/scene.h"
#include "search/judge.h"

namespace spot::search {

/// Something that is, or may be, an object, and what the looks at it so far add up to.
class Watch {
 public:
  /// Whether a first look has shown enough to come back to.
  static bool worthStarting(const Verdict& verdict);
  explicit Watch(const Verdict& first);

  void pass(Duration elapsed);
  bool dueForLook(Pace pace) const;
  void take(const Verdict& verdict);
  /// Takes over the history of another watch on the same object.
  void absorb(const Watch& other);

  /// Where it should be by now.
  Pose expected() const;
  bool seen() const { return misses_ == 0; }
  bool confirmed() const { return standing_ == Standing::Confirmed; }
  float belief() const { return belief_; }
  bool spent() const;
  /// Without a label; none if there is nothing to report.
  std::optional<Object> object() const;

 private:
  enum class Standing {
    Doubtful,
    Confirmed,
    Discredited,  ///< Confirmed once, but not borne out. It is watched lest it be found afresh.
  };

  void moveTo(const Pose& pose);

  Pose pose_;
  PointF velocity_;  ///< In pixels a second.
  float belief_;     ///< The mean of recent verdicts' odds.
  Standing standing_ = Standing::Doubtful;
  int misses_ = 0;  ///< Looks in a row that saw nothing.
  int looks_ = 1;
  Duration sinceLook_{};
  Duration sinceSeen_{};
  Duration credit_;  ///< For how much longer weak looks, or none, are put up with.
};

}  // namespace spot::search
