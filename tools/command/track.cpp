// SPDX-License-Identifier: LGPL-2.1-or-later
#include <set>

#include "base/scene_meta.h"
#include "base/words.h"
#include "command/console.h"
#include "command/finder.h"
#include "command/job.h"
#include "command/label_check.h"
#include "command/pads.h"
#include "command/properties.h"
#include "command/subcommands.h"

namespace spot::command {
namespace {

const char* formatFor(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  return extension == ".txt" || extension == ".csv" ? "mot"
         : extension == ".vtt"                      ? "webvtt"
         : extension == ".xml"                      ? "onvif"
                                                    : "json";
}

/// Its exporter is called "export", and the sink after that "tracks". It gives pictures if `drawn`.
ElementPtr makeTrackChain(const Arguments& arguments, bool drawn) {
  const std::string sink =
      arguments.operands[1] == "-" ? "fdsink" : "filesink buffer-mode=unbuffered";
  const std::string exporter =
      "spotexport name=export ! " + sink + " name=tracks sync=false async=false";
  const std::string finder = finderFor(arguments);
  if (!drawn)
    return makeChain(finder + " ! " + exporter);
  const std::string window = arguments.has("window")
                                 ? std::string(" t. ! queue ! ") + kTurnUpright + " ! autovideosink"
                                 : "";
  // Without its queue, the file's sink would keep the first picture from the others as they start.
  return makeChain(finder + " ! spotoverlay ! tee name=t t. ! queue ! " + exporter + window +
                   " t. ! identity");
}

void countTracks(GstElement* exporter, std::set<TrackId>& tracks) {
  watchBuffers(padOf(exporter, "sink"), [&tracks](GstPad*, GstBuffer* buffer) {
    for (const Object& object : plugin::readScene(buffer).value_or(Scene{}).objects) {
      if (object.state == ObjectState::Confirmed && object.id != TrackId::None)
        tracks.insert(object.id);
    }
  });
}

void track(const Arguments& arguments) {
  const std::string& output = arguments.operands[1];
  const std::optional<std::string> video = arguments.value("video");
  const ElementPtr chain = makeTrackChain(arguments, video || arguments.has("window"));
  GstElement* exporter = childOf(chain.get(), "export");
  setProperty(exporter, "format", arguments.value("format").value_or(formatFor(output)));
  setProperties(exporter, arguments.rest);
  const LabelCheck labels(chain.get());
  std::set<TrackId> tracks;
  countTracks(exporter, tracks);

  const Media media = openMedia(arguments.operands[0], arguments.has("partial"));
  Encoding encoding = Encoding::from(arguments);
  encoding.otherInputs = arguments.values("tracks");
  std::optional<OutputFile> file;
  if (output != "-") {
    requireDistinct({output, video});
    file.emplace(output, encoding.force, encoding.inputsWith(media.location));
    setProperty(childOf(chain.get(), "tracks"), "location", file->temporary());
  }
  std::optional<Job> job;
  if (video)
    job.emplace(media, *video, encoding);
  // What is to be kept in any case gets its name once it is open, and so outlasts a kill.
  const auto keepEarly = [&](GstMessage* message) {
    if (file && (media.partial || !media.isFile) &&
        GST_MESSAGE_TYPE(message) == GST_MESSAGE_STREAM_START)
      file->commit();
  };
  const Pass pass{.activity = "Tracking", .onMessage = keepEarly, .writes = true};
  const Outcome outcome = job ? job->run(chain.get(), pass) : analyse(media, chain.get(), pass);
  if (file)
    file->commit();
  inform("Wrote " + (file ? shown(output) + ": " : "") + counted(tracks.size(), "track") + " in " +
         counted(outcome.frames, "frame") + ".");
  if (job)
    inform(job->summary());
}

}  // namespace

Subcommand trackSubcommand() {
  const Options own{{"format", "NAME", "json, mot, webvtt or onvif, whatever OUT is called"},
                    {"video", "FILE", "Also write a copy with the objects marked"},
                    {"window", nullptr, "Also show them in a window"}};
  return {"track",
          "IN OUT [PROPERTY=VALUE...]",
          "Write where faces or other objects are to a track file",
          "OUT is MOT if its name ends in .txt or .csv, WebVTT for .vtt, ONVIF for .xml, and "
          "otherwise JSON Lines. An OUT of - is the standard output. The properties are "
          "spotexport's, as in events=true.\n\n"
          "IN may also be a URI or a V4L2 device. Ctrl-C ends a camera's files cleanly.",
          own + finderOptions() + encodingOptions(),
          track};
}

}  // namespace spot::command
