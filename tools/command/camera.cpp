// SPDX-License-Identifier: LGPL-2.1-or-later
#include <malloc.h>

#include "base/error.h"
#include "command/camera/line_file.h"
#include "command/camera/supervisor.h"
#include "command/subcommands.h"
#ifdef HAVE_MQTT
#include "command/camera/mqtt_outlet.h"
#endif

namespace spot::command {
namespace {

std::vector<std::unique_ptr<camera::Outlet>> makeOutlets(const camera::Settings& settings) {
  std::vector<std::unique_ptr<camera::Outlet>> outlets;
  if (!settings.eventsFile.empty())
    outlets.push_back(std::make_unique<camera::LineFile>(settings.eventsFile));
  if (settings.mqtt) {
#ifdef HAVE_MQTT
    outlets.push_back(std::make_unique<camera::MqttOutlet>(settings.name, *settings.mqtt));
#else
    throw Error(Error::Kind::Setting, "This build has no MQTT. Build it with -Dmqtt=enabled.");
#endif
  }
  return outlets;
}

void run(const Arguments& arguments) {
#ifdef M_ARENA_MAX
  // Each connection has new threads, and glibc would give each a heap that it hardly shrinks.
  mallopt(M_ARENA_MAX, 1);
#endif
  const camera::Settings settings = camera::readSettings(arguments);
  camera::Monitor monitor(settings, makeOutlets(settings));
  camera::Supervisor(settings, monitor).run();
}

}  // namespace

Subcommand cameraSubcommand() {
  return {"camera",
          "[SOURCE] [PROPERTY=VALUE...]",
          "Watch a camera for ever, and report what it sees",
          "SOURCE is an RTSP or HTTP URL, a V4L2 device, or a file, which plays in real time. When "
          "it ends, fails or freezes, the camera is reported as offline and connected again, and "
          "its totals go on. A signal stops it cleanly.\n\n"
          "The properties are those of spotter and spotzones, such as labels=person and "
          "detect::exclude=X,Y,W,H. It works on one thread, unless n-threads is set.\n\n"
          "Events go to the standard output, unless --events, --frames or --mqtt is given. With "
          "--mqtt, Home Assistant finds the camera's sensors by itself.\n\n"
          "A key file has a line KEY=VALUE for the source, and for any option or property. It may "
          "also hold password and mqtt-password.",
          camera::options(),
          run};
}

}  // namespace spot::command
