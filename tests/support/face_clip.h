// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <iosfwd>
#include <string>

#include "support/files.h"
#include "support/footage.h"

namespace spot::test {

/// Appends the frame, with no padding, as rawvideoparse reads it.
void writeI420(const OwnedFrame& frame, std::ostream& file);

/// A second or so of one shot of Megamind.avi, in which a large face stays in view. It is kept raw,
/// so that it is quick to play and to seek in.
class FaceClip {
 public:
  static constexpr Size kSize{360, 264};
  static constexpr int kFrames = 25;
  static constexpr PointF kFace{160, 125};  ///< A point of the face in every frame.

  static const FaceClip& get();

  const std::vector<OwnedFrame>& frames() const { return frames_; }
  /// Frame `index` of the clip played forwards and backwards without end.
  const OwnedFrame& toAndFro(int index) const;
  /// The start of a launch line that gives `frames` of I420 at 25 a second, going to and fro.
  std::string source(int frames = kFrames) const;

 private:
  FaceClip();

  std::vector<OwnedFrame> frames_;
  Scratch scratch_;
};

}  // namespace spot::test
