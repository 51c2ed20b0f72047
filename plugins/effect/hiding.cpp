// SPDX-License-Identifier: LGPL-2.1-or-later
#include "effect/hiding.h"

#include <string>

#include "base/error.h"
#include "base/selection_properties.h"
#include "base/words.h"

namespace spot::plugin {
namespace {

using namespace std::chrono_literals;
using redaction::Shortfall;

/// Bounds memory where timestamps hardly advance.
constexpr size_t kMostHeld = 256;
/// A warning is repeated only after this long without its cause.
constexpr Duration kQuietPeriod = 5s;

std::string causeAndRemedy(const Shortfall& shortfall, Duration hold) {
  const std::string label = shortfall.label == kAnyLabel ? "objects" : quoted(shortfall.label);
  switch (shortfall.cause) {
    case Shortfall::Cause::NoDetector:
      return "Nothing upstream searches for " + label +
             ". Check labels and spotter's find, and put spoteffect after spotter, spotdetect, "
             "spottrack or spotimport, ahead of any crop, flip, mixer or deinterlacer.";
    case Shortfall::Cause::Skipped:
      return "The search for " + label +
             " fell behind, or met more of them than it can take. Raise spotter's latency or "
             "detect::min-size, set thorough=false, or give it more of the machine.";
    case Shortfall::Cause::Unfinished:
      break;
  }
  if (shortfall.holdNeeded > hold) {
    return "A search for " + label + " takes up to " + std::to_string(shortfall.holdNeeded / 1ms) +
           " ms. Set hold=" + std::to_string(shortfall.holdNeeded.count()) +
           " or more, run the detector more often, or use spotter.";
  }
  return "The search for " + label +
         " broke off, as at the end of a shot, and the detector cannot finish it. Run it on every "
         "frame, or use spotter.";
}

}  // namespace

void Hiding::submit(VideoBuffer buffer) {
  std::optional<Scene> scene;
  if (buffer.scene())
    scene = buffer.pictureScene();
  if (!scene && !element_.live())
    throw Error(Error::Kind::Stream, std::string("Cannot hide anything. ") + kNoObjectsWarning);
  if (scene && scene->cut && !scene->gradual)
    drain();
  redactor_.push(buffer.timing().elapsed, buffer.picture(), std::move(scene));
  held_.push_back(std::move(buffer));
  GST_LOG_OBJECT(element_.owner(), "holding %zu frames, up to %" GST_TIME_FORMAT, held_.size(),
                 GST_TIME_ARGS(held_.back().timing().streamTime.count()));
  while (!held_.empty() && oldestIsDue())
    releaseOldest();
}

void Hiding::drain() {
  while (!held_.empty())
    releaseOldest();
  redactor_.startShot();
}

void Hiding::discard() {
  held_.clear();
  redactor_.startShot();
  lastHiddenWhole_.reset();
}

bool Hiding::oldestIsDue() const {
  return redactor_.span() + held_.back().timing().duration > options_.hold ||
         held_.size() > kMostHeld;
}

void Hiding::releaseOldest() {
  const std::optional<Shortfall> shortfall = redactor_.oldestShortfall(options_.selection);
  redaction::Masks masks = redactor_.pop(options_.selection, options_.masks);
  if (shortfall) {
    report(*shortfall);
    const BoxF all = BoxF::of(held_.front().size());
    masks = {{{all, all}}, {}};
  }

  VideoBuffer buffer = std::move(held_.front());
  held_.pop_front();
  GST_LOG_OBJECT(element_.owner(), "hiding %zu regions and sparing %zu at %" GST_TIME_FORMAT,
                 masks.regions.size(), masks.keptClear.size(),
                 GST_TIME_ARGS(buffer.timing().streamTime.count()));
  if (!masks.regions.empty())
    concealer_.conceal(buffer.writablePixels(), masks.regions, options_.style, masks.keptClear);
  element_.output(std::move(buffer).release());
}

/// Of an oldest frame that is to be hidden whole. A file that another set-up would fix is refused.
void Hiding::report(Shortfall shortfall) {
  const Timing timing = held_.front().timing();
  // A late stream's search takes longer than its period, which a longer hold would not fix.
  if (shortfall.cause == Shortfall::Cause::Unfinished && element_.live() && shortfall.stretched)
    shortfall.cause = Shortfall::Cause::Skipped;
  const std::string text = "The frame at " + std::to_string(timing.streamTime / 1ms) +
                           " ms was not searched. " + causeAndRemedy(shortfall, options_.hold);
  GST_DEBUG_OBJECT(element_.owner(), "%s", text.c_str());
  const bool brokeOff =
      shortfall.cause == Shortfall::Cause::Unfinished && shortfall.holdNeeded <= options_.hold;
  if (!brokeOff && !element_.live()) {
    discard();
    throw Error(Error::Kind::Stream, text);
  }
  if (!lastHiddenWhole_ || timing.time - *lastHiddenWhole_ > kQuietPeriod)
    element_.warn("Hiding the whole picture. " + text);
  lastHiddenWhole_ = timing.time;
}

}  // namespace spot::plugin
