// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/overlay.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace spot::render {
namespace {

constexpr Color kLabelInk = 0xFF14161A;

// Shares of the canvas's short side.
constexpr float kLineThickness = 1.0F / 360;
constexpr float kLabelFont = 1.0F / 48;
constexpr float kLeastCaptionFont = 1.0F / 45;
constexpr float kLargestCaptionFont = 1.0F / 14;

constexpr float kLeastLegibleFont = 10;

template <typename Id>
std::string idText(Id id) {
  return id == Id::None ? "" : std::to_string(std::uint32_t(id));
}

/// One pass, so a label that itself holds "{id}" stays as it is. A caption that tells who somebody
/// is waits until that is known.
std::string filledIn(std::string_view pattern, const Object& object) {
  const auto uses = [&](std::string_view field) { return pattern.find(field) != pattern.npos; };
  if ((uses("{name}") && object.name.empty()) ||
      (uses("{person}") && object.person == PersonId::None))
    return {};
  std::string text;
  const auto replaces = [&](std::string_view field, const std::string& value) {
    if (!pattern.starts_with(field))
      return false;
    text += value;
    pattern.remove_prefix(field.size());
    return true;
  };
  while (!pattern.empty()) {
    if (!replaces("{id}", idText(object.id)) && !replaces("{label}", object.label) &&
        !replaces("{person}", idText(object.person)) && !replaces("{name}", object.name)) {
      text += pattern.front();
      pattern.remove_prefix(1);
    }
  }
  return text;
}

PointF anchored(const BoxF& object, Size size, const Pin& pin) {
  constexpr float kGap = 0.15F;
  const float across = (0.5F + kGap) * object.width + float(size.width) / 2;
  const float down = (0.5F + kGap) * object.height + float(size.height) / 2;
  const auto sign = [&](Anchor less, Anchor more) {
    return float((pin.anchor == more) - (pin.anchor == less));
  };
  return {
      object.center().x + pin.offset.x * object.width + sign(Anchor::Left, Anchor::Right) * across,
      object.center().y + pin.offset.y * object.height + sign(Anchor::Above, Anchor::Below) * down};
}

/// The box of that size nearest to `corner` within `bounds`, or at their start if it is too large.
Box keptIn(const Box& bounds, PointF corner, Size size) {
  const auto fit = [](float start, int least, int most) {
    return int(std::lround(std::max(std::min(start, float(most)), float(least))));
  };
  return {fit(corner.x, bounds.x, bounds.right() - size.width),
          fit(corner.y, bounds.y, bounds.bottom() - size.height), size.width, size.height};
}

}  // namespace

Color colorOf(TrackId id) {
  // Light enough for dark letters, within the broadcast gamut, and neighbours far apart in hue.
  static constexpr std::array<Color, 10> kPalette = {0xFFFFC53D, 0xFF4CC9F0, 0xFFFF7A90, 0xFF6EDB8C,
                                                     0xFFB79CFF, 0xFFFF9A52, 0xFF4FE0CB, 0xFFF291E8,
                                                     0xFFC5E35A, 0xFF85A9FF};
  return id == TrackId::None ? 0xFFF0F0F0 : kPalette[(std::uint32_t(id) - 1) % kPalette.size()];
}

void Overlay::setStyle(OverlayStyle style) {
  if (style.captionInk != style_.captionInk || style.captionPaper != style_.captionPaper)
    caches_.captions = {};
  style_ = std::move(style);
}

void Overlay::setTypesetter(Typesetter typesetter) {
  typesetter_ = std::move(typesetter);
  caches_ = {};
}

void Overlay::cut() {
  animator_.cut();
  captions_ = {};
}

void Overlay::draw(const Canvas& canvas, const std::vector<Object>& objects, Duration elapsed,
                   std::vector<Layer>& layers) {
  if (canvas != canvas_) {
    canvas_ = canvas;
    caches_ = {};
    cut();
  }
  animator_.advance(objects, elapsed, style_.timing);
  captions_.startFrame(titleSafeArea(canvas_.size()));
  pinnedPixels_ = 0;

  const std::span<const State> all = animator_.states();
  const auto annotated = all.first(std::min(all.size(), kMostAnnotated));
  for (const State& state : annotated)
    addTrail(state, layers);
  for (const State& state : all) {
    if (style_.boxes && state.present)
      addBox(state.object, layers);
  }
  for (const State& state : annotated) {
    if (style_.labels && state.present)
      layers.push_back(labelOf(state.object));
    if (style_.picture && pinnedPixels_ < kMostPinnedPixels)
      layers.push_back(pictureOf(state));
  }
  for (const State& state : annotated)
    layers.push_back(captionOf(state));

  for (Layer& layer : layers)
    layer = layer.clipped(Box::of(canvas_.frameSize()));
  std::erase_if(layers,
                [](const Layer& layer) { return layer.pixels.empty() || layer.opacity <= 0; });

  caches_.outlines.nextFrame();
  caches_.labels.nextFrame();
  caches_.captions.nextFrame();
  caches_.pinned.nextFrame();
}

int Overlay::lineThickness() const {
  // A line of one row would flicker on an interlaced screen.
  return std::max(2, int(std::lround(canvas_.shortSide() * kLineThickness)));
}

void Overlay::addTrail(const State& state, std::vector<Layer>& layers) const {
  if (state.trail.empty())
    return;
  // A stroke costs its bounding box, so steps are joined or cut to about this length. The trail
  // thins with age rather than fading, which would show where strokes overlap.
  const float pace = 4 * float(lineThickness());
  const BoxF near = BoxF::of(canvas_.frameSize()).grown(pace, pace);
  const auto within = [&](PointF point) {
    return PointF{std::clamp(point.x, near.x, near.right()),
                  std::clamp(point.y, near.y, near.bottom())};
  };
  PointF from = within(state.trail.front().point);
  for (const Animator::Footprint& footprint : state.trail) {
    const PointF to = within(footprint.point);
    const float distance = std::hypot(to.x - from.x, to.y - from.y);
    const bool last = &footprint == &state.trail.back();
    const auto youth =
        float(1 - inSeconds(animator_.now() - footprint.time) / inSeconds(style_.timing.trail));
    const float radius = float(lineThickness()) * youth * state.opacity();
    for (int left = int(distance / pace) + (last && distance >= 1); left > 0; --left) {
      const PointF next{from.x + (to.x - from.x) / float(left),
                        from.y + (to.y - from.y) / float(left)};
      layers.push_back(stroke(from, next, radius, canvas_.frameAspect(), colorOf(state.object.id)));
      from = next;
    }
  }
}

void Overlay::addBox(const Object& object, std::vector<Layer>& layers) {
  const Color color = colorOf(object.id);
  const Outline& outline = caches_.outlines.get(color, [&] {
    return Outline(color, lineThickness(), canvas_.frameAspect(), canvas_.frameSize().width);
  });
  outline.addTo(layers, intersection(rounded(object.box), Box::of(canvas_.frameSize())));
}

Layer Overlay::labelOf(const Object& object) {
  const std::string id = idText(object.id);
  const std::string& title = object.name.empty() ? object.label : object.name;
  const std::string text = title + (title.empty() || id.empty() ? "" : " ") + id;
  if (text.empty())
    return {};
  const Color color = colorOf(object.id);
  const auto& [sprite, size] = caches_.labels.get({text, color}, [&] {
    const float fontSize = std::max(canvas_.shortSide() * kLabelFont, kLeastLegibleFont);
    Sprite plate = typesetter_({text, int(fontSize), kLabelInk, color});
    const Size shown{int(std::ceil(float(plate.size().width) / canvas_.aspect())),
                     plate.size().height};
    if (shown != plate.size())
      plate = Artwork(std::move(plate)).scaled(shown);
    return std::pair(canvas_.toFrame(std::move(plate)), shown);
  });
  const BoxF box = canvas_.fromFrame(object.box);
  const PointF corner{box.x + 1, box.y - float(size.height) - float(lineThickness()) / 2};
  return canvas_.place(sprite, keptIn(Box::of(canvas_.size()), corner, size));
}

Layer Overlay::captionOf(const State& state) {
  const std::string text = filledIn(style_.caption, state.object);
  if (text.empty() || pinnedPixels_ >= kMostPinnedPixels)
    return {};
  // Set once and scaled from there: letters set anew at each size would shimmer and rewrap.
  const float least = std::max(canvas_.shortSide() * kLeastCaptionFont, kLeastLegibleFont);
  const float largest = std::ceil(std::max(canvas_.shortSide() * kLargestCaptionFont, least));
  const auto& artwork = caches_.captions.get(text, [&] {
    return std::make_shared<const Artwork>(
        typesetter_({text, int(largest), style_.captionInk, style_.captionPaper}));
  });
  pinnedPixels_ += Box::of(artwork->size()).area();
  const float objectWidth = canvas_.fromFrame(state.steady.box()).width * canvas_.aspect();
  const float fontSize = std::clamp(objectWidth * style_.captionPin.scale, least, largest);
  const Box wanted = pinnedBox(*artwork, float(artwork->size().height) * fontSize / largest,
                               style_.captionPin, titleSafeArea(canvas_.size()), state);
  return layerAt(artwork,
                 captions_.place(state.object.id, wanted, canvas_.fromFrame(state.steady.box())),
                 state);
}

Layer Overlay::pictureOf(const State& state) {
  const Size size = style_.picture->size();
  const float width =
      canvas_.fromFrame(state.steady.box()).width * canvas_.aspect() * style_.picturePin.scale;
  const Box box = pinnedBox(*style_.picture, width * float(size.height) / float(size.width),
                            style_.picturePin, Box::of(canvas_.size()), state);
  return layerAt(style_.picture, box, state);
}

Box Overlay::pinnedBox(const Artwork& artwork, float height, const Pin& pin, const Box& bounds,
                       const State& state) const {
  const float shape = float(artwork.size().width) / float(artwork.size().height) / canvas_.aspect();
  height = std::min({height, float(bounds.height), float(bounds.width) / shape});
  const Size size{int(std::lround(height * shape)), int(std::lround(height))};
  const PointF center = anchored(canvas_.fromFrame(state.steady.box()), size, pin);
  return keptIn(bounds, {center.x - float(size.width) / 2, center.y - float(size.height) / 2},
                size);
}

Layer Overlay::layerAt(const std::shared_ptr<const Artwork>& artwork, const Box& box,
                       const State& state) {
  if (box.empty())
    return {};
  pinnedPixels_ += box.area();
  const SharedSprite& sprite = caches_.pinned.get({artwork, box.width, box.height}, [&] {
    return canvas_.toFrame(artwork->scaled({box.width, box.height}));
  });
  return canvas_.place(sprite, box, state.opacity());
}

}  // namespace spot::render
