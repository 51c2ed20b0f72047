// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/monitor.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "base/words.h"
#include "command/console.h"
#include "formats/record.h"
#include "formats/text.h"
#include "scene/labels.h"

namespace spot::command::camera {
namespace {

/// A track that is briefly out of sight still counts.
void countObjects(const Scene& scene, std::map<std::string, int>& counts) {
  for (auto& [label, count] : counts)
    count = 0;
  for (const LabelCoverage& searched : scene.coverage.labels) {
    // spottrack always covers kDefaultLabel, for the targets that a user could give it.
    if (searched.label != kAnyLabel && searched.label != kDefaultLabel)
      counts.emplace(lowered(searched.label), 0);
  }
  for (const Object& object : scene.objects) {
    if (object.state != ObjectState::Tentative)
      ++counts[lowered(object.label)];
  }
}

/// Whoever was in a zone when the camera was lost has left it.
void addTotals(const zones::Rule& earlier, zones::Rule& rule) {
  for (const zones::Tally& before : earlier.tallies) {
    zones::Tally& tally = rule.tallyOf(before.label);
    tally.in += before.in;
    tally.out += rule.isLine() ? before.out : before.in;
  }
}

}  // namespace

Monitor::Monitor(const Settings& settings, std::vector<std::unique_ptr<Outlet>> outlets)
    : settings_(settings), outlets_(std::move(outlets)) {}

void Monitor::noteFrame(const Scene& scene, std::vector<zones::Rule>& rules) {
  const std::lock_guard lock(mutex_);
  Status next = status_;
  if (!std::exchange(next.online, true)) {
    reason_.clear();
    inform(settings_.source.shown + " is online.");
    announce("online");
  }
  countObjects(scene, next.counts);
  next.rules.clear();
  for (zones::Rule& rule : rules) {
    if (const zones::Rule* earlier = zones::findRule(earlier_, rule.name))
      addTotals(*earlier, rule);
    next.rules.push_back(summaryOf(rule, next));
  }
  show(std::move(next));
}

/// With a tally for each label that it may count, and no occupants, who change on every frame.
zones::Rule Monitor::summaryOf(const zones::Rule& rule, const Status& status) const {
  zones::Rule summary{rule.name, rule.points};
  if (!settings_.properties.contains("labels")) {
    for (const auto& [label, count] : status.counts)
      summary.tallyOf(label);
  }
  for (const zones::Tally& tally : rule.tallies)
    summary.tallyOf(tally.label) = tally;
  return summary;
}

void Monitor::noteEvent(std::string line) {
  const std::lock_guard lock(mutex_);
  write(std::move(line));
}

void Monitor::noteMotion(bool moving) {
  const std::lock_guard lock(mutex_);
  announce(moving ? "motion-started" : "motion-stopped");
  Status next = status_;
  next.motion = moving;
  show(std::move(next));
}

void Monitor::noteSnapshot(std::string jpeg) {
  const std::lock_guard lock(mutex_);
  Status next = status_;
  if (next.online)
    next.snapshot = std::move(jpeg);
  show(std::move(next));
}

void Monitor::noteOffline(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  if (reason_.empty())
    announce("offline", reason);
  if (std::exchange(reason_, reason) != reason)
    inform(settings_.source.shown + " is offline. " + reason);
  earlier_ = status_.rules;
  show({.counts = status_.counts, .rules = status_.rules});
}

void Monitor::poll() {
  const std::lock_guard lock(mutex_);
  for (const auto& outlet : outlets_)
    outlet->poll();
}

void Monitor::finish() {
  const std::lock_guard lock(mutex_);
  for (const auto& outlet : outlets_)
    outlet->finish();
}

void Monitor::announce(const char* event, const std::string& reason) {
  std::string utc;
  formats::appendUtc(utc, std::chrono::system_clock::now().time_since_epoch());
  nlohmann::ordered_json line{{"version", formats::kTrackFileVersion},
                              {"source", settings_.name},
                              {"utc", utc},
                              {"event", event}};
  if (!reason.empty())
    line["reason"] = reason;
  write(line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void Monitor::write(std::string line) {
  line.insert(line.rfind('}'), R"(,"sequence":)" + std::to_string(++sequence_));
  for (const auto& outlet : outlets_)
    outlet->write(line);
}

void Monitor::show(Status status) {
  if (status == status_)
    return;
  status_ = std::move(status);
  for (const auto& outlet : outlets_)
    outlet->show(status_);
}

}  // namespace spot::command::camera
