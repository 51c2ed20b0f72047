// SPDX-License-Identifier: LGPL-2.1-or-later
// Both ends of gst_spot_query_new_names(), in the library's values.
#pragma once

#include <gst/gst.h>

#include <string>
#include <string_view>
#include <vector>

#include "scene/selection.h"

namespace spot::plugin {

/// A NameList::Fold for which neither letter case nor Unicode's normal form matters.
std::string foldName(std::string_view name);

/// Adds to a names query those that an element can give to objects. False for any other query.
bool answerNames(GstQuery* query, const std::vector<std::string>& names);

/// Throws Error if `selection` has a name that no element upstream can give. They know theirs by
/// the time that they send caps.
void checkNames(GstPad* sinkPad, const Selection& selection);

}  // namespace spot::plugin
