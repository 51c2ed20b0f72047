// SPDX-License-Identifier: LGPL-2.1-or-later
// The array's tracker as an engine for the track life cycle. Not part of the installed API.
#pragma once

#include <memory>

#include "linear_array/counts.h"
#include "tracking/target_filter.h"

namespace spot::linear_array {

/// One WiCa camera, on which all the filters that it makes take turns.
class Engine {
 public:
  struct Cost {
    int turns = 0;  ///< One for each filter that was started or stepped.
    Counts counts;
  };

  static constexpr MachineConfig kMachine{};

  Engine();

  /// Throws Error for a model that the array cannot run, or more particles than it can hold. The
  /// filters may outlive the engine, and run on several threads at once.
  tracking::FilterFactory filters(const tracking::FilterOptions& options) const;

  /// What the filters have cost since the last call.
  Cost takeCost();

 private:
  class Filter;
  struct Ledger;

  std::shared_ptr<Ledger> ledger_;
};

}  // namespace spot::linear_array
