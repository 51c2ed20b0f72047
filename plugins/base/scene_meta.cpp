// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/scene_meta.h"

#include <algorithm>
#include <bit>
#include <span>

#include "base/analytics_meta.h"
#include "base/region_metas.h"
#include "base/timeline.h"
#include "meta/spot.h"
#include "scene/placement.h"

namespace spot::plugin {
namespace {

static_assert(int(ObjectState::Lost) == GST_SPOT_STATE_LOST &&
              int(ObjectOrigin::Imported) == GST_SPOT_ORIGIN_IMPORTED &&
              background::Motion::kBlockSide == GST_SPOT_MOTION_BLOCK_SIDE);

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

std::string textOf(GQuark quark) { return quark ? g_quark_to_string(quark) : ""; }
GQuark quarkOf(const std::string& text) {
  return text.empty() ? 0 : g_quark_from_string(text.c_str());
}

Object readObject(const GstSpotObject& from) {
  Object object{convertBox<BoxF>(from.box), textOf(from.label), from.confidence,
                TrackId(from.id),           from.parent,        ObjectState(from.state),
                ObjectOrigin(from.origin),  from.weight,        from.box_error};
  if (from.has_landmarks)
    object.landmarks = std::bit_cast<Landmarks>(from.landmarks);
  object.person = PersonId(from.person);
  object.name = textOf(from.name);
  return object;
}

GstSpotObject toMeta(const Object& from) {
  GstSpotObject object{convertBox<GstSpotBox>(from.box),
                       g_quark_from_string(from.label.c_str()),
                       from.confidence,
                       guint32(from.id),
                       from.parent,
                       GstSpotState(from.state),
                       GstSpotOrigin(from.origin),
                       from.weight,
                       from.boxError,
                       from.landmarks.has_value(),
                       {},
                       guint32(from.person),
                       quarkOf(from.name),
                       {}};
  if (from.landmarks)
    std::ranges::transform(*from.landmarks, object.landmarks, [](PointF point) {
      return GstSpotPoint{point.x, point.y};
    });
  return object;
}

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
