// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties by which an element is told which objects to act on.
#pragma once

#include <string>

#include "base/element_class.h"
#include "base/names_query.h"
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
  std::string names;
  std::string sparedNames;

  /// Throws Error.
  Selection selection() const {
    return {ids, labels, sparedIds, NameList::parse(names, foldName),
            NameList::parse(sparedNames, foldName)};
  }

  /// For configure(). Until there are caps, upstream may not know its names, so the element also
  /// calls checkNames() from restart().
  Selection checkedSelection(GstPad* sinkPad) const {
    Selection parsed = selection();
    if (gst_pad_has_current_caps(sinkPad))
      checkNames(sinkPad, parsed);
    return parsed;
  }
};

template <typename Self>
void describeSelection(ElementClass<Self>& element) {
  element.text("ids", "Act only on the objects with these comma-separated ids (empty = any)",
               &SelectionSettings::ids);
  element.text("labels", "Act only on the objects with these comma-separated labels (empty = any)",
               &SelectionSettings::labels);
  element.text("spare-ids", "Never act on the objects with these comma-separated ids",
               &SelectionSettings::sparedIds);
  element.text("names",
               "Act only on the people with these comma-separated names, and on those in ids",
               &SelectionSettings::names);
  element.text("spare-names", "Never act on the people with these comma-separated names",
               &SelectionSettings::sparedNames);
}

}  // namespace spot::plugin
