// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties by which an element is told which objects to act on.
#pragma once

#include <string>

#include "base/element_class.h"
#include "scene/selection.h"

namespace spot::plugin {

inline constexpr char kNoObjectsWarning[] =
    "A frame has no objects meta, or one for a frame of another size. Put this element after "
    "spotter, spotdetect, spottrack or spotimport, and ahead of any crop, flip, mixer or "
    "deinterlacer.";

/// A base for an element's Settings.
struct SelectionSettings {
  std::string ids;
  std::string labels;
  std::string sparedIds;

  /// Throws Error.
  Selection selection() const { return {ids, labels, sparedIds}; }
};

template <typename Self>
void describeSelection(ElementClass<Self>& element) {
  element.text("ids", "Act only on the objects with these comma-separated ids (empty = any)",
               &SelectionSettings::ids);
  element.text("labels", "Act only on the objects with these comma-separated labels (empty = any)",
               &SelectionSettings::labels);
  element.text("spare-ids", "Never act on the objects with these comma-separated ids",
               &SelectionSettings::sparedIds);
}

}  // namespace spot::plugin
