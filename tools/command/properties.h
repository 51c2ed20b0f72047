// SPDX-License-Identifier: LGPL-2.1-or-later
// Setting properties from what users type. The setters throw Error.
#pragma once

#include <gst/gst.h>

#include <string>
#include <vector>

namespace spot::command {

/// `name` may reach into a bin, as in "finder::detect::min-size". Text is taken as it stands.
void setProperty(GstElement* element, const std::string& name, const std::string& value);

/// As setProperty() takes it.
std::string propertyText(GstElement* element, const char* name);

/// Each setting is PROPERTY=VALUE.
void setProperties(GstElement* element, const std::vector<std::string>& settings);

/// `text` as the value of a property in a launch line.
std::string launchValue(const std::string& text);

}  // namespace spot::command
