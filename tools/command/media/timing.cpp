// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/timing.h"

#include <algorithm>
#include <utility>

#include "command/elements.h"

namespace spot::command {
namespace {

/// A stream that starts later is a piece of a longer recording, and is better begun at 0.
constexpr GstClockTime kLatestStart = GST_SECOND;

/// In the time scale of a movie's or a medium's header.
uint64_t ticksOf(Duration time, BinaryFile& file, const IsoBox& header) {
  const uint64_t scale = file.number(file.timeIn(header, 2, 0).offset, 4);
  return gst_util_uint64_scale_round(time.count(), scale, GST_SECOND);
}

IsoField trackDuration(BinaryFile& file, const IsoBox& track) {
  return file.timeIn(file.boxesAt(track, {"tkhd"}).at(0), 2, 2);
}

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
  if (length_ == Duration::zero())
    return;
  BinaryFile file(path, std::ios::in | std::ios::out);
  const IsoBox movie = file.boxesAt(file.root(), {"moov", "mvhd"}).at(0);
  const std::vector<IsoBox> tracks = file.boxesAt(file.root(), {"moov", "trak"});
  const IsoBox& track = tracks.at(track_);
  const IsoBox edits = file.boxesAt(track, {"edts", "elst"}).at(0);
  const IsoField editDuration = file.timeIn(edits, 0, 1);
  const IsoField editStart = file.timeIn(edits, 1, 1);

  const uint64_t withPriming = file.number(editDuration);
  const uint64_t heard = withPriming - std::min(ticksOf(length_, file, movie), withPriming);
  file.setNumber(editStart, ticksOf(length_, file, file.boxesAt(track, {"mdia", "mdhd"}).at(0)));
  file.setNumber(editDuration, heard);
  file.setNumber(trackDuration(file, track), heard);
  uint64_t longest = 0;
  for (const IsoBox& each : tracks)
    longest = std::max(longest, file.number(trackDuration(file, each)));
  file.setNumber(file.timeIn(movie, 2, 1), longest);
}

}  // namespace spot::command
