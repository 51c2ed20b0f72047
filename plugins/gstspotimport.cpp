// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-spotimport
 *
 * Puts the objects of a track file back on the video: JSON Lines from spotexport, found by stream
 * time or timecode and scaled to the frame, or MOTChallenge rows, found by frame number. Boxes
 * that were typed for only a few frames are followed in the picture from each to the next.
 *
 * ```
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotter ! spotexport ! \
 *     filesink location=tracks.jsonl
 * gst-launch-1.0 filesrc location=input.mp4 ! decodebin ! spotimport location=tracks.jsonl ! \
 *     spotoverlay ! videoconvert ! autovideosink
 * ```
 */
#include "gstspotimport.h"

#include <mutex>

#include "base/error.h"
#include "base/names_query.h"
#include "base/video_element.h"
#include "formats/track_file.h"
#include "scene/labels.h"
#include "search/foreign_detector.h"
#include "track_files/frame_stamps.h"
#include "tracking/keyframe_follower.h"

namespace spot::plugin {
namespace {

struct ImportSettings {
  std::string location;
  formats::Match match = formats::Match::Auto;
  formats::Follow follow = formats::Follow::Auto;
  std::string label = kDefaultLabel;
};

class Import : public Configured<ImportSettings, VideoElement> {
 public:
  using Configured::Configured;

  static void describe(ElementClass<Import>& element) {
    describeVideo(element);
    element.metadata("Object importer", "Filter/Metadata/Video",
                     "Puts the objects of a JSON Lines or MOT file on the video");
    element.text("location", "The track file; setting it again reads the file again",
                 &Settings::location);
    element.choice("match", "What ties a line of the file to a frame", &Settings::match,
                   "GstSpotImportMatch",
                   {{formats::Match::Auto, "auto", "The first of the others that the file has"},
                    {formats::Match::Time, "time", "Stream time"},
                    {formats::Match::Timecode, "timecode", "SMPTE timecode"},
                    {formats::Match::Frame, "frame", "The frame's number"}});
    element.choice("follow", "Whether to follow each id in the picture from one box to its next",
                   &Settings::follow, "GstSpotImportFollow",
                   {{formats::Follow::Auto, "auto", "If the file has boxes for only a few frames"},
                    {formats::Follow::Always, "always", "Whatever the file"},
                    {formats::Follow::Never, "never", "Take the file as it is"}});
    element.text("default-label", "The label of objects that have none, as in MOT files",
                 &Settings::label);
  }

 private:
  void configure(const Settings& next, const Names& /*changed*/) override {
    if (next.location.empty())
      throw Error(Error::Kind::Setting, "No track file is named. Set the location property.");
    file_ =
        formats::TrackFile::open(next.location, next.match,
                                 {next.follow, next.label, search::weightOfForeignScore, foldName});
    GST_INFO_OBJECT(owner(), "indexed %s", next.location.c_str());
    continues_ = false;
    warned_ = 0;
    postWarnings();
    const std::lock_guard lock(mutex_);
    names_ = file_->names();
  }

  void postWarnings() {
    for (const std::vector<std::string> warnings = file_->warnings(); warned_ < warnings.size();)
      warn(warnings[warned_++]);
  }

  bool answerQuery(GstQuery* query) override {
    const std::lock_guard lock(mutex_);
    return answerNames(query, names_);
  }

  void stop() override {
    file_.reset();
    frames_ = {};
    sawFrame_ = coveredFrame_ = false;
  }

  void process(VideoBuffer& buffer) override {
    const Timing& timing = buffer.timing();
    if (!timing.continues)
      frames_.relocate();
    else if (GST_BUFFER_IS_DISCONT(buffer.get()))
      frames_.countDropped(timing, format().framePeriod());
    const bool continues = std::exchange(continues_, true) && timing.continues;
    std::optional<Scene> imported =
        file_->sceneAt({.frame = frames_.next(timing, transform()->segment, format().framePeriod()),
                        .time = timing.streamTime,
                        .duration = timing.duration,
                        .timecode = timecodeOf(buffer.get()),
                        .size = buffer.size(),
                        .continues = continues,
                        .orientation = buffer.mapping().orientation()});
    if (!continues) {
      follower_.restart();
      postWarnings();
    }
    sawFrame_ = true;
    if (!imported) {
      GST_LOG_OBJECT(owner(), "no line for %" GST_TIME_FORMAT,
                     GST_TIME_ARGS(timing.streamTime.count()));
      return;
    }
    coveredFrame_ = true;
    if (const std::vector<Span>& spans = file_->spans(); !spans.empty()) {
      GST_LOG_OBJECT(owner(), "following %zu objects between keyframes", spans.size());
      follower_.update(buffer.picture(), {timing.elapsed, buffer.pace()}, spans, *imported);
    }
    if (const std::optional<Scene> upstream = buffer.scene())
      addUpstream(*imported, *upstream);
    buffer.setScene(std::move(*imported));
  }

  static void addUpstream(Scene& scene, const Scene& upstream) {
    const int first = int(scene.objects.size());
    for (Object object : upstream.objects) {
      object.parent += object.parent >= 0 ? first : 0;
      scene.objects.push_back(std::move(object));
    }
    scene.coverage.merge(upstream.coverage);
    scene.cut |= upstream.cut;
    scene.gradual |= upstream.gradual;
  }

  bool takeDownstreamEvent(GstEvent* event) override {
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS && sawFrame_ && !coveredFrame_)
      warn(settings().location + " covers no frame of this video. Check the file, and match.");
    return false;
  }

  std::unique_ptr<formats::TrackFile> file_;
  size_t warned_ = 0;  ///< Of the file's warnings.
  FrameCounter frames_;
  tracking::KeyframeFollower follower_;
  bool continues_ = false;  ///< The file was asked about the frame before.
  bool sawFrame_ = false;
  bool coveredFrame_ = false;

  std::mutex mutex_;  // Guards the next. No other lock is taken under it.
  std::vector<std::string> names_;
};

}  // namespace
}  // namespace spot::plugin

GST_SPOT_DEFINE_ELEMENT(spotimport, spot::plugin::Import, "GstSpotImport")
