// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/camera/supervisor.h"

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "base/glib_strings.h"
#include "base/scene_meta.h"
#include "base/zones_meta.h"
#include "command/console.h"
#include "command/interruption.h"
#include "command/pads.h"
#include "command/properties.h"

namespace spot::command::camera {
namespace {

using namespace std::chrono_literals;

constexpr Duration kFirstRetry = 100ms;
constexpr Duration kSlowestRetry = 1600ms;
/// Cameras lock an account that fails to log in often.
constexpr Duration kRetryAfterRefusal = 30s;

ElementPtr makeAnalysis(const Settings& settings) {
  const auto exporter = [&](const std::string& name, const char* properties) {
    return " ! spotexport source=" + launchValue(settings.name) + properties +
           " ! fakesink async=false name=" + name;
  };
  return makeChain(
      "videoconvert ! spotter name=finder find=people n-threads=1 ! spotzones name=zones ! "
      "tee name=counted" +
      exporter("events", " events=true") +
      (settings.framesFile.empty() ? "" : " counted." + exporter("frames", "")));
}

std::string lineOf(GstBuffer* buffer) {
  std::string line = plugin::bytesOf(buffer);
  line.pop_back();
  return line;
}

}  // namespace

Supervisor::Supervisor(const Settings& settings, Monitor& monitor)
    : settings_(settings), monitor_(monitor), analysis_(makeAnalysis(settings)) {
  setProperties();
  if (!settings.framesFile.empty())
    frames_.emplace(settings.framesFile);
  if (settings.mqtt && settings.mqtt->snapshotPeriod) {
    snapshots_.emplace(
        *settings.mqtt->snapshotPeriod, settings.mqtt->snapshotShowsFaces,
        [this](GstPad*, GstBuffer* jpeg) { monitor_.noteSnapshot(plugin::bytesOf(jpeg)); });
  }
  connectProbes();
  pipeline_.add(analysis_.get());
}

/// spotter's own come first, since they set those of the elements inside.
void Supervisor::setProperties() {
  GstElement* zones = childOf(analysis_.get(), "zones");
  for (const bool inside : {false, true}) {
    for (const auto& [name, value] : settings_.properties) {
      const bool ofZones = g_object_class_find_property(G_OBJECT_GET_CLASS(zones), name.c_str());
      if (inside == (name.find("::") != name.npos))
        setProperty(ofZones ? zones : childOf(analysis_.get(), "finder"), name, value);
    }
  }
}

void Supervisor::connectProbes() {
  const auto input = [&](const char* name) {
    return padOf(childOf(analysis_.get(), name), "sink");
  };
  watchBuffers(input("counted"), [this](GstPad*, GstBuffer* frame) {
    zones::Report report = plugin::readZones(frame).value_or(zones::Report{});
    monitor_.noteFrame(plugin::readScene(frame).value_or(Scene{}), report.rules);
    // spotzones has just written to this frame, so nobody shares it.
    if (!report.rules.empty())
      plugin::writeZones(frame, report);
  });
  watchBuffers(input("events"),
               [this](GstPad*, GstBuffer* line) { monitor_.noteEvent(lineOf(line)); });
  if (frames_)
    watchBuffers(input("frames"),
                 [&file = *frames_](GstPad*, GstBuffer* line) { file.write(lineOf(line)); });
  if (snapshots_)
    watchBuffers(input("finder"), std::bind_front(&Snapshots::offer, &*snapshots_));
}

void Supervisor::run() {
  try {
    const Disconnection last = keepConnected();
    finish(last.reason);
    if (last.kind != Disconnection::Kind::Ended)
      reportFailure(settings_.source.shown + " failed. " + last.reason);
  } catch (const Interrupted&) {
    finish("The program was stopped.");
  } catch (const Error&) {
    monitor_.noteOffline("The program failed.");
    throw;
  }
}

Disconnection Supervisor::keepConnected() {
  Duration retry = kFirstRetry;
  for (std::int64_t connection = 1;; ++connection) {
    Disconnection end = connect();
    if (settings_.source.isFile() && !end.lasted)
      return {Disconnection::Kind::Failed, "It has no video that can be played. " + end.reason};
    if (connection == settings_.connections)
      return end;
    monitor_.noteOffline(end.reason);
    if (end.lasted > kSlowestRetry)
      retry = kFirstRetry;
    wait(end.kind == Disconnection::Kind::Refused ? kRetryAfterRefusal : retry);
    retry = std::min(2 * retry, kSlowestRetry);
  }
}

Disconnection Supervisor::connect() {
  Source source(settings_.source, settings_.timeout, pipeline_, analysis_.get());
  const auto onMessage = [&](GstMessage* message) {
    if (const bool started = gst_message_has_name(message, "spot-motion-started");
        started || gst_message_has_name(message, "spot-motion-stopped"))
      monitor_.noteMotion(started);
    source.check(message);
  };
  const auto onTick = [&] {
    monitor_.poll();
    source.check();
  };
  if (snapshots_)
    snapshots_->restart();
  try {
    pipeline_.play({.onMessage = onMessage, .onTick = onTick});
  } catch (const Disconnection& end) {
    return end;
  }
  return {};
}

void Supervisor::wait(Duration time) {
  for (; time > 0s; time -= kFirstRetry) {
    throwIfInterrupted();
    monitor_.poll();
    std::this_thread::sleep_for(kFirstRetry);
  }
}

void Supervisor::finish(const std::string& reason) {
  monitor_.noteOffline(reason);
  if (frames_)
    frames_->finish();
  monitor_.finish();
}

}  // namespace spot::command::camera
