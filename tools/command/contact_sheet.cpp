// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/contact_sheet.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <numeric>

#include "base/error.h"
#include "base/owned.h"
#include "base/words.h"
#include "command/console.h"
#include "image/bgr_sampler.h"
#include "overlay/typesetter.h"

namespace spot::command {
namespace {

constexpr int kSide = 240;
constexpr int kCaptionHeight = 52;
constexpr int kGap = 8;
constexpr int kFontSize = 17;
constexpr std::uint8_t kPaper = 0x20;

/// Of gdk-pixbuf, or null.
const char* formatOf(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  if (extension == ".jpg" || extension == ".jpeg")
    return "jpeg";
  return extension == ".png" ? "png" : nullptr;
}

class Sheet {
 public:
  explicit Sheet(int tiles)
      : columns_(std::min(tiles, std::max(6, int(std::sqrt(tiles))))),
        pixbuf_(
            gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, columns_ * (kSide + kGap) + kGap,
                           (tiles + columns_ - 1) / columns_ * (kSide + kCaptionHeight) + kGap)) {
    gdk_pixbuf_fill(pixbuf_.get(), kPaper * 0x01010101U);
  }

  void drawPicture(int tile, const Picture& picture, const BoxF& window) {
    for (int top = 0; top < kSide; top += BgrSampler::kMostRows) {
      const int rows = std::min(BgrSampler::kMostRows, kSide - top);
      const auto band = sampler_.sample(picture, {window, {kSide, kSide}, 0}, top, rows);
      for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < kSide; ++x)
          std::reverse_copy(&band.row(y)[3 * x], &band.row(y)[3 * x + 3], pixel(tile, x, top + y));
      }
    }
  }

  void drawCaption(int tile, const std::string& text) {
    render::Plate plate;
    plate.text = text;
    plate.fontSize = kFontSize;
    plate.ink = 0xFFFFFFFF;
    plate.paper = 0;
    const Sprite sprite = typesetter_(plate);
    const int width = std::min(sprite.size().width, kSide);
    for (int y = 0; y < std::min(sprite.size().height, kCaptionHeight); ++y) {
      for (int x = 0; x < width; ++x) {
        std::fill_n(pixel(tile, (kSide - width) / 2 + x, kSide + y), 3,
                    std::max(std::uint8_t(sprite.row(y)[x]), kPaper));
      }
    }
  }

  GdkPixbuf* pixbuf() const { return pixbuf_.get(); }

 private:
  guchar* pixel(int tile, int x, int y) const {
    x += tile % columns_ * (kSide + kGap) + kGap;
    y += tile / columns_ * (kSide + kCaptionHeight) + kGap;
    return gdk_pixbuf_get_pixels(pixbuf()) +
           std::ptrdiff_t(y) * gdk_pixbuf_get_rowstride(pixbuf()) + 3 * x;
  }

  int columns_;
  plugin::ObjectPtr<GdkPixbuf> pixbuf_;
  BgrSampler sampler_;
  render::Typesetter typesetter_ = plugin::makeTypesetter("Sans");
};

}  // namespace

void checkSheetName(const std::filesystem::path& path) {
  if (!formatOf(path))
    throw Error(Error::Kind::Setting,
                shown(path) + " is for a contact sheet. End it in .jpg or .png.");
}

void writeContactSheet(std::span<const Tile> tiles, float zoom, two_pass::Footage& footage,
                       OutputFile& file) {
  std::vector<int> order(tiles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) { return tiles[index].frame; });

  Sheet sheet(int(tiles.size()));
  for (const int index : order) {
    const Tile& tile = tiles[index];
    const float side = zoom * tile.box.longerSide();
    if (const std::shared_ptr<const Picture> picture = footage.picture(tile.frame))
      sheet.drawPicture(index, *picture, boxAround(tile.box.center(), side, side));
    sheet.drawCaption(index, tile.caption);
  }
  g_autoptr(GError) error = nullptr;
  if (!gdk_pixbuf_save(sheet.pixbuf(), file.temporary().c_str(), formatOf(file.path()), &error,
                       nullptr))
    throw Error(Error::Kind::File, "Cannot write " + shown(file.path()) + ": " + error->message);
  file.commit();
}

}  // namespace spot::command
