// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "command/redact/request.h"

namespace spot::command {

/// Redacts one video or photograph, and tells the user of it. For a folder it is called from
/// several threads at once. Throws Error and Interrupted.
void redactFile(const std::string& input, const std::string& output, const RedactRequest& request);

}  // namespace spot::command
