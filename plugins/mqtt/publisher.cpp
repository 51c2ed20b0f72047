// SPDX-License-Identifier: LGPL-2.1-or-later
#include "mqtt/publisher.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/error.h"

namespace spot::plugin::mqtt {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostUnacknowledged = 20;
constexpr size_t kBytesOfOverhead = 64;
/// A broker hangs up on a message that is too large for it, and would do so for ever.
constexpr int kMostFailures = 5;
constexpr auto kFirstRetry = 100ms;
constexpr auto kSlowestRetry = 2000ms;
constexpr auto kBetweenReports = 10s;

size_t costOf(const std::string& payload) { return payload.size() + kBytesOfOverhead; }

}  // namespace

Publisher::Publisher(Element& element) : element_(element) {}

Publisher::~Publisher() { stop(); }

void Publisher::start(const Broker& broker, size_t mostBytes) {
  broker.check();
  broker_ = broker;
  mostBytes_ = mostBytes;
  {
    const std::lock_guard lock(mutex_);
    counts_ = {};
    reportedDrops_ = 0;
    nextReport_ = {};
    trouble_.clear();
    everConnected_ = stopping_ = flushing_ = failed_ = false;
  }
  wakeFd_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (wakeFd_ < 0)
    throw Error(Error::Kind::File, "The process has too many open files. Raise its limit.");
  thread_ = std::thread([this] {
    const bool ended = element_.guard([this] { run(); });
    const std::lock_guard lock(mutex_);
    failed_ = !ended;
    progress_.notify_all();
  });
}

void Publisher::stop() {
  if (!thread_.joinable())
    return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    progress_.notify_all();
  }
  wake();
  thread_.join();
  close(wakeFd_);
  dropQueued();
}

bool Publisher::push(std::string payload) {
  {
    const std::lock_guard lock(mutex_);
    if (failed_)
      return false;
    waitingBytes_ += costOf(payload);
    waiting_.push_back({std::move(payload)});
    for (; waitingBytes_ > mostBytes_ && waiting_.size() > 1; waiting_.pop_front()) {
      waitingBytes_ -= costOf(waiting_.front().payload);
      ++counts_.dropped;
    }
  }
  wake();
  reportDrops(false);
  return true;
}

void Publisher::finish(Duration patience) {
  std::unique_lock lock(mutex_);
  const auto done = [&] { return (waiting_.empty() && sent_.empty()) || flushing_ || failed_; };
  for (bool moved = true; moved && !done();) {
    moved = progress_.wait_for(lock, patience, [&, before = counts_.published] {
      return done() || counts_.published > before;
    });
  }
  if (flushing_ || failed_)
    return;
  if (!everConnected_ && !done()) {
    throw Error(Error::Kind::NotFound, "Nothing was published: the MQTT broker at " +
                                           broker_.address() + " was never reached. " + trouble_ +
                                           " Check host, port and tls.");
  }
  lock.unlock();
  dropQueued();
}

void Publisher::setFlushing(bool flushing) {
  const std::lock_guard lock(mutex_);
  flushing_ = flushing;
  progress_.notify_all();
}

Publisher::Counts Publisher::counts() const {
  const std::lock_guard lock(mutex_);
  Counts counts = counts_;
  counts.queued = waiting_.size() + sent_.size();
  return counts;
}

void Publisher::run() {
  sigset_t brokenPipe;
  sigemptyset(&brokenPipe);
  sigaddset(&brokenPipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);

  for (auto retry = kFirstRetry; keepGoing();) {
    try {
      Connection connection(broker_);
      while (keepGoing())
        serve(connection);
    } catch (const ConnectionLost& lost) {
      retry = recover(lost) ? kFirstRetry : std::min(2 * retry, kSlowestRetry);
      std::unique_lock lock(mutex_);
      progress_.wait_for(lock, retry, [&] { return stopping_; });
    }
  }
}

void Publisher::serve(Connection& connection) {
  connection.serve(wakeFd_);
  eventfd_t wakes = 0;
  eventfd_read(wakeFd_, &wakes);
  if (!connection.ready())
    return;
  // The lock may be held here since the socket never blocks.
  const std::lock_guard lock(mutex_);
  everConnected_ = counts_.connected = true;
  trouble_.clear();
  for (;;) {
    for (const int id : connection.takeDelivered())
      counts_.published += std::erase_if(sent_, [&](const Message& sent) { return sent.id == id; });
    if (waiting_.empty() || sent_.size() >= kMostUnacknowledged)
      break;
    Message& message = sent_.emplace_back(std::move(waiting_.front()));
    waiting_.pop_front();
    waitingBytes_ -= costOf(message.payload);
    message.id = connection.publish(message.payload);
  }
  progress_.notify_all();
}

bool Publisher::recover(const ConnectionLost& lost) {
  const std::string broker = "The MQTT broker at " + broker_.address();
  std::unique_lock lock(mutex_);
  if (lost.refused() && !everConnected_)
    throw Error(Error::Kind::Setting, broker + " cannot be used. " + lost.what());

  if (!sent_.empty() && ++sent_.front().failures == kMostFailures) {
    sent_.pop_front();
    ++counts_.dropped;
  }
  for (; !sent_.empty(); sent_.pop_back()) {
    waitingBytes_ += costOf(sent_.back().payload);
    waiting_.push_front(std::move(sent_.back()));
  }
  const bool wasConnected = std::exchange(counts_.connected, false);
  const bool news = std::exchange(trouble_, lost.what()).empty();
  lock.unlock();
  if (news)
    element_.warn(broker + " is out of reach. " + lost.what() + " Messages wait until it is back.");
  return wasConnected;
}

void Publisher::dropQueued() {
  {
    const std::lock_guard lock(mutex_);
    counts_.dropped += std::exchange(waiting_, {}).size() + std::exchange(sent_, {}).size();
    waitingBytes_ = 0;
  }
  reportDrops(true);
}

void Publisher::reportDrops(bool atOnce) {
  std::unique_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (counts_.dropped == reportedDrops_ || (!atOnce && now < nextReport_))
    return;
  nextReport_ = now + kBetweenReports;
  const guint64 dropped = reportedDrops_ = counts_.dropped;
  lock.unlock();
  element_.post(gst_structure_new("spot-mqtt-dropped", "dropped", G_TYPE_UINT64, dropped, nullptr));
  element_.warn("Messages dropped so far, since the MQTT broker at " + broker_.address() +
                " did not take them: " + std::to_string(dropped) +
                ". A larger max-queued-bytes rides out a longer break.");
}

void Publisher::wake() const { eventfd_write(wakeFd_, 1); }

bool Publisher::keepGoing() {
  const std::lock_guard lock(mutex_);
  return !stopping_;
}

}  // namespace spot::plugin::mqtt
