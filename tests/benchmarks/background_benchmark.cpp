// SPDX-License-Identifier: LGPL-2.1-or-later
// spotbackground at 1080p beside OpenCV's calls and stock `segmentation`, on one core.
//
// Usage: background-benchmark [CLIP]
#include <cstdio>
#include <opencv2/imgproc.hpp>

#include "background/segmenter.h"
#include "support/harness.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

using namespace background;

constexpr Size kSize{1920, 1080};
constexpr int kFrames = 40;

/// The least time for a frame, over passes that run forwards and backwards so as to have no cut.
double timePerFrame(int passes, auto work) {
  work(0);
  bool backwards = true;
  const double time = bestMilliseconds(passes, [&] {
    backwards = !backwards;
    for (int i = 1; i < kFrames; ++i)
      work(backwards ? kFrames - 1 - i : i);
  });
  return time / (kFrames - 1);
}

/// Leaves out the conversion of the mean to 8 bits, which absdiff would need on every frame.
double timeOpenCv(const Clip& clip) {
  const auto mat = [&](int frame) {
    const LumaPlane luma = clip.frames[frame].luma();
    return cv::Mat(luma.height, luma.width, CV_8U, const_cast<std::uint8_t*>(luma.data),
                   luma.stride);
  };
  cv::Mat mean;
  cv::Mat mask;
  const cv::Mat roundedMean = mat(0).clone();
  roundedMean.convertTo(mean, CV_32F);
  return timePerFrame(8, [&](int frame) {
    cv::absdiff(mat(frame), roundedMean, mask);
    cv::threshold(mask, mask, 15, 255, cv::THRESH_BINARY);
    cv::accumulateWeighted(mat(frame), mean, 0.7);
  });
}

double timeLibrary(const Clip& clip) {
  Segmenter segmenter;
  return timePerFrame(8, [&](int frame) {
    segmenter.analyze(clip.frames[frame].luma(), Range::Limited, kNominalFramePeriod, {});
  });
}

double timeElement(const char* line, const char* format, int passes,
                   const std::vector<BufferPtr>& frames) {
  Harness harness(line, videoCaps(kSize, format));
  return timePerFrame(passes, [&](int frame) {
    harness.push(BufferPtr(gst_buffer_copy(frames[frame].get())));
    if (!harness.pull())
      throw std::runtime_error(std::string(line) + " gave no frame: " + harness.error());
  });
}

void measureSpeed(const std::string& path) {
  const Clip clip = readClip(path, {.frames = kFrames, .size = kSize});
  if (clip.frames.size() < kFrames)
    throw std::runtime_error("The clip needs 40 frames.");
  std::vector<BufferPtr> yuv;
  std::vector<BufferPtr> rgba;
  Harness converter("videoconvert ! capsfilter caps=video/x-raw,format=RGBA", videoCaps(kSize));
  for (const OwnedFrame& frame : clip.frames) {
    yuv.push_back(toBuffer(frame));
    converter.push(toBuffer(frame));
    rgba.push_back(converter.pull());
  }
  pinToOneCore();
  cv::setNumThreads(1);

  const auto print = [](const char* what, double time, double peer) {
    std::printf("%-54s %8.3f ms %7.1fx\n", what, time, peer / time);
  };
  const auto printElement = [&](const char* line, double peer) {
    print(line, timeElement(line, "I420", 8, yuv), peer);
  };
  const double openCv = timeOpenCv(clip);
  print("OpenCV: absdiff, threshold, accumulateWeighted", openCv, openCv);
  print("Segmenter", timeLibrary(clip), openCv);
  printElement("spotbackground", openCv);
  printElement("spotbackground output=mask", openCv);

  const double stock = timeElement("segmentation", "RGBA", 1, rgba);
  std::puts("");
  print("segmentation, from RGBA", stock, stock);
  printElement("spotbackground mode=foreground", stock);
  printElement("spotbackground mode=foreground output=mask", stock);
  printElement("spotbackground mode=foreground objects=true", stock);
}

}  // namespace

void runProgram(const Arguments& arguments) {
  measureSpeed(arguments.empty() ? samplePath("vtest.avi") : arguments[0]);
}

}  // namespace spot::test
