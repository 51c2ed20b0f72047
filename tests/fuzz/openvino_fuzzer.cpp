// SPDX-License-Identifier: LGPL-2.1-or-later
// Any pair of files is either refused or safe to run. The first zero byte parts XML from weights.
#include <cstdint>
#include <vector>

#include "base/error.h"
#include "network/runner.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace spot::network;
  const std::string both(data, data + size);
  const std::size_t end = both.find('\0');
  try {
    Runner runner(std::make_shared<Model>(
        openvino::Files{both.substr(0, end), both.substr(end + 1)}, "fuzz"));
    const int side = std::max(runner.model().inputSide(), kLargestStride);
    runner.run(std::vector<std::uint8_t>(std::size_t(kColors) * side * side, 200), {side, side});
  } catch (const spot::Error&) {
    return 0;
  }
  return 0;
}
