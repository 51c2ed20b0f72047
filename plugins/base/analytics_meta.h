// SPDX-License-Identifier: LGPL-2.1-or-later
// GstAnalyticsRelationMeta: derived from our objects for other plugins, and read from theirs. It
// came with GStreamer 1.24; before that, all of this does nothing.
#pragma once

#include <gst/gst.h>

#include <map>
#include <vector>

#include "scene/scene.h"

namespace spot::plugin {

class AnalyticsWriter {
 public:
  /// Removes the meta if all of it is derived from the objects meta. Single entries cannot be
  /// removed.
  static void remove(GstBuffer* buffer);

  /// Gives each confirmed object of the objects meta a detection, unless the meta has one for it,
  /// and relates that to its track.
  void write(GstBuffer* buffer, Duration runningTime);

 private:
  std::map<TrackId, Duration> firstSeen_;
};

/// The detections that are not those of the objects meta.
std::vector<Object> readForeignAnalytics(GstBuffer* buffer);

}  // namespace spot::plugin
