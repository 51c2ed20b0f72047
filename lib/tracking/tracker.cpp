// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/tracker.h"

#include <numeric>
#include <utility>

#include "scene/placement.h"
#include "tracking/matching.h"
#include "tracking/split_mix.h"

namespace spot::tracking {
namespace {

constexpr int kMostParticlesShown = 4000;
constexpr int kParticlesShownOfTrack = 100;
/// Two boxes with one label that overlap by more are one target.
constexpr double kSameTarget = 0.5;
/// A track's box stands for a detection if it holds this share of it.
constexpr double kCoveredShare = 0.85;

/// The owner of a detection that only repeats another.
constexpr TrackId kRepeat{UINT32_MAX};

bool covers(const BoxF& box, const BoxF& detection) {
  return intersection(box, detection).area() >= kCoveredShare * detection.area();
}

/// How long ago a search began that should have found the track, if that is news to it.
std::optional<Duration> newSearchOf(const Scene& scene, const Track& track) {
  const LabelCoverage* searched = scene.coverage.find(track.label());
  if (!searched)
    return std::nullopt;
  const BoxF visible = intersection(track.box(), BoxF::of(scene.size));
  const bool now =
      std::ranges::any_of(searched->areas, [&](const BoxF& area) { return covers(area, visible); });
  if (searched->lag && *searched->lag < track.searchLag())
    return searched->lag;
  return now ? std::optional(track.searchLag()) : std::nullopt;
}

/// Leaves out what cannot be a target: boxes outside the picture, or not made of numbers.
void cleanDetections(Scene& scene) {
  clipScene(scene);
  for (Object& object : scene.objects) {
    object.confidence = object.confidence > 0 ? std::min(object.confidence, 1.F) : 0;
    object.weight = std::isfinite(object.weight) ? std::clamp(object.weight, -1.F, 1.F) : 0;
    object.boxError = object.boxError > 0 ? std::clamp(object.boxError, 0.001F, 1.F) : 0;
    // What an earlier tracker follows is as good as seen; its ids are not ours.
    if (std::exchange(object.id, TrackId::None) != TrackId::None &&
        object.origin == ObjectOrigin::Tracked && object.state != ObjectState::Lost)
      object.origin = ObjectOrigin::Detected;
  }
}

/// Wholes before parts, then the surest first: these get the tracks when room is short.
std::vector<int> byPriority(std::span<const Object> detections) {
  std::vector<int> order(detections.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int index) {
    const Object& object = detections[index];
    return std::tuple(object.parent < 0, object.state == ObjectState::Confirmed, object.confidence);
  });
  return order;
}

/// Mixes, so that neighbouring seeds and ids give unrelated filters.
std::uint64_t seedOf(std::uint64_t seed, TrackId id) {
  return splitMix(seed * kSplitMixStep + std::uint64_t(id));
}

}  // namespace

Tracker::Tracker(FilterFactory filters, const TrackerOptions& options)
    : filters_(std::move(filters)), options_(options) {}

void Tracker::configure(FilterFactory filters, const TrackerOptions& options) {
  filters_ = std::move(filters);
  options_ = options;
}

TrackId Tracker::add(const BoxF& box, std::string label) {
  if (std::ranges::count_if(tracks_, &Track::givenByUser) + std::ssize(added_) >= kMostTracks)
    return TrackId::None;
  added_.push_back(
      {.box = box, .label = std::move(label), .id = nextId(), .origin = ObjectOrigin::Tracked});
  return added_.back().id;
}

bool Tracker::remove(TrackId id) {
  if (indexOf(id) < 0)
    return std::erase_if(added_, [&](const Object& target) { return target.id == id; }) > 0;
  endIf([&](const Track& track) { return track.id() == id; });
  return true;
}

void Tracker::endAll() {
  endIf([](const Track&) { return true; });
}

void Tracker::update(const Picture& picture, const TrackerStep& step, Workers& workers,
                     Scene& scene) {
  if (scene.cut)
    endIf([&](Track& track) { return !(scene.gradual && track.enterTransition()); });
  adopt(picture.mapping());
  const Picture* const pixels = step.pace == Pace::VeryLate ? nullptr : &picture;
  const Owners owners = associate(pixels, step.elapsed, workers, scene);
  if (pixels)
    workers.forEach(int(tracks_.size()), [&](int index, int) { tracks_[index].learn(picture); });
  report(owners, scene);
}

std::vector<TrackId> Tracker::link(Duration elapsed, Scene scene) {
  adopt(Mapping(scene.size, 1, {}));
  Workers thisThread;
  Owners owners = associate(nullptr, elapsed, thisThread, scene);
  std::ranges::replace(owners, kRepeat, TrackId::None);
  return owners;
}

Tracker::Owners Tracker::associate(const Picture* picture, Duration elapsed, Workers& workers,
                                   Scene& scene) {
  cleanDetections(scene);
  follow(picture, elapsed, workers);
  beginUsersTargets();
  Owners owners = match(picture, scene);
  review();
  beginTracks(scene, owners);
  linkParts(scene.objects, owners);
  return owners;
}

void Tracker::adopt(const Mapping& mapping) {
  if (mapping == mapping_)
    return;
  for (Track& track : tracks_) {
    const BoxF box = mapping_.toFrame(track.box());
    track.moveTo(mapping.toPicture(rescaled(box, mapping_.frameSize(), mapping.frameSize())),
                 mapping.orientation() != mapping_.orientation());
  }
  mapping_ = mapping;
}

void Tracker::beginUsersTargets() {
  for (Object& target : std::exchange(added_, {})) {
    target.box = intersection(mapping_.toPicture(target.box), BoxF::of(mapping_.pictureSize()));
    if (target.box.empty())
      continue;
    endIf([&](const Track& track) {
      return !track.givenByUser() && iou(track.box(), target.box) > kSameTarget;
    });
    if (!makeRoom())
      remove(std::ranges::find(tracks_.rbegin(), tracks_.rend(), false, &Track::givenByUser)->id());
    begin(target, 1, Track::Source::User);
  }
}

void Tracker::follow(const Picture* picture, Duration elapsed, Workers& workers) {
  workers.forEach(int(tracks_.size()), [&](int index, int) {
    tracks_[index].predict(elapsed);
    if (picture)
      tracks_[index].step(*picture);
  });
  const std::vector<Track::Occlusion> occlusion = occlusionStates(tracks_);
  for (size_t i = 0; i < tracks_.size(); ++i)
    tracks_[i].follow(occlusion[i]);
}

Tracker::Owners Tracker::match(const Picture* picture, const Scene& scene) {
  const std::vector<Object>& detections = scene.objects;
  const std::vector<int> matched = matchDetections(tracks_, detections, scene.size, picture);
  Owners owners(detections.size(), TrackId::None);
  for (size_t i = 0; i < tracks_.size(); ++i) {
    Track& track = tracks_[i];
    if (matched[i] != kUnassigned) {
      owners[matched[i]] = track.id();
      Object detection = detections[matched[i]];
      detection.box = unclipped(detection.box, track, scene.size);
      track.hit(detection, weightOf(detection, tracks_, track.id()));
    } else if (const std::optional<Duration> lag = newSearchOf(scene, track)) {
      track.miss(*lag);
    }
  }
  return owners;
}

void Tracker::review() {
  endIf([&](Track& track) { return !track.review(mapping_.pictureSize(), options_.memory); });
  // A part ends with its whole, unless it has just been detected.
  std::vector<TrackId> living;
  living.reserve(tracks_.size());
  for (const Track& track : tracks_)
    living.push_back(track.id());
  endIf([&](Track& track) {
    if (track.parent() == TrackId::None || std::ranges::binary_search(living, track.parent()))
      return false;
    track.setParent(TrackId::None);
    return track.searchLag() > Duration::zero();
  });
}

void Tracker::beginTracks(const Scene& scene, Owners& owners) {
  const std::vector<Object>& detections = scene.objects;
  std::vector<std::pair<BoxF, const std::string*>> taken;
  for (size_t i = 0; i < detections.size(); ++i) {
    if (owners[i] != TrackId::None)
      taken.emplace_back(detections[i].box, &detections[i].label);
  }
  turnedAway_ = 0;
  for (const int index : byPriority(detections)) {
    Object first = detections[index];
    if (owners[index] != TrackId::None || first.state == ObjectState::Lost)
      continue;
    const bool repeats = std::ranges::any_of(taken, [&](const auto& other) {
      return iou(other.first, first.box) > kSameTarget && *other.second == first.label;
    });
    // A box that was only carried over may lag behind the track of its target.
    if (repeats || first.origin == ObjectOrigin::Tracked) {
      owners[index] = kRepeat;
    } else if (turnedAway_ > 0 || !makeRoom()) {
      ++turnedAway_;
    } else {
      first.id = owners[index] = nextId();
      // A sparse detector's run counts for more; a spread search goes on to verify what it finds.
      const LabelCoverage* searched = scene.coverage.find(first.label);
      const bool sparse = searched && searched->lag == Duration::zero();
      begin(first,
            spacedOut(weightOf(first, tracks_, first.id), sparse ? searched->period : Duration{}),
            Track::Source::Detector);
      taken.emplace_back(first.box, &detections[index].label);
    }
  }
}

void Tracker::linkParts(std::span<const Object> detections, const Owners& owners) {
  for (size_t i = 0; i < detections.size(); ++i) {
    if (detections[i].parent < 0)
      continue;
    const int part = indexOf(owners[i]);
    const int whole = indexOf(owners[detections[i].parent]);
    if (part >= 0 && whole >= 0 && part != whole && !tracks_[part].givenByUser())
      tracks_[part].setParent(tracks_[whole].id());
  }
}

void Tracker::begin(const Object& first, float weight, Track::Source source) {
  const auto place = std::ranges::upper_bound(tracks_, first.id, {}, &Track::id);
  tracks_.emplace(place, first, weight, source,
                  filters_ ? filters_(seedOf(options_.seed, first.id)) : nullptr);
}

/// Gives up the oldest lost track if need be.
bool Tracker::makeRoom() {
  if (std::ssize(tracks_) < kMostTracks)
    return true;
  const auto lost = std::ranges::find(tracks_, ObjectState::Lost, &Track::state);
  return lost != tracks_.end() && remove(lost->id());
}

/// Asks about each track once, in order.
void Tracker::endIf(const std::function<bool(Track&)>& ends) {
  std::vector<Track> kept;
  kept.reserve(tracks_.size());
  for (Track& track : tracks_) {
    if (!ends(track))
      kept.push_back(std::move(track));
  }
  tracks_ = std::move(kept);
}

void Tracker::report(const Owners& owners, Scene& scene) const {
  const std::vector<Object> detections = std::exchange(scene.objects, {});
  const int particles =
      std::min(kParticlesShownOfTrack, kMostParticlesShown / std::max(int(tracks_.size()), 1));
  scene.particles.clear();
  for (const Track& track : tracks_) {
    scene.objects.push_back(track.object());
    scene.objects.back().parent = indexOf(track.parent());
    track.sampleParticles(particles, scene.particles);
  }

  std::vector<int> shownAs(detections.size());
  for (size_t i = 0; i < detections.size(); ++i) {
    shownAs[i] = indexOf(owners[i]);
    if (shownAs[i] >= 0)
      scene.objects[shownAs[i]].landmarks = detections[i].landmarks;
    if (shownAs[i] >= 0 && covers(scene.objects[shownAs[i]].box, detections[i].box))
      continue;
    scene.objects.push_back(detections[i]);
    // Its target is already shown once, but redaction must still cover all that was detected.
    if (owners[i] != TrackId::None)
      scene.objects.back().state = ObjectState::Tentative;
    if (shownAs[i] < 0)
      shownAs[i] = int(scene.objects.size()) - 1;
  }
  for (Object& object : std::span(scene.objects).subspan(tracks_.size()))
    object.parent = object.parent < 0 ? -1 : shownAs[object.parent];
}

int Tracker::indexOf(TrackId id) const {
  const auto found = std::ranges::lower_bound(tracks_, id, {}, &Track::id);
  return found != tracks_.end() && found->id() == id ? int(found - tracks_.begin()) : -1;
}

TrackId Tracker::nextId() { return TrackId(++lastId_); }

}  // namespace spot::tracking
