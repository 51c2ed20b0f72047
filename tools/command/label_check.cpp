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
          Probe& probe = *static_cast<Probe*>(data);
          const bool isBuffer = info->type & GST_PAD_PROBE_TYPE_BUFFER;
          if (isBuffer)
            probe.noteFrame(GST_PAD_PROBE_INFO_BUFFER(info));
          if (isBuffer ? probe.open && !probe.unproven.empty()
                       : GST_EVENT_TYPE(info->data) != GST_EVENT_EOS)
            return GST_PAD_PROBE_OK;
          probe.failIfUnproven();
          return GST_PAD_PROBE_REMOVE;
        },
        &probes_.emplace_back(Probe{element, parseLabels(labels)}), nullptr);
  }
}

void LabelCheck::Probe::noteFrame(GstBuffer* buffer) {
  const std::optional<Scene> scene = plugin::readScene(buffer);
  open = !scene || scene->coverage.labels.empty() || scene->coverage.find(kAnyLabel);
  if (!scene)
    return;
  for (const Object& object : scene->objects)
    possible.insert(lowered(object.label));
  for (const LabelCoverage& searched : scene->coverage.labels)
    possible.insert(lowered(searched.label));
  possible.erase(kAnyLabel);
  std::erase_if(unproven, [&](const std::string& label) { return possible.contains(label); });
}

void LabelCheck::Probe::failIfUnproven() const {
  if (unproven.empty() || possible.empty())
    return;
  const std::string text = factoryOf(element) + ": nothing can have the label " +
                           spot::quoted(unproven.front()) + ". The labels here are " +
                           listed({possible.begin(), possible.end()}) + ".";
  GST_ELEMENT_ERROR(element, LIBRARY, SETTINGS, ("%s", text.c_str()), (nullptr));
}

}  // namespace spot::command
