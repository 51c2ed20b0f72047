// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <span>
#include <vector>

#include "cascade/scanner.h"
#include "cascade/tile.h"

namespace spot::cascade {

/// Covers the areas of a scan with tiles that do not overlap. Jobs of one scale and step share
/// tiles, and so do areas that are close enough for one tile to be cheaper than two.
class Plan {
 public:
  /// A part of an area that starts and ends on a position.
  struct Part {
    int task;
    int job;
    Box box;
  };

  struct Task {
    Box positions;
    Size window{};  ///< Large enough for each of its jobs.
    Tile::Channels channels{};
    int firstPart = 0;
    int partCount = 0;
  };

  void make(std::span<const ScanJob> jobs);

  const std::vector<Task>& tasks() const { return tasks_; }
  /// Those of one job are together.
  std::span<const Part> partsOf(const Task& task) const {
    return std::span(parts_).subspan(task.firstPart, task.partCount);
  }

 private:
  void addLevel(std::span<const ScanJob> jobs, std::span<const int> indices);
  void addCell(std::span<Part> parts, Size window);

  std::vector<Task> tasks_;
  std::vector<Part> parts_;
  std::vector<int> order_;
};

}  // namespace spot::cascade
