// SPDX-License-Identifier: LGPL-2.1-or-later
// The runner as a C library, so that network_benchmark.py can time it beside ONNX Runtime.
#include <algorithm>
#include <cstdint>

#include "network/runner.h"

using spot::network::Runner;

extern "C" {

/// Null if there is no such model.
const char* findModel(const char* fileName) {
  static std::string path;
  path = spot::network::findModel(fileName).value_or("");
  return path.empty() ? nullptr : path.c_str();
}

Runner* openRunner(const char* path) { return new Runner(spot::network::Model::load(path)); }

void closeRunner(Runner* runner) { delete runner; }

void runOnBgr(Runner* runner, const std::uint8_t* bgr, int width, int height) {
  runner->run({bgr, std::size_t(3) * width * height}, {width, height});
}

/// On the top left of a 1920x1080 I420 frame, shrunk by `factor`.
void runOnFrame(Runner* runner, std::uint8_t* i420, float factor, int width, int height) {
  constexpr int kLuma = 1920 * 1080;
  spot::Frame frame;
  frame.crop = {0, 0, 1920, 1080};
  frame.model = spot::ColorModel::Yuv;
  frame.range = spot::Range::Limited;
  frame.channels = {
      {{i420, 1920}, {i420 + kLuma, 960, 1, 1, 1}, {i420 + kLuma * 5 / 4, 960, 1, 1, 1}}};
  runner->run(spot::Picture(frame), {0, 0, width * factor, height * factor}, {width, height});
}

/// Head by head, cell by cell.
void copyOutputs(const Runner* runner, float* out) {
  for (const spot::network::Head& head : runner->heads())
    for (int y = 0; y < head.rows; ++y)
      for (int x = 0; x < head.columns; ++x)
        out = std::ranges::copy(head.cell(x, y), out).out;
}
}
