// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/video_encoder.h"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <queue>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/words.h"
#include "command/console.h"
#include "command/media/caps.h"
#include "command/media/codecs.h"
#include "command/media/tags.h"
#include "command/pads.h"
#include "command/properties.h"

namespace spot::command {
namespace {

using Format = GstVideoFormatInfo;

const char* padFor(const Container& container, const Codec& codec) {
  return container.padFor(CapsPtr(gst_caps_from_string(codec.caps)).get());
}

/// How many pixels share a sample of colour, as a power of 2.
int subsampling(const Format& format) {
  return GST_VIDEO_FORMAT_INFO_IS_GRAY(&format) ? 2 : int(format.w_sub[1] + format.h_sub[1]);
}

bool hasAlpha(const Format& format) { return GST_VIDEO_FORMAT_INFO_HAS_ALPHA(&format); }

/// Lower is nearer. What is lost counts before what is wasted.
auto distance(const Format& from, const Format& to) {
  const int bits = int(from.depth[0]) - int(to.depth[0]);
  const int colour = subsampling(to) - subsampling(from);
  return std::tuple(std::max(bits, 0), std::max(colour, 0), hasAlpha(from) != hasAlpha(to),
                    std::abs(bits) + std::abs(colour),
                    GST_VIDEO_FORMAT_INFO_IS_RGB(&from) != GST_VIDEO_FORMAT_INFO_IS_RGB(&to),
                    GST_VIDEO_FORMAT_INFO_IS_GRAY(&from) != GST_VIDEO_FORMAT_INFO_IS_GRAY(&to),
                    from.format != to.format);
}

std::vector<const Format*> formatsOf(const Codec& codec) {
  const ElementPtr encoder = makeElement(codec.encoder);
  const CapsPtr caps(
      gst_caps_normalize(gst_pad_get_pad_template_caps(padOf(encoder.get(), "sink"))));
  std::vector<const Format*> formats;
  for (guint i = 0; i < gst_caps_get_size(caps.get()); ++i) {
    if (const char* name =
            gst_structure_get_string(gst_caps_get_structure(caps.get(), i), "format"))
      formats.push_back(gst_video_format_get_info(gst_video_format_from_string(name)));
  }
  return formats;
}

const Format& nearestFormat(const Format& source, const Codec& codec) {
  return *std::ranges::min(formatsOf(codec), {},
                           [&](const Format* format) { return distance(source, *format); });
}

/// libav's encoders tell what sizes and rates they refuse only when they are offered them.
bool canCode(const Codec& codec, GstVideoInfo pictures) {
  if (!g_str_has_prefix(codec.encoder, "avenc_"))
    return true;
  pictures.finfo = &nearestFormat(*pictures.finfo, codec);
  const ElementPtr encoder = makeElement(codec.encoder);
  GstPad* pad = padOf(encoder.get(), "sink");
  gst_element_set_state(encoder.get(), GST_STATE_PAUSED);
  gst_pad_send_event(pad, gst_event_new_stream_start("trial"));
  const bool taken =
      gst_pad_send_event(pad, gst_event_new_caps(CapsPtr(gst_video_info_to_caps(&pictures)).get()));
  gst_element_set_state(encoder.get(), GST_STATE_NULL);
  return taken;
}

const Codec& chooseCodec(const Media& media, const Container& container, const Encoding& encoding,
                         std::vector<std::string>& changes) {
  if (!encoding.codec.empty()) {
    const Codec& codec = Codec::called(encoding.codec);
    if (!padFor(container, codec)) {
      throw Error(Error::Kind::Setting, std::string(codec.name) + " does not go into " +
                                            container.extensions +
                                            ". Choose another codec or name.");
    }
    if (!canCode(codec, media.info)) {
      throw Error(Error::Kind::Setting, std::string("This GStreamer's ") + codec.encoder +
                                            " cannot code these pictures. Choose another codec.");
    }
    return codec;
  }
  const GstCaps* source = media.streams.front().caps.get();
  if (const Codec* own = Codec::of(source);
      own && padFor(container, *own) && canCode(*own, media.info))
    return *own;
  if (media.isFile)
    changes.push_back("the video goes from " + codecName(source) + " to " + container.codec);
  return Codec::called(container.codec);
}

const Format& chooseFormat(const Media& media, const Codec& codec, const Encoding& encoding,
                           std::vector<std::string>& changes) {
  if (!encoding.pixelFormat.empty()) {
    std::vector<std::string> names;
    for (const Format* format : formatsOf(codec)) {
      if (sameWord(format->name, encoding.pixelFormat))
        return *format;
      names.emplace_back(format->name);
    }
    throw Error(Error::Kind::Setting, "--pixel-format cannot be " +
                                          spot::quoted(encoding.pixelFormat) + ". For " +
                                          codec.name + " there are " + listed(names) + ".");
  }
  // A camera's format says nothing of what its file should be, and every player takes I420.
  const Format& source =
      media.isFile ? *media.info.finfo : *gst_video_format_get_info(GST_VIDEO_FORMAT_I420);
  const Format& chosen = nearestFormat(source, codec);
  if (chosen.depth[0] < source.depth[0]) {
    changes.push_back("the depth goes from " + std::to_string(source.depth[0]) + " to " +
                      std::to_string(chosen.depth[0]) + " bits");
  }
  if (subsampling(chosen) > subsampling(source))
    changes.push_back(std::string("the colour is subsampled, as ") + chosen.name);
  if (hasAlpha(source) && !hasAlpha(chosen))
    changes.emplace_back("the transparency is left out");
  return chosen;
}

/// Of GStreamer's encoders and muxers, only x265enc and Matroska's write them.
bool losesLightLevels(const Media& media, const Container& container, const Codec& codec) {
  const GstStructure* source = gst_caps_get_structure(media.streams.front().caps.get(), 0);
  const std::string_view muxer = container.muxer;
  return (gst_structure_has_field(source, "mastering-display-info") ||
          gst_structure_has_field(source, "content-light-level")) &&
         &codec != &Codec::called("h265") && muxer != "matroskamux" && muxer != "webmmux";
}

double frameRateOf(const GstVideoInfo& info) {
  return info.fps_n > 0 ? double(info.fps_n) / info.fps_d : 30;
}

/// The source's, if it has the same codec.
double bitRateFor(const Media& media, const Codec& codec) {
  if (!media.isFile || !media.duration || Codec::of(media.streams.front().caps.get()) != &codec)
    return codec.bitsPerPixel * Box::of(media.size()).area() * frameRateOf(media.info);
  const double all =
      8 * double(std::filesystem::file_size(media.location)) / inSeconds(*media.duration);
  double others = 0;
  for (const Stream& stream : media.streams)
    others += stream.id == kMainVideo ? 0 : stream.bitRate;
  // What streams say of themselves is only a guide.
  return std::max(all - others, all / 4);
}

Size codedSize(const GstVideoInfo& info, const Codec& codec, const Format& format) {
  if (!codec.needsWholeSamples)
    return {info.width, info.height};
  const auto whole = [](int side, guint shift) { return std::max(side >> shift, 1) << shift; };
  return {whole(info.width, format.w_sub[1]),
          whole(info.height, format.h_sub[1] + GST_VIDEO_INFO_IS_INTERLACED(&info))};
}

/// A chain may change the size, so that is known only from the first picture's caps.
void keepToFirstSize(GstPad* pad, GstElement* filter, const Codec& codec, const Format& format) {
  changeCaps(pad, [filter, &codec, &format, first = true](GstCaps* caps) mutable {
    GstVideoInfo info;
    if (!std::exchange(first, false) || !gst_video_info_from_caps(&info, caps))
      return;
    const Size size = codedSize(info, codec, format);
    const CapsPtr fixed(gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format.name,
                                            "width", G_TYPE_INT, size.width, "height", G_TYPE_INT,
                                            size.height, "pixel-aspect-ratio", GST_TYPE_FRACTION,
                                            info.par_n, info.par_d, nullptr));
    g_object_set(filter, "caps", fixed.get(), nullptr);
  });
}

/// Where a source does not say what its colours are, decoders guess from its size.
bool colorIsGuessed(const Media& media) {
  GstVideoInfo guess;
  gst_video_info_set_format(&guess, media.info.finfo->format, media.info.width, media.info.height);
  const GstVideoColorimetry stated = colorimetryOf(media.streams.front().caps.get());
  return GST_VIDEO_INFO_IS_YUV(&guess) && stated.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN &&
         gst_video_colorimetry_is_equal(&guess.colorimetry, &media.info.colorimetry);
}

/// Keeps a guess from being written down as a fact. Raw caps must have a matrix, so an encoder that
/// cannot be told to leave it out gets the one that players assume.
void withholdColor(GstElement* encoder, const GstVideoInfo& source) {
  const GstVideoColorimetry least{
      source.colorimetry.range,
      source.height > 576 ? GST_VIDEO_COLOR_MATRIX_BT709 : GST_VIDEO_COLOR_MATRIX_BT601,
      GST_VIDEO_TRANSFER_UNKNOWN, GST_VIDEO_COLOR_PRIMARIES_UNKNOWN};
  changeCaps(padOf(encoder, "sink"), [least](GstCaps* caps) { setColorimetry(caps, least); });
  changeCaps(padOf(encoder, "src"), [](GstCaps* caps) {
    gst_structure_remove_field(gst_caps_get_structure(caps, 0), "colorimetry");
  });
}

/// Decoders give the order of fields on each picture, but encoders take it from the caps.
void stateFieldOrder(GstElement* encoder, const GstVideoInfo& source) {
  changeCaps(padOf(encoder, "sink"), [order = GST_VIDEO_INFO_FIELD_ORDER(&source)](GstCaps* caps) {
    if (matches(caps, "video/x-raw,interlace-mode=progressive"))
      return;
    if (order == GST_VIDEO_FIELD_ORDER_UNKNOWN) {
      gst_caps_set_simple(caps, "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
    } else {
      gst_caps_set_simple(caps, "interlace-mode", G_TYPE_STRING, "interleaved", "field-order",
                          G_TYPE_STRING, gst_video_field_order_to_string(order), nullptr);
    }
  });
}

/// gst-libav 1.22's avenc_mpeg4 gives each picture libav's mark for no time, as if it were a time.
/// Only AVI can do without.
void restoreLostTimes(GstElement* encoder) {
  // The encoder works in the thread that feeds it, and keeps the pictures' order.
  const auto times = std::make_shared<std::queue<GstClockTime>>();
  watchBuffers(padOf(encoder, "sink"), [times](GstPad* pad, GstBuffer* picture) {
    if (const std::optional<GstSegment> segment = segmentOn(pad))
      times->push(gst_segment_to_running_time(&*segment, GST_FORMAT_TIME, picture->pts));
  });
  watchBuffers(padOf(encoder, "src"), [times](GstPad* pad, GstBuffer* coded) {
    const std::optional<GstSegment> segment = segmentOn(pad);
    if (times->empty() || !segment)
      return;
    if (coded->pts > G_MAXINT64)
      coded->pts = coded->dts =
          gst_segment_position_from_running_time(&*segment, GST_FORMAT_TIME, times->front());
    times->pop();
  });
}

}  // namespace

VideoEncoder::VideoEncoder(const Media& media, const Container& container, const Encoding& encoding,
                           std::vector<std::string>& changes) {
  const Codec& codec = chooseCodec(media, container, encoding, changes);
  const Format& format = chooseFormat(media, codec, encoding, changes);
  if (losesLightLevels(media, container, codec))
    changes.emplace_back("HDR10's light levels are left out");
  if (encoding.bitRate > 0 && codec.bitsPerPixel == 0)
    throw Error(Error::Kind::Setting,
                std::string(codec.name) + " takes no --bitrate. Leave it out, or give --codec.");
  if (codedSize(media.info, codec, format) != media.size())
    changes.push_back(std::string("the picture shrinks a little, to a size that ") + codec.name +
                      " allows");
  const bool guessed = colorIsGuessed(media);
  const EncoderTarget target{gst_caps_get_structure(media.streams.front().caps.get(), 0),
                             &format,
                             Box::of(media.size()).area(),
                             frameRateOf(media.info),
                             encoding.bitRate > 0 ? encoding.bitRate : bitRateFor(media, codec),
                             encoding.bitRate > 0,
                             !guessed || media.info.par_n != media.info.par_d};
  bin = makeChain(
      std::string("videoconvert ! videoscale add-borders=false ! capsfilter name=fit ! ") +
      codec.encoder + " name=encoder " + codec.settings(target) +
      (codec.parser ? std::string(" ! ") + codec.parser : ""));
  muxerPad = padFor(container, codec);

  GstElement* encoder = childOf(bin.get(), "encoder");
  setProperties(encoder, encoding.encoderSettings);
  withholdTags(padOf(encoder, "sink"));
  keepToFirstSize(padOf(bin.get(), "sink"), childOf(bin.get(), "fit"), codec, format);
  stateFieldOrder(encoder, media.info);
  if (g_str_has_prefix(codec.encoder, "avenc_"))
    restoreLostTimes(encoder);
  if (guessed)
    withholdColor(encoder, media.info);
}

}  // namespace spot::command
