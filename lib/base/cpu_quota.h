// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <string>

namespace spot {

/// The cores' worth of time that Linux's control groups allow this process, rounded up, if they
/// limit it: a container's CPU limit, or systemd's CPUQuota. `root` holds `proc` and `sys`.
std::optional<int> coresInQuota(const std::string& root = "/");

}  // namespace spot
