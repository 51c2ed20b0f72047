// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/video_format.h"

#include "base/error.h"

namespace spot::plugin {
namespace {

Box visiblePart(const GstVideoInfo& info, GstBuffer* buffer) {
  const GstVideoCropMeta* crop = gst_buffer_get_video_crop_meta(buffer);
  if (!crop || crop->width == 0 || crop->height == 0)
    return {0, 0, info.width, info.height};
  const GstVideoMeta* stored = gst_buffer_get_video_meta(buffer);
  if (guint64(crop->x) + crop->width > (stored ? stored->width : guint(info.width)) ||
      guint64(crop->y) + crop->height > (stored ? stored->height : guint(info.height))) {
    throw Error(Error::Kind::Stream,
                "A frame's crop meta reaches outside the frame. Fix the element that adds it.");
  }
  return {int(crop->x), int(crop->y), int(crop->width), int(crop->height)};
}

Matrix matrixOf(const GstVideoInfo& info) {
  // RGB has none, and gets the one that its size would have in YUV, for the same luma in both.
  gdouble red = 0;
  gdouble blue = 0;
  if (!gst_video_color_matrix_get_Kr_Kb(info.colorimetry.matrix, &red, &blue)) {
    gst_video_color_matrix_get_Kr_Kb(
        info.height > 576 ? GST_VIDEO_COLOR_MATRIX_BT709 : GST_VIDEO_COLOR_MATRIX_BT601, &red,
        &blue);
  }
  return {float(red), float(blue)};
}

/// The top of an HDR signal would dazzle, so ITU-R BT.2408 puts reference white at 203 cd/m².
float whiteOf(const GstVideoInfo& info) {
  switch (info.colorimetry.transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return 0.58F;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return 0.75F;
    default:
      return 1;
  }
}

Field fieldOf(const GstVideoInfo& info, GstBuffer* buffer) {
  const auto flagged = [&](auto flag) { return GST_BUFFER_FLAG_IS_SET(buffer, flag); };
  if (info.interlace_mode != GST_VIDEO_INTERLACE_MODE_INTERLEAVED &&
      !(info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
        flagged(GST_VIDEO_BUFFER_FLAG_INTERLACED))) {
    return Field::Both;
  }
  // The same field of every frame, whichever is first: changing over would look like motion.
  return flagged(GST_VIDEO_BUFFER_FLAG_ONEFIELD) && !flagged(GST_VIDEO_BUFFER_FLAG_TFF)
             ? Field::Bottom
             : Field::Top;
}

Orientation orientationOf(GstVideoOrientationMethod method) {
  switch (method) {
    case GST_VIDEO_ORIENTATION_90R:
      return {.transpose = true, .mirrorX = true};
    case GST_VIDEO_ORIENTATION_180:
      return {.mirrorX = true, .mirrorY = true};
    case GST_VIDEO_ORIENTATION_90L:
      return {.transpose = true, .mirrorY = true};
    case GST_VIDEO_ORIENTATION_HORIZ:
      return {.mirrorX = true};
    case GST_VIDEO_ORIENTATION_VERT:
      return {.mirrorY = true};
    case GST_VIDEO_ORIENTATION_UL_LR:
      return {.transpose = true};
    case GST_VIDEO_ORIENTATION_UR_LL:
      return {.transpose = true, .mirrorX = true, .mirrorY = true};
    default:
      return {};
  }
}

double pixelAspectOf(const GstVideoInfo& info) {
  return info.par_n > 0 && info.par_d > 0 ? double(info.par_n) / info.par_d : 1;
}

}  // namespace

Mapping VideoFormat::mapping() const {
  return {size(), pixelAspectOf(info), orientationOf(orientation)};
}

Duration VideoFormat::framePeriod() const {
  if (info.fps_n <= 0)
    return kNominalFramePeriod;
  return Duration(
      std::max<guint64>(gst_util_uint64_scale_int(GST_SECOND, info.fps_d, info.fps_n), 1));
}

Frame VideoFormat::describe(GstBuffer* buffer) const {
  Frame frame;
  frame.crop = visiblePart(info, buffer);
  frame.model = GST_VIDEO_INFO_IS_RGB(&info)   ? ColorModel::Rgb
                : GST_VIDEO_INFO_IS_YUV(&info) ? ColorModel::Yuv
                                               : ColorModel::Gray;
  frame.depth = int(info.finfo->depth[0]);
  frame.shift = int(info.finfo->shift[0]);
  frame.storage = info.finfo->format == GST_VIDEO_FORMAT_v210 ? Storage::V210
                  : frame.depth > 8                           ? Storage::Word
                                                              : Storage::Byte;
  const GstVideoColorRange range = info.colorimetry.range;
  const bool limited = range == GST_VIDEO_COLOR_RANGE_UNKNOWN
                           ? frame.model == ColorModel::Yuv
                           : range == GST_VIDEO_COLOR_RANGE_16_235;
  frame.range = limited ? Range::Limited : Range::Full;
  frame.matrix = matrixOf(info);
  frame.white = whiteOf(info);
  frame.field = fieldOf(info, buffer);
  frame.pixelAspect = pixelAspectOf(info);
  frame.orientation = orientationOf(orientation);
  return frame;
}

void locateChannels(const GstVideoFrame& mapped, Frame& frame) {
  const GstVideoFormatInfo& format = *mapped.info.finfo;
  for (int c = 0; c < (frame.model == ColorModel::Gray ? 1 : 3); ++c) {
    frame.channels[c] = {GST_VIDEO_FRAME_COMP_DATA(&mapped, c),
                         GST_VIDEO_FRAME_COMP_STRIDE(&mapped, c), format.pixel_stride[c],
                         int(format.w_sub[c]), int(format.h_sub[c])};
  }
  // GStreamer 1.22 puts P010's V one byte after U, where it is one sample after.
  if (format.format == GST_VIDEO_FORMAT_P010_10LE)
    frame.channels[2].data = frame.channels[1].data + 2;
}

}  // namespace spot::plugin
