// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/contact_sheet.h"

#include <algorithm>

#include "base/error.h"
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

/// gdk-pixbuf's name for the file's format, or null.
const char* formatOf(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  if (extension == ".jpg" || extension == ".jpeg")
    return "jpeg";
  return extension == ".png" ? "png" : nullptr;
}

}  // namespace

void ContactSheet::checkName(const std::filesystem::path& path) {
  if (!formatOf(path)) {
    throw Error(Error::Kind::Setting,
                shown(path) + " is for a contact sheet. End it in .jpg or .png.");
  }
}

ContactSheet::ContactSheet(std::span<const Tile> tiles, float zoom)
    : columns_(std::min(int(tiles.size()), std::max(6, int(std::sqrt(tiles.size()))))) {
  const int rows = (int(tiles.size()) + columns_ - 1) / columns_;
  pixbuf_.reset(gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, columns_ * (kSide + kGap) + kGap,
                               rows * (kSide + kCaptionHeight) + kGap));
  gdk_pixbuf_fill(pixbuf_.get(), kPaper * 0x01010101U);
  drawCaptions(tiles);
  for (int index = 0; const Tile& tile : tiles) {
    const float side = zoom * tile.box.longerSide();
    windows_[tile.frame].push_back({index++, boxAround(tile.box.center(), side, side)});
  }
}

void ContactSheet::drawCaptions(std::span<const Tile> tiles) {
  const render::Typesetter typeset = plugin::makeTypesetter("Sans");
  render::Plate plate;
  plate.fontSize = kFontSize;
  plate.ink = 0xFFFFFFFF;
  plate.paper = 0;
  for (int tile = 0; tile < std::ssize(tiles); ++tile) {
    plate.text = tiles[tile].caption;
    const Sprite sprite = typeset(plate);
    const int width = std::min(sprite.size().width, kSide);
    for (int y = 0; y < std::min(sprite.size().height, kCaptionHeight); ++y) {
      for (int x = 0; x < width; ++x) {
        std::fill_n(pixel(tile, (kSide - width) / 2 + x, kSide + y), 3,
                    std::max(std::uint8_t(sprite.row(y)[x]), kPaper));
      }
    }
  }
}

void ContactSheet::draw(two_pass::FrameNumber frame, const Picture& picture) {
  BgrSampler sampler;
  for (const auto& [tile, area] : windows_.at(frame)) {
    for (int y = 0; y < kSide; ++y) {
      const std::uint8_t* bgr = sampler.sample(picture, {area, {kSide, kSide}}, y, 1).row(0);
      for (int x = 0; x < kSide; ++x, bgr += 3)
        std::reverse_copy(bgr, bgr + 3, pixel(tile, x, y));
    }
  }
}

void ContactSheet::draw(two_pass::Footage& footage) {
  for (const auto& [frame, windows] : windows_) {
    if (const std::shared_ptr<const Picture> picture = footage.picture(frame))
      draw(frame, *picture);
  }
}

guchar* ContactSheet::pixel(int tile, int x, int y) const {
  x += tile % columns_ * (kSide + kGap) + kGap;
  y += tile / columns_ * (kSide + kCaptionHeight) + kGap;
  return gdk_pixbuf_get_pixels(pixbuf_.get()) + y * gdk_pixbuf_get_rowstride(pixbuf_.get()) + 3 * x;
}

void ContactSheet::save(OutputFile& file) const {
  g_autoptr(GError) error = nullptr;
  if (!gdk_pixbuf_save(pixbuf_.get(), file.temporary().c_str(), formatOf(file.path()), &error,
                       nullptr))
    throw Error(Error::Kind::File, "Cannot write " + shown(file.path()) + ": " + error->message);
  file.commit();
}

}  // namespace spot::command
