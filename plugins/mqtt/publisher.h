// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/duration.h"
#include "mqtt/connection.h"

namespace spot::plugin::mqtt {

/// A bounded queue, and a thread that empties it into a broker and reconnects for ever.
class Publisher {
 public:
  /// How often the state that the broker does not retain is published again, for new subscribers.
  static constexpr std::chrono::seconds kRepeatPeriod{10};

  /// Where troubles go. These are called on any thread.
  struct Listener {
    std::function<void(const std::string& text)> warn;
    /// Has the total so far, and a sentence that says it.
    std::function<void(std::uint64_t count, const std::string& text)> dropped;
    /// Nothing is published after this.
    std::function<void(std::exception_ptr)> fail;
  };

  struct Counts {
    std::uint64_t published = 0;
    std::uint64_t dropped = 0;
    std::uint64_t queued = 0;
    bool connected = false;
  };

  explicit Publisher(Listener listener);
  ~Publisher();

  void start(const Broker& broker, size_t mostBytes);
  /// Counts what is still queued as dropped.
  void stop();

  /// Never waits: a full queue drops its oldest. Returns false once it has failed.
  bool push(Message message);
  /// Says how things stand now. What differs from what this connection has published goes out in
  /// order, ahead of the queue. Nothing older is kept, and none of it is counted.
  void setState(std::vector<Message> state);
  /// Waits until the queue is empty, or has not moved for `patience`; what is left is dropped.
  /// Throws Error if nothing ever reached the broker.
  void finish(Duration patience);
  /// While set, finish() does not wait.
  void setFlushing(bool flushing);

  Counts counts() const;

 private:
  struct Queued {
    Message message;
    int id = 0;
    int failures = 0;
  };

  void run();
  void tryEachAddress();
  void serve(Connection& connection);
  void publishState(Connection& connection);
  /// Returns whether there had been a connection.
  bool recover(const ConnectionLost& lost);
  void dropQueued();
  void reportDrops(bool atOnce);
  void wake() const;
  bool keepGoing();

  Listener listener_;
  Broker broker_;
  size_t mostBytes_ = 0;
  int wakeFd_ = -1;
  std::thread thread_;

  // Only for the thread.
  size_t address_ = 0;                             ///< Which of the broker's to try first.
  std::map<std::string, Message> publishedState_;  ///< By topic.
  std::chrono::steady_clock::time_point nextRepeat_;

  mutable std::mutex mutex_;  // Guards all below. The listener is not called while it is held.
  std::condition_variable progress_;
  std::vector<Message> state_;
  std::deque<Queued> waiting_;
  std::deque<Queued> sent_;  ///< And not yet acknowledged.
  size_t waitingBytes_ = 0;
  Counts counts_;
  std::uint64_t reportedDrops_ = 0;
  std::chrono::steady_clock::time_point nextReport_;
  std::string trouble_;  ///< Why there is no connection.
  bool everConnected_ = false;
  bool stopping_ = false;
  bool flushing_ = false;
  bool failed_ = false;
};

}  // namespace spot::plugin::mqtt
