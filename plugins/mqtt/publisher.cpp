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

size_t costOf(const Message& message) { return message.payload.size() + kBytesOfOverhead; }

bool exposesPassword(const Broker& broker) {
  const bool local =
      broker.host == "localhost" || broker.host == "127.0.0.1" || broker.host == "::1";
  return !broker.password.empty() && !broker.encrypted() && !local;
}

}  // namespace

Publisher::Publisher(Listener listener) : listener_(std::move(listener)) {}

Publisher::~Publisher() { stop(); }

void Publisher::start(const Broker& broker, size_t mostBytes) {
  checkBroker(broker);
  if (exposesPassword(broker))
    listener_.warn("The MQTT broker's password crosses the network unencrypted. Turn TLS on.");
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
    try {
      run();
    } catch (...) {
      listener_.fail(std::current_exception());
      const std::lock_guard lock(mutex_);
      failed_ = true;
      progress_.notify_all();
    }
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

bool Publisher::push(Message message) {
  {
    const std::lock_guard lock(mutex_);
    if (failed_)
      return false;
    waitingBytes_ += costOf(message);
    waiting_.push_back({std::move(message)});
    for (; waitingBytes_ > mostBytes_ && waiting_.size() > 1; waiting_.pop_front()) {
      waitingBytes_ -= costOf(waiting_.front().message);
      ++counts_.dropped;
    }
  }
  wake();
  reportDrops(false);
  return true;
}

void Publisher::setState(std::vector<Message> state) {
  {
    const std::lock_guard lock(mutex_);
    state_ = std::move(state);
  }
  wake();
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
      tryEachAddress();
    } catch (const ConnectionLost& lost) {
      retry = recover(lost) ? kFirstRetry : std::min(2 * retry, kSlowestRetry);
      std::unique_lock lock(mutex_);
      progress_.wait_for(lock, retry, [&] { return stopping_; });
    }
  }
}

void Publisher::tryEachAddress() {
  const std::vector<std::string> addresses = addressesOf(broker_.host);
  for (size_t untried = addresses.size(); keepGoing();) {
    try {
      publishedState_.clear();
      Connection connection(broker_, addresses[address_ % addresses.size()]);
      while (keepGoing())
        serve(connection);
    } catch (const ConnectionLost& lost) {
      if (lost.refused() || counts().connected)
        throw;
      ++address_;
      if (--untried == 0)
        throw;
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
  publishState(connection);
  for (;;) {
    for (const int id : connection.takeDelivered())
      counts_.published += std::erase_if(sent_, [&](const Queued& sent) { return sent.id == id; });
    if (waiting_.empty() || sent_.size() >= kMostUnacknowledged)
      break;
    Queued& next = sent_.emplace_back(std::move(waiting_.front()));
    waiting_.pop_front();
    waitingBytes_ -= costOf(next.message);
    next.id = connection.publish(next.message);
  }
  progress_.notify_all();
}

void Publisher::publishState(Connection& connection) {
  if (const auto now = std::chrono::steady_clock::now(); now >= nextRepeat_) {
    nextRepeat_ = now + kRepeatPeriod;
    std::erase_if(publishedState_, [](const auto& entry) { return !entry.second.retain; });
  }
  std::map<std::string, Message> before = std::exchange(publishedState_, {});
  for (const Message& message : state_) {
    if (before[message.topic] != message)
      connection.publish(message);
    publishedState_[message.topic] = message;
  }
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
    waitingBytes_ += costOf(sent_.back().message);
    waiting_.push_front(std::move(sent_.back()));
  }
  const bool wasConnected = std::exchange(counts_.connected, false);
  const bool news = std::exchange(trouble_, lost.what()).empty();
  lock.unlock();
  if (news)
    listener_.warn(broker + " is out of reach. " + lost.what() +
                   " Messages wait until it is back.");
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
  const std::uint64_t dropped = reportedDrops_ = counts_.dropped;
  lock.unlock();
  listener_.dropped(dropped, "Messages dropped so far, since the MQTT broker at " +
                                 broker_.address() +
                                 " did not take them: " + std::to_string(dropped) + '.');
}

void Publisher::wake() const { eventfd_write(wakeFd_, 1); }

bool Publisher::keepGoing() {
  const std::lock_guard lock(mutex_);
  return !stopping_;
}

}  // namespace spot::plugin::mqtt
