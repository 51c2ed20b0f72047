// SPDX-License-Identifier: LGPL-2.1-or-later
#include "spotter/presets.h"

#include "cascade_detector/classes.h"
#include "scene/labels.h"

namespace spot::plugin {
namespace {

using namespace std::string_literals;

void addTo(std::string& list, const char* entries) { (list += list.empty() ? "" : ",") += entries; }

/// What does not depend on the detector. 39 px is the cascades' level just under 40. A cycle of
/// 0.32 s leaves two frames of the 0.4 s in which a new face is to be confirmed.
Preset commonPreset(bool silhouettes) {
  Preset preset = {{"detect::cascades", ""},
                   {"detect::min-size", "39"},
                   {"detect::size-reference", "1080"},
                   {"detect::search-period", "320000000"}};
  if (silhouettes)
    preset.insert({{"background::mode", "foreground"}, {"background::objects", "true"}});
  return preset;
}

}  // namespace

std::string networksFor(unsigned classes) {
  std::string labels;
  if (classes & kFaces)
    addTo(labels, kFaceLabel);
  if (classes & kPeople)
    addTo(labels, kPersonLabel);
  if (classes & kVehicles)
    addTo(labels, "car,truck,bus,motorcycle,bicycle");
  return labels;
}

Preset networkPreset(unsigned classes) {
  Preset preset = commonPreset(classes & kMotion);
  preset["detect::networks"] = networksFor(classes);
  // A face is verified as it is found, which leaves its search a frame more than the cascades have.
  // Bodies have no patches, so only the passes place them, and a vehicle goes far between two.
  preset["detect::search-period"] = classes & kVehicles ? "160000000"s
                                    : classes & kPeople ? "300000000"s
                                                        : "360000000"s;
  return preset;
}

Preset cascadePreset(unsigned classes) {
  Preset preset = commonPreset(classes & (kPeople | kMotion));
  if (classes & kFaces) {
    addTo(preset["detect::cascades"], cascade_detector::kFaceCascades);
    preset["detect::close-look"] = "true"s;
  }
  if (classes & kPeople) {
    addTo(preset["detect::cascades"], "fullbody");
    preset["track::fuse-people"] = "true"s;
  }
  // Silhouettes place people on every frame, so their cascade can take its time.
  if ((classes & (kFaces | kPeople)) == kPeople) {
    preset["detect::scale-factor"] = "1.15"s;
    preset["detect::min-neighbors"] = "2"s;
    preset["detect::min-size"] = "50"s;
    preset["detect::search-period"] = "200000000"s;
  }
  return preset;
}

}  // namespace spot::plugin
