// SPDX-License-Identifier: LGPL-2.1-or-later
#include "effect/hiding.h"

#include <string>

#include "base/error.h"
#include "base/search_query.h"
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
             ". Check labels, and put spoteffect after spotter, spotdetect, spottrack or "
             "spotimport, "
             "ahead of any crop, flip, mixer or deinterlacer.";
    case Shortfall::Cause::Skipped:
      return "The search for " + label +
             " fell behind, or met more of them than it can take. Raise spotter's latency or "
             "detect::min-size, or give it more of the machine.";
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

void Hiding::submit(VideoBuffer buffer, std::optional<Scene> scene) {
  if (!scene && !element_.live())
    throw Error(Error::Kind::Stream, std::string("Cannot hide anything. ") + kNoObjectsWarning);
  if (scene && scene->cut)
    drain();
  redactor_.push(buffer.timing().elapsed, std::move(scene));
  held_.push_back(std::move(buffer));
  GST_LOG_OBJECT(element_.owner(), "holding %zu frames, up to %" GST_TIME_FORMAT, held_.size(),
                 GST_TIME_ARGS(held_.back().timing().streamTime.count()));
  while (!held_.empty() && oldestIsDue())
    releaseOldest();
}

void Hiding::drain() {
  while (!held_.empty())
    releaseOldest();
  redactor_.clear();
  unanswered_.clear();
}

void Hiding::discard() {
  held_.clear();
  redactor_.clear();
  unanswered_.clear();
  lastHiddenWhole_.reset();
}

bool Hiding::oldestIsDue() const {
  return redactor_.span() + held_.back().timing().duration > options_.hold ||
         held_.size() > kMostHeld;
}

void Hiding::releaseOldest() {
  const BoxF all = BoxF::of(held_.front().size());
  std::vector<redaction::Region> regions = {{all, all}};
  if (const std::optional<Shortfall> shortfall = finishSearch())
    report(*shortfall);
  else
    regions = redactor_.oldestRegions(options_.selection, options_.margin);

  VideoBuffer buffer = std::move(held_.front());
  held_.pop_front();
  redactor_.pop();
  GST_LOG_OBJECT(element_.owner(), "hiding %zu regions at %" GST_TIME_FORMAT, regions.size(),
                 GST_TIME_ARGS(buffer.timing().streamTime.count()));
  if (!regions.empty())
    concealer_.conceal(buffer.writablePixels(), regions, options_.style);
  element_.output(std::move(buffer).release());
}

/// Gives what is still missing of the oldest frame's search, after asking the detectors for it.
std::optional<Shortfall> Hiding::finishSearch() {
  std::optional<Shortfall> shortfall = redactor_.oldestShortfall(options_.selection);
  if (!shortfall || shortfall->cause != Shortfall::Cause::Unfinished ||
      unanswered_.contains(shortfall->label))
    return shortfall;
  if (held_.back().pace() != Pace::OnTime)
    return Shortfall{Shortfall::Cause::Skipped, shortfall->label};
  const VideoBuffer& last = held_[shortfall->lastFrame];
  GST_DEBUG_OBJECT(element_.owner(), "asking for a whole search of %" GST_TIME_FORMAT,
                   GST_TIME_ARGS(last.timing().streamTime.count()));
  redactor_.completeSearch(shortfall->lastFrame,
                           searchUpstream(element_.transform()->sinkpad, last));
  shortfall = redactor_.oldestShortfall(options_.selection);
  if (shortfall)
    unanswered_.insert(shortfall->label);
  return shortfall;
}

/// Of an oldest frame that is to be hidden whole. A file that another set-up would mend is refused.
void Hiding::report(const Shortfall& shortfall) {
  const Timing timing = held_.front().timing();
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
