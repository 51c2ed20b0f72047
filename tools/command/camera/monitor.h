// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "command/camera/outlet.h"
#include "command/camera/settings.h"
#include "scene/scene.h"
#include "zones/report.h"

namespace spot::command::camera {

/// Keeps a camera's status and totals from one connection to the next, numbers its events, and
/// tells the outlets. For any thread.
class Monitor {
 public:
  Monitor(const Settings& settings, std::vector<std::unique_ptr<Outlet>> outlets);

  /// The camera is online, and shows this. Adds the totals of earlier connections to `rules`.
  void noteFrame(const Scene& scene, std::vector<zones::Rule>& rules);
  /// One of spotexport's lines.
  void noteEvent(std::string line);
  void noteMotion(bool moving);
  void noteSnapshot(std::string jpeg);
  /// Only while no frame is in the pipeline.
  void noteOffline(const std::string& reason);

  /// These two call the same on each outlet.
  void poll();
  void finish();

 private:
  zones::Rule summaryOf(const zones::Rule& rule, const Status& status) const;
  void announce(const char* event, const std::string& reason = {});
  void write(std::string line);
  void show(Status status);

  const Settings& settings_;

  std::mutex mutex_;  // Guards the rest. The outlets are called while it is held.
  std::vector<std::unique_ptr<Outlet>> outlets_;
  Status status_;
  std::vector<zones::Rule> earlier_;  ///< The totals up to this connection.
  std::string reason_;                ///< Why it is offline.
  std::uint64_t sequence_ = 0;
};

}  // namespace spot::command::camera
