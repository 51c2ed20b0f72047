// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/region_metas.h"

#include <gst/video/video.h>

#include <algorithm>
#include <set>
#include <utility>

#include "scene/labels.h"

namespace spot::plugin {
namespace {

using Region = GstVideoRegionOfInterestMeta;

constexpr const char* kParam = "spotter";

/// The track's id or, before tracking, a negative number that holds within the frame. With the
/// label it marks a region as ours after a converter has stripped its params.
gint regionId(const std::vector<Object>& objects, int index) {
  return objects[index].id != TrackId::None ? gint(objects[index].id) : -1 - index;
}

std::vector<Region*> regionsOf(GstBuffer* buffer) {
  std::vector<Region*> regions;
  gpointer state = nullptr;
  while (GstMeta* meta = gst_buffer_iterate_meta_filtered(
             buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
    regions.push_back(reinterpret_cast<Region*>(meta));
  return regions;
}

std::set<const void*> derivedRegions(GstBuffer* buffer, const std::vector<Object>& ours) {
  std::multiset<std::pair<gint, GQuark>> marks;
  for (int i = 0; i < int(ours.size()); ++i) {
    if (ours[i].state == ObjectState::Confirmed)
      marks.emplace(regionId(ours, i), g_quark_from_string(ours[i].label.c_str()));
  }
  // Backwards: if a foreign region has the same mark, ours was added after it.
  const std::vector<Region*> regions = regionsOf(buffer);
  std::set<const void*> derived;
  std::for_each(regions.rbegin(), regions.rend(), [&](Region* region) {
    if (region->params && !gst_video_region_of_interest_meta_get_param(region, kParam))
      return;
    if (marks.extract({region->id, region->roi_type}))
      derived.insert(region);
  });
  return derived;
}

float confidenceOf(const Region& region) {
  for (const GList* param = region.params; param; param = param->next) {
    gdouble confidence = 0;
    if (gst_structure_get_double(GST_STRUCTURE(param->data), "confidence", &confidence))
      return confidence > 0 ? float(std::min(confidence, 1.0)) : 0;
  }
  return 1;
}

}  // namespace

void addDerivedRegions(GstBuffer* buffer, const std::vector<Object>& ours) {
  for (int i = 0; i < int(ours.size()); ++i) {
    const Object& object = ours[i];
    if (object.state != ObjectState::Confirmed)
      continue;
    const Box box = rounded(object.box).empty() ? covering(object.box) : rounded(object.box);
    Region* region = gst_buffer_add_video_region_of_interest_meta(
        buffer, object.label.c_str(), box.x, box.y, box.width, box.height);
    region->id = regionId(ours, i);
    if (object.parent >= 0)
      region->parent_id = regionId(ours, object.parent);
    GstStructure* param =
        gst_structure_new(kParam, "confidence", G_TYPE_DOUBLE, gdouble(object.confidence), nullptr);
    if (object.person != PersonId::None)
      gst_structure_set(param, "person", G_TYPE_UINT, guint(object.person), nullptr);
    if (!object.name.empty())
      gst_structure_set(param, "name", G_TYPE_STRING, object.name.c_str(), nullptr);
    gst_video_region_of_interest_meta_add_param(region, param);
  }
}

void removeDerivedRegions(GstBuffer* buffer, const std::vector<Object>& ours) {
  auto derived = derivedRegions(buffer, ours);
  gst_buffer_foreach_meta(
      buffer,
      [](GstBuffer*, GstMeta** meta, gpointer data) {
        if (static_cast<decltype(derived)*>(data)->erase(*meta) > 0)
          *meta = nullptr;
        return gboolean(TRUE);
      },
      &derived);
}

std::vector<Object> readForeignRegions(GstBuffer* buffer, const std::vector<Object>& ours) {
  const auto derived = derivedRegions(buffer, ours);
  std::vector<Object> objects;
  for (const Region* region : regionsOf(buffer)) {
    if (derived.contains(region))
      continue;
    // The fields are unsigned, yet stock cvtracker stores a negative x in them.
    objects.push_back(
        {{float(gint(region->x)), float(gint(region->y)), float(region->w), float(region->h)},
         region->roi_type ? g_quark_to_string(region->roi_type) : kDefaultLabel,
         confidenceOf(*region)});
  }
  return objects;
}

}  // namespace spot::plugin
