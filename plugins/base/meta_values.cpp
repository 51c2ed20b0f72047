// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/meta_values.h"

#include <algorithm>
#include <bit>

namespace spot::plugin {

static_assert(int(ObjectState::Lost) == GST_SPOT_STATE_LOST &&
              int(ObjectOrigin::Imported) == GST_SPOT_ORIGIN_IMPORTED);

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

}  // namespace spot::plugin
