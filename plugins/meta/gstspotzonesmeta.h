// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "gstspotobjectsmeta.h"

G_BEGIN_DECLS

/**
 * GstSpotDirection:
 * @GST_SPOT_DIRECTION_IN: into a zone; over a line from left to right, seen from its first point
 * @GST_SPOT_DIRECTION_OUT: the other way
 */
typedef enum {
  GST_SPOT_DIRECTION_IN,
  GST_SPOT_DIRECTION_OUT,
} GstSpotDirection;

/**
 * GstSpotZoneEventType:
 * @GST_SPOT_ZONE_EVENT_ENTER: an object has entered a zone
 * @GST_SPOT_ZONE_EVENT_LEAVE: it has left a zone, or is no longer followed
 * @GST_SPOT_ZONE_EVENT_CROSS: it has crossed a line
 */
typedef enum {
  GST_SPOT_ZONE_EVENT_ENTER,
  GST_SPOT_ZONE_EVENT_LEAVE,
  GST_SPOT_ZONE_EVENT_CROSS,
} GstSpotZoneEventType;

/**
 * GstSpotTally:
 * @label: what is counted
 * @n_in: how many have entered the zone, or crossed the line inwards
 * @n_out: how many have left it, or crossed outwards
 *
 * A zone holds @n_in less @n_out objects.
 */
typedef struct {
  GQuark label;
  guint64 n_in;
  guint64 n_out;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotTally;

/**
 * GstSpotOccupant:
 * @object: as it was last seen, without its parent and landmarks
 * @dwell: the time from its entry until then
 */
typedef struct {
  GstSpotObject object;
  GstClockTime dwell;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotOccupant;

/**
 * GstSpotRule:
 * @name: its name, in UTF-8
 * @points: (element-type GstSpotPoint): a zone's corners, or a line's two ends
 * @tallies: (element-type GstSpotTally): the totals, for each label
 * @occupants: (element-type GstSpotOccupant): who is in a zone
 *
 * A zone or a line.
 */
typedef struct {
  GQuark name;
  GArray* points;
  GArray* tallies;
  GArray* occupants;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotRule;

/**
 * GstSpotZoneEvent:
 * @type: what happened
 * @name: the name of the zone or line
 * @object: as it was last seen, without its parent and landmarks
 * @direction: which way it went
 * @dwell: how long one that leaves has been in the zone; else 0
 */
typedef struct {
  GstSpotZoneEventType type;
  GQuark name;
  GstSpotObject object;
  GstSpotDirection direction;
  GstClockTime dwell;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotZoneEvent;

/**
 * GstSpotZonesMeta:
 * @meta: the parent
 * @width: the width of the frame that points and boxes refer to, or 0 if an element has moved the
 *   picture without saying how. The counts hold either way.
 * @height: its height
 * @rules: (element-type GstSpotRule): the zones and lines, after the events
 * @events: (element-type GstSpotZoneEvent): what has happened since the frame before
 *
 * What spotzones knows at one frame.
 */
typedef struct {
  GstMeta meta;
  gint width;
  gint height;
  GArray* rules;
  GArray* events;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotZonesMeta;

#define GST_SPOT_ZONES_META_API_TYPE (gst_spot_zones_meta_api_get_type())

GST_SPOT_API GType gst_spot_zones_meta_api_get_type(void);
GST_SPOT_API const GstMetaInfo* gst_spot_zones_meta_get_info(void);

GST_SPOT_API GstSpotZonesMeta* gst_buffer_get_spot_zones_meta(GstBuffer* buffer);
GST_SPOT_API GstSpotZonesMeta* gst_buffer_add_spot_zones_meta(GstBuffer* buffer, gint width,
                                                              gint height);

GST_SPOT_API GstSpotRule* gst_spot_zones_meta_add_rule(GstSpotZonesMeta* meta, GQuark name);
GST_SPOT_API gboolean gst_spot_zones_meta_get_tally(const GstSpotZonesMeta* meta, const gchar* name,
                                                    const gchar* label, GstSpotTally* tally);
GST_SPOT_API gboolean gst_spot_zones_meta_get_event(const GstSpotZonesMeta* meta, guint index,
                                                    GstSpotZoneEvent* event);

G_END_DECLS
