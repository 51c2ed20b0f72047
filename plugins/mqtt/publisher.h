// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

#include "base/duration.h"
#include "base/element.h"
#include "mqtt/connection.h"

namespace spot::plugin::mqtt {

/// A bounded queue, and a thread that empties it into a broker and reconnects for ever. Troubles go
/// to the element's bus.
class Publisher {
 public:
  struct Counts {
    std::uint64_t published = 0;
    std::uint64_t dropped = 0;
    std::uint64_t queued = 0;
    bool connected = false;
  };

  explicit Publisher(Element& element);
  ~Publisher();

  void start(const Broker& broker, size_t mostBytes);
  /// Counts what is still queued as dropped.
  void stop();

  /// Never waits: a full queue drops its oldest. Returns false once an error has been posted.
  bool push(std::string payload);
  /// Waits until the queue is empty, or has not moved for `patience`; what is left is dropped.
  /// Throws Error if nothing ever reached the broker.
  void finish(Duration patience);
  /// While set, finish() does not wait.
  void setFlushing(bool flushing);

  Counts counts() const;

 private:
  struct Message {
    std::string payload;
    int id = 0;
    int failures = 0;
  };

  void run();
  void serve(Connection& connection);
  /// Returns whether there had been a connection.
  bool recover(const ConnectionLost& lost);
  void dropQueued();
  void reportDrops(bool atOnce);
  void wake() const;
  bool keepGoing();

  Element& element_;
  Broker broker_;
  size_t mostBytes_ = 0;
  int wakeFd_ = -1;
  std::thread thread_;

  mutable std::mutex mutex_;  // Guards all below. Nothing is posted while it is held.
  std::condition_variable progress_;
  std::deque<Message> waiting_;
  std::deque<Message> sent_;  ///< And not yet acknowledged.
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
