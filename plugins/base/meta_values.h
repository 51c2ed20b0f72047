// SPDX-License-Identifier: LGPL-2.1-or-later
// The values that several metas hold, to and from the library's.
#pragma once

#include <span>
#include <string>

#include "meta/spot.h"
#include "scene/scene.h"

namespace spot::plugin {

template <typename T>
std::span<const T> itemsOf(const GArray* array) {
  return {reinterpret_cast<const T*>(array->data), array->len};
}

template <typename T>
void append(GArray* array, const T& item) {
  g_array_append_vals(array, &item, 1);
}

template <typename To, typename From>
To convertBox(const From& box) {
  return {box.x, box.y, box.width, box.height};
}

/// Empty text is the quark 0.
std::string textOf(GQuark quark);
GQuark quarkOf(const std::string& text);

Object readObject(const GstSpotObject& from);
GstSpotObject toMeta(const Object& from);

}  // namespace spot::plugin
