// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/photograph.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <numeric>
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
constexpr int kDefaultQuality = 92;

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

struct JpegHeaders {
  int quality = kDefaultQuality;
  bool whole =
      false;  ///< libjpeg makes the rest of a file that is cut short grey, and says nothing.
};

/// The setting at which libjpeg's luma table is as coarse as `table`. Coded again at that, what was
/// not changed loses little, and the size stays.
int qualityOf(std::string_view table) {
  constexpr double kSumAtQuality50 = 3688;
  const double scale = std::accumulate(table.begin(), table.end(), 0,
                                       [](int sum, char step) { return sum + uint8_t(step); }) /
                       kSumAtQuality50;
  return std::clamp(int(100.5 - 50 * scale), 75, 100);
}

JpegHeaders readJpegHeaders(std::string_view file) {
  constexpr uint8_t kTables = 0xDB;
  constexpr uint8_t kScan = 0xDA;
  JpegHeaders headers;
  const auto byte = [&](size_t at) { return uint8_t(file[at]); };
  size_t at = 2;
  for (; at + 5 < file.size() && byte(at) == 0xFF && byte(at + 1) != kScan;
       at += 2 + (byte(at + 2) << 8 | byte(at + 3))) {
    if (byte(at + 1) == kTables && byte(at + 4) == 0)
      headers.quality = qualityOf(file.substr(at + 5, 64));
  }
  headers.whole = file.find("\xFF\xD9", at) != std::string_view::npos;
  return headers;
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
  return size >= kHeaderSize && memcmp(profile + kColorSpace, "RGB ", 4) == 0 ? encoded : "";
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

}  // namespace

std::shared_ptr<const Photograph> Photograph::read(const fs::path& path) {
  int width = 0;
  int height = 0;
  GdkPixbufFormat* format = gdk_pixbuf_get_file_info(path.c_str(), &width, &height);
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
  const JpegHeaders jpeg =
      file.starts_with("\xFF\xD8") ? readJpegHeaders(file) : JpegHeaders{.whole = true};
  if (!jpeg.whole)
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
  photograph->quality_ = jpeg.quality;
  return photograph;
}

bool Photograph::canWrite(const fs::path& path) { return writerFor(path); }

void Photograph::write(GstSample* result, const fs::path& path) const {
  GstVideoInfo info;
  GstVideoFrame frame;
  if (!result || !gst_video_info_from_caps(&info, gst_sample_get_caps(result)) ||
      !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(result), GST_MAP_READ))
    throw Error(Error::Kind::Stream, "The chain gave no picture.");
  const ObjectPtr<GdkPixbuf> pixbuf(gdk_pixbuf_new_from_data(
      GST_VIDEO_FRAME_COMP_DATA(&frame, 0), GDK_COLORSPACE_RGB, GST_VIDEO_INFO_HAS_ALPHA(&info), 8,
      info.width, info.height, GST_VIDEO_FRAME_PLANE_STRIDE(&frame, 0), nullptr, nullptr));

  GdkPixbufFormat* format = writerFor(path);
  g_autofree char* name = gdk_pixbuf_format_get_name(format);
  const std::string quality = std::to_string(quality_);
  std::vector<const char*> keys;
  std::vector<const char*> values;
  const auto option = [&](const char* key, const char* value) {
    if (*value && gdk_pixbuf_format_is_save_option_supported(format, key)) {
      keys.push_back(key);
      values.push_back(value);
    }
  };
  option("quality", quality.c_str());
  option("icc-profile", profile_.c_str());
  keys.push_back(nullptr);
  values.push_back(nullptr);
  g_autoptr(GError) error = nullptr;
  const bool saved =
      gdk_pixbuf_savev(pixbuf.get(), path.c_str(), name, const_cast<char**>(keys.data()),
                       const_cast<char**>(values.data()), &error);
  gst_video_frame_unmap(&frame);
  if (!saved)
    throw Error(Error::Kind::File, std::string("Cannot write the picture: ") + error->message);
}

}  // namespace spot::command
