// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/program.h"

#include <hwy/targets.h>

#include <cstdio>
#include <exception>

int main(int argc, char** argv) try {
  spot::test::Arguments arguments(argv + 1, argv + argc);
  if (std::erase(arguments, "--avx2") > 0)
    hwy::DisableTargets(HWY_AVX2 - 1);  // Better targets have lower bits.
  spot::test::runProgram(arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
