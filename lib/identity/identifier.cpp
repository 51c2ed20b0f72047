// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/identifier.h"

#include <algorithm>
#include <cmath>

#include "network/model.h"
#include "network_detector/network.h"
#include "scene/labels.h"

namespace spot::identity {
namespace {

using namespace std::chrono_literals;

/// Two faces cross if they share this much of the smaller box.
constexpr double kCrossingShare = 0.25;

// A live stream gets one embedding in each period. The period is chosen between these limits so
// that all the tracks that are due get theirs within kRound.
constexpr Duration kSlowestEmbedding = 80ms;
constexpr Duration kFastestEmbedding = 20ms;
constexpr Duration kRound = 160ms;
/// After a gradual cut a face may be a blend of two, and is checked this often.
constexpr Duration kIntervalInMix = 80ms;
/// The cost of finding a view, in embeddings.
constexpr double kLandmarkCost = 0.06;

/// How many embeddings a frame may make.
double budgetOf(const Step& step, std::size_t waiting) {
  if (step.pace == Pace::VeryLate)
    return 0;
  if (!step.live)
    return INFINITY;
  const Duration period =
      step.pace == Pace::Late
          ? kSlowestEmbedding
          : std::clamp(kRound / std::max(int(waiting), 1), kFastestEmbedding, kSlowestEmbedding);
  return inSeconds(std::min<Duration>(step.elapsed, 100ms)) / inSeconds(period);
}

bool cross(const Object& a, const Object& b) {
  return &a != &b && b.state != ObjectState::Lost &&
         overlapCoefficient(a.box, b.box) > kCrossingShare;
}

}  // namespace

bool modelsPresent() {
  return network_detector::modelsPresent(kFaceLabel) && network::findModel(kEmbeddingModel);
}

void Identifier::restart() {
  for (const auto& [id, schedule] : schedules_)
    matcher_.end(id);
  schedules_.clear();
  mixing_ = {};
  job_.reset();
}

std::vector<Report> Identifier::update(const Picture& picture, const Step& step, Scene& scene) {
  mixing_ = std::max(mixing_ - step.elapsed, Duration::zero());
  if (scene.cut)
    restart();
  if (scene.cut && scene.gradual)
    mixing_ = kLongestMix;
  Faces faces;
  for (Object& object : scene.objects) {
    if (!isFace(object))
      continue;
    object.person = PersonId::None;
    object.name.clear();
    if (object.id != TrackId::None)
      faces.emplace(object.id, &object);
  }
  follow(picture, step, faces);
  std::vector<Report> reports = embed(picture, step, faces);
  for (const auto& [id, face] : faces) {
    face->person = matcher_.personOf(id);
    if (const Roster::Person* person = matcher_.roster().find(face->person))
      face->name = person->name;
  }
  return reports;
}

void Identifier::abandon(TrackId id) {
  matcher_.suspend(id);
  if (job_ && job_->track == id)
    job_.reset();
}

void Identifier::follow(const Picture& picture, const Step& step, const Faces& faces) {
  std::erase_if(schedules_, [&](const auto& entry) {
    if (faces.contains(entry.first))
      return false;
    abandon(entry.first);
    matcher_.end(entry.first);
    return true;
  });

  begun_.clear();
  for (const auto& entry : faces) {
    const TrackId id = entry.first;
    const Object& face = *entry.second;
    std::optional<ViewSchedule>& schedule = schedules_[id];
    if (face.state == ObjectState::Lost) {
      schedule.reset();
      abandon(id);
      continue;
    }
    const bool fresh = !schedule;
    if (fresh)
      schedule.emplace();
    const bool readable = step.pace != Pace::VeryLate;
    const Thumbnail thumbnail = readable ? Thumbnail(picture, face.box, scratch_) : Thumbnail();
    const bool crossing =
        std::ranges::any_of(faces, [&](const auto& other) { return cross(face, *other.second); });
    if (!schedule->follow(step.elapsed, face.box, readable ? &thumbnail : nullptr, crossing) ||
        fresh) {
      abandon(id);
      begun_.push_back(id);
    }
  }
  // Only now is it known who else is still in view.
  for (const TrackId id : begun_)
    matcher_.begin(id);
}

// Those that have waited longest, then the largest.
std::vector<TrackId> Identifier::dueTracks(const Faces& faces) const {
  std::vector<TrackId> due;
  for (const auto& [id, schedule] : schedules_) {
    if (schedule && schedule->overdue() >= 0s && (!job_ || job_->track != id))
      due.push_back(id);
  }
  std::ranges::stable_sort(due, std::greater(), [&](TrackId id) {
    return std::pair(schedules_.at(id)->overdue(), faces.at(id)->box.area());
  });
  return due;
}

std::vector<Report> Identifier::embed(const Picture& picture, const Step& step,
                                      const Faces& faces) {
  const std::vector<TrackId> due = dueTracks(faces);
  auto next = due.begin();
  std::vector<Report> reports;
  for (double budget = budgetOf(step, due.size() + (job_ ? 1 : 0)); budget > 0;) {
    if (job_) {
      budget -= embedder_.advance(budget);
      if (!embedder_.finished())
        break;
      reports.push_back(finish(*job_));
      job_.reset();
    } else if (next != due.end()) {
      tryView(picture, *next++, faces);
      budget -= kLandmarkCost;
    } else {
      break;
    }
  }
  return reports;
}

void Identifier::tryView(const Picture& picture, TrackId id, const Faces& faces) {
  const BoxF& box = faces.at(id)->box;
  std::optional<View> view = landmarks_.find(picture, box);
  // A track that is hidden behind another face must not be given that face.
  if (view && std::ranges::any_of(faces, [&](const auto& other) {
        return other.second->state != ObjectState::Lost &&
               iou(other.second->box, view->box) > iou(box, view->box);
      }))
    view.reset();
  if (schedules_.at(id)->consider(view) && view) {
    embedder_.start(picture, view->landmarks);
    job_ = {id, *view, mixing_ > 0s};
  }
}

Report Identifier::finish(Job job) {
  // A blend must match by itself, and teaches nothing, or it would lead from one person to the
  // next.
  if (job.mixed) {
    matcher_.begin(job.track);
    job.view.quality *= View::kGoodQuality / 2;
  }
  const Embedding face = embedder_.result();
  const auto [outcome, rival] = matcher_.learn(job.track, face, job.view);
  const PersonId id = matcher_.personOf(job.track);
  schedules_.at(job.track)->embedded(
      id != PersonId::None, matcher_.roster().settled(id),
      job.mixed ? std::min(kIntervalInMix, checkInterval_) : checkInterval_);
  if (rival != TrackId::None)
    schedules_.at(rival)->checkSoon();
  return {job.track, outcome, id, job.view.quality, face};
}

}  // namespace spot::identity
