// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/zones_meta.h"

#include "base/in_place_crop.h"
#include "base/meta_values.h"

namespace spot::plugin {
namespace {

static_assert(int(zones::Event::Type::Cross) == GST_SPOT_ZONE_EVENT_CROSS &&
              int(zones::Direction::Out) == GST_SPOT_DIRECTION_OUT);

zones::Rule readRule(const GstSpotRule& from) {
  zones::Rule rule{textOf(from.name), {}};
  for (const GstSpotPoint& point : itemsOf<GstSpotPoint>(from.points))
    rule.points.push_back({point.x, point.y});
  for (const GstSpotTally& tally : itemsOf<GstSpotTally>(from.tallies))
    rule.tallies.push_back({textOf(tally.label), tally.n_in, tally.n_out});
  for (const GstSpotOccupant& occupant : itemsOf<GstSpotOccupant>(from.occupants))
    rule.occupants.push_back({readObject(occupant.object), Duration(occupant.dwell)});
  return rule;
}

void writeRule(const zones::Rule& from, GstSpotZonesMeta* meta) {
  const GstSpotRule* rule = gst_spot_zones_meta_add_rule(meta, quarkOf(from.name));
  for (const PointF& point : from.points)
    append(rule->points, GstSpotPoint{point.x, point.y});
  for (const zones::Tally& tally : from.tallies)
    append(rule->tallies, GstSpotTally{quarkOf(tally.label), tally.in, tally.out, {}});
  for (const zones::Occupant& occupant : from.occupants)
    append(rule->occupants,
           GstSpotOccupant{toMeta(occupant.object), clockTimeOf(occupant.dwell), {}});
}

}  // namespace

std::optional<zones::Report> readZones(GstBuffer* buffer) {
  const GstSpotZonesMeta* meta = gst_buffer_get_spot_zones_meta(buffer);
  if (!meta)
    return std::nullopt;
  zones::Report report;
  report.size = {meta->width, meta->height};
  for (const GstSpotRule& rule : itemsOf<GstSpotRule>(meta->rules))
    report.rules.push_back(readRule(rule));
  for (const GstSpotZoneEvent& event : itemsOf<GstSpotZoneEvent>(meta->events))
    report.events.push_back({zones::Event::Type(event.type), textOf(event.name),
                             readObject(event.object), zones::Direction(event.direction),
                             Duration(event.dwell)});
  return report;
}

std::optional<zones::Report> readZones(const VideoBuffer& buffer) {
  std::optional<zones::Report> report = readZones(buffer.get());
  if (report && report->size != buffer.size()) {
    if (const auto move = inPlaceCrop(buffer, report->size))
      zones::moveReport(*report, buffer.size(), move);
  }
  return report;
}

void writeZones(GstBuffer* buffer, const zones::Report& report) {
  if (GstSpotZonesMeta* old = gst_buffer_get_spot_zones_meta(buffer))
    gst_buffer_remove_meta(buffer, &old->meta);
  GstSpotZonesMeta* meta =
      gst_buffer_add_spot_zones_meta(buffer, report.size.width, report.size.height);
  for (const zones::Rule& rule : report.rules)
    writeRule(rule, meta);
  for (const zones::Event& event : report.events)
    append(meta->events, GstSpotZoneEvent{GstSpotZoneEventType(event.type),
                                          quarkOf(event.name),
                                          toMeta(event.object),
                                          GstSpotDirection(event.direction),
                                          clockTimeOf(event.dwell),
                                          {}});
}

}  // namespace spot::plugin
