// SPDX-License-Identifier: LGPL-2.1-or-later
// Both ends of gst_spot_query_new_names(), in the library's values.
#pragma once

#include <gst/gst.h>

#include <string>
#include <string_view>
#include <vector>

#include "scene/selection.h"

namespace spot::plugin {

inline constexpr char kHowToGetNames[] =
    "Put spotidentify with a gallery before this element, or spotimport with a file that has "
    "names.";

/// For a message: in quotes, and only the first of very many.
std::string listedNames(const std::vector<std::string>& names);

/// A NameList::Fold for which neither letter case nor Unicode's normal form matters.
std::string foldName(std::string_view name);

/// Adds to a names query those that an element can give to objects. False for any other query.
bool answerNames(GstQuery* query, const std::vector<std::string>& names);

/// All the names that the elements upstream can give, sorted. They know theirs by the time they
/// send caps.
NameList namesUpstream(GstPad* sinkPad);

/// Throws Error if `selection` has a name that is not among them.
void checkNames(GstPad* sinkPad, const Selection& selection);

}  // namespace spot::plugin
