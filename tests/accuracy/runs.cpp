// SPDX-License-Identifier: LGPL-2.1-or-later
#include "accuracy/runs.h"

#include <gst/video/video.h>

#include <sstream>
#include <stdexcept>
#include <utility>

#include "support/files.h"
#include "support/pipeline.h"

namespace spot::test {
namespace {

/// The frames that leave a line, in a format of one plane.
class FrameReader {
 public:
  FrameReader(const std::string& line, const std::string& format)
      : pipeline_(line + " ! videoconvert ! video/x-raw,format=" + format +
                  " ! appsink name=out sync=false max-buffers=2") {
    pipeline_.play();
  }
  ~FrameReader() { unmap(); }

  /// False at the end.
  bool next() {
    unmap();
    const SamplePtr sample = pipeline_.pull("out");
    if (!pipeline_.error().empty())
      throw std::runtime_error(pipeline_.error());
    if (!sample)
      return false;
    GstVideoInfo info;
    mapped_ =
        gst_video_info_from_caps(&info, gst_sample_get_caps(sample.get())) &&
        gst_video_frame_map(&frame_, &info, gst_sample_get_buffer(sample.get()), GST_MAP_READ);
    if (!mapped_)
      throw std::runtime_error("cannot map a frame");
    return true;
  }

  /// Its width is in pixels, however many bytes each has.
  LumaPlane plane() const {
    return {.data = static_cast<const std::uint8_t*>(GST_VIDEO_FRAME_PLANE_DATA(&frame_, 0)),
            .width = GST_VIDEO_FRAME_WIDTH(&frame_),
            .height = GST_VIDEO_FRAME_HEIGHT(&frame_),
            .stride = GST_VIDEO_FRAME_PLANE_STRIDE(&frame_, 0)};
  }

 private:
  void unmap() {
    if (std::exchange(mapped_, false))
      gst_video_frame_unmap(&frame_);
  }

  Pipeline pipeline_;
  GstVideoFrame frame_{};
  bool mapped_ = false;
};

/// The bounds leave room for a wrong colour matrix, and for the blur of subsampled chroma.
void markGreen(LumaPlane rgbx, Image<std::uint8_t>& mask) {
  mask.resize(rgbx.size());
  for (int y = 0; y < rgbx.height; ++y) {
    const std::uint8_t* in = rgbx.row(y);
    std::uint8_t* out = mask.row(y);
    for (int x = 0; x < rgbx.width; ++x, in += 4)
      out[x] = std::max(in[0], in[2]) <= 90 && in[1] >= 170;
  }
}

}  // namespace

std::string heldPicture(const std::string& path) {
  return decoded(path) +
         " ! videoconvert ! imagefreeze num-buffers=" + std::to_string(kHeldFrames) +
         " ! video/x-raw,format=I420,framerate=25/1";
}

Annotations objectsOf(const std::string& line) {
  const Scratch scratch;
  const std::string output = scratch.path("objects.jsonl");
  Pipeline pipeline(line + " ! spotexport ! filesink location=" + quoted(output));
  if (!pipeline.run())
    throw std::runtime_error(pipeline.error());
  pipeline.stop();
  return readJsonLines(output);
}

Annotations followTarget(const std::string& source, const Annotations& truth,
                         const std::string& properties) {
  const BoxF& box = truth.at(0).at(0).box;
  std::ostringstream line;
  line << source << " ! spottrack box=\"" << box.x << ',' << box.y << ',' << box.width << ','
       << box.height << "\" " << properties;
  return objectsOf(line.str());
}

Annotations trackDetections(const std::string& source, const Annotations& detections, int every,
                            const std::string& properties) {
  const Scratch scratch;
  const auto given = [&](int frame, const Annotation&) { return frame % every == 0; };
  const std::string file = scratch.write("det.txt", motDetections(filtered(detections, given)));
  return objectsOf(source + " ! spotimport location=" + quoted(file) + " ! spottrack " +
                   properties);
}

void forEachHiddenArea(const std::string& line, const Annotations& labels,
                       const std::function<void(int frame, LumaPlane hidden)>& visit) {
  // All effects that hide cover the same area in full, so it is read from a fill.
  FrameReader reader(line + " effect=fill color=0x00FF00", "RGBx");
  Image<std::uint8_t> hidden;
  int frame = 0;
  for (; reader.next(); ++frame) {
    if (labels.contains(frame)) {
      markGreen(reader.plane(), hidden);
      visit(frame, hidden.plane());
    }
  }
  if (labels.lower_bound(frame) != labels.end())
    throw std::runtime_error("The video ends before its labels do: " + line);
}

RedactionScore measureRedaction(const std::string& line, const Annotations& labels) {
  RedactionScore score;
  forEachHiddenArea(line, labels, [&](int frame, LumaPlane hidden) {
    score.add(frame, hidden, labels.at(frame));
  });
  return score;
}

ForegroundScore measureForeground(const std::string& source, const std::string& truthPath,
                                  int firstFrame) {
  FrameReader masks(source + " ! spotbackground mode=foreground output=mask", "GRAY8");
  FrameReader truth(decoded(truthPath), "GRAY8");
  ForegroundScore score;
  for (int frame = 0; truth.next(); ++frame) {
    if (!masks.next())
      throw std::runtime_error("The video ends before " + truthPath + " does.");
    if (frame >= firstFrame)
      score.add(masks.plane(), truth.plane());
  }
  return score;
}

}  // namespace spot::test
