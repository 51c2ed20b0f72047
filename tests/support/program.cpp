// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/program.h"

#include <cstdio>
#include <exception>

int main(int argc, char** argv) try {
  spot::test::runProgram({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
