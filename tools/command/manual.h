// SPDX-License-Identifier: LGPL-2.1-or-later
// --help and the man page, from what the subcommands declare.
#pragma once

#include <string>
#include <vector>

#include "command/subcommand.h"

namespace spot::command {

std::string overview(const std::vector<Subcommand>& subcommands);
std::string help(const Subcommand& subcommand);
std::string manPage(const std::vector<Subcommand>& subcommands);

}  // namespace spot::command
