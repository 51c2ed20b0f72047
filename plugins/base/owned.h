// SPDX-License-Identifier: LGPL-2.1-or-later
// Owners for GStreamer's references, where g_autoptr cannot go: in members and containers.
#pragma once

#include <gst/gst.h>

#include <memory>

namespace spot::plugin {

struct MiniObjectUnref {
  void operator()(void* object) const { gst_mini_object_unref(GST_MINI_OBJECT_CAST(object)); }
};

struct ObjectUnref {
  void operator()(void* object) const { g_object_unref(object); }
};

template <typename T>
using MiniObjectPtr = std::unique_ptr<T, MiniObjectUnref>;
template <typename T>
using ObjectPtr = std::unique_ptr<T, ObjectUnref>;

using BufferPtr = MiniObjectPtr<GstBuffer>;
using CapsPtr = MiniObjectPtr<GstCaps>;
using EventPtr = MiniObjectPtr<GstEvent>;
using MessagePtr = MiniObjectPtr<GstMessage>;
using SamplePtr = MiniObjectPtr<GstSample>;

}  // namespace spot::plugin
