// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

#include "base/video_format.h"
#include "support/pipeline.h"

namespace spot::test {

/// That the elements take.
inline std::vector<std::string> everyFormat() {
  initGStreamer();
  const CapsPtr caps(gst_caps_from_string(GST_SPOT_VIDEO_CAPS));
  const GValue* list = gst_structure_get_value(gst_caps_get_structure(caps.get(), 0), "format");
  std::vector<std::string> formats;
  formats.reserve(gst_value_list_get_size(list));
  for (guint i = 0; i < gst_value_list_get_size(list); ++i)
    formats.emplace_back(g_value_get_string(gst_value_list_get_value(list, i)));
  return formats;
}

}  // namespace spot::test
