// SPDX-License-Identifier: LGPL-2.1-or-later
// Which of an input's tags an output gets: only those on an allow-list.
#pragma once

#include <gst/gst.h>

#include <set>
#include <string>

#include "base/owned.h"

namespace spot::command {

using TagsPtr = plugin::MiniObjectPtr<GstTagList>;

/// The stream's and the file's together; never null.
TagsPtr tagsOn(GstPad* pad);

/// The names of the tags that say more than how a stream was coded.
std::set<std::string> descriptiveTags(const GstTagList* tags);

/// From now on, chapters and all tags but the language stop at `pad`.
void withholdTags(GstPad* pad);

}  // namespace spot::command
