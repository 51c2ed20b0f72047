// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/containers.h"

#include "base/parse.h"
#include "base/words.h"

namespace spot::command {
namespace {

constexpr const char* kAac = "avenc_aac bitrate=256000 ! aacparse";

constexpr Container kContainers[] = {
    {".mp4 .m4v", "mp4mux", "h264", kAac, true},
    {".mov", "qtmux", "h264", kAac, true},
    {".mkv", "matroskamux", "h264", "flacenc"},
    {".webm", "webmmux", "vp9", "opusenc bitrate=160000"},
    {".avi", "avimux", "h264", "capsfilter caps=audio/x-raw,format=S16LE"},
    {".ts .mts .m2ts", "mpegtsmux", "h264", kAac},
    {".mxf", "mxfmux", "h264", "capsfilter caps=audio/x-raw,format=S24LE"},
};

}  // namespace

const Container* Container::of(const std::filesystem::path& path) {
  for (const Container& container : kContainers) {
    for (const std::string_view extension : split(container.extensions, " ")) {
      if (sameWord(extension, path.extension().string()))
        return &container;
    }
  }
  return nullptr;
}

std::string Container::allExtensions() {
  std::string all;
  for (const Container& container : kContainers)
    all.append(all.empty() ? "" : " ").append(container.extensions);
  return all;
}

const char* Container::padFor(const GstCaps* caps) const {
  const ElementPtr element = makeElement(muxer);
  for (GList* item = gst_element_get_pad_template_list(element.get()); item; item = item->next) {
    auto* pad = static_cast<GstPadTemplate*>(item->data);
    if (pad->direction == GST_PAD_SINK && gst_caps_can_intersect(pad->caps, caps))
      return pad->name_template;
  }
  return nullptr;
}

}  // namespace spot::command
