// SPDX-License-Identifier: LGPL-2.1-or-later
// Times every element in a pipeline, on one core, to find the slow corners.
//
//   elements-benchmark [--only TEXT] [CLIP]
//
// Each job runs at three sizes: in every format with 10 objects, and in I420 with 1 and 100. --only
// keeps the rows whose "job format size" contains TEXT. Rows come worst first.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <string_view>

#include "support/files.h"
#include "support/harness.h"
#include "support/program.h"
#include "support/timing.h"

namespace spot::test {
namespace {

constexpr int kClipFrames = 8;
constexpr Size kSizes[] = {{320, 240}, {1920, 1080}, {3840, 2160}};
constexpr const char* kFormats[] = {
    "I420", "YV12",      "NV12",      "NV21",      "Y42B",  "Y444",      "YUY2", "UYVY",
    "v210", "P010_10LE", "I420_10LE", "I422_10LE", "GRAY8", "GRAY16_LE", "RGB",  "BGRx"};

/// Debian's faceblur does not find its default cascade, and then does nothing.
constexpr const char* kFaceblur =
    "faceblur profile=/usr/share/opencv4/haarcascades/haarcascade_frontalface_default.xml";

enum class Objects { None, Scene, Boxes, File };

struct Job {
  const char* line;
  Objects objects = Objects::None;  ///< How the job is given its objects.
  const char* stock = nullptr;      ///< The stock element that does the same, for one object.
};

constexpr Job kJobs[] = {
    {"spotbackground", Objects::None, "motioncells display=false"},
    {"spotbackground mode=foreground objects=true", Objects::None, "segmentation"},
    {"spotbackground output=mask"},
    {"spotdetect", Objects::None, "facedetect display=false"},
    {"spotdetect networks=face", Objects::None, "facedetect display=false"},
    {"spotdetect networks=person"},
    {"spotter", Objects::None, "facedetect display=false"},
    {"spotter detector=cascade", Objects::None, "facedetect display=false"},
    {"spotter find=people"},
    {"spotter find=vehicles"},
    {"spotter find=motion"},
    {"spotter ! spoteffect", Objects::None, kFaceblur},
    {"spottrack model=adaptive", Objects::Boxes, "cvtracker algorithm=CSRT draw-rect=false"},
    {"spottrack model=color", Objects::Boxes},
    {"spottrack model=hog", Objects::Boxes},
    {"spottrack model=fused", Objects::Boxes},
    {"spottrack engine=linear-array model=color", Objects::Boxes},
    {"spottrack engine=linear-array model=hog", Objects::Boxes},
    {"spotidentify", Objects::Scene},
    {"spotzones zones=left:0,0,200,0,200,900,0,900 lines=gate:160,0,160,900", Objects::Scene},
    {"spotframe look-ahead=80000000", Objects::Scene},
    {"spotoverlay", Objects::Scene},
    {"spotoverlay caption={id}", Objects::Scene},
    {"spoteffect effect=blur", Objects::Scene},
    {"spoteffect effect=pixelate", Objects::Scene},
    {"spoteffect effect=fill", Objects::Scene},
    {"spoteffect effect=light", Objects::Scene},
    {"spotclick", Objects::Scene},
    {"spotexport format=json", Objects::Scene},
    {"spotexport format=mot", Objects::Scene},
    {"spotexport format=webvtt", Objects::Scene},
    {"spotexport format=onvif", Objects::Scene},
    {"spotimport", Objects::File},
};

struct Footage {
  Size size;
  std::string caps;
  std::vector<BufferPtr> frames;

  gsize bytes() const { return gst_buffer_get_size(frames[0].get()); }
  /// A copy that an element may draw on, going to and fro.
  BufferPtr frame(int index) const {
    const int phase = index % (2 * kClipFrames - 2);
    BufferPtr copy(
        gst_buffer_copy_deep(frames.at(std::min(phase, 2 * kClipFrames - 2 - phase)).get()));
    copy->pts = GST_CLOCK_TIME_NONE;
    return copy;
  }
};

Footage convert(const Clip& clip, const char* format) {
  const Size size = clip.frames[0].size();
  Footage footage{size, videoCaps(size, format), {}};
  Harness converter(std::string("videoconvert ! capsfilter caps=video/x-raw,format=") + format,
                    videoCaps(size));
  for (const OwnedFrame& frame : clip.frames) {
    converter.push(toBuffer(frame));
    footage.frames.push_back(converter.pull());
  }
  return footage;
}

/// Objects of one size on a 10x10 grid, from the middle on.
Scene sceneWith(int count, Size size) {
  Scene scene;
  scene.size = size;
  scene.coverage = searchedUpTo(Duration::zero());
  const auto side = float(size.height) / 12;
  for (int i = 0; i < count; ++i) {
    const int cell = (44 + i * 37) % 100;
    const int row = cell / 10;
    const PointF center{(float(cell % 10) + 0.5F) * float(size.width) / 10,
                        (float(row) + 0.5F) * float(size.height) / 10};
    scene.objects.push_back(
        {toFloat(rounded(boxAround(center, side, side))), "face", 0.9F, TrackId(i + 1)});
  }
  return scene;
}

std::string textOf(const BoxF& area) {
  const Box box = rounded(area);
  return std::to_string(box.x) + "," + std::to_string(box.y) + "," + std::to_string(box.width) +
         "," + std::to_string(box.height);
}

constexpr int kWarmFrames = 2;
constexpr int kMostFrames = 20;

/// The mean time of a frame after the first two.
double frameMilliseconds(const std::string& line, const Footage& footage,
                         const std::optional<Scene>& scene) {
  constexpr double kEnough = 60;
  // A spread search is even only over its whole period.
  const int least = line.starts_with("spotter") ? kMostFrames : 1;
  const bool queued = line.starts_with("spotter");
  Harness harness(line, footage.caps);
  double total = 0;
  int timed = 0;
  for (int i = 0; timed < least || (timed < kMostFrames && total < kEnough); ++i) {
    BufferPtr frame = footage.frame(i);
    if (scene)
      writeScene(frame.get(), *scene);
    const double start = cpuMilliseconds();
    if (harness.push(std::move(frame)) != GST_FLOW_OK)
      throw std::runtime_error(line + ": " + harness.error());
    if (queued)
      g_usleep(1000);  // Lets the queue's thread do its share, which counts.
    if (i >= kWarmFrames) {
      total += cpuMilliseconds() - start;
      ++timed;
    }
    while (harness.pull()) {
    }
  }
  return total / timed;
}

double timeJob(const Job& job, const Footage& footage, int count) {
  const Scene scene = sceneWith(count, footage.size);
  const Scratch scratch;
  std::string line = job.line;
  std::string text;
  if (job.objects == Objects::Boxes) {
    for (const Object& object : scene.objects)
      text += textOf(object.box) + ";";
    line += " box=" + quoted(text);
  } else if (job.objects == Objects::File) {
    for (int frame = 1; frame <= kWarmFrames + kMostFrames; ++frame) {
      for (const Object& object : scene.objects)
        text += std::to_string(frame) + "," + std::to_string(int(object.id)) + "," +
                textOf(object.box) + ",1,-1,-1,-1\n";
    }
    line += " location=" + quoted(scratch.write("tracks.txt", text));
  }
  return frameMilliseconds(line, footage,
                           job.objects == Objects::Scene ? std::optional(scene) : std::nullopt);
}

double timeStock(const Job& job, const Footage& footage) {
  std::string line = std::string("videoconvert ! ") + job.stock;
  if (job.objects == Objects::Boxes) {
    const Box box = rounded(sceneWith(1, footage.size).objects[0].box);
    for (const auto& [name, value] :
         {std::pair{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height}})
      line += std::string(" object-initial-") + name + "=" + std::to_string(value);
  }
  return frameMilliseconds(line, footage, std::nullopt);
}

double copyMilliseconds(const Footage& footage) {
  std::vector<char> copy(footage.bytes());
  return bestMilliseconds(3,
                          [&] {
                            for (const BufferPtr& frame : footage.frames)
                              gst_buffer_extract(frame.get(), 0, copy.data(), copy.size());
                          }) /
         kClipFrames;
}

struct Row {
  std::string name;
  int objects;
  double milliseconds;
  double copies;   ///< In plain copies of the frame.
  double perByte;  ///< Over I420's time for a byte.
  double speedUp;  ///< Over the stock element, or 0.
};

void measure(const Clip& clip, std::string_view only, std::vector<Row>& rows) {
  const Footage i420 = convert(clip, "I420");
  const std::string size = std::to_string(i420.size.width) + "x" + std::to_string(i420.size.height);
  std::map<const Job*, double> i420Time;
  for (const std::string format : kFormats) {
    std::optional<Footage> footage;
    double copy = 0;
    for (const Job& job : kJobs) {
      std::string name = job.line;
      name.append(" ").append(format).append(" ").append(size);
      if (name.find(only) == std::string::npos)
        continue;
      if (!footage)
        copy = copyMilliseconds(footage.emplace(convert(clip, format.c_str())));
      const int usual = job.objects == Objects::None ? 0 : 10;
      if (!i420Time.contains(&job))
        i420Time[&job] = timeJob(job, i420, usual);
      for (const int count :
           format == "I420" && usual > 0 ? std::vector{1, 10, 100} : std::vector{usual}) {
        const double time =
            format == "I420" && count == usual ? i420Time[&job] : timeJob(job, *footage, count);
        const double perByte = count == usual ? time / double(footage->bytes()) /
                                                    (i420Time[&job] / double(i420.bytes()))
                                              : 1;
        const bool compared = job.stock && format == "I420" && count <= 1;
        rows.push_back({name, count, time, time / copy, perByte,
                        compared ? timeStock(job, *footage) / time : 0});
      }
    }
  }
}

/// The wall time of a gst-launch-1.0 process that handles one small frame.
double startUpMilliseconds(const std::string& element) {
  const std::string command =
      "gst-launch-1.0 -q videotestsrc num-buffers=1 ! videoconvert ! " + element + " ! fakesink";
  std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
  for (int run = 0; run < 5; ++run) {
    g_autofree gchar* complaints = nullptr;
    const auto start = std::chrono::steady_clock::now();
    g_spawn_command_line_sync(command.c_str(), nullptr, &complaints, nullptr, nullptr);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

void print(const char* title, std::vector<Row> rows, double Row::*worstFirst, double sign) {
  std::ranges::stable_sort(rows, {}, [&](const Row& row) { return sign * (row.*worstFirst); });
  std::printf("\n%s\n%-64s %7s %9s %8s %9s %8s\n", title, "job", "objects", "ms", "copies",
              "per byte", "x stock");
  for (const Row& row : rows) {
    std::printf("%-64s %7d %9.3f %8.2f %9.2f", row.name.c_str(), row.objects, row.milliseconds,
                row.copies, row.perByte);
    std::printf(row.speedUp > 0 ? " %8.1f\n" : "\n", row.speedUp);
  }
}

void run(std::string_view only, const std::string& path) {
  pinToOneCore();
  std::vector<Row> rows;
  for (const Size size : kSizes)
    measure(readClip(path, {.frames = kClipFrames, .first = 10, .size = size}), only, rows);

  const auto where = [&](auto keep) {
    std::vector<Row> kept;
    std::ranges::copy_if(rows, std::back_inserter(kept), keep);
    return kept;
  };
  print("Beside the stock elements", where([](const Row& row) { return row.speedUp > 0; }),
        &Row::speedUp, 1);
  print("Over twice I420's time for a byte", where([](const Row& row) { return row.perByte > 2; }),
        &Row::perByte, -1);
  print("Beside a plain copy of the frame", rows, &Row::copies, -1);
  if (!only.empty())
    return;
  std::printf("\nStart-up of a process, in ms\n");
  for (const char* element : {"identity", "spotbackground", "segmentation", "spotdetect", "spotter",
                              "facedetect", "spottrack box=50,50,50,50", "cvtracker",
                              "spotter ! spotoverlay", "spotter ! spoteffect", kFaceblur}) {
    std::printf("%-28.28s %6.1f\n", element, startUpMilliseconds(element));
  }
}

}  // namespace

void runProgram(const Arguments& arguments) {
  const bool filtered = arguments.size() > 1 && arguments[0] == "--only";
  const size_t clip = filtered ? 2 : 0;
  run(filtered ? arguments[1] : "",
      arguments.size() > clip ? arguments[clip] : samplePath("Megamind.avi"));
}

}  // namespace spot::test
