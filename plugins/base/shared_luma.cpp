// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/shared_luma.h"

#include <gst/video/video.h>

#include <algorithm>
#include <array>
#include <memory>

namespace spot::plugin {
namespace {

constexpr int kThumbnailSide = 16;

/// Other plugins draw on a frame, crop it or grade it and keep its metas, so the luma is good only
/// while these are the same.
struct Identity {
  explicit Identity(const Picture& picture) : mapping(picture.mapping()) {
    Image<std::uint8_t> sampled({kThumbnailSide, kThumbnailSide});
    picture.sampleLuma(BoxF::of(picture.size()), sampled);
    for (int y = 0; y < kThumbnailSide; ++y)
      std::copy_n(sampled.row(y), kThumbnailSide, thumbnail[y].begin());
  }
  bool operator==(const Identity&) const = default;

  Mapping mapping;
  std::array<std::array<std::uint8_t, kThumbnailSide>, kThumbnailSide> thumbnail{};
};

struct Made {
  Identity identity;
  Picture::SharedLuma luma;
};

struct LumaMeta {
  GstMeta meta;
  Made made;
};

LumaMeta* asLumaMeta(GstMeta* meta) { return reinterpret_cast<LumaMeta*>(meta); }

const GstMetaInfo* lumaMetaInfo() {
  static const gchar* tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_MEMORY_STR, nullptr};
  static const GstMetaInfo* const info = gst_meta_register(
      gst_meta_api_type_register("GstSpotLumaMetaAPI", tags), "GstSpotLumaMeta", sizeof(LumaMeta),
      [](GstMeta* meta, gpointer made, GstBuffer*) -> gboolean {
        std::construct_at(&asLumaMeta(meta)->made, *static_cast<Made*>(made));
        return TRUE;
      },
      [](GstMeta* meta, GstBuffer*) { std::destroy_at(&asLumaMeta(meta)->made); },
      [](GstBuffer* buffer, GstMeta* meta, GstBuffer*, GQuark type, gpointer) -> gboolean {
        return GST_META_TRANSFORM_IS_COPY(type) &&
               gst_buffer_add_meta(buffer, meta->info, &asLumaMeta(meta)->made);
      });
  return info;
}

}  // namespace

Picture::SharedLuma sharedLuma(GstBuffer* buffer, const Picture& picture, LumaPool& pool) {
  const Identity identity(picture);
  const LumaMeta* meta = asLumaMeta(gst_buffer_get_meta(buffer, lumaMetaInfo()->api));
  if (meta && meta->made.identity == identity)
    return meta->made.luma;

  forgetSharedLuma(buffer);
  const auto luma = pool.acquire();
  picture.makeLuma(*luma);
  Made made{identity, luma};
  gst_buffer_add_meta(buffer, lumaMetaInfo(), &made);
  return luma;
}

void forgetSharedLuma(GstBuffer* buffer) {
  if (GstMeta* meta = gst_buffer_get_meta(buffer, lumaMetaInfo()->api))
    gst_buffer_remove_meta(buffer, meta);
}

}  // namespace spot::plugin
