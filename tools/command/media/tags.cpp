// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/tags.h"

namespace spot::command {
namespace {

GstPadProbeReturn filterEvent(GstPad*, GstPadProbeInfo* info, gpointer) {
  GstEvent* event = GST_PAD_PROBE_INFO_EVENT(info);
  if (GST_EVENT_TYPE(event) == GST_EVENT_TOC)
    return GST_PAD_PROBE_DROP;
  if (GST_EVENT_TYPE(event) != GST_EVENT_TAG)
    return GST_PAD_PROBE_OK;
  GstTagList* tags = nullptr;
  gst_event_parse_tag(event, &tags);
  g_autofree char* language = nullptr;
  if (!gst_tag_list_get_string_index(tags, GST_TAG_LANGUAGE_CODE, 0, &language))
    return GST_PAD_PROBE_DROP;
  gst_event_unref(event);
  info->data = gst_event_new_tag(gst_tag_list_new(GST_TAG_LANGUAGE_CODE, language, nullptr));
  return GST_PAD_PROBE_OK;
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

std::set<std::string> tellingTags(const GstTagList* tags) {
  constexpr char kTechnical[] =
      "codec|bitrate|encoder|container|language|orientation|private|extended|crc|channel-mode";
  std::set<std::string> names;
  for (int i = 0; i < gst_tag_list_n_tags(tags); ++i) {
    const char* name = gst_tag_list_nth_tag_name(tags, i);
    if (!g_regex_match_simple(kTechnical, name, {}, {}))
      names.insert(gst_tag_get_nick(name));
  }
  return names;
}

void withholdTags(GstPad* pad) {
  gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, filterEvent, nullptr, nullptr);
}

}  // namespace spot::command
