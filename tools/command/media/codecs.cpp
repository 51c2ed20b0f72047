// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/codecs.h"

#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "command/console.h"
#include "command/media/caps.h"

namespace spot::command {
namespace {

/// Coding a second time takes more bits than the first, and at these speeds more again.
constexpr double kHeadroom = 1.25;
/// Encoders that hold a quality may spend this much of the source's mean rate on a hard passage.
constexpr double kPeak = 2;
/// A camera's own file has more. With fewer, fine coding would only keep the first coding's faults.
constexpr double kRichBitsPerPixel = 0.15;

std::string whole(double value, double most = 2e9) {
  return std::to_string(long(std::clamp(value, 1.0, most)));
}

double meanRate(const EncoderTarget& target) {
  return target.bitRate * (target.fixedBitRate ? 1 : kHeadroom);
}

std::string keyInterval(const EncoderTarget& target) { return whole(4 * target.frameRate, 250); }

/// With the macroblock tree, which it would leave out, this preset gives veryfast's quality for the
/// bits, or nearly, in half the time.
std::string x264(const EncoderTarget& target) {
  const std::string common =
      "speed-preset=superfast mb-tree=true rc-lookahead=10 vbv-buf-capacity=2000 key-int-max=" +
      keyInterval(target) + (target.needsDescription ? "" : " insert-vui=false");
  if (target.fixedBitRate)
    return common + " bitrate=" + whole(target.bitRate / 1e3);
  const bool rich = target.bitRate / target.frameRate / target.pixels > kRichBitsPerPixel;
  return common + " pass=qual quantizer=" + (rich ? "18" : "21") +
         " bitrate=" + whole(kPeak * target.bitRate / 1e3, 2e6);
}

std::string x265(const EncoderTarget& target) {
  const std::string common =
      "speed-preset=superfast tune=0 key-int-max=" + keyInterval(target) + " option-string=info=0";
  if (target.fixedBitRate)
    return common + " bitrate=" + whole(target.bitRate / 1e3, 102400);
  const double peak = kPeak * target.bitRate / 1e3;
  return common + ":crf=20:vbv-maxrate=" + whole(peak) + ":vbv-bufsize=" + whole(2 * peak);
}

std::string vpx(const EncoderTarget& target) {
  return "deadline=1 cpu-used=5 lag-in-frames=0 min-quantizer=4 threads=" +
         whole(g_get_num_processors(), 16) + " keyframe-max-dist=" + keyInterval(target) +
         " target-bitrate=" + whole(meanRate(target));
}

std::string aom(const EncoderTarget& target) {
  return "usage-profile=realtime cpu-used=8 threads=0 max-quantizer=50 keyframe-max-dist=" +
         keyInterval(target) + " target-bitrate=" + whole(meanRate(target) / 1e3);
}

/// gst-libav 1.22 gives these encoders a time base that defeats their rate control.
std::string mpeg(const EncoderTarget&) { return "gop-size=12 pass=quant quantizer=3"; }

std::string jpeg(const EncoderTarget&) { return "quality=90"; }

std::string prores(const EncoderTarget& target) {
  const char* variant = gst_structure_has_name(target.source, "video/x-prores")
                            ? gst_structure_get_string(target.source, "variant")
                            : nullptr;
  const bool fullChroma = target.format->w_sub[1] == 0;
  if (!variant || fullChroma != g_str_has_prefix(variant, "4444"))
    variant = fullChroma ? "4444" : "hq";
  return std::string("threads=0 profile=") + variant;
}

std::string dnxhr(const EncoderTarget& target) {
  return std::string("threads=0 profile=dnxhr_") + (target.format->w_sub[1] == 0  ? "444"
                                                    : target.format->depth[0] > 8 ? "hqx"
                                                                                  : "hq");
}

std::string noSettings(const EncoderTarget&) { return {}; }

constexpr Codec kCodecs[] = {
    {"h264", "video/x-h264", nullptr, "x264enc", "h264parse", 0.2, x264, true},
    {"h265", "video/x-h265", nullptr, "x265enc", "h265parse", 0.15, x265, true},
    {"vp8", "video/x-vp8", nullptr, "vp8enc", nullptr, 0.2, vpx},
    {"vp9", "video/x-vp9", nullptr, "vp9enc", "vp9parse", 0.15, vpx},
    {"av1", "video/x-av1", nullptr, "av1enc", "av1parse", 0.12, aom},
    {"mpeg2", "video/mpeg,mpegversion=2", "video/mpeg,mpegversion=1", "avenc_mpeg2video",
     "mpegvideoparse", 0, mpeg},
    {"mpeg4", "video/mpeg,mpegversion=4", "video/x-divx;video/x-xvid", "avenc_mpeg4",
     "mpeg4videoparse", 0, mpeg},
    {"mjpeg", "image/jpeg", nullptr, "jpegenc", nullptr, 0, jpeg},
    {"prores", "video/x-prores", nullptr, "avenc_prores_ks", nullptr, 0, prores},
    {"dnxhr", "video/x-dnxhd", nullptr, "avenc_dnxhd", nullptr, 0, dnxhr},
    {"ffv1", "video/x-ffv", nullptr, "avenc_ffv1", nullptr, 0, noSettings},
};

}  // namespace

const Codec& Codec::called(const std::string& name) {
  std::vector<std::string> names;
  for (const Codec& codec : kCodecs) {
    if (sameWord(name, codec.name))
      return codec;
    names.emplace_back(codec.name);
  }
  throw Error(Error::Kind::Setting,
              "There is no codec " + spot::quoted(name) + ". There are " + listed(names) + ".");
}

const Codec* Codec::of(const GstCaps* source) {
  for (const Codec& codec : kCodecs) {
    if ((matches(source, codec.caps) || matches(source, codec.family)) &&
        ObjectPtr<GstElementFactory>(gst_element_factory_find(codec.encoder)))
      return &codec;
  }
  return nullptr;
}

}  // namespace spot::command
