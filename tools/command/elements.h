// SPDX-License-Identifier: LGPL-2.1-or-later
// Making elements, and setting them up from what users type. All of these throw Error.
#pragma once

#include <gst/gst.h>

#include <functional>
#include <optional>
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

/// `text` as the value of a property in a launch line.
std::string launchValue(const std::string& text);

/// The element of that name, which `bin` owns.
GstElement* childOf(GstElement* bin, const char* name);

/// Those directly in it, which it owns.
std::vector<GstElement*> childrenOf(GstElement* bin);

/// Such as "spotoverlay".
std::string factoryOf(GstElement* element);

/// The segment that `pad`'s buffers belong to, if it is in time.
std::optional<GstSegment> segmentOn(GstPad* pad);

/// The pad of that name, which `element` owns.
GstPad* padOf(GstElement* element, const char* name);

/// Calls `see` from the streaming thread, for each buffer that passes `pad`. It must not throw.
void watchBuffers(GstPad* pad, std::function<void(GstPad*, GstBuffer*)> see);

/// Each event of that type that passes `pad` is replaced by what `change` returns for it, which may
/// be another reference to the same, or dropped for null.
void changeEvents(GstPad* pad, GstEventType type, std::function<GstEvent*(GstEvent*)> change);

/// Likewise for caps, of which `change` gets a copy.
void changeCaps(GstPad* pad, std::function<void(GstCaps*)> change);

/// `name` may reach into a bin, as in "finder::detect::min-size". Text is taken as it stands.
void setProperty(GstElement* element, const std::string& name, const std::string& value);

/// As setProperty() takes it.
std::string propertyText(GstElement* element, const char* name);

/// Each setting is PROPERTY=VALUE.
void setProperties(GstElement* element, const std::vector<std::string>& settings);

}  // namespace spot::command
