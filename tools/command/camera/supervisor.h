// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>

#include "command/camera/line_file.h"
#include "command/camera/monitor.h"
#include "command/camera/settings.h"
#include "command/camera/snapshots.h"
#include "command/camera/source.h"
#include "command/pipeline.h"

namespace spot::command::camera {

/// Keeps a camera connected to the analysis, and the analysis to a monitor.
class Supervisor {
 public:
  /// Throws Error.
  Supervisor(const Settings& settings, Monitor& monitor);

  /// Until it is interrupted, or out of connections. Throws Error for what no retry would fix.
  void run();

 private:
  void setProperties();
  void connectProbes();
  /// Returns why the last connection ended.
  Disconnection keepConnected();
  Disconnection connect();
  void wait(Duration time);
  void finish(const std::string& reason);

  const Settings& settings_;
  Monitor& monitor_;
  std::optional<LineFile> frames_;
  std::optional<Snapshots> snapshots_;
  ElementPtr analysis_;
  Pipeline pipeline_;
};

}  // namespace spot::command::camera
