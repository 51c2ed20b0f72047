// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/cpu_quota.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace spot {
namespace {

namespace fs = std::filesystem;

/// No limit is "max" in version 2 of control groups, and -1 in version 1.
std::optional<int> coresOf(const fs::path& group) {
  long quota = 0;
  long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0)
    return std::nullopt;
  return int((quota - 1) / period + 1);
}

}  // namespace

std::optional<int> coresInQuota(const std::string& root) {
  std::optional<int> least;
  std::ifstream groups(fs::path(root) / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    // Every ancestor's limit holds. In a container, the mount itself may be the process's group.
    const fs::path mount = fs::path(root) / "sys/fs/cgroup" / controllers;
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      if (const std::optional<int> cores = coresOf(mount / group))
        least = std::min(*cores, least.value_or(*cores));
      if (group.empty())
        break;
    }
  }
  return least;
}

}  // namespace spot
