// SPDX-License-Identifier: LGPL-2.1-or-later
#include "picture_files/picture_file.h"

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

/// What a property wants of its pictures.
struct Use {
  const char* property;
  const char* formats;
  int mostMegapixels;
  int longestSide;  ///< A larger picture is scaled down to this.
};

constexpr Use kArtwork{"picture", "PNG or SVG", 36, G_MAXINT};
constexpr Use kPhotograph{"gallery", "JPEG or PNG", 256, 2560};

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

GdkPixbuf* loadRaster(const std::string& path, Size size, int longestSide, GError** error) {
  return size.longerSide() > longestSide
             ? gdk_pixbuf_new_from_file_at_size(path.c_str(), longestSide, longestSide, error)
             : gdk_pixbuf_new_from_file(path.c_str(), error);
}

ObjectPtr<GdkPixbuf> load(const std::string& path, const Use& use) {
  const auto refusal = [&](Error::Kind kind, const std::string& cause) {
    return Error(kind, std::string(use.property) + ": \"" + shownPath(path) + "\" " + cause);
  };
  const std::string formats = use.formats;
  if (!g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR))
    throw refusal(Error::Kind::NotFound, "is not a file. Give the path of a " + formats + " file.");
  Size size;
  GdkPixbufFormat* format = gdk_pixbuf_get_file_info(path.c_str(), &size.width, &size.height);
  // gdk-pixbuf does not recognise an SVG file that opens with a long comment, so the name counts.
  g_autofree char* name = g_ascii_strdown(path.c_str(), -1);
  const bool drawing =
      format ? gdk_pixbuf_format_is_scalable(format) : g_str_has_suffix(name, ".svg");
  if (!drawing && Box::of(size).area() > use.mostMegapixels * 1e6)
    throw refusal(Error::Kind::File, "has more than " + std::to_string(use.mostMegapixels) +
                                         " million pixels. Scale it down.");

  g_autoptr(GError) error = nullptr;
  const ObjectPtr<GdkPixbuf> pixbuf(drawing ? loadDrawing(path, &error)
                                            : loadRaster(path, size, use.longestSide, &error));
  if (!pixbuf)
    throw refusal(
        Error::Kind::File,
        "cannot be read. Give a whole " + formats + " file" +
            (drawing ? "; SVG needs librsvg's loader (librsvg2-common on Debian). " : ". ") +
            (error ? error->message : ""));
  return ObjectPtr<GdkPixbuf>(gdk_pixbuf_apply_embedded_orientation(pixbuf.get()));
}

}  // namespace

std::string shownPath(const std::string& path) {
  g_autofree char* name = g_filename_display_name(path.c_str());
  return name;
}

void visitPhotograph(const std::string& path, const std::function<void(const Picture&)>& visit) {
  const ObjectPtr<GdkPixbuf> pixbuf = load(path, kPhotograph);
  Frame frame;
  frame.crop = {0, 0, gdk_pixbuf_get_width(pixbuf.get()), gdk_pixbuf_get_height(pixbuf.get())};
  frame.model = ColorModel::Rgb;
  for (int color = 0; color < 3; ++color) {
    frame.channels[color] = {gdk_pixbuf_get_pixels(pixbuf.get()) + color,
                             gdk_pixbuf_get_rowstride(pixbuf.get()),
                             gdk_pixbuf_get_n_channels(pixbuf.get())};
  }
  visit(Picture(frame));
}

render::Artwork readPictureFile(const std::string& path) {
  const ObjectPtr<GdkPixbuf> pixbuf = load(path, kArtwork);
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
