// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/label_check.h"

#include "base/scene_meta.h"
#include "base/words.h"
#include "command/console.h"
#include "command/elements.h"
#include "command/pads.h"
#include "scene/labels.h"

namespace spot::command {

LabelCheck::LabelCheck(GstElement* chain) {
  for (GstElement* element : childrenOf(chain)) {
    g_autofree char* labels = nullptr;
    if (factoryOf(element).starts_with("spot") &&
        g_object_class_find_property(G_OBJECT_GET_CLASS(element), "labels"))
      g_object_get(element, "labels", &labels, nullptr);
    if (!labels || !*labels)
      continue;
    gst_pad_add_probe(
        padOf(element, "sink"), GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
        [](GstPad*, GstPadProbeInfo* info, gpointer data) {
          Watch& watch = *static_cast<Watch*>(data);
          const bool isBuffer = info->type & GST_PAD_PROBE_TYPE_BUFFER;
          if (isBuffer)
            watch.see(GST_PAD_PROBE_INFO_BUFFER(info));
          if (isBuffer ? watch.open && !watch.unproven.empty()
                       : GST_EVENT_TYPE(info->data) != GST_EVENT_EOS)
            return GST_PAD_PROBE_OK;
          watch.conclude();
          return GST_PAD_PROBE_REMOVE;
        },
        &watches_.emplace_back(Watch{element, parseLabels(labels)}), nullptr);
  }
}

void LabelCheck::Watch::see(GstBuffer* buffer) {
  const std::optional<Scene> scene = plugin::readScene(buffer);
  open = !scene || scene->coverage.labels.empty() || scene->coverage.find(kAnyLabel);
  if (!scene)
    return;
  for (const Object& object : scene->objects)
    others.insert(lowered(object.label));
  for (const LabelCoverage& searched : scene->coverage.labels)
    others.insert(lowered(searched.label));
  others.erase(kAnyLabel);
  std::erase_if(unproven, [&](const std::string& label) { return others.contains(label); });
}

void LabelCheck::Watch::conclude() const {
  if (unproven.empty() || others.empty())
    return;
  const std::string text = factoryOf(element) + ": nothing can have the label " +
                           spot::quoted(unproven.front()) + ". The labels here are " +
                           listed({others.begin(), others.end()}) + ".";
  GST_ELEMENT_ERROR(element, LIBRARY, SETTINGS, ("%s", text.c_str()), (nullptr));
}

}  // namespace spot::command
