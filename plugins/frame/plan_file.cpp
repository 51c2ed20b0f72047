// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/plan_file.h"

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "formats/json_writer.h"
#include "frame/pixel_cropper.h"
#include "framing/window.h"

namespace spot::plugin {
namespace {

constexpr char kLabel[] = "window";

std::int64_t numberOf(const VideoBuffer& frame, const GstSegment& segment, FrameCounter& frames) {
  if (!frame.timing().continues)
    frames.relocate();
  return frames.next(frame.timing(), segment, frame.format().framePeriod());
}

}  // namespace

PlanWriter::PlanWriter(std::string path) : path_(std::move(path)), file_(path_) { check(); }

void PlanWriter::await(const VideoBuffer& frame, const GstSegment& segment, bool cut) {
  formats::Record record;
  record.frame = numberOf(frame, segment, frames_);
  record.time = frame.timing().streamTime;
  record.duration = frame.timing().duration;
  record.timecode = timecodeOf(frame.get());
  record.scene.size = frame.size();
  record.scene.cut = cut;
  awaited_.push_back(
      {std::move(record), frame.mapping(), PixelCropper::gridOf(frame.format().info)});
}

void PlanWriter::write(PointF center, Size size) {
  auto& [record, mapping, grid] = awaited_.front();
  const Box window = framing::windowAround(mapping.toFrame(center), size, record.scene.size, grid);
  record.scene.crop = window;
  record.scene.objects = {{.box = toFloat(window), .label = kLabel, .id = TrackId(1)}};
  file_ << formats::jsonLine(record);
  awaited_.pop_front();
  check();
}

void PlanWriter::flush() {
  file_.flush();
  check();
}

void PlanWriter::check() {
  if (!file_) {
    throw Error(Error::Kind::File, "Cannot write " + path_ + ": " + g_strerror(errno) +
                                       ". Set plan to a file that can be written.");
  }
}

PlanReader::PlanReader(const std::string& path)
    : file_(formats::TrackFile::open(path, formats::Match::Auto, {.label = kLabel})) {}

std::optional<PointF> PlanReader::centerIn(const VideoBuffer& frame, const GstSegment& segment) {
  const Timing& timing = frame.timing();
  const Scene scene = file_
                          ->sceneAt({.frame = numberOf(frame, segment, frames_),
                                     .time = timing.streamTime,
                                     .duration = timing.duration,
                                     .timecode = timecodeOf(frame.get()),
                                     .size = frame.size(),
                                     .continues = timing.continues})
                          .value_or(Scene{});
  const auto window = std::ranges::find(scene.objects, kLabel, &Object::label);
  return window == scene.objects.end() ? std::nullopt : std::optional(window->box.center());
}

}  // namespace spot::plugin
