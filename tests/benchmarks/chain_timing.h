// SPDX-License-Identifier: LGPL-2.1-or-later
// Times a chain of elements on raw frames, one frame at a time.
#pragma once

#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "support/harness.h"
#include "support/timing.h"

namespace spot::test {

struct ChainRun {
  std::vector<double> milliseconds;  ///< Processor time, for each frame.
  std::vector<Scene> scenes;
  double windowsPossible = 0;  ///< Means for a frame, if the chain has a spotdetect.
  double windowsEvaluated = 0;

  double mean() const {
    return std::reduce(milliseconds.begin(), milliseconds.end()) / double(milliseconds.size());
  }
};

/// Feeds every `every`th frame of the clip to `line`.
inline ChainRun timeChain(const std::string& line, const Clip& clip, size_t every = 1) {
  const auto rate = int(std::lround(1 / inSeconds(clip.period)));
  Harness harness(line, videoCaps(clip.frames[0].size(), "I420", rate));
  ChainRun run;
  for (size_t i = 0; i < clip.frames.size(); i += every) {
    BufferPtr buffer = toBuffer(clip.frames[i]);
    const double start = cpuMilliseconds();
    if (harness.push(std::move(buffer)) != GST_FLOW_OK)
      throw std::runtime_error(harness.error());
    buffer.reset(gst_harness_pull(harness.get()));
    run.milliseconds.push_back(cpuMilliseconds() - start);
    run.scenes.push_back(readScene(buffer.get()).value_or(Scene{}));
  }

  if (line.find("spot") != std::string::npos) {
    g_autoptr(GstStructure) stats = nullptr;
    g_object_get(harness.element("spotdetect"), "stats", &stats, nullptr);
    const auto mean = [&](const char* field) {
      return double(g_value_get_uint64(gst_structure_get_value(stats, field))) /
             double(run.scenes.size());
    };
    run.windowsPossible = mean("windows-possible");
    run.windowsEvaluated = mean("windows-evaluated");
  }
  return run;
}

/// facedetect complains of cascades that it does not need and no distribution has.
inline void silenceOpenCv() { g_setenv("OPENCV_LOG_LEVEL", "SILENT", FALSE); }

inline double geometricMean(std::span<const double> values) {
  double sum = 0;
  for (const double value : values)
    sum += std::log(value);
  return std::exp(sum / double(values.size()));
}

/// A file's name, or its folder's if the name is only "video".
inline std::string clipName(std::string path) {
  if (const size_t generic = path.rfind("/video."); generic != std::string::npos)
    path.resize(generic);
  return path.substr(path.rfind('/') + 1);
}

}  // namespace spot::test
