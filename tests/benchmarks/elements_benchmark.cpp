// SPDX-License-Identifier: LGPL-2.1-or-later
// Times every element in a pipeline, on one core, to find the slow corners.
//
//   elements-benchmark [--avx2] [--only REGEX] [CLIP...]
//
// Each job runs on eight frames of each clip, at three sizes: in every format with 10 objects, and
// in I420 with 1 and 100. --only keeps the rows whose "job format size" matches. Rows come worst
// first. files_benchmark.py times the commands.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <regex>

#include "chain_timing.h"
#include "support/face_clip.h"
#include "support/files.h"
#include "support/program.h"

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

constexpr const char* kFacedetect = "facedetect display=false";

enum class Objects {
  None,
  Scene,
  Boxes,
  File,
  Faces,  ///< To be found: copies of a moving face on grey, in place of the clip.
};

struct Job {
  const char* line;
  Objects objects = Objects::None;  ///< How the job is given its objects.
  const char* stock = nullptr;      ///< The stock element that does the same, for one object.
};

constexpr Job kJobs[] = {
    {"spotbackground", Objects::None, "motioncells display=false"},
    {"spotbackground mode=foreground objects=true", Objects::None, "segmentation"},
    {"spotbackground output=mask"},
    {"spotdetect", Objects::None, kFacedetect},
    {"spotdetect networks=face", Objects::None, kFacedetect},
    {"spotdetect networks=person"},
    {"spotter", Objects::None, kFacedetect},
    {"spotter detector=cascade", Objects::None, kFacedetect},
    {"spotter find=people"},
    {"spotter find=vehicles"},
    {"spotter find=motion"},
    {"spotter ! spoteffect", Objects::None, kFaceblur},
    {"spotter find=faces", Objects::Faces},
    {"spotter find=faces ! spoteffect", Objects::Faces},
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
  const char* format;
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
  Footage footage{size, format, {}};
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

/// A face in the cell of each of the scene's objects.
Clip crowdOf(const Scene& scene) {
  const int side = scene.size.height / 20 * 2;
  const BoxF head = boxAround(FaceClip::kFace, 130, 130);
  Image<std::uint8_t> luma({side, side});
  Chroma chroma;
  Clip clip;
  for (const OwnedFrame& source : std::span(FaceClip::get().frames()).first(kClipFrames)) {
    source.picture().sampleLuma(head, luma);
    source.picture().sampleChroma(head, {side / 2, side / 2}, chroma);
    OwnedFrame& frame = clip.frames.emplace_back(scene.size);
    const auto paste = [&](LumaPlane patch, int plane, int left, int top) {
      for (int y = 0; y < patch.height; ++y)
        std::copy_n(patch.row(y), patch.width, frame.plane(plane).row(top + y) + left);
    };
    for (const Object& object : scene.objects) {
      const Box cell = rounded(boxAround(object.box.center(), float(side), float(side)));
      paste(luma.plane(), 0, cell.x, cell.y);
      paste(chroma.blue.plane(), 1, cell.x / 2, cell.y / 2);
      paste(chroma.red.plane(), 2, cell.x / 2, cell.y / 2);
    }
  }
  return clip;
}

std::string textOf(const BoxF& area) {
  const Box box = rounded(area);
  return std::to_string(box.x) + "," + std::to_string(box.y) + "," + std::to_string(box.width) +
         "," + std::to_string(box.height);
}

constexpr int kWarmFrames = 2;
/// Two periods of spotter's search, which is even only over whole ones.
constexpr int kTimedFrames = 18;

/// Waits for the thread of any queue, whose work counts. A drain query would release held frames.
void catchUp(const Harness& harness) {
  constexpr auto kInOrder =
      GstQueryType(GST_QUERY_MAKE_TYPE(255, GST_QUERY_TYPE_DOWNSTREAM | GST_QUERY_TYPE_SERIALIZED));
  g_autoptr(GstQuery) query = gst_query_new_custom(kInOrder, nullptr);
  gst_pad_peer_query(harness.get()->srcpad, query);
}

/// The mean time of a frame, once as many leave as come.
double frameMilliseconds(const std::string& line, const Footage& footage,
                         const std::optional<Scene>& scene = std::nullopt) {
  constexpr double kEnough = 60;
  constexpr int kMostHeld = 25;
  Harness harness(line, videoCaps(footage.size, footage.format));
  int pushed = 0;
  bool flowing = false;
  const auto timeFrame = [&] {
    BufferPtr frame = footage.frame(pushed++);
    if (scene)
      writeScene(frame.get(), *scene);
    const double start = cpuMilliseconds();
    if (harness.push(std::move(frame)) != GST_FLOW_OK)
      throw std::runtime_error(line + ": " + harness.error());
    catchUp(harness);
    const double time = cpuMilliseconds() - start;
    while (harness.pull())
      flowing = true;
    return time;
  };
  while (pushed < kWarmFrames || (!flowing && pushed < kMostHeld))
    timeFrame();

  double total = 0;
  int timed = 0;
  for (; timed < kTimedFrames && (total < kEnough || line.starts_with("spotter")); ++timed)
    total += timeFrame();
  return total / timed;
}

double timeJob(const Job& job, const Footage& footage, int count) {
  const Scene scene = sceneWith(count, footage.size);
  if (job.objects == Objects::Faces)
    return frameMilliseconds(job.line, convert(crowdOf(scene), footage.format));
  const Scratch scratch;
  std::string line = job.line;
  std::string text;
  if (job.objects == Objects::Boxes) {
    for (const Object& object : scene.objects)
      text += textOf(object.box) + ";";
    line += " box=" + quoted(text);
  } else if (job.objects == Objects::File) {
    for (int frame = 1; frame <= kWarmFrames + kTimedFrames; ++frame) {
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
  return frameMilliseconds(line, footage);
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
  std::string clip;
  int objects;
  double milliseconds;
  double copies;   ///< In plain copies of the frame.
  double perByte;  ///< Over I420's time for a byte.
  double speedUp;  ///< Over the stock element, or 0.
};

/// The rows of one clip at one size.
class Measurer {
 public:
  Measurer(const std::string& path, Size size)
      : name_(clipName(path)),
        clip_(readClip(path, {.frames = kClipFrames, .first = 10, .size = size})),
        i420_(convert(clip_, "I420")) {}

  void measure(const Job& job, const char* format, const std::string& name,
               std::vector<Row>& rows) {
    if (footage_.format != format) {
      footage_ = convert(clip_, format);
      copy_ = copyMilliseconds(footage_);
    }
    const int usual = job.objects == Objects::None ? 0 : 10;
    const auto add = [&](int count, double time, double perByte, double stock) {
      rows.push_back({name, name_, count, time, time / copy_, perByte, stock / time});
    };
    if (format != std::string_view("I420")) {
      const double time = timeJob(job, footage_, usual);
      const double asI420 =
          timeInI420(job, usual) * double(footage_.bytes()) / double(i420_.bytes());
      return add(usual, time, time / asI420, 0);
    }
    for (const int count : usual > 0 ? std::vector{1, usual, 100} : std::vector{0})
      add(count, timeInI420(job, count), 1, job.stock && count <= 1 ? timeOfStock(job) : 0);
  }

 private:
  double timeInI420(const Job& job, int count) {
    double& time = times_[{job.line, count}];
    return time > 0 ? time : time = timeJob(job, i420_, count);
  }

  double timeOfStock(const Job& job) {
    double& time = times_[{job.stock, 0}];
    return time > 0 ? time : time = timeStock(job, i420_);
  }

  std::string name_;
  Clip clip_;
  Footage i420_;
  Footage footage_{};  ///< In the latest format.
  double copy_ = 0;
  std::map<std::pair<std::string, int>, double> times_;
};

void measure(const std::string& path, Size size, const std::regex& only, std::vector<Row>& rows) {
  std::optional<Measurer> measurer;
  for (const char* format : kFormats) {
    for (const Job& job : kJobs) {
      const std::string name = std::string(job.line) + ' ' + format + ' ' +
                               std::to_string(size.width) + 'x' + std::to_string(size.height);
      if (!std::regex_search(name, only))
        continue;
      if (!measurer)
        measurer.emplace(path, size);
      measurer->measure(job, format, name, rows);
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

void printStartUps() {
  std::printf("\nStart-up of a process, in ms\n");
  for (const char* element : {"identity", "spotbackground", "segmentation", "spotdetect", "spotter",
                              "facedetect", "spottrack box=50,50,50,50", "cvtracker",
                              "spotter ! spotoverlay", "spotter ! spoteffect", kFaceblur}) {
    std::printf("%-28.28s %6.1f\n", element, startUpMilliseconds(element));
  }
}

/// The rows whose `figure` is over `least`, in its `order`.
void print(const char* title, std::vector<Row> rows, double Row::*figure, double least,
           auto order) {
  std::erase_if(rows, [&](const Row& row) { return row.*figure <= least; });
  std::ranges::stable_sort(rows, order, figure);
  std::printf("\n%s\n%-64s %-16s %7s %9s %8s %9s %8s\n", title, "job", "clip", "objects", "ms",
              "copies", "per byte", "x stock");
  for (const Row& row : rows) {
    std::printf("%-64s %-16.16s %7d %9.3f %8.2f %9.2f", row.name.c_str(), row.clip.c_str(),
                row.objects, row.milliseconds, row.copies, row.perByte);
    std::printf(row.speedUp > 0 ? " %8.1f\n" : "\n", row.speedUp);
  }
}

}  // namespace

void runProgram(const Arguments& arguments) {
  pinToOneCore();
  silenceOpenCv();
  const bool filtered = arguments.size() > 1 && arguments[0] == "--only";
  const std::regex only(filtered ? arguments[1] : "");
  Arguments paths(arguments.begin() + (filtered ? 2 : 0), arguments.end());
  if (paths.empty())
    paths.push_back(samplePath("Megamind.avi"));

  std::vector<Row> rows;
  for (const std::string& path : paths) {
    for (const Size size : kSizes)
      measure(path, size, only, rows);
  }
  print("Beside the stock elements", rows, &Row::speedUp, 0, std::less());
  print("Over twice I420's time for a byte", rows, &Row::perByte, 2, std::greater());
  print("Beside a plain copy of the frame", rows, &Row::copies, 0, std::greater());
  if (!filtered)
    printStartUps();
}

}  // namespace spot::test
