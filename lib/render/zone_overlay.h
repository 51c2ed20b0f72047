// SPDX-License-Identifier: LGPL-2.1-or-later
// Lays out zones, lines and their counts as layers.
#pragma once

#include <vector>

#include "render/overlay.h"
#include "zones/report.h"

namespace spot::render {

class ZoneOverlay {
 public:
  ZoneOverlay();

  void setTypesetter(Typesetter typesetter) { counts_.setTypesetter(std::move(typesetter)); }

  /// Appends the layers of `rules`, which are in the frame's coordinates, bottom first.
  void draw(const Canvas& canvas, const std::vector<zones::Rule>& rules,
            std::vector<Layer>& layers);

 private:
  /// The strokes of one rule, which are kept for as long as it looks the same.
  struct Figure {
    std::vector<PointF> points;
    Color color = 0;
    std::vector<Layer> layers{};
    BoxF anchor{};  ///< Its highest point in the frame, as the viewer sees it.
  };

  void paint(Figure& figure) const;

  Canvas canvas_;
  std::vector<Figure> figures_;
  Overlay counts_;  ///< Writes each count as the label of an object without a box.
};

}  // namespace spot::render
