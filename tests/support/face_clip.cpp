// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/face_clip.h"

#include <fstream>

#include "support/pipeline.h"

namespace spot::test {

void writeI420(const OwnedFrame& frame, std::ostream& file) {
  for (int c = 0; c < 3; ++c) {
    const LumaPlane plane = frame.plane(c);
    for (int y = 0; y < plane.height; ++y)
      file.write(reinterpret_cast<const char*>(plane.row(y)), plane.width);
  }
}

FaceClip::FaceClip()
    : frames_(readClip(samplePath("Megamind.avi"), {.frames = kFrames, .first = 5, .size = kSize})
                  .frames) {}

const FaceClip& FaceClip::get() {
  static const FaceClip clip;
  return clip;
}

const OwnedFrame& FaceClip::toAndFro(int index) const {
  constexpr int kCycle = 2 * kFrames - 2;
  return frames_[std::min(index % kCycle, kCycle - index % kCycle)];
}

std::string FaceClip::source(int frames) const {
  const std::string path = scratch_.path(std::to_string(frames) + ".i420");
  if (!std::ifstream(path)) {
    std::ofstream file(path, std::ios::binary);
    for (int i = 0; i < frames; ++i)
      writeI420(toAndFro(i), file);
  }
  return "filesrc location=" + quoted(path) +
         " ! rawvideoparse format=i420 framerate=25/1 width=" + std::to_string(kSize.width) +
         " height=" + std::to_string(kSize.height);
}

}  // namespace spot::test
