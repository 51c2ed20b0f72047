// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/timing.h"

#include <algorithm>
#include <utility>

#include "command/pads.h"

namespace spot::command {
namespace {

/// A stream that starts later is a piece of a longer recording, and is better begun at 0.
constexpr GstClockTime kLatestStart = GST_SECOND;

/// The one edit of a finished file's track that is not empty.
class Edit {
 public:
  Edit(const std::filesystem::path& path, size_t track)
      : file_(path, std::ios::in | std::ios::out),
        movie_(file_.boxesAt(file_.root(), {"moov", "mvhd"}).at(0)),
        tracks_(file_.boxesAt(file_.root(), {"moov", "trak"})),
        track_(tracks_.at(track)),
        list_(file_.boxesAt(track_, {"edts", "elst"}).at(0)),
        count_(file_.number(list_.begin + 4, 4)) {}

  void skip(Duration start) {
    file_.setNumber(field(1), ticksOf(start, file_.boxesAt(track_, {"mdia", "mdhd"}).at(0)));
    const uint64_t whole = file_.number(field(0));
    setLength(whole - std::min(ticksOf(start, movie_), whole));
  }

  void lastAtLeast(Duration length) {
    setLength(std::max(file_.number(field(0)), ticksOf(length, movie_)));
  }

 private:
  /// Its length is 0, and its start in the medium 1.
  IsoField field(size_t index) { return file_.timeIn(list_, 2 * (count_ - 1) + index, count_); }

  IsoField durationOf(const IsoBox& track) {
    return file_.timeIn(file_.boxesAt(track, {"tkhd"}).at(0), 2, 2);
  }

  /// In the time scale of a movie's or a medium's header.
  uint64_t ticksOf(Duration time, const IsoBox& header) {
    const uint64_t scale = file_.number(file_.timeIn(header, 2, 0).offset, 4);
    return gst_util_uint64_scale_round(time.count(), scale, GST_SECOND);
  }

  void setLength(uint64_t ticks) {
    const uint64_t delay = count_ > 1 ? file_.number(file_.timeIn(list_, 0, 1)) : 0;
    file_.setNumber(field(0), ticks);
    file_.setNumber(durationOf(track_), delay + ticks);
    uint64_t longest = 0;
    for (const IsoBox& each : tracks_)
      longest = std::max(longest, file_.number(durationOf(each)));
    file_.setNumber(file_.timeIn(movie_, 2, 1), longest);
  }

  BinaryFile file_;
  IsoBox movie_;
  std::vector<IsoBox> tracks_;
  IsoBox track_;
  IsoBox list_;
  size_t count_;
};

}  // namespace

void keepMatroskaTimes(GstPad* pad) {
  changeEvents(pad, GST_EVENT_SEGMENT, [](GstEvent* event) {
    GstSegment segment;
    gst_event_copy_segment(event, &segment);
    if (segment.start < kLatestStart && segment.base == 0)
      segment.start = segment.time = 0;
    return gst_event_new_segment(&segment);
  });
}

void hideDuration(GstPad* pad, IsoField duration) {
  watchBuffers(pad, [duration](GstPad*, GstBuffer* bytes) {
    const uint64_t at = duration.offset - GST_BUFFER_OFFSET(bytes);
    if (at < gst_buffer_get_size(bytes))
      gst_buffer_memset(bytes, at, 0, duration.size);
  });
}

Priming::Priming(GstPad* pad, size_t track) : track_(track) {
  watchBuffers(pad, [this](GstPad* watched, GstBuffer* buffer) { onBuffer(watched, buffer); });
}

void Priming::onBuffer(GstPad* pad, GstBuffer* buffer) {
  if (std::exchange(started_, true))
    return;
  std::optional<GstSegment> segment = segmentOn(pad);
  if (!segment || segment->base != 0 || GST_BUFFER_PTS(buffer) >= segment->start)
    return;
  length_ = Duration(segment->start - GST_BUFFER_PTS(buffer));
  segment->start = GST_BUFFER_PTS(buffer);
  gst_pad_push_event(pad, gst_event_new_segment(&*segment));
}

void Priming::writeEditList(const std::filesystem::path& path) const {
  if (length_ > Duration::zero())
    Edit(path, track_).skip(length_);
}

VideoLength::VideoLength(GstPad* pad) {
  watchBuffers(pad, [this](GstPad*, GstBuffer* picture) {
    if (!GST_BUFFER_PTS_IS_VALID(picture) || !GST_BUFFER_DURATION_IS_VALID(picture))
      return;
    start_ = std::min(start_, Duration(GST_BUFFER_PTS(picture)));
    end_ = std::max(end_, Duration(GST_BUFFER_PTS(picture) + GST_BUFFER_DURATION(picture)));
  });
}

void VideoLength::writeEditList(const std::filesystem::path& path) const {
  if (start_ < end_)
    Edit(path, 0).lastAtLeast(end_ - start_);
}

}  // namespace spot::command
