// SPDX-License-Identifier: LGPL-2.1-or-later
#include "frame/cropping.h"

#include "frame/cropped_metas.h"
#include "framing/window.h"

namespace spot::plugin {

void Cropping::submit(VideoBuffer buffer, PointF center) {
  const Box window = framing::windowAround(center, windowSize(), buffer.size(),
                                           PixelCropper::gridOf(buffer.format().info));
  scenes_.push(buffer.timing().time, buffer.scene().value_or(Scene{}), window);
  held_.push_back(std::move(buffer));
  while (!held_.empty() &&
         (scenes_.span() + held_.back().timing().duration > hold() || held_.size() > kMostHeld))
    releaseOldest();
}

void Cropping::drain() {
  while (!held_.empty())
    releaseOldest();
}

void Cropping::discard() {
  held_.clear();
  startShot();
  pointers_.clear();
}

void Cropping::releaseOldest() {
  const VideoBuffer input = std::move(held_.front());
  held_.pop_front();
  Scene scene = scenes_.pop(hold());
  const Box window = scene.crop.value_or(Box{});
  const Timing& timing = input.timing();
  GST_LOG_OBJECT(element_.owner(), "window at %d,%d at %" GST_TIME_FORMAT, window.x, window.y,
                 GST_TIME_ARGS(timing.streamTime.count()));
  pointers_.add({timing.runningTime.value_or(Duration{}), window, input.size()});

  VideoBuffer output(pixels_->crop(input.get(), input.format(), window), pixels_->format(), timing,
                     input.pace(), context_);
  // A frame that was not analysed must not seem to have been.
  const bool analysed = input.scene().has_value();
  cropMetas(input, window, output.get());
  if (analysed)
    output.setScene(std::move(scene));
  element_.output(std::move(output).release());
}

}  // namespace spot::plugin
