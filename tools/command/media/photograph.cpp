// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/photograph.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <string_view>

#include "base/duration.h"
#include "base/error.h"
#include "base/words.h"
#include "command/console.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;
using plugin::ObjectPtr;
using namespace std::string_view_literals;

constexpr int kLongestSide = 16384;

[[noreturn]] void refuse(const fs::path& path, const std::string& cause) {
  throw Error(Error::Kind::File, "Cannot read " + shown(path) + ": " + cause + ".");
}

/// Not the icons and drawings that gdk-pixbuf also reads. As a video, a GIF would stall gst-libav.
bool isPhotographic(GdkPixbufFormat* format) {
  g_autofree char* name = gdk_pixbuf_format_get_name(format);
  return g_regex_match_simple("jpeg|png|gif|tiff|bmp|pnm|webp|heif|avif|jxl", name, {}, {});
}

/// The format that gdk-pixbuf writes for that extension, or null.
GdkPixbufFormat* writerFor(const fs::path& path) {
  const std::string extension = lowered(path.extension().string());
  g_autoptr(GSList) formats = extension.empty() ? nullptr : gdk_pixbuf_get_formats();
  for (GSList* item = formats; item; item = item->next) {
    auto* format = static_cast<GdkPixbufFormat*>(item->data);
    g_auto(GStrv) extensions = gdk_pixbuf_format_get_extensions(format);
    if (gdk_pixbuf_format_is_writable(format) && isPhotographic(format) &&
        g_strv_contains(extensions, extension.c_str() + 1))
      return format;
  }
  return nullptr;
}

std::vector<std::string> extrasOf(std::string_view file, GdkPixbuf* pixbuf) {
  constexpr size_t kPngDepth = 24;
  const bool png = file.starts_with("\x89PNG") && file.size() > kPngDepth;
  const char* bits = gdk_pixbuf_get_option(pixbuf, "bits-per-sample");
  std::vector<std::string> extras;
  if ((png && file[kPngDepth] == 16) || (bits && bits == "16"sv))
    extras.emplace_back("the depth beyond 8 bits");
  if (gdk_pixbuf_get_option(pixbuf, "multipage") ||
      (file.starts_with("GIF") && file.find("NETSCAPE2.0") != std::string_view::npos) ||
      (png && file.substr(0, file.find("IDAT")).find("acTL") != std::string_view::npos))
    extras.emplace_back("every picture after the first");
  return extras;
}

/// Grey and CMYK pictures become RGB, which their profiles do not describe.
std::string rgbProfileOf(GdkPixbuf* pixbuf) {
  constexpr size_t kColorSpace = 16;
  constexpr size_t kHeaderSize = 128;
  const char* encoded = gdk_pixbuf_get_option(pixbuf, "icc-profile");
  gsize size = 0;
  g_autofree guchar* profile = encoded ? g_base64_decode(encoded, &size) : nullptr;
  return size >= kHeaderSize && memcmp(profile + kColorSpace, "RGB ", 4) == 0
             ? std::string(profile, profile + size)
             : "";
}

plugin::SamplePtr sampleOf(GdkPixbuf* pixbuf, const GstVideoInfo& info) {
  const plugin::BufferPtr buffer(gst_buffer_new_allocate(nullptr, info.size, nullptr));
  for (int y = 0; y < info.height; ++y) {
    gst_buffer_fill(buffer.get(), gsize(y) * info.stride[0],
                    gdk_pixbuf_read_pixels(pixbuf) + gsize(y) * gdk_pixbuf_get_rowstride(pixbuf),
                    info.width * gdk_pixbuf_get_n_channels(pixbuf));
  }
  GST_BUFFER_PTS(buffer.get()) = 0;
  GST_BUFFER_DURATION(buffer.get()) = kNominalFramePeriod.count();
  const plugin::CapsPtr caps(gst_video_info_to_caps(&info));
  return plugin::SamplePtr(gst_sample_new(buffer.get(), caps.get(), nullptr, nullptr));
}

void save(const GstVideoFrame& frame, const std::string& profile, GdkPixbufFormat* format,
          const fs::path& path) {
  const ObjectPtr<GdkPixbuf> pixbuf(gdk_pixbuf_new_from_data(
      GST_VIDEO_FRAME_COMP_DATA(&frame, 0), GDK_COLORSPACE_RGB,
      GST_VIDEO_INFO_HAS_ALPHA(&frame.info), 8, frame.info.width, frame.info.height,
      GST_VIDEO_FRAME_PLANE_STRIDE(&frame, 0), nullptr, nullptr));
  g_autofree char* name = gdk_pixbuf_format_get_name(format);
  g_autofree char* encoded =
      g_base64_encode(reinterpret_cast<const guchar*>(profile.data()), profile.size());
  const char* key = "icc-profile";
  const bool withProfile =
      !profile.empty() && gdk_pixbuf_format_is_save_option_supported(format, key);
  g_autoptr(GError) error = nullptr;
  if (!gdk_pixbuf_save(pixbuf.get(), path.c_str(), name, &error, withProfile ? key : nullptr,
                       encoded, nullptr))
    throw Error(Error::Kind::File, error ? error->message : "no cause is given.");
}

}  // namespace

std::shared_ptr<const Photograph> Photograph::read(const fs::path& path) {
  int width = 0;
  int height = 0;
  GdkPixbufFormat* format = gdk_pixbuf_get_file_info(path.c_str(), &width, &height);
  if (!format && g_regex_match_simple("\\.(webp|hei[cf]|avif|jxl)$", path.c_str(),
                                      GRegexCompileFlags(G_REGEX_CASELESS | G_REGEX_RAW), {}))
    refuse(path,
           "gdk-pixbuf has no loader for it. Install one, such as webp-pixbuf-loader or "
           "heif-gdk-pixbuf, or convert it to PNG");
  if (!format || !isPhotographic(format))
    return nullptr;
  if (std::max(width, height) > kLongestSide)
    refuse(path,
           "a side is longer than " + std::to_string(kLongestSide) + " pixels. Scale it down");
  g_autoptr(GError) error = nullptr;
  g_autoptr(GMappedFile) mapped = g_mapped_file_new(path.c_str(), FALSE, &error);
  const ObjectPtr<GdkPixbuf> stored(mapped ? gdk_pixbuf_new_from_file(path.c_str(), &error)
                                           : nullptr);
  if (!stored)
    refuse(path, error ? error->message : "it is damaged");
  const std::string_view file(g_mapped_file_get_contents(mapped), g_mapped_file_get_length(mapped));
  const JpegCoding jpeg = file.starts_with("\xFF\xD8") ? JpegCoding(file) : JpegCoding();
  if (jpeg.cutShort())
    refuse(path, "it is cut short");

  const ObjectPtr<GdkPixbuf> upright(gdk_pixbuf_apply_embedded_orientation(stored.get()));
  if (!upright)
    throw std::bad_alloc();
  auto photograph = std::make_shared<Photograph>();
  gst_video_info_set_format(
      &photograph->info_,
      gdk_pixbuf_get_has_alpha(upright.get()) ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGB,
      gdk_pixbuf_get_width(upright.get()), gdk_pixbuf_get_height(upright.get()));
  photograph->sample_ = sampleOf(upright.get(), photograph->info_);
  photograph->extras_ = extrasOf(file, stored.get());
  photograph->profile_ = rgbProfileOf(stored.get());
  photograph->jpeg_ = jpeg;
  return photograph;
}

bool Photograph::canWrite(const fs::path& path) { return writerFor(path); }

void Photograph::write(GstSample* result, const fs::path& path) const {
  GstVideoInfo info;
  GstVideoFrame frame;
  if (!result || !gst_video_info_from_caps(&info, gst_sample_get_caps(result)) ||
      !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(result), GST_MAP_READ))
    throw Error(Error::Kind::Stream, "The chain gave no picture.");
  const std::unique_ptr<GstVideoFrame, void (*)(GstVideoFrame*)> mapped(&frame,
                                                                        gst_video_frame_unmap);
  GdkPixbufFormat* format = writerFor(path);
  g_autofree char* name = gdk_pixbuf_format_get_name(format);
  try {
    if (name == "jpeg"sv)
      jpeg_.write(frame, profile_, path);
    else
      save(frame, profile_, format, path);
  } catch (const Error& error) {
    throw Error(Error::Kind::File, std::string("Cannot write the picture: ") + error.what());
  }
}

}  // namespace spot::command
