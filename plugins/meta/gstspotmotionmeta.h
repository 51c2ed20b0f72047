// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "gstspotprelude.h"

G_BEGIN_DECLS

#define GST_SPOT_MOTION_BLOCK_SIDE 8

/**
 * GstSpotMotion:
 * @source: differs between background models, and when one restarts
 * @sequence: counts the frames that the model was given
 * @width: the width of the analysed picture, which is upright and has square pixels
 * @height: its height
 * @cut: the picture starts a new shot
 * @gradual: the cut is a dissolve, a wipe or a fade
 * @columns: blocks of %GST_SPOT_MOTION_BLOCK_SIDE pixels across
 * @rows: blocks down
 * @counts: changed pixels in each block
 * @counts_stride: values from one row of @counts to the next
 * @integral: the integral image of @counts, after a row and a column of zeros
 * @integral_stride: values from one row of @integral to the next
 * @mask: (nullable): 255 for each changed pixel, where it was asked for
 * @mask_stride: values from one row of @mask to the next
 *
 * What changed in one frame. Changes may have been missed if @sequence skips, as where frames were
 * dropped or in a dissolve. The frame was rescaled if the size is not that of its picture.
 */
typedef struct {
  guint64 source;
  guint64 sequence;
  gint width;
  gint height;
  gboolean cut;
  gboolean gradual;
  gint columns;
  gint rows;
  const guint8* counts;
  gint counts_stride;
  const guint32* integral;
  gint integral_stride;
  const guint8* mask;
  gint mask_stride;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotMotion;

/**
 * GstSpotMotionMeta:
 * @meta: the parent
 * @motion: what changed; read-only, and shared between copies of the buffer
 * @storage: keeps the arrays of @motion alive
 */
typedef struct {
  GstMeta meta;
  GstSpotMotion motion;
  GBytes* storage;

  /*< private >*/
  gpointer _gst_reserved[GST_PADDING];
} GstSpotMotionMeta;

#define GST_SPOT_MOTION_META_API_TYPE (gst_spot_motion_meta_api_get_type())

GST_SPOT_API GType gst_spot_motion_meta_api_get_type(void);
GST_SPOT_API const GstMetaInfo* gst_spot_motion_meta_get_info(void);

GST_SPOT_API GstSpotMotionMeta* gst_buffer_get_spot_motion_meta(GstBuffer* buffer);
GST_SPOT_API GstSpotMotionMeta* gst_buffer_add_spot_motion_meta(GstBuffer* buffer,
                                                                const GstSpotMotion* motion,
                                                                GBytes* storage);

G_END_DECLS
