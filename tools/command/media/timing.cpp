// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/timing.h"

#include <algorithm>
#include <utility>

#include "command/elements.h"
#include "command/media/binary_file.h"

namespace spot::command {
namespace {

/// A stream that starts later is a piece of a longer recording, and is better begun at 0.
constexpr GstClockTime kLatestStart = GST_SECOND;

/// A field of a box whose times take 4 bytes in version 0, and 8 in version 1.
class Field {
 public:
  /// It follows the version and flags, `times` times and `words` other words.
  Field(BinaryFile& file, const IsoBox& box, size_t times, size_t words, bool isTime = true)
      : file_(file) {
    const size_t timeSize = file.number(box.begin, 1) == 1 ? 8 : 4;
    offset_ = box.begin + 4 + times * timeSize + words * 4;
    size_ = isTime ? timeSize : 4;
  }

  uint64_t get() const { return file_.number(offset_, size_); }
  void set(uint64_t value) const { file_.setNumber(offset_, size_, value); }

 private:
  BinaryFile& file_;
  uint64_t offset_;
  size_t size_;
};

/// In the time scale of a movie's or a medium's header.
uint64_t ticksOf(Duration time, BinaryFile& file, const IsoBox& header) {
  return gst_util_uint64_scale_round(time.count(), Field(file, header, 2, 0, false).get(),
                                     GST_SECOND);
}

Field trackDuration(BinaryFile& file, const IsoBox& track) {
  return {file, file.boxesAt(track, {"tkhd"}).at(0), 2, 2};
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
  const Field editDuration(file, edits, 0, 1);
  const Field editStart(file, edits, 1, 1);

  editStart.set(ticksOf(length_, file, file.boxesAt(track, {"mdia", "mdhd"}).at(0)));
  editDuration.set(editDuration.get() -
                   std::min(ticksOf(length_, file, movie), editDuration.get()));
  trackDuration(file, track).set(editDuration.get());
  uint64_t longest = 0;
  for (const IsoBox& each : tracks)
    longest = std::max(longest, trackDuration(file, each).get());
  Field(file, movie, 2, 1).set(longest);
}

}  // namespace spot::command
