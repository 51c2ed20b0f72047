// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/workers.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include "base/cpu_quota.h"

namespace spot {

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;

  void run(int workers, const auto& work) {
#ifdef __SANITIZE_THREAD__
    // ThreadSanitizer cannot see how oneTBB orders its tasks, so it checks the jobs on plain
    // threads.
    std::vector<std::future<void>> threads;
    for (int worker = 0; worker < workers; ++worker)
      threads.push_back(std::async(std::launch::async, work, worker));
    for (std::future<void>& thread : threads)
      thread.get();
#else
    execute([&] { tbb::parallel_for(0, workers, work, tbb::simple_partitioner()); });
#endif
  }
};

Workers::Workers(int threads) : count_(tbb::info::default_concurrency()) {
  count_ = std::min(count_, threads > 0 ? threads : coresInQuota().value_or(count_));
  if (count_ > 1)
    arena_ = std::make_unique<Arena>(count_);
}

Workers::~Workers() = default;

void Workers::forEach(int jobs, const std::function<void(int, int)>& job) {
  std::atomic<int> next = 0;
  const auto work = [&](int worker) {
    for (int index = next++; index < jobs; index = next++)
      job(index, worker);
  };
  const int workers = std::min(count_, jobs);
  if (workers > 1)
    arena_->run(workers, work);
  else
    work(0);
}

}  // namespace spot
