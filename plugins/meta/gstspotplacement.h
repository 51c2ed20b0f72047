// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where the points of one frame go in another, when an element transforms a meta. Not installed. */
#pragma once

#include "gstspotobjectsmeta.h"

/* All zeros where the element does not say. */
typedef struct {
  gint width;
  gint height;
  gfloat xx, xy, x0;
  gfloat yx, yy, y0;
} GstSpotPlacement;

/* For a meta whose frame was @width by @height. FALSE if @type is not a transform that moves the
 * picture. */
gboolean gst_spot_placement_init(GstSpotPlacement* placement, gint width, gint height, GQuark type,
                                 gpointer data);

/* The factor on areas, which is negative for a mirror image. */
gfloat gst_spot_placement_get_determinant(const GstSpotPlacement* placement);

/* Boxes are clipped to the new frame, and points are not. */
GstSpotBox gst_spot_place_box(const GstSpotPlacement* to, GstSpotBox box);
void gst_spot_place_points(const GstSpotPlacement* to, GArray* points);
void gst_spot_place_object(const GstSpotPlacement* to, GstSpotObject* object);
