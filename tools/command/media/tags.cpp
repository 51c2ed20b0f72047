// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/tags.h"

#include <string_view>

#include "command/elements.h"
#include "command/pads.h"

namespace spot::command {
namespace {

using namespace std::string_view_literals;

/// Xiph's codecs have tags, cover pictures too, in the headers that their caps carry.
void emptyComments(GstCaps* caps) {
  GstStructure* stream = gst_caps_get_structure(caps, 0);
  const bool vorbis = gst_structure_has_name(stream, "audio/x-vorbis");
  const bool flac = gst_structure_has_name(stream, "audio/x-flac");
  const GValue* headers = gst_structure_get_value(stream, "streamheader");
  if (!(vorbis || flac || gst_structure_has_name(stream, "audio/x-speex")) || !headers ||
      gst_value_array_get_size(headers) < (vorbis ? 3 : 2))
    return;
  const std::string_view none = vorbis ? "\3vorbis\0\0\0\0\0\0\0\0\1"sv
                                : flac ? "\x84\0\0\x08\0\0\0\0\0\0\0\0"sv
                                       : "\0\0\0\0\0\0\0\0"sv;
  GValue comments = G_VALUE_INIT;
  g_value_take_boxed(g_value_init(&comments, GST_TYPE_BUFFER),
                     gst_buffer_new_memdup(none.data(), none.size()));
  GValue kept = G_VALUE_INIT;
  gst_value_array_append_value(gst_value_array_init(&kept, 3),
                               gst_value_array_get_value(headers, 0));
  gst_value_array_append_and_take_value(&kept, &comments);
  if (vorbis)
    gst_value_array_append_value(&kept, gst_value_array_get_value(headers, 2));
  gst_structure_take_value(stream, "streamheader", &kept);
}

GstEvent* onlyLanguage(GstEvent* event) {
  GstTagList* tags = nullptr;
  gst_event_parse_tag(event, &tags);
  g_autofree char* language = nullptr;
  if (!gst_tag_list_get_string_index(tags, GST_TAG_LANGUAGE_CODE, 0, &language))
    return nullptr;
  return gst_event_new_tag(gst_tag_list_new(GST_TAG_LANGUAGE_CODE, language, nullptr));
}

}  // namespace

TagsPtr tagsOn(GstPad* pad) {
  TagsPtr all(gst_tag_list_new_empty());
  for (guint i = 0; const plugin::EventPtr event{gst_pad_get_sticky_event(pad, GST_EVENT_TAG, i)};
       ++i) {
    GstTagList* tags = nullptr;
    gst_event_parse_tag(event.get(), &tags);
    gst_tag_list_insert(all.get(), tags, GST_TAG_MERGE_KEEP);
  }
  return all;
}

std::set<std::string> descriptiveTags(const GstTagList* tags) {
  constexpr char kTechnical[] =
      "codec|bitrate|encoder|application|container|language|orientation|private|extended|mxf|crc|"
      "channel-mode|duration";
  std::set<std::string> names;
  for (int i = 0; i < gst_tag_list_n_tags(tags); ++i) {
    const char* name = gst_tag_list_nth_tag_name(tags, i);
    if (!g_regex_match_simple(kTechnical, name, {}, {}))
      names.insert(gst_tag_get_nick(name));
  }
  return names;
}

void withholdTags(GstPad* pad) {
  changeEvents(pad, GST_EVENT_TOC, [](GstEvent*) { return nullptr; });
  changeEvents(pad, GST_EVENT_TAG, onlyLanguage);
  changeCaps(pad, emptyComments);
}

}  // namespace spot::command
