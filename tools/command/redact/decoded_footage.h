// SPDX-License-Identifier: LGPL-2.1-or-later
// An input's pictures, as lib/two_pass takes them.
#pragma once

#include <optional>
#include <string>

#include "command/console.h"
#include "command/media/source.h"
#include "two_pass/analysis.h"

namespace spot::command {

/// Decodes the frames that are asked for, and seeks past the others. It starts on the first
/// request.
class DecodedFootage : public two_pass::Footage {
 public:
  /// `media` has the frames of `analysis`, and both must outlive this. `activity` is for the
  /// progress bar. Frames are scaled down to `mostPixels`.
  DecodedFootage(const Media& media, const two_pass::Analysis& analysis, std::string activity,
                 double mostPixels = INFINITY);

  Size size() const override { return size_; }
  /// Throws Error and Interrupted.
  std::shared_ptr<const Picture> picture(two_pass::FrameNumber frame) override;

 private:
  void restart();
  void seekTo(two_pass::FrameNumber frame);
  void advance();
  plugin::SamplePtr pull();

  const Media& media_;
  const two_pass::Analysis& analysis_;
  Size size_;
  Progress progress_;
  std::optional<Source> source_;
  std::optional<Pipeline> pipeline_;  ///< After `source_`, so that it stops before that is gone.
  GstElement* sink_ = nullptr;
  std::optional<Duration> origin_;  ///< The stream time of the first frame.
  plugin::SamplePtr sample_;
  /// The number of `sample_`; -1 before the first, and the number of frames after the last.
  two_pass::FrameNumber at_ = -1;
};

/// It keeps the sample's buffer mapped. Throws Error.
std::shared_ptr<const Picture> pictureOf(
    GstSample* sample, GstVideoOrientationMethod orientation = GST_VIDEO_ORIENTATION_IDENTITY);

Mapping mappingOf(const Media& media);
/// In the picture as shown.
BoxF shownBox(const Media& media, const two_pass::Sighting& sighting, two_pass::Analysis& analysis);

}  // namespace spot::command
