// SPDX-License-Identifier: LGPL-2.1-or-later
#include "overlay/typesetter.h"

#include <pango/pangocairo.h>

#include <algorithm>
#include <numbers>

#include "base/owned.h"

namespace spot::plugin {
namespace {

constexpr size_t kLongestText = 1000;  ///< In bytes; more than kMostLines can show.
constexpr int kMostLines = 4;
constexpr int kLongestLine = 22;  ///< In ems.

void setSource(cairo_t* cairo, render::Color color) {
  const auto part = [&](int shift) { return (color >> shift & 0xFF) / 255.0; };
  cairo_set_source_rgba(cairo, part(16), part(8), part(0), part(24));
}

void addRoundedRectangle(cairo_t* cairo, Size size, double radius) {
  constexpr double kQuarter = std::numbers::pi / 2;
  cairo_arc(cairo, size.width - radius, size.height - radius, radius, 0, kQuarter);
  cairo_arc(cairo, radius, size.height - radius, radius, kQuarter, 2 * kQuarter);
  cairo_arc(cairo, radius, radius, radius, 2 * kQuarter, 3 * kQuarter);
  cairo_arc(cairo, size.width - radius, radius, radius, 3 * kQuarter, 4 * kQuarter);
}

ObjectPtr<PangoContext> makeContext(const std::string& font) {
  // The default font map belongs to a thread, and an element may move between threads.
  const ObjectPtr<PangoFontMap> fonts(pango_cairo_font_map_new());
  ObjectPtr<PangoContext> context(pango_font_map_create_context(fonts.get()));

  // Video has no subpixel order, and hinting for a pixel grid is lost in scaling.
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options(context.get(), options);
  cairo_font_options_destroy(options);

  PangoFontDescription* description = pango_font_description_from_string(font.c_str());
  if (!pango_font_description_get_family(description))
    pango_font_description_set_family_static(description, "Sans");
  pango_context_set_font_description(context.get(), description);
  pango_font_description_free(description);
  return context;
}

ObjectPtr<PangoLayout> layOut(PangoContext* context, const render::Plate& plate) {
  ObjectPtr<PangoLayout> layout(pango_layout_new(context));
  PangoFontDescription* size = pango_font_description_new();
  pango_font_description_set_absolute_size(size, plate.fontSize * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), size);
  pango_font_description_free(size);

  g_autofree char* text =
      g_utf8_make_valid(plate.text.c_str(), gssize(std::min(plate.text.size(), kLongestText)));
  pango_layout_set_text(layout.get(), text, -1);
  pango_layout_set_alignment(layout.get(), PANGO_ALIGN_CENTER);
  pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize(layout.get(), PANGO_ELLIPSIZE_END);
  pango_layout_set_width(layout.get(), kLongestLine * plate.fontSize * PANGO_SCALE);
  // A line is about 1.2 ems high, in some scripts more.
  pango_layout_set_height(layout.get(), kMostLines * plate.fontSize * PANGO_SCALE * 3 / 2);
  return layout;
}

Sprite paint(PangoLayout* layout, const render::Plate& plate) {
  PangoRectangle text;
  pango_layout_get_pixel_extents(layout, nullptr, &text);
  const Size padding{plate.fontSize * 9 / 20, plate.fontSize / 6};
  Sprite sprite({text.width + 2 * padding.width, text.height + 2 * padding.height});

  cairo_surface_t* surface = cairo_image_surface_create_for_data(
      reinterpret_cast<unsigned char*>(sprite.row(0)), CAIRO_FORMAT_ARGB32, sprite.size().width,
      sprite.size().height, int(sprite.stride() * sizeof(std::uint32_t)));
  cairo_t* cairo = cairo_create(surface);
  addRoundedRectangle(cairo, sprite.size(), plate.fontSize * 0.28);
  setSource(cairo, plate.paper);
  cairo_fill(cairo);
  cairo_move_to(cairo, padding.width - text.x, padding.height - text.y);
  setSource(cairo, plate.ink);
  pango_cairo_show_layout(cairo, layout);
  cairo_destroy(cairo);
  cairo_surface_destroy(surface);
  return sprite;
}

}  // namespace

render::Typesetter makeTypesetter(const std::string& font) {
  // Fonts take a while to find, so that waits for the first text.
  return [font, context = std::shared_ptr<PangoContext>()](const render::Plate& plate) mutable {
    if (!context)
      context = makeContext(font);
    return paint(layOut(context.get(), plate).get(), plate);
  };
}

}  // namespace spot::plugin
