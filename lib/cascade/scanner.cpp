// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/scanner.h"

#include <atomic>
#include <tuple>

#include "cascade/plan.h"
#include "cascade/sieve.h"

namespace spot::cascade {
namespace {

/// One thread's share of a scan.
class alignas(64) Worker {
 public:
  void start(LumaPlane picture, std::span<const ScanJob> jobs) {
    picture_ = picture;
    jobs_ = jobs;
    backlogCount_ = 0;
    sieve_.tile.rewind();
    sieve_.passed.clear();
    sieve_.windows = 0;
  }

  void run(const Plan::Task& task, std::span<const Plan::Part> parts) {
    const Level& level = jobs_[parts.front().job].level;
    if (!sieve_.tile.hasRoomFor(level.step, task.positions, task.window))
      for (Backlog& backlog : backlogs())
        if (!backlog.park(sieve_.tile))
          clearBacklog(sieve_, backlog);
    sieve_.tile.build(picture_, level, task.positions, task.window, task.channels);
    for (auto part = parts.begin(); part != parts.end();) {
      const int index = part->job;
      for (areas_.clear(); part != parts.end() && part->job == index; ++part)
        areas_.push_back(part->box);
      sift(sieve_, jobs_[index], index, areas_, backlogFor(jobs_[index]));
    }
  }

  void finish() {
    for (Backlog& backlog : backlogs())
      clearBacklog(sieve_, backlog);
    std::erase_if(sieve_.passed, [&](const Candidate& hit) {
      return hit.unsure && isSkipped(sieve_, picture_, jobs_[hit.job], hit.x, hit.y);
    });
  }

  const Sieve& sieve() const { return sieve_; }

 private:
  std::span<Backlog> backlogs() { return std::span(backlogs_).first(backlogCount_); }

  Backlog& backlogFor(const ScanJob& job) {
    for (Backlog& backlog : backlogs())
      if (backlog.isFor(job))
        return backlog;
    if (backlogCount_ == backlogs_.size())
      backlogs_.emplace_back();
    backlogs_[backlogCount_].reset(job);
    return backlogs_[backlogCount_++];
  }

  LumaPlane picture_;
  std::span<const ScanJob> jobs_;
  Sieve sieve_;
  std::vector<Box> areas_;
  std::vector<Backlog> backlogs_;
  size_t backlogCount_ = 0;
};

}  // namespace

struct Scanner::State {
  Plan plan;
  std::vector<Worker> workers;
  std::vector<Hit> hits;
  std::int64_t windows = 0;
};

Scanner::Scanner() : state_(std::make_unique<State>()) {}
Scanner::~Scanner() = default;
Scanner::Scanner(Scanner&&) noexcept = default;
Scanner& Scanner::operator=(Scanner&&) noexcept = default;

const std::vector<Hit>& Scanner::scan(LumaPlane picture, std::span<const ScanJob> jobs,
                                      Workers& workers) {
  State& state = *state_;
  state.plan.make(jobs);
  const std::vector<Plan::Task>& tasks = state.plan.tasks();
  const size_t count = std::min(size_t(workers.count()), tasks.size());
  state.workers.resize(std::max(state.workers.size(), count));

  std::atomic<size_t> next = 0;
  workers.forEach(int(count), [&](int index, int /*thread*/) {
    Worker& worker = state.workers[index];
    worker.start(picture, jobs);
    for (size_t task = next++; task < tasks.size(); task = next++)
      worker.run(tasks[task], state.plan.partsOf(tasks[task]));
    worker.finish();
  });

  state.hits.clear();
  state.windows = 0;
  for (const Worker& worker : std::span(state.workers).first(count)) {
    state.windows += worker.sieve().windows;
    for (const Candidate& hit : worker.sieve().passed)
      state.hits.push_back(
          {hit.job, hit.x, hit.y, jobs[hit.job].level.boxAt(hit.x, hit.y), hit.margin});
  }
  std::ranges::sort(state.hits, {},
                    [](const Hit& hit) { return std::tuple(hit.job, hit.y, hit.x); });
  return state.hits;
}

std::int64_t Scanner::windowsEvaluated() const { return state_->windows; }

std::vector<ScanJob> fullScanJobs(const Cascade& cascade, std::span<const Level> levels) {
  std::vector<ScanJob> jobs;
  jobs.reserve(levels.size());
  for (const Level& level : levels)
    jobs.push_back({&cascade, level, {level.positions}});
  return jobs;
}

}  // namespace spot::cascade
