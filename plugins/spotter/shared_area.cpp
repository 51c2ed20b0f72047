// SPDX-License-Identifier: LGPL-2.1-or-later
#include "spotter/shared_area.h"

#include <utility>

#include "base/error.h"
#include "scene/labels.h"

namespace spot::plugin {
namespace {

constexpr char kKey[] = "spot-shared-area";

std::string textOf(GstElement* element, const char* property) {
  g_autofree char* text = nullptr;
  g_object_get(element, property, &text, nullptr);
  return text;
}

}  // namespace

SharedArea::SharedArea(GstElement* background, GstElement* detector, GstElement* tracker)
    : background_(background) {
  for (const char* signal : {"notify::include", "notify::exclude"})
    g_signal_connect_swapped(detector, signal, G_CALLBACK(onDetectorChanged), this);
  g_object_set_data(G_OBJECT(tracker), kKey, this);
}

void SharedArea::onDetectorChanged(SharedArea* self, GParamSpec* property, GstElement* detector) {
  const std::string text = textOf(detector, property->name);
  std::unique_lock lock(self->mutex_);
  std::map<std::string, std::string> texts = self->texts_;
  const std::string before = std::exchange(texts[property->name], text);
  try {
    self->limit_.set(texts["include"], texts["exclude"]);
  } catch (const Error&) {
    return;  // The detector reports it, and keeps its last value too.
  }
  self->texts_ = std::move(texts);
  self->mapping_.reset();
  lock.unlock();
  if (textOf(self->background_, property->name) == before)
    g_object_set(self->background_, property->name, text.c_str(), nullptr);
}

void SharedArea::forgetStream() {
  const std::lock_guard lock(mutex_);
  limit_.firstFrame = {};
  mapping_.reset();
}

void SharedArea::loseOutside(GstElement* tracker, const Mapping& mapping, Scene& scene) {
  auto* self = static_cast<SharedArea*>(g_object_get_data(G_OBJECT(tracker), kKey));
  if (!self)
    return;
  const std::lock_guard lock(self->mutex_);
  if (self->limit_.empty())
    return;
  if (self->mapping_ != mapping) {
    self->area_ = self->limit_.in(mapping);
    self->mapping_ = mapping;
  }
  for (Object& object : scene.objects) {
    if (object.label != kDefaultLabel && object.origin != ObjectOrigin::Imported &&
        !self->area_.contains(intersection(object.box, BoxF::of(scene.size)).center()))
      object.state = ObjectState::Lost;
  }
}

}  // namespace spot::plugin
