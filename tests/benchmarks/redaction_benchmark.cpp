// SPDX-License-Identifier: LGPL-2.1-or-later
// Whether GStreamer's facedetect still finds the faces that `spotter ! spoteffect` hides.
//
//     redaction-benchmark [--every N] [--effect SETTINGS] [--misses] [FOLDER...]
//
// A folder holds video.mp4 and faces.jsonl, with a line of "objects" for each frame. With no
// folder, the faces are those that a full scan finds in Megamind.avi. facedetect is slow, so it
// sees every Nth frame: every 20th unless told.

#include <cstdio>
#include <stdexcept>

#include "accuracy/runs.h"
#include "support/harness.h"
#include "support/program.h"

namespace spot::test {
namespace {

struct Options {
  int every = 20;
  std::string effect = "effect=blur";
  bool listMisses = false;
};

struct Tally {
  int examined = 0;
  int found = 0;

  void print(const std::string& name) const {
    std::printf("%-22s %12d %17d\n", name.c_str(), examined, found);
    std::fflush(stdout);
  }
};

/// The faces with every pixel hidden.
Annotations hiddenFaces(const std::string& line, Annotations faces) {
  forEachHiddenArea(line, faces, [&](int frame, LumaPlane hidden) {
    std::erase_if(faces.at(frame),
                  [&](const Annotation& face) { return shareSet(hidden, face.box) < 1; });
  });
  return faces;
}

Tally detectAgain(const std::string& video, const Annotations& faces, const Options& options) {
  const std::string line = decoded(video) + " ! spotter ! spoteffect " + options.effect;
  const Annotations hidden = hiddenFaces(line, faces);
  Pipeline pipeline(line +
                    " ! identity name=gate ! valve name=valve drop-mode=forward-sticky-events ! "
                    "videoconvert ! facedetect display=false ! fakesink name=out");
  Tally tally;
  int frame = -1;
  pipeline.onBuffer("gate", [&](GstBuffer*) {
    g_object_set(pipeline["valve"], "drop", ++frame % options.every != 0, nullptr);
  });
  pipeline.onBuffer("out", [&](GstBuffer* buffer) {
    const std::vector<Object> seen = readForeignObjects(buffer);
    for (const Annotation& face : onFrame(hidden, frame)) {
      const bool found = std::ranges::any_of(
          seen, [&](const Object& object) { return iou(object.box, face.box) >= kFaceIou; });
      ++tally.examined;
      tally.found += found;
      if (found && options.listMisses)
        std::printf("  frame %d: %g,%g,%g,%g is still found\n", frame, face.box.x, face.box.y,
                    face.box.width, face.box.height);
    }
  });
  if (!pipeline.run())
    throw std::runtime_error(pipeline.error());
  pipeline.stop();
  return tally;
}

}  // namespace

void runProgram(const Arguments& arguments) {
  Options options;
  std::vector<std::string> folders;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index] == "--every")
      options.every = std::max(std::stoi(arguments.at(++index)), 1);
    else if (arguments[index] == "--effect")
      options.effect = arguments.at(++index);
    else if (arguments[index] == "--misses")
      options.listMisses = true;
    else
      folders.push_back(arguments[index]);
  }

  std::printf("%-22s %12s %17s\n", "clip", "hidden faces", "facedetect finds");
  Tally total;
  const auto measure = [&](const std::string& name, const std::string& video,
                           const Annotations& faces) {
    const Tally tally = detectAgain(video, faces, options);
    g_autofree char* shortName = g_path_get_basename(name.c_str());
    tally.print(shortName);
    total.examined += tally.examined;
    total.found += tally.found;
  };
  if (const std::string video = samplePath("Megamind.avi"); folders.empty())
    measure(video, video, objectsOf(decoded(video) + " ! spotdetect min-size=40 min-neighbors=6"));
  for (const std::string& folder : folders)
    measure(folder, folder + "/video.mp4", clearFaces(readJsonLines(folder + "/faces.jsonl"), 40));
  total.print("all");
}

}  // namespace spot::test
