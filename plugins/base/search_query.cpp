// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/search_query.h"

#include "base/scene_meta.h"
#include "meta/spot.h"

namespace spot::plugin {
namespace {

MiniObjectPtr<GstQuery> ask(GstPad* sinkPad, const VideoFormat& format, GstBuffer* frame) {
  const CapsPtr caps(gst_video_info_to_caps(&format.info));
  MiniObjectPtr<GstQuery> query(gst_spot_query_new_search(caps.get(), format.orientation, frame));
  gst_pad_peer_query(sinkPad, query.get());
  return query;
}

GstBuffer* frameOf(GstQuery* query) {
  GstBuffer* frame = nullptr;
  gst_spot_query_parse_search(query, nullptr, nullptr, &frame);
  return frame;
}

}  // namespace

void announceSearches(GstPad* sinkPad, const VideoFormat& format) { ask(sinkPad, format, nullptr); }

Scene searchUpstream(GstPad* sinkPad, const VideoBuffer& frame) {
  const BufferPtr unsearched(gst_buffer_copy(frame.get()));
  writeScene(unsearched.get(), {});
  const MiniObjectPtr<GstQuery> query = ask(sinkPad, frame.format(), unsearched.get());
  return readScene(frameOf(query.get())).value_or(Scene{});
}

std::optional<VideoFormat> formatOfSearch(GstQuery* query) {
  GstCaps* caps = nullptr;
  guint orientation = 0;
  VideoFormat format;
  if (!gst_spot_query_parse_search(query, &caps, &orientation, nullptr) ||
      !gst_video_info_from_caps(&format.info, caps))
    return std::nullopt;
  format.orientation = GstVideoOrientationMethod(orientation);
  return format;
}

void answerSearch(GstQuery* query, const std::function<void(const Picture&, Scene&)>& search) {
  const std::optional<VideoFormat> format = formatOfSearch(query);
  if (!format || !frameOf(query))
    return;
  BufferContext context;
  VideoBuffer frame(BufferPtr(gst_buffer_ref(frameOf(query))), *format, {}, Pace::OnTime, context);
  Scene scene = frame.pictureScene();
  search(frame.picture(), scene);
  frame.setPictureScene(std::move(scene));
  gst_spot_query_set_search_frame(query, std::move(frame).release().get());
}

}  // namespace spot::plugin
