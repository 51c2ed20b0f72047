// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <map>
#include <string>

namespace spot::command::camera {

using Keys = std::map<std::string, std::string>;

/// The KEY=VALUE lines of the group [camera], whose heading may be left out. Values are taken as
/// they stand, but for blanks and quotes around them. Throws Error, which never quotes a line.
Keys readKeyFile(const std::string& path);

}  // namespace spot::command::camera
