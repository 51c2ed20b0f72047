// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/source.h"

#include <gst/app/gstappsrc.h>

#include "command/media/caps.h"
#include "command/media/photograph.h"
#include "command/media/timing.h"
#include "command/pads.h"
#include "command/properties.h"

namespace spot::command {
namespace {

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

void setFullRange(GstCaps* caps) {
  GstVideoColorimetry color = colorimetryOf(caps);
  color.range = GST_VIDEO_COLOR_RANGE_0_255;
  setColorimetry(caps, color);
}

/// Parsers would drop the styles of subtitles, and the packets that prime an AAC decoder.
gboolean needsParsing(GstElement*, GstPad*, GstCaps* caps, gpointer) {
  const bool framedAac = matches(caps, "audio/mpeg,mpegversion=4,stream-format=raw") &&
                         gst_structure_has_field(gst_caps_get_structure(caps, 0), "codec_data");
  return !framedAac && !matches(caps, "application/x-ssa; application/x-ass");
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
  if (media.layout.fullRange)
    changeCaps(padOf(packets_, "src"), setFullRange);
  gst_element_link(packets_, addDecoder(pipeline_, pictures_));

  // A camera's streams have no container to be copied from.
  GstElement* streams =
      pipeline_.add(makeElement(media.isFile ? "parsebin" : "uridecodebin").get());
  // So that it starts last. It is not linked yet, and would stall on a queue that has not started.
  GST_OBJECT_FLAG_SET(streams, GST_ELEMENT_FLAG_SOURCE);
  if (media.isFile) {
    GstElement* file = pipeline_.add(makeElement("filesrc").get());
    setProperty(file, "location", media.location);
    // Until the duration is known, the demuxer is needed to tell it.
    if (media.duration && media.layout.duration.size > 0)
      hideDuration(padOf(file, "src"), media.layout.duration);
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

GstElement* addDecoder(Pipeline& pipeline, GstElement* next) {
  GstElement* decoder = pipeline.add(makeElement("decodebin").get());
  // Analysis reads every picture with the processor, and must get the same on every machine.
  g_object_set(decoder, "force-sw-decoders", TRUE, nullptr);
  // jpegdec would subsample the colour.
  if (const ObjectPtr<GstElementFactory> motionJpeg{gst_element_factory_find("avdec_mjpeg")})
    gst_plugin_feature_set_rank(GST_PLUGIN_FEATURE(motionJpeg.get()), GST_RANK_PRIMARY + 1);
  g_signal_connect(decoder, "pad-added",
                   G_CALLBACK(+[](GstElement*, GstPad* pad, GstElement* to) { linkTo(pad, to); }),
                   next);
  return decoder;
}

}  // namespace spot::command
