// SPDX-License-Identifier: LGPL-2.1-or-later
// Any file is either refused or safe to run, also mirrored.
#include <array>
#include <cstdint>

#include "base/error.h"
#include "cascade/grouping.h"
#include "cascade/scanner.h"

namespace {

void run(const spot::cascade::Cascade& cascade) {
  const spot::Size size{cascade.window().width + 9, cascade.window().height + 4};
  spot::Image<std::uint8_t> picture(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      picture.row(y)[x] = std::uint8_t(x * x * 7 + y * y * 3 + x * y);
  const std::array levels{spot::cascade::Level::at(size, cascade.window(), 1, 1),
                          spot::cascade::Level::at(size, cascade.window(), 1, 2)};
  spot::Workers one(1);
  spot::cascade::groupHits(
      spot::cascade::Scanner().scan(picture.plane(), fullScanJobs(cascade, levels), one), 1, size);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const auto cascade =
        spot::cascade::Cascade::parse({reinterpret_cast<const char*>(data), size}, "fuzz");
    run(cascade);
    run(cascade.mirrored());
  } catch (const spot::Error&) {
    return 0;
  }
  return 0;
}
