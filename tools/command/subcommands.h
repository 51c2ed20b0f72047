// SPDX-License-Identifier: LGPL-2.1-or-later
// Each is defined in the file of its name, and listed in main.cpp.
#pragma once

#include "command/subcommand.h"

namespace spot::command {

Subcommand redactSubcommand();
Subcommand peopleSubcommand();
Subcommand trackSubcommand();
Subcommand renderSubcommand();
Subcommand hotspotsSubcommand();
Subcommand cameraSubcommand();
Subcommand reframeSubcommand();

}  // namespace spot::command
