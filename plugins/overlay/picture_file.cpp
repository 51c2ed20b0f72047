// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/picture_file.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/owned.h"
#include "render/sprites.h"

namespace spot::plugin {
namespace {

/// A drawing is rendered at this size.
constexpr int kDrawingSide = 2048;
constexpr double kMostPixels = 36e6;

[[noreturn]] void refuse(Error::Kind kind, const std::string& path, const std::string& cause) {
  g_autofree char* name = g_filename_display_name(path.c_str());
  throw Error(kind, "picture: \"" + std::string(name) + "\" " + cause);
}

void scaleDrawing(GdkPixbufLoader* loader, int width, int height, gpointer) {
  const double scale = double(kDrawingSide) / std::max({width, height, 1});
  gdk_pixbuf_loader_set_size(loader, std::max(int(std::lround(width * scale)), 1),
                             std::max(int(std::lround(height * scale)), 1));
}

GdkPixbuf* loadDrawing(const std::string& path, GError** error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path.c_str(), FALSE, error);
  const ObjectPtr<GdkPixbufLoader> loader(file ? gdk_pixbuf_loader_new_with_type("svg", error)
                                               : nullptr);
  if (!loader)
    return nullptr;
  g_signal_connect(loader.get(), "size-prepared", G_CALLBACK(scaleDrawing), nullptr);
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  const bool written =
      g_bytes_get_size(bytes) == 0 || gdk_pixbuf_loader_write_bytes(loader.get(), bytes, error);
  const bool whole = written && gdk_pixbuf_loader_close(loader.get(), error);
  GdkPixbuf* pixbuf = whole ? gdk_pixbuf_loader_get_pixbuf(loader.get()) : nullptr;
  return pixbuf ? g_object_ref(pixbuf) : nullptr;
}

ObjectPtr<GdkPixbuf> load(const std::string& path) {
  if (!g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR))
    refuse(Error::Kind::NotFound, path, "is not a file. Give the path of a PNG or SVG file.");
  Size size;
  GdkPixbufFormat* format = gdk_pixbuf_get_file_info(path.c_str(), &size.width, &size.height);
  // gdk-pixbuf does not recognise an SVG file that opens with a long comment, so the name counts.
  g_autofree char* name = g_ascii_strdown(path.c_str(), -1);
  const bool drawing =
      format ? gdk_pixbuf_format_is_scalable(format) : g_str_has_suffix(name, ".svg");
  if (!drawing && Box::of(size).area() > kMostPixels)
    refuse(Error::Kind::File, path, "has more than 36 million pixels. Scale it down.");

  g_autoptr(GError) error = nullptr;
  const ObjectPtr<GdkPixbuf> pixbuf(drawing ? loadDrawing(path, &error)
                                            : gdk_pixbuf_new_from_file(path.c_str(), &error));
  if (!pixbuf)
    refuse(Error::Kind::File, path,
           "cannot be read. Give a whole PNG or SVG file; SVG needs librsvg's loader "
           "(librsvg2-common on Debian). " +
               std::string(error ? error->message : ""));
  return ObjectPtr<GdkPixbuf>(gdk_pixbuf_apply_embedded_orientation(pixbuf.get()));
}

}  // namespace

render::Artwork readPictureFile(const std::string& path) {
  const ObjectPtr<GdkPixbuf> pixbuf = load(path);
  Sprite sprite({gdk_pixbuf_get_width(pixbuf.get()), gdk_pixbuf_get_height(pixbuf.get())});
  const int channels = gdk_pixbuf_get_n_channels(pixbuf.get());
  for (int y = 0; y < sprite.size().height; ++y) {
    const guint8* pixel =
        gdk_pixbuf_read_pixels(pixbuf.get()) + y * gdk_pixbuf_get_rowstride(pixbuf.get());
    for (int x = 0; x < sprite.size().width; ++x, pixel += channels) {
      const render::Color alpha = channels == 4 ? pixel[3] : 0xFF;
      sprite.row(y)[x] =
          render::premultiplied(alpha << 24 | pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    }
  }
  return render::Artwork(std::move(sprite));
}

}  // namespace spot::plugin
