// SPDX-License-Identifier: LGPL-2.1-or-later
// How the spotter bin makes its detector's `include` and `exclude` hold for all that it finds.
#pragma once

#include <gst/gst.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "scene/scene.h"
#include "search/search_area.h"

namespace spot::plugin {

/// The background takes the detector's values, unless it was given its own, and never the other way
/// round: a face must be found where no alarm is wanted.
class SharedArea {
 public:
  /// The elements must stay in one bin, which owns this.
  SharedArea(GstElement* background, GstElement* detector, GstElement* tracker);

  /// The next frame is a first one again, as it is for the elements.
  void forgetStream();

  /// A tracker carries its targets on outside the area. If it is a bin's, this marks them as lost
  /// there, but for imported ones and the user's own. `scene` is in picture coordinates.
  static void loseOutside(GstElement* tracker, const Mapping& mapping, Scene& scene);

 private:
  static void onDetectorChanged(SharedArea* self, GParamSpec* property, GstElement* detector);

  GstElement* background_;

  std::mutex mutex_;                          // Guards the rest. No other lock is taken under it.
  std::map<std::string, std::string> texts_;  // The detector's, by property.
  search::AreaLimit limit_;
  std::optional<Mapping> mapping_;
  search::SearchArea area_;  // The limit in that mapping's picture.
};

}  // namespace spot::plugin
