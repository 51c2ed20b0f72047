// SPDX-License-Identifier: LGPL-2.1-or-later
// Any file is either refused or safe to run, also with only some of its output channels.
#include <cstdint>
#include <vector>

#include "base/error.h"
#include "network/runner.h"

namespace {

void run(std::string_view file, const std::vector<int>& keep) {
  using namespace spot::network;
  Runner runner(std::make_shared<Model>(file, "fuzz", keep));
  for (const spot::Size size : {spot::Size{32, 64}, spot::Size{64, 32}}) {
    const std::vector<std::uint8_t> bgr(kColors * size.width * size.height, 200);
    runner.run(bgr, size);
    if (!runner.finished())
      __builtin_trap();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const std::string_view file(reinterpret_cast<const char*>(data), size);
    run(file, {});
    run(file, {2, 0});
  } catch (const spot::Error&) {
    return 0;
  }
  return 0;
}
