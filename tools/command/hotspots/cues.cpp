// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/hotspots/cues.h"

#include "scene/names.h"

namespace spot::command {
namespace {

/// A spot rests while it overlaps its object this much: a shift of a ninth of its size.
constexpr double kRestingIou = 0.8;

bool rests(const Object& spot, const Object& object) {
  return spot.id == object.id && spot.label == object.label && spot.state == object.state &&
         sameIdentity(spot, object) && iou(spot.box, object.box) >= kRestingIou;
}

formats::ExportOptions asWebVtt() {
  formats::ExportOptions options;
  options.format = formats::ExportFormat::WebVtt;
  return options;
}

}  // namespace

void CueWriter::add(formats::Record frame) {
  if (cue_ && !frame.scene.cut &&
      std::ranges::equal(cue_->scene.objects, frame.scene.objects, rests)) {
    cue_->duration = frame.time + frame.duration - cue_->time;
    return;
  }
  endCue();
  cue_ = std::move(frame);
}

std::string CueWriter::finish() {
  endCue();
  return std::move(text_);
}

/// Before the first cue, an empty record makes the exporter write the file's header.
void CueWriter::endCue() {
  for (const std::string& piece : exporter_.write(cue_.value_or(formats::Record{}), asWebVtt()))
    text_ += piece;
}

}  // namespace spot::command
