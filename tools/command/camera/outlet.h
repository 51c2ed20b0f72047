// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <string>
#include <vector>

#include "zones/report.h"

namespace spot::command::camera {

/// What a camera sees now.
struct Status {
  bool online = false;
  bool motion = false;
  /// How many are in the picture, for every label that is looked for. Empty until the first frame.
  std::map<std::string, int> counts{};
  std::vector<zones::Rule> rules{};  ///< Without their occupants.
  std::string snapshot{};            ///< A JPEG file, if there is one.

  bool operator==(const Status&) const = default;
};

/// Where a camera's events and status go: a file, or a broker. Calls come one at a time, on any
/// thread.
class Outlet {
 public:
  virtual ~Outlet() = default;

  /// `line` is a JSON object, with no line end.
  virtual void write(const std::string& line) = 0;
  virtual void show(const Status& /*status*/) {}
  /// Called often, on the main thread. Throws if the outlet can never work.
  virtual void poll() {}
  /// Delivers what is left, or says that it cannot.
  virtual void finish() {}
};

}  // namespace spot::command::camera
