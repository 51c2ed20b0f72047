// SPDX-License-Identifier: LGPL-2.1-or-later
// The element that puts objects on the pictures, for the subcommands that let users choose it.
#pragma once

#include <string>

#include "command/subcommand.h"

namespace spot::command {

/// --find, --detector and --tracks.
const Options& finderOptions();

bool choosesFinder(const Arguments& arguments);

/// A spotter or a spotimport, as a launch line. Throws Error.
std::string finderFor(const Arguments& arguments);

}  // namespace spot::command
