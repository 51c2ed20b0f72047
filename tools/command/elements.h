// SPDX-License-Identifier: LGPL-2.1-or-later
// Making elements and chains of them. All of these throw Error.
#pragma once

#include <gst/gst.h>

#include <string>
#include <vector>

#include "base/owned.h"

namespace spot::command {

using plugin::CapsPtr;
using plugin::ObjectPtr;
using ElementPtr = ObjectPtr<GstElement>;

/// Loads the plugin that was built or installed with this program, whatever the registry has.
void startGStreamer();

ElementPtr makeElement(const std::string& factory);

/// Gives the work after it a thread of its own, and holds only a few pictures.
ElementPtr makePictureQueue();

/// A bin from a launch line, with a pad for each end that is loose. Users' text goes in through
/// setProperty(), or launchValue().
ElementPtr makeChain(const std::string& description);

/// The element of that name, which `bin` owns.
GstElement* childOf(GstElement* bin, const char* name);

/// The elements directly in `bin`, which owns them.
std::vector<GstElement*> childrenOf(GstElement* bin);

/// Such as "spotoverlay".
std::string factoryOf(GstElement* element);

}  // namespace spot::command
