// SPDX-License-Identifier: LGPL-2.1-or-later
// Takes the name of onnxinference where GStreamer was built without it, so that other-models can
// still run the real decoder. It reads no model: its YOLOv8 tensor has one candidate of class 1,
// the bounds of the bright pixels.
#include <gst/gst.h>

#if GST_CHECK_VERSION(1, 28, 0)

#include <gst/analytics/analytics.h>
#include <gst/base/base.h>

#define PACKAGE "gst-spotter"
#define FRAME_CAPS "video/x-raw,format=RGB,width=640,height=640"
#define TENSOR_CAPS                                                        \
  ",tensors=(structure)[tensorgroups,yolo-v8-out=(/uniquelist){(GstCaps)[" \
  "tensor/strided,tensor-id=yolo-v8-out,dims=<1,6,1>,dims-order=col-major,type=float32]}]"

enum { SIDE = 640 };

typedef GstBaseTransform StandIn;
typedef GstBaseTransformClass StandInClass;
GType stand_in_get_type(void);
G_DEFINE_TYPE(StandIn, stand_in, GST_TYPE_BASE_TRANSFORM)

static GstCaps* stand_in_transform_caps(GstBaseTransform* self G_GNUC_UNUSED,
                                        GstPadDirection direction, GstCaps* caps, GstCaps* filter) {
  g_autoptr(GstCaps) frames = gst_caps_copy(caps);
  for (guint i = 0; i < gst_caps_get_size(frames); ++i)
    gst_structure_remove_field(gst_caps_get_structure(frames, i), "tensors");
  g_autoptr(GstCaps) own =
      gst_caps_from_string(direction == GST_PAD_SINK ? FRAME_CAPS TENSOR_CAPS : FRAME_CAPS);
  g_autoptr(GstCaps) other = gst_caps_intersect(frames, own);
  return filter ? gst_caps_intersect(filter, other) : gst_caps_ref(other);
}

static GstFlowReturn stand_in_transform_ip(GstBaseTransform* self G_GNUC_UNUSED, GstBuffer* frame) {
  GstMapInfo map;
  if (!gst_buffer_map(frame, &map, GST_MAP_READ))
    return GST_FLOW_ERROR;
  int left = SIDE, top = SIDE, right = 0, bottom = 0;
  for (int i = 0; i < SIDE * SIDE; ++i) {
    if (map.data[3 * i] < 128)
      continue;
    left = MIN(left, i % SIDE);
    top = MIN(top, i / SIDE);
    right = MAX(right, i % SIDE + 1);
    bottom = i / SIDE + 1;
  }
  gst_buffer_unmap(frame, &map);

  const float values[] = {
      (left + right) / 2.0F, (top + bottom) / 2.0F, right - left, bottom - top, 0, 0.9F};
  gsize dims[] = {1, G_N_ELEMENTS(values), 1};
  GstTensor** tensors = g_new(GstTensor*, 1);
  tensors[0] =
      gst_tensor_new_simple(g_quark_from_string("yolo-v8-out"), GST_TENSOR_DATA_TYPE_FLOAT32,
                            gst_buffer_new_memdup(values, sizeof values),
                            GST_TENSOR_DIM_ORDER_COL_MAJOR, G_N_ELEMENTS(dims), dims);
  gst_tensor_meta_set(gst_buffer_add_tensor_meta(frame), 1, tensors);
  return GST_FLOW_OK;
}

static void stand_in_set_property(GObject* self G_GNUC_UNUSED, guint id G_GNUC_UNUSED,
                                  const GValue* value G_GNUC_UNUSED,
                                  GParamSpec* spec G_GNUC_UNUSED) {}

static void stand_in_init(StandIn* self G_GNUC_UNUSED) {}

static void stand_in_class_init(StandInClass* klass) {
  G_OBJECT_CLASS(klass)->set_property = stand_in_set_property;
  g_object_class_install_property(
      G_OBJECT_CLASS(klass), 1,
      g_param_spec_string("model-file", NULL, NULL, NULL, G_PARAM_WRITABLE));
  GstElementClass* element = GST_ELEMENT_CLASS(klass);
  gst_element_class_set_static_metadata(element, "Stand-in", "Filter/Video", "For tests", PACKAGE);
  g_autoptr(GstCaps) caps = gst_caps_from_string(FRAME_CAPS);
  gst_element_class_add_pad_template(
      element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(
      element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  klass->transform_caps = stand_in_transform_caps;
  klass->transform_ip = stand_in_transform_ip;
}

static gboolean plugin_init(GstPlugin* plugin) {
  return gst_element_register(plugin, "onnxinference", GST_RANK_NONE, stand_in_get_type());
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, standin, "For tests", plugin_init, "1",
                  "LGPL", PACKAGE, PACKAGE)

#endif
