// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/backlog.h"

#include <cstring>

namespace spot::cascade {
namespace {

constexpr int kMostParkedWords = 1 << 20;
/// Rows are copied in runs of this many corners.
constexpr int kRun = 16;

int stagesOf(const ScanJob& job) {
  const int all = job.cascade->stageCount();
  return job.stages > 0 ? std::min(job.stages, all) : all;
}

}  // namespace

void Backlog::reset(const ScanJob& job) {
  program_ = &job.cascade->program();
  step_ = job.level.step;
  leastDeviation_ = job.leastDeviation;
  waiting_.resize(stagesOf(job));
  for (std::vector<Candidate>& waiting : waiting_)
    waiting.clear();
  parkedLength_ = 0;
  placeWidth_ = ((program_->corners.width + step_ - 1) / step_ + kRun - 1) / kRun * kRun;
  freePlaces_.clear();
}

bool Backlog::isFor(const ScanJob& job) const {
  return program_ == &job.cascade->program() && stages() == stagesOf(job) &&
         step_ == job.level.step && leastDeviation_ == job.leastDeviation;
}

void Backlog::take(int stage, size_t most, std::vector<Candidate>& taken) {
  taken.clear();
  for (; stage < stages() && taken.size() < most; ++stage) {
    std::vector<Candidate>& waiting = waiting_[stage];
    const size_t count = std::min(waiting.size(), most - taken.size());
    taken.insert(taken.end(), waiting.end() - std::ptrdiff_t(count), waiting.end());
    waiting.resize(waiting.size() - count);
  }
}

int Backlog::size() const {
  size_t count = 0;
  for (const std::vector<Candidate>& waiting : waiting_)
    count += waiting.size();
  return int(count);
}

void Backlog::addPlaces() {
  for (int x = 0; x + placeWidth_ <= Tile::kPitch / step_; x += placeWidth_)
    freePlaces_.push_back(parkedLength_ + x);
  parkedLength_ += planeLength() * program_->planes();
  parked_.reserve(parkedLength_);
}

bool Backlog::park(const Tile& tile) {
  const int phaseLength = Tile::kPitch / step_;
  const int length = planeLength();
  for (std::vector<Candidate>& waiting : waiting_)
    for (Candidate& candidate : waiting) {
      if (candidate.parked)
        continue;
      if (freePlaces_.empty() && parkedLength_ > kMostParkedWords)
        return false;
      if (freePlaces_.empty())
        addPlaces();
      for (int plane = 0; plane < program_->planes(); ++plane) {
        const std::uint16_t* from = patchOf(candidate, tile, plane != 0);
        std::uint16_t* to = parked_.data() + freePlaces_.back() + plane * length;
        for (int x = 0; x < placeWidth_; x += kRun)
          for (int at = x; at < length; at += phaseLength)
            std::memcpy(to + at, from + at, kRun * sizeof *to);
      }
      candidate.parked = true;
      candidate.corner = freePlaces_.back();
      freePlaces_.pop_back();
    }
  return true;
}

}  // namespace spot::cascade
