// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/interruption.h"

#include <atomic>
#include <csignal>

namespace spot::command {
namespace {

std::atomic<int> caught = 0;

}  // namespace

void catchInterruptions() {
  struct sigaction action {};
  action.sa_handler = [](int number) { caught = number; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // A limit on a file's size then fails the write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // nohup's choice stands.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
}

int interruption() { return caught; }

void throwIfInterrupted() {
  if (interruption())
    throw Interrupted("Interrupted.");
}

}  // namespace spot::command
