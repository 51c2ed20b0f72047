// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/carried_streams.h"

#include <optional>

#include "base/glib_strings.h"
#include "command/media/caps.h"
#include "command/media/tags.h"
#include "command/pads.h"

namespace spot::command {
namespace {

constexpr int kMostCodedChannels = 8;

std::string nameOf(const Stream& stream) {
  constexpr const char* kKinds[] = {"video", "sound", "subtitle", "data"};
  return std::string(kKinds[int(stream.id.kind)]) + " track " + std::to_string(stream.id.number) +
         " (" + codecName(stream.caps.get()) + ")";
}

/// matroskademux gives plain text as Pango markup, which no muxer takes.
GstPadProbeReturn unescapeText(GstPad*, GstPadProbeInfo* info, gpointer) {
  constexpr std::pair<const char*, const char*> kEntities[] = {{"&lt;", "<"},    {"&gt;", ">"},
                                                               {"&quot;", "\""}, {"&apos;", "'"},
                                                               {"&#39;", "'"},   {"&amp;", "&"}};
  const plugin::BufferPtr escaped(GST_PAD_PROBE_INFO_BUFFER(info));
  g_autoptr(GString) text = g_string_new(plugin::bytesOf(escaped.get()).c_str());
  for (const auto& [entity, character] : kEntities)
    g_string_replace(text, entity, character, 0);
  GstBuffer* plain = gst_buffer_new_memdup(text->str, text->len);
  gst_buffer_copy_into(plain, escaped.get(), GST_BUFFER_COPY_METADATA, 0, -1);
  info->data = plain;
  return GST_PAD_PROBE_OK;
}

/// A way to give a stream another wrapping, and leave what it says as it is.
struct Rewrapping {
  const char* from;
  const char* field;  ///< Of the caps, which it changes.
  const char* chain;
  GstPadProbeCallback probe = nullptr;
};

constexpr Rewrapping kRewrappings[] = {
    {"audio/mpeg,stream-format={adts,raw}", "stream-format", "aacparse"},
    {"audio/x-raw", "channel-mask", "capssetter caps=audio/x-raw,channel-mask=(bitmask)0"},
    {"text/x-raw,format=pango-markup", "format", "capssetter caps=text/x-raw,format=utf8",
     unescapeText},
};

std::optional<CarriedStream> copy(const Stream& stream, const Container& container,
                                  const Encoding& encoding) {
  if (stream.id.kind == StreamKind::Sound &&
      !matches(stream.caps.get(), encoding.soundCaps.c_str()))
    return std::nullopt;
  // matroskamux lists this, and then refuses it.
  if (matches(stream.caps.get(), "application/x-subtitle-unknown"))
    return std::nullopt;
  if (const char* pad = container.padFor(stream.caps.get()))
    return CarriedStream{stream.id, false, makeElement("identity"), pad};
  for (const Rewrapping& way : kRewrappings) {
    const CapsPtr loose(gst_caps_copy(stream.caps.get()));
    gst_structure_remove_field(gst_caps_get_structure(loose.get(), 0), way.field);
    const char* pad = container.padFor(loose.get());
    if (!pad || !matches(stream.caps.get(), way.from))
      continue;
    ElementPtr bin = makeChain(way.chain);
    if (way.probe)
      gst_pad_add_probe(padOf(bin.get(), "src"), GST_PAD_PROBE_TYPE_BUFFER, way.probe, nullptr,
                        nullptr);
    return CarriedStream{stream.id, false, std::move(bin), pad};
  }
  return std::nullopt;
}

std::optional<CarriedStream> transcode(const Stream& stream, const Container& container) {
  int channels = 0;
  gst_structure_get_int(gst_caps_get_structure(stream.caps.get(), 0), "channels", &channels);
  if (stream.id.kind != StreamKind::Sound || !canDecode(stream.caps.get()) ||
      channels > kMostCodedChannels)
    return std::nullopt;
  ElementPtr bin =
      makeChain(std::string("audioconvert ! audioresample ! ") + container.soundEncoder);
  // Some encoders write tags into their own headers.
  withholdTags(padOf(bin.get(), "sink"));
  const char* pad = container.padFor(capsOf(padOf(bin.get(), "src")).get());
  return CarriedStream{stream.id, true, std::move(bin), pad};
}

}  // namespace

std::vector<CarriedStream> carryStreams(const Media& media, const Container& container,
                                        const Encoding& encoding,
                                        std::vector<std::string>& changes) {
  std::vector<CarriedStream> carried;
  for (const Stream& stream : media.streams) {
    const StreamKind kind = stream.id.kind;
    if (stream.id == kMainVideo || (kind == StreamKind::Sound && !encoding.sound))
      continue;
    if (kind == StreamKind::Video || kind == StreamKind::Data) {
      changes.push_back(nameOf(stream) + " is left out");
    } else if (std::optional<CarriedStream> copied = copy(stream, container, encoding)) {
      carried.push_back(std::move(*copied));
    } else if (std::optional<CarriedStream> coded = transcode(stream, container)) {
      carried.push_back(std::move(*coded));
      if (media.isFile)
        changes.push_back(nameOf(stream) + " is coded again, since the container cannot take it");
    } else {
      changes.push_back(nameOf(stream) + " is left out, since the container cannot take it");
    }
  }
  return carried;
}

}  // namespace spot::command
