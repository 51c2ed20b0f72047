// SPDX-License-Identifier: LGPL-2.1-or-later
// The main() of benchmarks and reports. Each takes --avx2, which keeps the kernels from using
// AVX-512, in the plugin too.
#pragma once

#include <string>
#include <vector>

namespace spot::test {

/// The command line, without the program's name.
using Arguments = std::vector<std::string>;

/// Each program defines this. What it throws is printed, and the exit status is then 1.
void runProgram(const Arguments& arguments);

}  // namespace spot::test
