// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/source.h"

#include <gst/app/gstappsrc.h>
#include <gst/pbutils/pbutils.h>

#include "command/media/photograph.h"

namespace spot::command {
namespace {

const char* mediaTypeOf(const GstCaps* caps) {
  return gst_caps_get_size(caps) > 0 ? gst_structure_get_name(gst_caps_get_structure(caps, 0)) : "";
}

StreamKind kindOf(const GstCaps* caps) {
  const auto is = [&](const char* pattern) {
    return g_regex_match_simple(pattern, mediaTypeOf(caps), {}, {});
  };
  return is("^(video|image)/") ? StreamKind::Video
         : is("^audio/")       ? StreamKind::Sound
         : is("^(text|subpicture|closedcaption)/|subtitle|x-(ssa|ass|usf|teletext)$|ttml")
             ? StreamKind::Subtitles
             : StreamKind::Data;
}

/// Moves `end` on to the stream time at which `buffer` ends, if that is within the segment.
void advance(std::atomic<Duration>& end, GstPad* pad, GstBuffer* buffer) {
  const std::optional<GstSegment> segment = segmentOn(pad);
  if (!segment)
    return;
  const guint64 start =
      gst_segment_to_stream_time(&*segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
  const guint64 length = GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0;
  if (GST_CLOCK_TIME_IS_VALID(start))
    end = std::max(end.load(), Duration(start + length));
}

void linkTo(GstPad* pad, GstElement* element) {
  gst_pad_link_full(pad, padOf(element, "sink"), GST_PAD_LINK_CHECK_NOTHING);
}

void discard(GstPad* pad) {
  gst_pad_add_probe(
      pad, GstPadProbeType(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_BUFFER_LIST),
      [](GstPad*, GstPadProbeInfo*, gpointer) { return GST_PAD_PROBE_DROP; }, nullptr, nullptr);
}

/// A parser would drop the packets that prime the decoder, and this sound needs none.
gboolean needsParsing(GstElement*, GstPad*, GstCaps* caps, gpointer) {
  return !matches(caps, "audio/mpeg,mpegversion=4,stream-format=raw") ||
         !gst_structure_has_field(gst_caps_get_structure(caps, 0), "codec_data");
}

}  // namespace

Source::Source(Pipeline& pipeline, const Media& media, Route route)
    : pipeline_(pipeline),
      isFile_(media.isFile),
      route_(std::move(route)),
      pictures_(pipeline.add(makePictureQueue().get())) {
  watchBuffers(padOf(pictures_, "src"), [this](GstPad* pad, GstBuffer* buffer) {
    ++frames_;
    advance(decoded_, pad, buffer);
  });
  if (media.photograph)
    addPhotograph(*media.photograph);
  else
    addVideo(media);
}

void Source::addPhotograph(const Photograph& photograph) {
  GstElement* source = pipeline_.add(makeElement("appsrc").get());
  g_object_set(source, "format", GST_FORMAT_TIME, "num-buffers", 1, nullptr);
  gst_app_src_push_sample(GST_APP_SRC(source), photograph.sample());
  gst_element_link(source, pictures_);
}

void Source::addVideo(const Media& media) {
  packets_ = pipeline_.add(makeElement("queue").get());
  watchBuffers(padOf(packets_, "src"),
               [this](GstPad* pad, GstBuffer* buffer) { advance(read_, pad, buffer); });
  gst_element_link(packets_, addDecoder(pipeline_, pictures_));

  // A camera's streams have no container to be copied from.
  GstElement* streams =
      pipeline_.add(makeElement(media.isFile ? "parsebin" : "uridecodebin").get());
  // So that it starts last. It is not linked yet, and would stall on a queue that has not started.
  GST_OBJECT_FLAG_SET(streams, GST_ELEMENT_FLAG_SOURCE);
  if (media.isFile) {
    GstElement* file = pipeline_.add(makeElement("filesrc").get());
    setProperty(file, "location", media.location);
    gst_element_link(file, streams);
    g_signal_connect(streams, "autoplug-continue", G_CALLBACK(needsParsing), nullptr);
  } else {
    setProperty(streams, "uri", media.location);
  }
  g_signal_connect_swapped(streams, "pad-added",
                           G_CALLBACK(+[](Source* self, GstPad* pad) { self->onStream(pad); }),
                           this);
  g_signal_connect_swapped(streams, "no-more-pads",
                           G_CALLBACK(+[](Source* self) { self->onAllStreams(); }), this);
}

void Source::onStream(GstPad* pad) {
  const CapsPtr caps = capsOf(pad);
  const std::lock_guard lock(mutex_);
  const StreamKind kind = kindOf(caps.get());
  const StreamId id{kind, ++counts_[kind]};
  GstElement* target = route_ ? route_(pad, id) : nullptr;
  if (id == kMainVideo) {
    target = packets_;
    if (!canDecode(caps.get()))
      pipeline_.fail("No decoder for " + codecName(caps.get()) + " is installed.");
  } else if (hasAllStreams_ && kind == StreamKind::Video) {
    pipeline_.fail("Another programme begins in the middle of the input. Split the file there.");
  }
  if (isFile_)
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, onFirstData, this, nullptr);
  if (target)
    linkTo(pad, target);
  else
    discard(pad);
}

/// parsebin does not say when it has no more pads, but holds back all data until then.
GstPadProbeReturn Source::onFirstData(GstPad*, GstPadProbeInfo* info, gpointer self) {
  if (GST_IS_EVENT(info->data) && GST_EVENT_TYPE(info->data) != GST_EVENT_EOS)
    return GST_PAD_PROBE_OK;
  static_cast<Source*>(self)->onAllStreams();
  return GST_PAD_PROBE_REMOVE;
}

void Source::onAllStreams() {
  const std::lock_guard lock(mutex_);
  hasAllStreams_ = true;
  if (counts_[StreamKind::Video] == 0)
    pipeline_.fail("It has only other streams.");
}

CapsPtr capsOf(GstPad* pad) {
  GstCaps* caps = gst_pad_get_current_caps(pad);
  return CapsPtr(caps ? caps : gst_pad_query_caps(pad, nullptr));
}

bool matches(const GstCaps* caps, const char* description) {
  return description &&
         gst_caps_can_intersect(caps, CapsPtr(gst_caps_from_string(description)).get());
}

std::string codecName(const GstCaps* caps) {
  gst_pb_utils_init();
  g_autofree char* name =
      gst_caps_is_fixed(caps) ? gst_pb_utils_get_codec_description(caps) : nullptr;
  return name ? name : mediaTypeOf(caps);
}

bool canDecode(const GstCaps* caps) {
  if (g_str_has_suffix(mediaTypeOf(caps), "/x-raw"))
    return true;
  const CapsPtr type(gst_caps_new_empty_simple(mediaTypeOf(caps)));
  GList* all =
      gst_element_factory_list_get_elements(GST_ELEMENT_FACTORY_TYPE_DECODER, GST_RANK_MARGINAL);
  GList* fitting = gst_element_factory_list_filter(all, type.get(), GST_PAD_SINK, FALSE);
  const bool found = fitting;
  gst_plugin_feature_list_free(fitting);
  gst_plugin_feature_list_free(all);
  return found;
}

GstElement* addDecoder(Pipeline& pipeline, GstElement* next) {
  GstElement* decoder = pipeline.add(makeElement("decodebin").get());
  // Analysis reads every picture with the processor, and must get the same on every machine.
  g_object_set(decoder, "force-sw-decoders", TRUE, nullptr);
  g_signal_connect(decoder, "pad-added",
                   G_CALLBACK(+[](GstElement*, GstPad* pad, GstElement* to) { linkTo(pad, to); }),
                   next);
  return decoder;
}

}  // namespace spot::command
