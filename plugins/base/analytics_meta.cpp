// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/analytics_meta.h"

#ifdef SPOT_HAVE_ANALYTICS

#include <gst/analytics/analytics.h>

#include <algorithm>

#include "base/scene_meta.h"
#include "meta/spot.h"
#include "scene/labels.h"

namespace spot::plugin {
namespace {

/// The meta keeps a matrix of relations, which grows as the square of its entries.
constexpr size_t kMostObjects = 1000;

struct Detection {
  GstAnalyticsODMtd entry;
  Object object;
};

std::vector<Detection> detectionsOf(GstAnalyticsRelationMeta* meta) {
  std::vector<Detection> detections;
  GstAnalyticsODMtd entry;
  gpointer state = nullptr;
  while (meta && gst_analytics_relation_meta_iterate(meta, &state,
                                                     gst_analytics_od_mtd_get_mtd_type(), &entry)) {
    Box box;
    gfloat confidence = 1;
    gst_analytics_od_mtd_get_location(&entry, &box.x, &box.y, &box.width, &box.height, &confidence);
    const GQuark label = gst_analytics_od_mtd_get_obj_type(&entry);
    detections.push_back({entry,
                          {toFloat(box), label ? g_quark_to_string(label) : kDefaultLabel,
                           confidence > 0 ? std::min(confidence, 1.0F) : 0}});
  }
  return detections;
}

bool same(const Object& a, const Object& b) {
  return iou(a.box, b.box) >= 0.5 && a.label == b.label;
}

bool allOurs(GstBuffer* buffer) {
  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  const GstSpotObjectsMeta* record = gst_buffer_get_spot_objects_meta(buffer);
  return meta && record && record->n_own_analytics > 0 &&
         record->n_own_analytics == gst_analytics_relation_get_length(meta);
}

}  // namespace

void AnalyticsWriter::remove(GstBuffer* buffer) {
  if (allOurs(buffer))
    gst_buffer_remove_meta(
        buffer, reinterpret_cast<GstMeta*>(gst_buffer_get_analytics_relation_meta(buffer)));
}

void AnalyticsWriter::write(GstBuffer* buffer, Duration runningTime) {
  std::vector<Object> objects = readScene(buffer).value_or(Scene{}).objects;
  std::map<TrackId, Duration> firstSeen;
  for (const Object& object : objects)
    firstSeen.emplace(object.id, firstSeen_.try_emplace(object.id, runningTime).first->second);
  firstSeen_ = std::move(firstSeen);
  std::erase_if(objects,
                [](const Object& object) { return object.state != ObjectState::Confirmed; });
  objects.resize(std::min(objects.size(), kMostObjects));
  if (objects.empty())
    return;

  GstAnalyticsRelationMeta* meta = gst_buffer_get_analytics_relation_meta(buffer);
  const bool fresh = !meta;
  std::vector<Detection> unclaimed = detectionsOf(meta);
  if (fresh) {
    GstAnalyticsRelationMetaInitParams room{3 * objects.size(), 256 * objects.size()};
    meta = gst_buffer_add_analytics_relation_meta_full(buffer, &room);
  }
  for (const Object& object : objects) {
    GstAnalyticsODMtd detection{};
    const auto known = std::ranges::find_if(
        unclaimed, [&](const Detection& other) { return same(other.object, object); });
    if (known != unclaimed.end()) {
      detection = known->entry;
      unclaimed.erase(known);
    } else {
      const Box box = rounded(object.box);
      gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string(object.label.c_str()), box.x,
                                             box.y, box.width, box.height, object.confidence,
                                             &detection);
    }
    GstAnalyticsTrackingMtd track;
    if (object.id != TrackId::None &&
        gst_analytics_relation_meta_add_tracking_mtd(meta, guint64(object.id),
                                                     firstSeen_[object.id].count(), &track)) {
      gst_analytics_tracking_mtd_update_last_seen(&track, runningTime.count());
      gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, detection.id,
                                               track.id);
    }
    GstAnalyticsClsMtd name;
    if (!object.name.empty() && gst_analytics_relation_meta_add_one_cls_mtd(
                                    meta, 1, g_quark_from_string(object.name.c_str()), &name))
      gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, detection.id,
                                               name.id);
  }
  if (fresh)
    gst_buffer_get_spot_objects_meta(buffer)->n_own_analytics =
        gst_analytics_relation_get_length(meta);
}

std::vector<Object> readForeignAnalytics(GstBuffer* buffer) {
  if (allOurs(buffer))
    return {};
  const std::vector<Object> ours = readScene(buffer).value_or(Scene{}).objects;
  std::vector<Object> foreign;
  for (Detection& detection : detectionsOf(gst_buffer_get_analytics_relation_meta(buffer))) {
    if (std::ranges::none_of(ours,
                             [&](const Object& object) { return same(object, detection.object); }))
      foreign.push_back(std::move(detection.object));
  }
  return foreign;
}

}  // namespace spot::plugin

#else

namespace spot::plugin {

void AnalyticsWriter::remove(GstBuffer*) {}
void AnalyticsWriter::write(GstBuffer*, Duration) {}
std::vector<Object> readForeignAnalytics(GstBuffer*) { return {}; }

}  // namespace spot::plugin

#endif
