// SPDX-License-Identifier: LGPL-2.1-or-later
// How many labelled faces `spotter ! spoteffect` hides, and whether GStreamer's facedetect still
// finds any of those.
//
//     redaction-benchmark [--every N] [--effect SETTINGS] [--misses] [FOLDER...]
//
// A folder holds video.mp4 and faces.jsonl, with a line of "objects" for each frame. With no
// folder, the faces are those that a full scan finds in Megamind.avi. facedetect is slow, so it
// sees every Nth frame: every 20th unless told, and none for 0.

#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/harness.h"

namespace spot::test {
namespace {

using Faces = std::vector<std::vector<Box>>;

struct Options {
  int every = 20;
  std::string effect = "effect=blur";
  bool listMisses = false;
};

struct Tally {
  int faces = 0;
  int covered = 0;
  int frames = 0;
  double hiddenShare = 0;  ///< Summed over the frames.
  int examined = 0;
  int found = 0;

  void operator+=(const Tally& other) {
    faces += other.faces;
    covered += other.covered;
    frames += other.frames;
    hiddenShare += other.hiddenShare;
    examined += other.examined;
    found += other.found;
  }

  void print(const std::string& name) const {
    std::printf("%-22s %6d %8.2f %% %12.1f %% %10d of %d\n", name.c_str(), faces,
                100.0 * covered / std::max(faces, 1), 100 * hiddenShare / std::max(frames, 1),
                found, examined);
    std::fflush(stdout);
  }
};

/// The clear faces: confidence 0.8 and 40 px wide, or more.
Faces readLabels(const std::string& path) {
  std::ifstream file(path);
  if (!file)
    throw std::runtime_error("cannot read " + path);
  Faces faces;
  for (std::string line; std::getline(file, line);) {
    const nlohmann::json record = nlohmann::json::parse(line);
    const size_t frame = record.at("frame");
    faces.resize(std::max(faces.size(), frame + 1));
    for (const nlohmann::json& face : record.at("objects")) {
      if (face.at("confidence") >= 0.8 && face.at("width") >= 40)
        faces[frame].push_back({face.at("x"), face.at("y"), face.at("width"), face.at("height")});
    }
  }
  return faces;
}

Faces scanForLabels(const std::string& video) {
  Faces faces;
  for (const Scene& scene :
       scenesOf(decoded(video) + " ! spotdetect min-size=40 min-neighbors=6")) {
    faces.emplace_back();
    for (const Object& object : scene.objects)
      faces.back().push_back(rounded(object.box));
  }
  return faces;
}

/// The faces with every pixel hidden. All hiding effects cover the same area in full, so it is read
/// from a magenta fill, which no face has.
Faces coveredFaces(const std::string& video, const Faces& faces, const Options& options,
                   Tally& tally) {
  Pipeline pipeline(decoded(video) + " ! spotter ! spoteffect " + options.effect +
                    " effect=fill color=0xFF00FF ! appsink name=out sync=false max-buffers=2");
  pipeline.play();
  Faces covered;
  while (const SamplePtr sample = pipeline.pull("out")) {
    GstVideoInfo info;
    GstVideoFrame frame;
    if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample.get())) ||
        !GST_VIDEO_INFO_IS_YUV(&info) || GST_VIDEO_INFO_COMP_DEPTH(&info, 1) != 8 ||
        !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(sample.get()), GST_MAP_READ))
      throw std::runtime_error(video + " is not 8-bit YUV");
    const auto hiddenIn = [&](const Box& box) {
      const auto strong = [&](int c, int x, int y) {
        return GST_VIDEO_FRAME_COMP_DATA(
                   &frame,
                   c)[(y >> info.finfo->h_sub[c]) * GST_VIDEO_FRAME_COMP_STRIDE(&frame, c) +
                      (x >> info.finfo->w_sub[c]) * GST_VIDEO_FRAME_COMP_PSTRIDE(&frame, c)] > 200;
      };
      double count = 0;
      for (int y = box.y; y < box.bottom(); ++y)
        for (int x = box.x; x < box.right(); ++x)
          count += strong(1, x, y) && strong(2, x, y);
      return count / box.area();
    };

    const Box all{0, 0, info.width, info.height};
    const size_t index = covered.size();
    covered.emplace_back();
    for (const Box& face : index < faces.size() ? faces[index] : std::vector<Box>()) {
      const double share = hiddenIn(intersection(face, all));
      ++tally.faces;
      tally.covered += share == 1;
      if (share == 1)
        covered.back().push_back(face);
      else if (options.listMisses)
        std::printf("  frame %zu: %d,%d,%d,%d is %.0f %% hidden\n", index, face.x, face.y,
                    face.width, face.height, 100 * share);
    }
    ++tally.frames;
    tally.hiddenShare += hiddenIn(all);
    gst_video_frame_unmap(&frame);
  }
  if (!pipeline.catchUp().error().empty())
    throw std::runtime_error(pipeline.error());
  return covered;
}

void detectAgain(const std::string& video, const Faces& covered, const Options& options,
                 Tally& tally) {
  Pipeline pipeline(decoded(video) + " ! spotter ! spoteffect " + options.effect +
                    " ! identity name=gate ! valve name=valve drop-mode=forward-sticky-events ! "
                    "videoconvert ! facedetect display=false ! fakesink name=out");
  int frame = -1;
  pipeline.onBuffer("gate", [&](GstBuffer*) {
    g_object_set(pipeline["valve"], "drop", ++frame % options.every != 0, nullptr);
  });
  pipeline.onBuffer("out", [&](GstBuffer* buffer) {
    const std::vector<Object> seen = readForeignObjects(buffer);
    for (const Box& face : covered.at(frame)) {
      const bool found = std::ranges::any_of(
          seen, [&](const Object& object) { return iou(object.box, toFloat(face)) >= 0.3; });
      ++tally.examined;
      tally.found += found;
      if (found && options.listMisses)
        std::printf("  frame %d: %d,%d,%d,%d is still found\n", frame, face.x, face.y, face.width,
                    face.height);
    }
  });
  if (!pipeline.run())
    throw std::runtime_error(pipeline.error());
  pipeline.stop();
}

void run(const std::vector<std::string>& arguments) {
  Options options;
  std::vector<std::string> folders;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index] == "--every")
      options.every = std::stoi(arguments.at(++index));
    else if (arguments[index] == "--effect")
      options.effect = arguments.at(++index);
    else if (arguments[index] == "--misses")
      options.listMisses = true;
    else
      folders.push_back(arguments[index]);
  }

  std::printf("%-22s %6s %10s %14s %s\n", "clip", "faces", "covered", "picture hidden",
              " facedetect finds");
  Tally total;
  const auto measure = [&](const std::string& name, const std::string& video, const Faces& faces) {
    Tally tally;
    const Faces covered = coveredFaces(video, faces, options, tally);
    if (options.every > 0)
      detectAgain(video, covered, options, tally);
    g_autofree char* shortName = g_path_get_basename(name.c_str());
    tally.print(shortName);
    total += tally;
  };
  if (const std::string video = samplePath("Megamind.avi"); folders.empty())
    measure(video, video, scanForLabels(video));
  for (const std::string& folder : folders)
    measure(folder, folder + "/video.mp4", readLabels(folder + "/faces.jsonl"));
  total.print("all");
}

}  // namespace
}  // namespace spot::test

int main(int argc, char** argv) try {
  spot::test::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
