// SPDX-License-Identifier: LGPL-2.1-or-later
// What every benchmark needs to time things side by side.
#pragma once

#include <sched.h>

#include <algorithm>
#include <ctime>
#include <limits>

namespace spot::test {

/// Holds this thread, and every thread that it starts from now on, to the core that it is on.
inline void pinToOneCore() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

/// Processor time that all threads of this process have used, or that of another `clock`.
inline double cpuMilliseconds(clockid_t clock = CLOCK_PROCESS_CPUTIME_ID) {
  timespec now{};
  clock_gettime(clock, &now);
  return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

/// The least processor time that `work` takes in `runs` runs.
template <typename Work>
double bestMilliseconds(int runs, Work&& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const double start = cpuMilliseconds();
    work();
    best = std::min(best, cpuMilliseconds() - start);
  }
  return best;
}

}  // namespace spot::test
