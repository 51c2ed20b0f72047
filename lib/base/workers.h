// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <memory>

namespace spot {

/// The threads of one element: a task arena that no other element's work enters.
class Workers {
 public:
  /// `threads` of 0 means all cores, or as many as a CPU quota allows. There is at most one a core.
  explicit Workers(int threads = 1);
  ~Workers();

  int count() const { return count_; }

  /// Calls `job(index, worker)` for each index below `jobs`, starting them in order, and waits.
  /// `worker` is below count() and differs between jobs that run at once, so it can pick scratch
  /// memory. An exception from a job is thrown here. A job must not call forEach().
  void forEach(int jobs, const std::function<void(int index, int worker)>& job);

 private:
  struct Arena;

  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace spot
