// SPDX-License-Identifier: LGPL-2.1-or-later
// SIGINT, SIGTERM and SIGHUP only ask the work to stop, so that it can tidy up.
#pragma once

#include <stdexcept>

namespace spot::command {

/// Not an Error, so that it passes whoever reports a bad file and goes on.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void catchInterruptions();

/// The signal that has come, or 0.
int interruption();

/// For long work outside a pipeline.
void throwIfInterrupted();

}  // namespace spot::command
