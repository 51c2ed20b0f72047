// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scene_meta.h"

#include "base/analytics_meta.h"
#include "base/meta_values.h"
#include "base/region_metas.h"
#include "base/timeline.h"
#include "meta/spot.h"
#include "scene/placement.h"

namespace spot::plugin {
namespace {

static_assert(background::Motion::kBlockSide == GST_SPOT_MOTION_BLOCK_SIDE);

LabelCoverage readCoverage(const GstSpotCoverage& from) {
  LabelCoverage coverage{.label = textOf(from.label),
                         .lag = durationOf(from.lag),
                         .minSize = from.min_size,
                         .period = durationOf(from.period).value_or(Duration{})};
  for (const GstSpotBox& area : itemsOf<GstSpotBox>(from.areas))
    coverage.areas.push_back(convertBox<BoxF>(area));
  return coverage;
}

void writeCoverage(const LabelCoverage& from, GstSpotObjectsMeta* meta) {
  GstSpotCoverage* coverage =
      gst_spot_objects_meta_add_coverage(meta, quarkOf(from.label), clockTimeOf(from.lag));
  coverage->period = from.period.count();
  coverage->min_size = from.minSize;
  for (const BoxF& area : from.areas)
    append(coverage->areas, convertBox<GstSpotBox>(area));
}

}  // namespace

std::optional<Scene> readScene(GstBuffer* buffer) {
  const GstSpotObjectsMeta* meta = gst_buffer_get_spot_objects_meta(buffer);
  if (!meta)
    return std::nullopt;
  Scene scene;
  scene.size = {meta->width, meta->height};
  scene.cut = meta->cut;
  scene.gradual = meta->gradual;
  if (const auto crop = convertBox<BoxF>(meta->crop); !crop.empty())
    scene.crop = rounded(crop);
  for (const GstSpotObject& object : itemsOf<GstSpotObject>(meta->objects))
    scene.objects.push_back(readObject(object));
  for (const GstSpotCoverage& coverage : itemsOf<GstSpotCoverage>(meta->coverage))
    scene.coverage.merge(readCoverage(coverage));
  for (const GstSpotPoint& particle : itemsOf<GstSpotPoint>(meta->particles))
    scene.particles.push_back({particle.x, particle.y});
  return scene;
}

void writeScene(GstBuffer* buffer, Scene scene) {
  if (const std::optional<Scene> old = readScene(buffer)) {
    removeDerivedRegions(buffer, old->objects);
    gst_buffer_remove_meta(buffer, &gst_buffer_get_spot_objects_meta(buffer)->meta);
  }
  clipScene(scene);

  GstSpotObjectsMeta* meta =
      gst_buffer_add_spot_objects_meta(buffer, scene.size.width, scene.size.height);
  meta->cut = scene.cut;
  meta->gradual = scene.gradual;
  meta->crop = convertBox<GstSpotBox>(toFloat(scene.crop.value_or(Box{})));
  for (const Object& object : scene.objects)
    append(meta->objects, toMeta(object));
  for (const LabelCoverage& coverage : scene.coverage.labels)
    writeCoverage(coverage, meta);
  for (const PointF& particle : scene.particles)
    append(meta->particles, GstSpotPoint{particle.x, particle.y});
  addDerivedRegions(buffer, scene.objects);
}

std::vector<Object> readForeignObjects(GstBuffer* buffer) {
  std::vector<Object> regions =
      readForeignRegions(buffer, readScene(buffer).value_or(Scene{}).objects);
  // A detector that writes both kinds of meta says the same in each.
  return regions.empty() ? readForeignAnalytics(buffer) : std::move(regions);
}

std::optional<background::Motion> readMotion(GstBuffer* buffer) {
  const GstSpotMotionMeta* meta = gst_buffer_get_spot_motion_meta(buffer);
  if (!meta)
    return std::nullopt;
  const GstSpotMotion& from = meta->motion;
  background::Motion motion;
  motion.source = from.source;
  motion.sequence = from.sequence;
  motion.size = {from.width, from.height};
  motion.cut = from.cut;
  motion.gradual = from.gradual;
  motion.counts = {from.counts, from.columns, from.rows, from.counts_stride};
  motion.integral = {from.integral, from.columns + 1, from.rows + 1, from.integral_stride};
  if (from.mask)
    motion.mask = {from.mask, from.width, from.height, from.mask_stride};
  motion.storage = std::shared_ptr<GBytes>(g_bytes_ref(meta->storage), g_bytes_unref);
  return motion;
}

void writeMotion(GstBuffer* buffer, const std::optional<background::Motion>& motion) {
  if (GstSpotMotionMeta* old = gst_buffer_get_spot_motion_meta(buffer))
    gst_buffer_remove_meta(buffer, &old->meta);
  if (!motion)
    return;
  const GstSpotMotion value{
      .source = motion->source,
      .sequence = motion->sequence,
      .width = motion->size.width,
      .height = motion->size.height,
      .cut = motion->cut,
      .gradual = motion->gradual,
      .columns = motion->counts.width,
      .rows = motion->counts.height,
      .counts = motion->counts.data,
      .counts_stride = gint(motion->counts.stride),
      .integral = motion->integral.data,
      .integral_stride = gint(motion->integral.stride),
      .mask = motion->mask.empty() ? nullptr : motion->mask.data,
      .mask_stride = gint(motion->mask.stride),
      ._gst_reserved = {},
  };
  using Storage = std::shared_ptr<const void>;
  g_autoptr(GBytes) storage = g_bytes_new_with_free_func(
      nullptr, 0, [](gpointer data) { delete static_cast<Storage*>(data); },
      new Storage(motion->storage));
  gst_buffer_add_spot_motion_meta(buffer, &value, storage);
}

}  // namespace spot::plugin
