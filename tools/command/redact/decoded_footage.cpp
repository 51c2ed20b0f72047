// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/decoded_footage.h"

#include <gst/app/gstappsink.h>

#include "base/error.h"
#include "base/map_frame.h"
#include "base/timeline.h"
#include "base/video_format.h"
#include "command/interruption.h"
#include "command/properties.h"

namespace spot::command {
namespace {

using two_pass::FrameNumber;

/// Decoding on is as quick as a seek this far ahead, which goes back to a key frame.
constexpr FrameNumber kLongestSkip = 250;

plugin::VideoFormat formatOf(GstSample* sample, GstVideoOrientationMethod orientation) {
  plugin::VideoFormat format{.orientation = orientation};
  if (!gst_video_info_from_caps(&format.info, gst_sample_get_caps(sample)))
    throw Error(Error::Kind::Stream, "A decoded frame cannot be read.");
  return format;
}

/// Keeps a buffer mapped for as long as its picture is in use.
class MappedPicture {
 public:
  MappedPicture(const plugin::VideoFormat& format, GstBuffer* buffer)
      : mapped_(format.info, buffer, GST_MAP_READ), frame_(format.describe(buffer)) {
    plugin::locateChannels(mapped_, frame_);
  }

  const Picture& picture() { return picture_.emplace(frame_); }

 private:
  plugin::MappedFrame mapped_;
  Frame frame_;
  std::optional<Picture> picture_;
};

Size shrunk(Size size, double mostPixels) {
  const double scale = std::sqrt(mostPixels / Box::of(size).area());
  const auto side = [&](int length) { return 2 * std::max(int(length * scale / 2), 1); };
  return scale < 1 ? Size{side(size.width), side(size.height)} : size;
}

std::optional<Duration> streamTimeOf(GstSample* sample) {
  return plugin::durationOf(gst_segment_to_stream_time(
      gst_sample_get_segment(sample), GST_FORMAT_TIME, gst_sample_get_buffer(sample)->pts));
}

}  // namespace

std::shared_ptr<const Picture> pictureOf(GstSample* sample, GstVideoOrientationMethod orientation) {
  const auto mapped =
      std::make_shared<MappedPicture>(formatOf(sample, orientation), gst_sample_get_buffer(sample));
  return {mapped, &mapped->picture()};
}

Mapping mappingOf(const Media& media) {
  return plugin::VideoFormat{media.info, media.orientation}.mapping();
}

BoxF shownBox(const Media& media, const two_pass::Sighting& sighting,
              two_pass::Analysis& analysis) {
  const Size size = analysis.record(sighting.frame).scene.size;
  return mappingOf(media).toPicture(rescaled(sighting.box, size, media.size()));
}

DecodedFootage::DecodedFootage(const Media& media, const two_pass::Analysis& analysis,
                               std::string activity, double mostPixels)
    : media_(media),
      analysis_(analysis),
      size_(shrunk(media.size(), mostPixels)),
      progress_(std::move(activity)) {}

std::shared_ptr<const Picture> DecodedFootage::picture(FrameNumber frame) {
  progress_.update(double(frame) / double(analysis_.frames()));
  if (!pipeline_)
    restart();
  if (frame < at_ || frame > at_ + kLongestSkip)
    seekTo(frame);
  while (at_ < frame)
    advance();
  return at_ == frame ? pictureOf(sample_.get(), media_.orientation) : nullptr;
}

void DecodedFootage::restart() {
  const std::string format = size_ == media_.size()
                                 ? "video/x-raw,format=" GST_SPOT_VIDEO_FORMATS
                                 : "video/x-raw,format=I420,width=" + std::to_string(size_.width) +
                                       ",height=" + std::to_string(size_.height);
  const ElementPtr chain = makeChain(
      "videoconvert ! videoscale add-borders=false ! videoconvert ! appsink name=sink sync=false "
      "max-buffers=2 enable-last-sample=false caps=" +
      launchValue(format));
  sink_ = childOf(chain.get(), "sink");
  source_.emplace(pipeline_.emplace(), media_);
  gst_element_link(source_->pictures(), pipeline_->add(chain.get()));
  gst_element_set_state(pipeline_->get(), GST_STATE_PLAYING);
  at_ = -1;
  advance();
}

/// Some demuxers land late, and some cannot seek at all.
void DecodedFootage::seekTo(FrameNumber frame) {
  const auto flags = GstSeekFlags(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE);
  for (FrameNumber lead = 2; origin_ && analysis_.timesRise() && lead < frame; lead *= 8) {
    const Duration time = *origin_ + analysis_.timeOf(frame - lead);
    // A flush while the pipeline is still on its way to PLAYING would leave the sink paused.
    gst_element_get_state(pipeline_->get(), nullptr, nullptr, 10 * GST_SECOND);
    if (!gst_element_seek_simple(sink_, GST_FORMAT_TIME, flags, time.count()))
      break;
    at_ = -1;
    advance();
    if (at_ <= frame)
      return;
  }
  if (at_ > frame)
    restart();
}

void DecodedFootage::advance() {
  sample_ = pull();
  const std::optional<Duration> time = sample_ ? streamTimeOf(sample_.get()) : std::nullopt;
  if (!origin_)
    origin_ = time;
  if (!sample_)
    at_ = analysis_.frames();
  else
    at_ = time && origin_ && analysis_.timesRise() ? analysis_.frameAfter(at_, *time - *origin_)
                                                   : at_ + 1;
}

/// Null at the end.
plugin::SamplePtr DecodedFootage::pull() {
  for (GstAppSink* sink = GST_APP_SINK(sink_);;) {
    throwIfInterrupted();
    // A copy, since the sink writes to its own sample when it is flushed.
    if (const plugin::SamplePtr sample{gst_app_sink_try_pull_sample(sink, 100 * GST_MSECOND)})
      return plugin::SamplePtr(gst_sample_copy(sample.get()));
    pipeline_->throwIfFailed();
    if (gst_app_sink_is_eos(sink))
      return nullptr;
  }
}

}  // namespace spot::command
