// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "gstspotprelude.h"

G_BEGIN_DECLS

/**
 * GstSpotBox:
 * @x: the left edge, in pixels
 * @y: the top edge
 * @width: the width
 * @height: the height
 *
 * A part of the visible frame.
 */
typedef struct {
  gfloat x;
  gfloat y;
  gfloat width;
  gfloat height;
} GstSpotBox;

/**
 * GstSpotPoint:
 * @x: pixels from the left edge
 * @y: pixels from the top edge
 */
typedef struct {
  gfloat x;
  gfloat y;
} GstSpotPoint;

/**
 * GstSpotState:
 * @GST_SPOT_STATE_TENTATIVE: a track on probation, or a weak detection
 * @GST_SPOT_STATE_CONFIRMED: in sight; the only state that most applications want
 * @GST_SPOT_STATE_LOST: a track out of sight, with the box where it is expected
 */
typedef enum {
  GST_SPOT_STATE_TENTATIVE,
  GST_SPOT_STATE_CONFIRMED,
  GST_SPOT_STATE_LOST,
} GstSpotState;

/**
 * GstSpotOrigin:
 * @GST_SPOT_ORIGIN_DETECTED: a detector saw it in this frame
 * @GST_SPOT_ORIGIN_TRACKED: carried here from earlier frames
 * @GST_SPOT_ORIGIN_IMPORTED: read from a file
 */
typedef enum {
  GST_SPOT_ORIGIN_DETECTED,
  GST_SPOT_ORIGIN_TRACKED,
  GST_SPOT_ORIGIN_IMPORTED,
} GstSpotOrigin;

#define GST_SPOT_N_LANDMARKS 5

/**
 * GstSpotObject:
 * @box: where it is, clipped to the frame; empty if a crop has removed it
 * @label: what it is, such as "face"
 * @confidence: from 0 to 1
 * @id: its track's id, or 0 before tracking
 * @parent: the index of the object that it is a part of, or -1
 * @state: its state
 * @origin: where the box came from
 * @weight: how far this detection goes to prove an object, where @confidence is no probability: 1
 *   does by itself, and below 0 it speaks against one. 0 leaves that to @confidence.
 * @box_error: the standard deviation of the place of @box, as a share of its size; 0 is unknown
 * @has_landmarks: whether a detector saw @landmarks in this frame
 * @landmarks: a face's eyes, the tip of its nose and the corners of its mouth
 * @person: whose face it is, as a number from 1 that lasts across cuts; 0 while that is not known
 * @name: that person's name in the gallery, in UTF-8, or 0
 */
typedef struct {
  GstSpotBox box;
  GQuark label;
  gfloat confidence;
  guint32 id;
  gint parent;
  GstSpotState state;
  GstSpotOrigin origin;
  gfloat weight;
  gfloat box_error;
  gboolean has_landmarks;
  GstSpotPoint landmarks[GST_SPOT_N_LANDMARKS];
  guint32 person;
  GQuark name;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotObject;

/**
 * GstSpotCoverage:
 * @label: what was searched for; 0 stands for every label that the record does not name
 * @lag: the whole picture has been searched up to this long before this frame;
 *   %GST_CLOCK_TIME_NONE if the search skipped the frame, gave up on it, or has not been everywhere
 *   since it did
 * @period: how long a search of the whole picture takes when all is well
 * @min_size: smaller objects were not searched for, in pixels
 * @areas: (element-type GstSpotBox): where the answer holds for this very frame
 *
 * How far the search for one label has come.
 */
typedef struct {
  GQuark label;
  GstClockTime lag;
  GstClockTime period;
  gfloat min_size;
  GArray* areas;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotCoverage;

/**
 * GstSpotObjectsMeta:
 * @meta: the parent
 * @width: the width of the frame that the boxes refer to, or 0 if an element has moved the picture
 *   without saying how. Do not act on the boxes unless this is the frame's own size.
 * @height: its height
 * @cut: the frame starts a new shot
 * @gradual: the cut is a dissolve, a wipe or a fade, so the frames around it show both shots
 * @objects: (element-type GstSpotObject): the objects
 * @coverage: (element-type GstSpotCoverage): what has been searched for
 * @particles: (element-type GstSpotPoint): a sample of the trackers' particles
 * @crop: the window that spotframe cut this frame from, in whole pixels of spotframe's input, so
 *   scaling does not change it; empty if the frame was not reframed
 *
 * The record of an analysed frame. It is there even when no object is.
 */
typedef struct {
  GstMeta meta;
  gint width;
  gint height;
  gboolean cut;
  gboolean gradual;
  GArray* objects;
  GArray* coverage;
  GArray* particles;
  GstSpotBox crop;

  /*< private >*/
  gsize n_own_analytics; /* The length of the analytics meta, if all of it came from here. */
  gpointer _gst_reserved[GST_PADDING - 2];
} GstSpotObjectsMeta;

#define GST_SPOT_OBJECTS_META_API_TYPE (gst_spot_objects_meta_api_get_type())

GST_SPOT_API GType gst_spot_objects_meta_api_get_type(void);
GST_SPOT_API const GstMetaInfo* gst_spot_objects_meta_get_info(void);

GST_SPOT_API GstSpotObjectsMeta* gst_buffer_get_spot_objects_meta(GstBuffer* buffer);
GST_SPOT_API GstSpotObjectsMeta* gst_buffer_add_spot_objects_meta(GstBuffer* buffer, gint width,
                                                                  gint height);

GST_SPOT_API guint gst_spot_objects_meta_get_n_objects(const GstSpotObjectsMeta* meta);
GST_SPOT_API gboolean gst_spot_objects_meta_get_object(const GstSpotObjectsMeta* meta, guint index,
                                                       GstSpotObject* object);

GST_SPOT_API GstSpotCoverage* gst_spot_objects_meta_add_coverage(GstSpotObjectsMeta* meta,
                                                                 GQuark label, GstClockTime lag);

G_END_DECLS
