// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/movers.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace spot::background {
namespace {

using namespace std::chrono_literals;

/// Bounds the time to compare each blob with each mover.
constexpr size_t kMostBlobs = 256;
/// From one picture to the next, a thing's area changes by less than this factor; or by twice that
/// while it comes into view.
constexpr float kMostGrowth = 2.5F;
/// In its own lengths a second.
constexpr float kTopSpeed = 8;

constexpr Duration kShortestPath = 230ms;
constexpr Duration kLongestPath = 2s;
/// How far a thing must go: in pixels, and as a share of its side.
constexpr float kLeastTravel = 3;
constexpr float kLeastTravelOfSide = 0.1F;

/// A swarm is this many blobs in each picture of this time, with this share of the area or more.
constexpr int kLeastSwarm = 5;
constexpr Duration kSwarmMemory = 500ms;
constexpr float kLeastPeer = 1.F / 6;

float distance(PointF a, PointF b) { return std::hypot(a.x - b.x, a.y - b.y); }
float factorBetween(float a, float b) { return std::max(a, b) / std::min(a, b); }

/// The mover that `blob` most likely continues, or the end.
auto predecessorOf(const Blob& blob, std::vector<Mover>& movers, Duration elapsed) {
  auto best = movers.end();
  float reach = blob.box.longerSide() * std::clamp(kTopSpeed * float(inSeconds(elapsed)), .5F, 2.F);
  for (auto mover = movers.begin(); mover != movers.end(); ++mover) {
    const Blob& last = mover->blob();
    if (std::abs(last.centroid.x - blob.centroid.x) >= reach)
      continue;
    const float apart = distance(last.centroid, blob.centroid);
    const bool emerges = hull(last.box, blob.box) == blob.box;
    if (apart < reach && factorBetween(last.area, blob.area) < (emerges ? 2 : 1) * kMostGrowth) {
      reach = apart;
      best = mover;
    }
  }
  return best;
}

/// Movers that have run into `mover` to make `blob` shift its centroid, though nothing has moved.
/// So it is with a thing that sets off, and the gap that it leaves in the background.
void takeInMerged(Mover& mover, const Blob& blob, std::span<const Mover> others) {
  const PointF own = mover.blob().centroid;
  float area = mover.blob().area;
  PointF moment;
  for (const Mover& other : others) {
    const Blob& part = other.blob();
    if (!blob.box.contains(part.centroid))
      continue;
    area += part.area;
    moment.x += part.area * (part.centroid.x - own.x);
    moment.y += part.area * (part.centroid.y - own.y);
  }
  for (Mover::Fix& fix : mover.path) {
    fix.blob.centroid.x += moment.x / area;
    fix.blob.centroid.y += moment.y / area;
  }
}

/// The end of a mover's path, which grows back in time.
class Stretch {
 public:
  explicit Stretch(const Blob& last)
      : first_(last), last_(last), leastArea_(last.area), mostArea_(last.area) {}

  void prepend(const Blob& blob) {
    const float step = distance(blob.centroid, first_.centroid);
    ++steps_;
    length_ += step;
    longestStep_ = std::max(longestStep_, step);
    leastArea_ = std::min(leastArea_, blob.area);
    mostArea_ = std::max(mostArea_, blob.area);
    first_ = blob;
  }

  /// It goes one way and onto new ground. A blob that flickers, joins another or wears away also
  /// has a centroid that moves.
  bool advances() const {
    constexpr float kStraight = 0.7F;
    constexpr float kJump = 0.7F;
    const float net = netTravel();
    return steps_ > 1 &&
           net >= std::max(kLeastTravel, kLeastTravelOfSide * std::sqrt(last_.area)) &&
           net >= kStraight * length_ && longestStep_ < kJump * net && frontTravel() >= net / 2;
  }

  bool keepsItsSize() const {
    constexpr float kSteadyArea = 1.8F;
    return mostArea_ <= kSteadyArea * leastArea_;
  }

  /// Upright, sideways and in short steps. Flakes are round, or drawn out along their way.
  bool walks() const {
    constexpr float kUpright = 1.5F;
    constexpr float kSideways = 0.8F;
    return last_.box.height >= kUpright * last_.box.width && longestStep_ <= last_.box.width / 2 &&
           std::abs(last_.centroid.x - first_.centroid.x) >= kSideways * netTravel();
  }

 private:
  float netTravel() const { return distance(first_.centroid, last_.centroid); }

  /// Of the side of the box that leads.
  float frontTravel() const {
    const float dx = last_.centroid.x - first_.centroid.x;
    const float dy = last_.centroid.y - first_.centroid.y;
    const BoxF &from = first_.box, &to = last_.box;
    if (std::abs(dx) > std::abs(dy))
      return dx > 0 ? to.right() - from.right() : from.x - to.x;
    return dy > 0 ? to.bottom() - from.bottom() : from.y - to.y;
  }

  Blob first_;
  Blob last_;
  int steps_ = 0;
  float length_ = 0;
  float longestStep_ = 0;
  float leastArea_;
  float mostArea_;
};

bool anyStretchOf(const Mover& mover, const auto& passes) {
  Stretch stretch(mover.blob());
  for (auto fix = mover.path.rbegin() + 1; fix != mover.path.rend(); ++fix) {
    stretch.prepend(fix->blob);
    if (mover.path.back().time - fix->time >= kShortestPath && passes(stretch))
      return true;
  }
  return false;
}

}  // namespace

bool Movers::inSwarm(const Blob& blob, bool alike) const {
  if (blob.area > kLargestFlake * Box::of(recent_.back().foreground.size).area())
    return false;
  std::ptrdiff_t peers = 0;
  for (const Sighting& sighting : recent_) {
    peers += std::ranges::count_if(sighting.foreground.blobs, [&](const Blob& other) {
      return other.moving && other.area > kLeastPeer * blob.area &&
             (!alike || other.shade == blob.shade);
    });
  }
  return peers >= kLeastSwarm * std::ssize(recent_);
}

bool Movers::relit() const {
  return std::ranges::any_of(recent_, [](const Sighting& seen) { return seen.foreground.relit; });
}

/// The more that could pass for a thing, the more is asked of one.
bool Movers::travels(const Mover& mover) const {
  if (!anyStretchOf(mover, [](const Stretch& stretch) { return stretch.advances(); }))
    return false;
  const Blob& blob = mover.blob();
  const bool cluttered = recent_.back().foreground.wet && inSwarm(blob, false);
  const bool mayBeFlake = blob.shade == Blob::Shade::Mixed ? cluttered : inSwarm(blob, true);
  const bool inDoubt = cluttered || mayBeFlake || relit();
  return anyStretchOf(mover, [&](const Stretch& stretch) {
    return stretch.advances() && (!inDoubt || stretch.keepsItsSize()) &&
           (!mayBeFlake || stretch.walks());
  });
}

std::span<const Mover> Movers::follow(Foreground foreground, Duration elapsed, float leastArea) {
  now_ += elapsed;
  std::ranges::stable_sort(foreground.blobs, std::greater(), &Blob::area);
  foreground.blobs.resize(std::min(foreground.blobs.size(), kMostBlobs));
  recent_.push_back({std::move(foreground), now_});
  while (now_ - recent_.front().time > kSwarmMemory)
    recent_.pop_front();

  std::vector<Mover> earlier = std::exchange(all_, {});
  for (const Blob& blob : recent_.back().foreground.blobs) {
    // A thing is followed while it is still coming into view.
    if (blob.area < leastArea / 2)
      break;
    Mover& mover = all_.emplace_back();
    if (const auto same = predecessorOf(blob, earlier, elapsed); same != earlier.end()) {
      mover = std::move(*same);
      earlier.erase(same);
      if (!relit())
        takeInMerged(mover, blob, earlier);
    }
    mover.path.push_back({blob, now_});
    while (mover.path.size() > 3 && now_ - mover.path.front().time > kLongestPath)
      mover.path.erase(mover.path.begin());
    mover.restingFor = blob.moving ? Duration{} : mover.restingFor + elapsed;
    mover.travelled = mover.travelled || (blob.moving && blob.area >= leastArea && travels(mover));
  }
  return all_;
}

}  // namespace spot::background
