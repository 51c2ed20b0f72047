// SPDX-License-Identifier: LGPL-2.1-or-later
// Lays out the graphics of a frame as layers, which are then blended or handed to a sink.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "base/duration.h"
#include "image/blend.h"
#include "render/animator.h"
#include "render/artwork.h"
#include "render/canvas.h"
#include "render/caption_layout.h"
#include "render/recent.h"
#include "render/sprites.h"
#include "scene/scene.h"

namespace spot::render {

/// Plain text on a rounded panel.
struct Plate {
  std::string text;
  int fontSize = 0;  ///< In pixels.
  Color ink = 0;
  Color paper = 0;
};

/// Never gives an empty sprite.
using Typesetter = std::function<Sprite(const Plate&)>;

enum class Anchor { Center, Above, Below, Left, Right };

/// How a graphic hangs on its object.
struct Pin {
  Anchor anchor = Anchor::Center;
  float scale = 1;  ///< A picture's width, or a caption's font size, over the object's width.
  PointF offset;    ///< In the object's widths and heights.
};

struct OverlayStyle {
  bool boxes = true;
  bool labels = true;
  Animator::Timing timing{.fade = std::chrono::milliseconds(240)};

  std::string caption;  ///< "{id}", "{label}", "{person}" and "{name}" are filled in.
  Color captionInk = 0xFFFFFFFF;
  Color captionPaper = 0xD0101820;
  Pin captionPin{Anchor::Below, 0.16F, {}};

  std::shared_ptr<const Artwork> picture;
  Pin picturePin;
};

/// The same for an id on every frame and in every run.
Color colorOf(TrackId id);

class Overlay {
 public:
  /// Objects past this many get a box alone: no viewer could read more.
  static constexpr size_t kMostAnnotated = 256;
  /// Nothing more is pinned in a frame once it has this many pixels of pictures and captions.
  static constexpr double kMostPinnedPixels = 50e6;

  /// Fades and trails carry on.
  void setStyle(OverlayStyle style);
  void setTypesetter(Typesetter typesetter);
  void cut();

  /// Moves on by `elapsed` to a frame that shows `objects`, and appends its layers, bottom first.
  void draw(const Canvas& canvas, const std::vector<Object>& objects, Duration elapsed,
            std::vector<Layer>& layers);

 private:
  using State = Animator::State;

  struct Caches {
    Recent<Color, Outline> outlines;
    Recent<std::pair<std::string, Color>, std::pair<SharedSprite, Size>> labels;
    Recent<std::string, std::shared_ptr<const Artwork>> captions;
    /// The key owns the artwork, so that no other can take its address.
    Recent<std::tuple<std::shared_ptr<const Artwork>, int, int>, SharedSprite> pinned;
  };

  int lineThickness() const;
  void addTrail(const State& state, std::vector<Layer>& layers) const;
  void addBox(const Object& object, std::vector<Layer>& layers);
  Layer labelOf(const Object& object);
  Layer captionOf(const State& state);
  Layer pictureOf(const State& state);
  /// Where `artwork` hangs within `bounds` when it is `height` rows high, or as high as fits.
  Box pinnedBox(const Artwork& artwork, float height, const Pin& pin, const Box& bounds,
                const State& state) const;
  Layer layerAt(const std::shared_ptr<const Artwork>& artwork, const Box& box, const State& state);

  OverlayStyle style_;
  Typesetter typesetter_;
  Canvas canvas_;
  Animator animator_;
  CaptionLayout captions_;
  Caches caches_;
  double pinnedPixels_ = 0;  ///< In this frame so far.
};

}  // namespace spot::render
