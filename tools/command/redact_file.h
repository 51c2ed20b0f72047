// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "command/subcommand.h"

namespace spot::command {

/// Redacts one video or photograph, and returns its summary. For a folder it is called from several
/// threads at once. Throws Error and Interrupted.
std::string redactFile(const std::string& input, const std::string& output,
                       const Arguments& arguments);

}  // namespace spot::command
