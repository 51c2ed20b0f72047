// SPDX-License-Identifier: LGPL-2.1-or-later
#include "two_pass/extension.h"

#include <algorithm>
#include <utility>

#include "identity/thumbnail.h"
#include "scene/labels.h"
#include "tracking/particle_filter.h"
#include "tracking/tracker.h"

namespace spot::two_pass {
namespace {

using namespace std::chrono_literals;
using tracking::TargetFilter;

/// An object that is out of sight is looked for this long.
constexpr Duration kPatience = 400ms;
/// The furthest that an object's colours and its pattern may be from those that it began with.
constexpr float kMostColorDistance = 0.45F;
constexpr float kMostPatternDistance = 0.5F;
/// A pattern this close is the same object in another light, whatever its colours.
constexpr float kSamePattern = 0.2F;
/// Two boxes that overlap this much show one object.
constexpr double kSameObject = 0.3;

/// A fixed template. The tracker's own model learns, and so can drift onto whatever passes.
class AppearanceTemplate {
 public:
  AppearanceTemplate(const Picture& picture, const BoxF& box) : colors_(picture, box) {
    Image<std::uint8_t> scratch;
    pattern_ = {picture, box, scratch};
  }

  bool matches(const AppearanceTemplate& other) const {
    const bool sameColors = colors_.distance(other.colors_) <= kMostColorDistance;
    return pattern_.distance(other.pattern_) <= (sameColors ? kMostPatternDistance : kSamePattern);
  }

 private:
  tracking::Appearance colors_;
  identity::Thumbnail pattern_;
};

/// One extension, while it grows.
class Follower {
 public:
  explicit Follower(Extension& extension) : extension_(&extension), seen_(extension.start) {
    extension.boxes.clear();
    extension.lost.reset();
  }

  Extension* extension() const { return extension_; }

  /// Takes the tracker's `target` in `frame`, whose objects are `known`. False once it is over.
  bool take(FrameNumber frame, const Picture& picture, const Object& target, const Scene& known,
            const Analysis& analysis) {
    const Mapping& mapping = picture.mapping();
    const Sighting here{frame,
                        rescaled(mapping.toFrame(target.box), mapping.frameSize(), known.size)};
    inSight_ =
        target.confidence >= (inSight_ ? TargetFilter::kOutOfSight : TargetFilter::kPlainView) &&
        (!extension_->tracklet || matchesFirstTemplate({picture, target.box}));
    if (inSight_)
      seen_ = here;
    const bool gone = analysis.between(frame, seen_.frame) > kPatience;
    if (!extension_->tracklet) {
      takeUsersBox(here, gone, known.size);
      return true;
    }
    extension_->boxes.push_back(here.box);
    extension_->end = seen_;
    if (inSight_)
      extension_->met = trackAt(here, known);
    return !gone && extension_->met == TrackId::None;
  }

 private:
  bool matchesFirstTemplate(const AppearanceTemplate& now) {
    if (!first_)
      first_ = now;
    return first_->matches(now);
  }

  void takeUsersBox(const Sighting& here, bool gone, Size frame) {
    const bool left = gone && atEdge(seen_.box, frame);
    if (gone && !left && !extension_->lost)
      extension_->lost = seen_;
    // A tracker's box tends to shrink.
    const BoxF& given = extension_->start.box;
    const BoxF box = boxAround(here.box.center(), std::max(here.box.width, given.width),
                               std::max(here.box.height, given.height));
    extension_->boxes.push_back(left ? BoxF{} : box);
    extension_->end = {here.frame, extension_->boxes.back()};
  }

  TrackId trackAt(const Sighting& here, const Scene& known) const {
    const Tracklet& own = *extension_->tracklet;
    if (FrameRange{own.first.frame, own.last.frame}.contains(here.frame))
      return TrackId::None;
    const auto same = std::ranges::find_if(known.objects, [&](const Object& other) {
      return other.state == ObjectState::Confirmed && confusable(other.label, own.label) &&
             iou(other.box, here.box) >= kSameObject;
    });
    return same == known.objects.end() ? TrackId::None : same->id;
  }

  Extension* extension_;
  std::optional<AppearanceTemplate> first_;
  bool inSight_ = true;
  Sighting seen_;  ///< When it last was.
};

using Extensions = std::vector<Extension*>;

/// One way through the frames, following all that are in each at once.
class TrackingPass {
 public:
  TrackingPass(Direction direction, Analysis& analysis, Footage& footage)
      : direction_(direction), analysis_(analysis), footage_(footage) {}

  /// Follows those of its direction, within `bounds`. Gives the ones that went on beyond those.
  Extensions run(Extensions waiting, FrameRange bounds) {
    const int step = int(direction_);
    std::erase_if(waiting, [&](const Extension* one) { return one->direction != direction_; });
    std::ranges::stable_sort(waiting, {},
                             [&](const Extension* one) { return step * one->start.frame; });
    Extensions unfinished;
    for (auto next = waiting.begin(); next != waiting.end();) {
      FrameNumber frame = (*next)->start.frame;
      const FrameRange shot = analysis_.shotOf(frame);
      Duration elapsed{};
      do {
        const auto first = next;
        next =
            std::find_if(next, waiting.end(), [&](auto* one) { return one->start.frame != frame; });
        advance(frame, elapsed, {first, next});
        frame += step;
        elapsed = shot.contains(frame) ? analysis_.between(frame, frame - step) : 0s;
      } while (!followers_.empty() && shot.contains(frame) && bounds.contains(frame));
      for (const auto& [target, follower] : std::exchange(followers_, {})) {
        tracker_.remove(target);
        if (shot.contains(frame))
          unfinished.push_back(follower.extension());
      }
    }
    return unfinished;
  }

 private:
  void advance(FrameNumber frame, Duration elapsed, std::span<Extension* const> starting) {
    const std::shared_ptr<const Picture> picture = footage_.picture(frame);
    if (!picture)
      return skipFrame();
    const Scene known = analysis_.record(frame).scene;
    for (Extension* extension : starting) {
      const BoxF box = rescaled(extension->start.box, known.size, picture->mapping().frameSize());
      if (const TrackId target = tracker_.add(box, {}); target != TrackId::None)
        followers_.try_emplace(target, *extension);
    }
    Scene targets;
    targets.size = picture->size();
    tracker_.update(*picture, {elapsed > 0s ? elapsed : kNominalFramePeriod}, workers_, targets);
    std::map<TrackId, Follower> before = std::exchange(followers_, {});
    for (const Object& target : targets.objects) {
      if (before.at(target.id).take(frame, *picture, target, known, analysis_))
        followers_.insert(before.extract(target.id));
      else
        tracker_.remove(target.id);
    }
  }

  /// Each stays where it was.
  void skipFrame() {
    for (const auto& [target, follower] : followers_) {
      std::vector<BoxF>& boxes = follower.extension()->boxes;
      boxes.push_back(boxes.back());
    }
  }

  Direction direction_;
  Analysis& analysis_;
  Footage& footage_;
  tracking::Tracker tracker_{tracking::nativeFilters({}), {}};
  Workers workers_;
  std::map<TrackId, Follower> followers_;  ///< By the tracker's own ids.
};

}  // namespace

bool atEdge(const BoxF& box, Size frame) {
  constexpr float kReach = 0.25F;  // Of its size.
  const BoxF around = box.grown(kReach * box.width, kReach * box.height);
  return around.x < 0 || around.y < 0 || around.right() > float(frame.width) ||
         around.bottom() > float(frame.height);
}

// Most end soon. Those are followed a block at a time, both ways, within frames that are decoded
// once. The others start again, in one pass each way.
void extend(std::span<Extension> extensions, Analysis& analysis, Footage& footage,
            FrameNumber cached) {
  const FrameNumber block = std::max<FrameNumber>(cached / 8, 1);
  const FrameNumber reach = (cached - block) / 2;
  std::map<FrameNumber, Extensions> blocks;
  Extensions longer;
  for (Extension& extension : extensions)
    (extension.tracklet ? blocks[extension.start.frame / block * block] : longer)
        .push_back(&extension);

  FrameCache cache(footage, cached);
  std::array passes{TrackingPass(Direction::Backwards, analysis, cache),
                    TrackingPass(Direction::Forwards, analysis, cache)};
  for (const auto& [first, starting] : blocks) {
    const FrameRange bounds{std::max(first - reach, analysis.shotOf(first).first),
                            first + block + reach - 1};
    cache.picture(bounds.first);
    for (TrackingPass& pass : passes)
      std::ranges::copy(pass.run(starting, bounds), std::back_inserter(longer));
  }
  for (TrackingPass& pass : passes)
    pass.run(longer, {0, analysis.frames() - 1});

  for (Extension& extension : extensions) {
    extension.boxes.resize(std::abs(extension.end.frame - extension.start.frame) + 1);
    extension.boxes.front() = extension.start.box;
  }
}

}  // namespace spot::two_pass
