// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/redactor.h"

#include <algorithm>
#include <set>

#include "base/words.h"
#include "scene/placement.h"
#include "tracking/particle_filter.h"

namespace spot::redaction {
namespace {

using namespace std::chrono_literals;

/// Two boxes with one label that overlap this much show one object.
constexpr double kSameObject = 0.3;
/// Bounds a frame's cost when a crowd arrives at once. The rest wait for the next frames.
constexpr int kMostTracedAtOnce = 8;
/// A weak detection is checked on the frames after it, if its shot has this many, this close.
/// Those that repeat the one before, as when a photograph is shown, check nothing.
constexpr int kFramesToCheck = 12;
constexpr Duration kLongestIntervalToCheck = 250ms;

/// To within what coding a still picture changes.
bool repeats(const Picture& picture, const Picture& before) {
  constexpr int kRowStep = 16;
  const auto alike = [](int a, int b) { return std::abs(a - b) <= 2; };
  const LumaPlane now = picture.luma(), then = before.luma();
  bool same = now.size() == then.size();
  for (int y = 0; same && y < now.height; y += kRowStep)
    same = std::equal(now.row(y), now.row(y) + now.width, then.row(y), alike);
  return same;
}

/// Finds subjects by their newest boxes.
class SubjectIndex {
 public:
  explicit SubjectIndex(std::list<Subject>& subjects) {
    for (Subject& subject : subjects)
      byLeft_.emplace(subject.trail().newest().x, &subject);
  }

  /// Of those last seen at `time`, the one that `object` overlaps most, or null.
  Subject* find(const Object& object, Duration time) const {
    Subject* best = nullptr;
    double most = kSameObject;
    const auto end = byLeft_.upper_bound(object.box.right());
    for (auto entry = byLeft_.lower_bound(object.box.x - 3 * object.box.width); entry != end;
         ++entry) {
      Subject& subject = *entry->second;
      const double common = iou(subject.trail().newest(), object.box);
      if (common > most && subject.lastSeen() == time && subject.label() == lowered(object.label) &&
          subject.imported() == (object.origin == ObjectOrigin::Imported)) {
        most = common;
        best = &subject;
      }
    }
    return best;
  }

 private:
  std::multimap<float, Subject*> byLeft_;
};

}  // namespace

void Redactor::push(Duration elapsed, const Picture& picture, std::optional<Scene> scene) {
  now_ += elapsed;
  if (elapsed > kLongestIntervalToCheck)
    closeFrames_ = 0;
  else if (closeFrames_ < kFramesToCheck)
    closeFrames_ += frames_.empty() || !repeats(picture, frames_.back().picture);
  Held& frame = frames_.emplace_back(Held{now_, picture, std::move(scene)});
  if (!frame.scene)
    return;
  clipScene(*frame.scene);
  if (frame.scene->cut && frame.scene->gradual)
    lastTransition_ = now_;
  frame.stretches = exemptions_.observe(*frame.scene);
  takeObjects(*frame.scene, elapsed);

  int traced = 0;
  for (Subject& subject : subjects_) {
    if (subject.worthTracing() && !subject.traced && traced < kMostTracedAtOnce) {
      subject.traced = true;
      traced += subject.trail().start() > frames_.front().time;
      traceBack(subject);
    }
  }
}

void Redactor::takeObjects(const Scene& scene, Duration elapsed) {
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    if (const TrackId id = scene.objects[index].id; id != TrackId::None)
      take(scene, index, elapsed, followed_[{id, TrackId::None}]);
  }
  takeUntracked(scene, elapsed);
}

void Redactor::takeUntracked(const Scene& scene, Duration elapsed) {
  const SubjectIndex known(subjects_);
  Scene untracked;
  untracked.size = scene.size;
  untracked.coverage = scene.coverage;
  std::vector<size_t> indexes;
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const Object& object = scene.objects[index];
    if (object.id != TrackId::None)
      continue;
    // A tracker passes on a detection that its track does not cover.
    if (Subject* same =
            object.state == ObjectState::Tentative ? known.find(object, now_) : nullptr) {
      same->addRepeat(object);
      continue;
    }
    untracked.objects.emplace_back(object).parent = -1;
    indexes.push_back(index);
  }

  const std::vector<TrackId> links = linker_.link(elapsed, std::move(untracked));
  for (size_t i = 0; i < indexes.size(); ++i) {
    Subject* unlinked = known.find(scene.objects[indexes[i]], now_ - elapsed);
    take(scene, indexes[i], elapsed,
         links[i] == TrackId::None ? unlinked : followed_[{TrackId::None, links[i]}]);
  }
}

/// Adds an object to `subject`, or points that at a new one.
void Redactor::take(const Scene& scene, size_t index, Duration elapsed, Subject*& subject) {
  const Object& object = scene.objects[index];
  if (subject && subject->leadsTo(object, now_ - elapsed))
    subject->add(object, {now_, index});
  else
    subject = &subjects_.emplace_back(scene, Subject::Sighting{now_, index});
}

/// Follows it backwards until it is out of sight, or turns out to have been known before.
void Redactor::traceBack(Subject& subject) {
  const Duration start = subject.trail().start();
  if (start <= frames_.front().time)
    return;
  auto frame = frameAt(start);
  const auto filter = tracking::nativeFilters({})(0);
  filter->start(frame->picture, subject.trail().at(start));
  while (frame != frames_.begin()) {
    const Duration step = frame->time - frame[-1].time;
    --frame;
    filter->step(frame->picture, step);
    if (filter->confidence() < tracking::TargetFilter::kOutOfSight)
      return;
    const auto earlier = std::ranges::find_if(subjects_, [&](const Subject& other) {
      return other.lastSeen() == frame->time && other.label() == subject.label() &&
             other.confirmed() && other.imported() == subject.imported() &&
             iou(other.trail().at(frame->time), filter->box()) >= kSameObject;
    });
    if (earlier != subjects_.end())
      return subject.takeOver(*earlier);
    subject.traceBack(frame->time, filter->box());
    filter->learn(frame->picture, step);
  }
}

std::deque<Redactor::Held>::iterator Redactor::frameAt(Duration time) {
  return std::ranges::lower_bound(frames_, time, {}, &Held::time);
}

std::optional<Shortfall> Redactor::oldestShortfall(const Selection& selection) const {
  std::vector<std::string> labels = selection.labels();
  // A foreign detector is known of only once it has found something.
  for (auto frame = frames_.begin(); labels.empty() && frame != frames_.end() && frame->scene;
       ++frame) {
    std::ranges::transform(frame->scene->coverage.labels, std::back_inserter(labels),
                           &LabelCoverage::label);
  }
  if (labels.empty())
    return Shortfall{};
  for (const std::string& label : labels) {
    if (std::optional<Shortfall> shortfall = shortfallOf(label))
      return shortfall;
  }
  return std::nullopt;
}

std::optional<Shortfall> Redactor::shortfallOf(const std::string& label) const {
  Shortfall shortfall{Shortfall::Cause::NoDetector, label};
  for (size_t i = 0; i < frames_.size() && frames_[i].scene; ++i) {
    const Held& frame = frames_[i];
    const LabelCoverage* searched = frame.scene->coverage.find(label);
    if (!searched)
      continue;
    if (!searched->lag) {
      if (shortfall.cause == Shortfall::Cause::NoDetector)
        shortfall.cause = Shortfall::Cause::Skipped;
      break;
    }
    if (frame.time - *searched->lag >= frames_.front().time)
      return std::nullopt;
    shortfall = {Shortfall::Cause::Unfinished, label, std::max(searched->period, *searched->lag),
                 *searched->lag > searched->period && searched->period > 0s};
  }
  return shortfall;
}

Masks Redactor::pop(const Selection& selection, const MaskOptions& options) {
  const Duration time = frames_.front().time;
  std::set<const Subject*> over;
  for (Subject& subject : subjects_) {
    if (!subject.advance(time))
      over.insert(&subject);
  }
  std::erase_if(followed_, [&](const auto& entry) { return over.contains(entry.second); });
  subjects_.remove_if([&](const Subject& subject) { return over.contains(&subject); });

  const bool mixed = lastTransition_ && time < *lastTransition_ + kLongestMix;
  const bool checkable = closeFrames_ == kFramesToCheck;
  const Mapping& mapping = frames_.front().picture.mapping();
  std::map<Duration, std::vector<Treatment>> treatments;
  Masks masks;
  for (Subject& subject : subjects_) {
    if (const Subject::Sighting* sighting = subject.sighting()) {
      std::vector<Treatment>& ofFrame = treatments[sighting->time];
      if (const Held& frame = *frameAt(sighting->time); ofFrame.empty())
        ofFrame = exemptions_.treatmentsOf(*frame.scene, frame.stretches, selection, mixed);
      subject.treatment = ofFrame[sighting->index];
    }
    if (subject.treatment == Treatment::Ignore || !subject.presentAt(time, checkable))
      continue;
    const Region mask = subject.maskAt(time, options);
    if (subject.treatment == Treatment::Hide)
      masks.regions.push_back(
          {mapping.toFrame(mask.area), mapping.toFrame(mask.object), mask.shape, mask.yields});
    else if (subject.isFace() && !mask.yields)
      masks.keptClear.push_back({mapping.toFrame(mask.object)});
  }
  frames_.pop_front();
  return masks;
}

void Redactor::startShot() {
  frames_.clear();
  followed_.clear();
  subjects_.clear();
  lastTransition_.reset();
  closeFrames_ = 0;
  linker_ = {};
}

}  // namespace spot::redaction
