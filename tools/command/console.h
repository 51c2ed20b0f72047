// SPDX-License-Identifier: LGPL-2.1-or-later
// All that the command tells its user. It goes to stderr, from any thread; stdout is for data.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "base/duration.h"

namespace spot::command {

void setQuiet(bool quiet);

/// For a summary and the like. --quiet leaves it out.
void inform(const std::string& text);
void warn(const std::string& text);
/// For a part of the job that failed while the rest goes on: the exit status will not be 0.
void reportFailure(const std::string& text);
bool anyFailure();

/// As "1:02:03.4" or "2:03.4".
std::string clockTime(Duration time);
/// As "1 frame" or "2 frames".
std::string counted(size_t count, const std::string& noun);
/// As "a, b and c".
std::string listed(const std::vector<std::string>& items);
/// In quotes, and safe to print on a terminal.
std::string shown(const std::filesystem::path& path);

/// A bar with the time left, if stderr is a terminal. While one exists, later ones show nothing.
class Progress {
 public:
  explicit Progress(std::string activity);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// `share` is from 0 to 1.
  void update(double share);
  /// For work of unknown length.
  void update(Duration done);

 private:
  void show(const std::string& state);

  std::string activity_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace spot::command
