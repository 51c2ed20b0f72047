// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/other_branches.h"

#include <gst/video/video.h>

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>

#include "base/lending.h"
#include "base/upstream.h"

namespace spot::plugin {
namespace {

using Elements = std::vector<ObjectPtr<GstElement>>;
using Pads = std::vector<ObjectPtr<GstPad>>;

bool isA(GstElement* element, std::string_view name) {
  GstElementFactory* factory = gst_element_get_factory(element);
  return factory && name == GST_OBJECT_NAME(factory);
}

/// Adds the pads that `sources` are linked to, and frees the iterator.
void addPeers(GstIterator* sources, Pads& pads) {
  if (!sources)
    return;
  const GstIteratorForeachFunction add = [](const GValue* source, gpointer data) {
    if (GstPad* peer = gst_pad_get_peer(GST_PAD(g_value_get_object(source))))
      static_cast<Pads*>(data)->emplace_back(peer);
  };
  while (gst_iterator_foreach(sources, add, &pads) == GST_ITERATOR_RESYNC)
    gst_iterator_resync(sources);
  gst_iterator_free(sources);
}

/// 0 unless it carries raw video.
guint64 frameBytesAt(GstPad* pad) {
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  GstVideoInfo info;
  const bool raw = caps && gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
  return raw && gst_video_info_from_caps(&info, caps) ? info.size : 0;
}

bool leaks(GstElement* queue) {
  int leaky = 0;
  if (isA(queue, "queue"))
    g_object_get(queue, "leaky", &leaky, nullptr);
  return leaky != 0;
}

/// A limit of 0 is none, and stays so.
template <typename T>
void raiseLimit(GstElement* queue, const char* property, T& added, guint64 wanted) {
  constexpr guint64 kMost = std::numeric_limits<T>::max();
  T limit = 0;
  g_object_get(queue, property, &limit, nullptr);
  if (limit == 0 || wanted <= added)
    return;
  const T more = T(std::min(wanted - added, kMost - limit));
  added += more;
  g_object_set(queue, property, T(limit + more), nullptr);
}

bool prerolling(GstPad* pad) {
  ObjectPtr<GstObject> top(GST_OBJECT(gst_object_ref(pad)));
  while (GstObject* parent = gst_object_get_parent(top.get()))
    top.reset(parent);
  return GST_IS_ELEMENT(top.get()) && gst_element_get_state(GST_ELEMENT(top.get()), nullptr,
                                                            nullptr, 0) == GST_STATE_CHANGE_ASYNC;
}

/// A probe on a tee's sink pad. All that it acts on is serialized.
struct TeeGuard {
  static GstPadProbeReturn probe(GstPad* pad, GstPadProbeInfo* info, gpointer data) {
    TeeGuard& self = *static_cast<TeeGuard*>(data);
    if (GST_IS_BUFFER(info->data)) {
      self.holding = true;
      GstBuffer* const buffer = GST_PAD_PROBE_INFO_BUFFER(info);
      if (!canBeSpared(buffer, self.frames->load()) && frameBytesAt(pad) > 0) {
        if (GstBuffer* copy = gst_buffer_copy_deep(buffer))
          gst_buffer_unref(GST_BUFFER(std::exchange(info->data, copy)));
      }
      if (self.postponed && !prerolling(pad)) {
        self.postponed = false;
        gst_pad_push_event(pad, gst_event_new_reconfigure());
      }
    } else if (GST_IS_EVENT(info->data)) {
      const GstEventType type = GST_EVENT_TYPE(info->data);
      if (type == GST_EVENT_CAPS || type == GST_EVENT_FLUSH_STOP)
        self.holding = false;
    } else if (GST_QUERY_TYPE(info->data) == GST_QUERY_ALLOCATION && self.holding &&
               prerolling(pad)) {
      self.postponed = true;
      return GST_PAD_PROBE_HANDLED;
    }
    return GST_PAD_PROBE_OK;
  }

  std::shared_ptr<const std::atomic<guint>> frames;
  bool holding = false;
  bool postponed = false;
};

}  // namespace

void OtherBranches::guardTees(GstPad* sinkPad, guint frames) {
  constexpr auto kSeen =
      GstPadProbeType(GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH |
                      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM |
                      GST_PAD_PROBE_TYPE_PUSH);
  *frames_ = frames;
  for (const ObjectPtr<GstElement>& element : elementsUpstream(sinkPad)) {
    if (!isA(element.get(), "tee"))
      continue;
    const auto [entry, isNew] =
        probes_.emplace(gst_element_get_static_pad(element.get(), "sink"), 0);
    if (isNew) {
      entry->second =
          gst_pad_add_probe(entry->first.get(), kSeen, TeeGuard::probe, new TeeGuard{frames_},
                            [](gpointer data) { delete static_cast<TeeGuard*>(data); });
    }
  }
}

void OtherBranches::stopGuarding() {
  for (const auto& [pad, id] : std::exchange(probes_, {}))
    gst_pad_remove_probe(pad.get(), id);
}

Elements OtherBranches::makeRoom(GstPad* sinkPad, guint frames, Duration time) {
  Elements ours = elementsUpstream(sinkPad);
  ours.emplace_back(gst_pad_get_parent_element(sinkPad));
  Pads pads;
  for (const ObjectPtr<GstElement>& element : ours) {
    if (isA(element.get(), "tee"))
      addPeers(gst_element_iterate_src_pads(element.get()), pads);
  }

  std::erase_if(added_, [](const auto& entry) { return !gst_pad_is_linked(entry.first.get()); });
  Elements unqueued;
  while (!pads.empty()) {
    ObjectPtr<GstPad> pad = std::move(pads.back());
    pads.pop_back();
    ObjectPtr<GstElement> element(gst_pad_get_parent_element(pad.get()));
    GstElement* const next = element.get();
    const bool isElement = next && !GST_IS_BIN(next);  // And not a way into or out of a bin.
    if (isElement && std::ranges::find(ours, element) != ours.end())
      continue;
    if (isElement && (isA(next, "queue") || isA(next, "queue2") || isA(next, "multiqueue"))) {
      if (leaks(next))
        continue;
      const guint64 bytes = frames * frameBytesAt(pad.get());
      Room& added = added_[std::move(pad)];
      raiseLimit(next, "max-size-buffers", added.buffers, frames);
      raiseLimit(next, "max-size-bytes", added.bytes, bytes);
      raiseLimit(next, "max-size-time", added.time, time.count());
    } else if (isElement && GST_OBJECT_FLAG_IS_SET(next, GST_ELEMENT_FLAG_SINK)) {
      unqueued.push_back(std::move(element));
    } else {
      addPeers(gst_pad_iterate_internal_links(pad.get()), pads);
    }
  }
  return unqueued;
}

}  // namespace spot::plugin
