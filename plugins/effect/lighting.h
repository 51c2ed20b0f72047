// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "base/video_buffer.h"
#include "render/animator.h"
#include "render/spotlight.h"
#include "scene/selection.h"

namespace spot::plugin {

/// spoteffect's follow-spot. It holds no frame.
class Lighting {
 public:
  void light(VideoBuffer& buffer, const Scene& scene, const Selection& selection, Duration fade,
             const render::LightStyle& style);
  /// No light lingers into the next frame.
  void cut() { animator_.cut(); }

 private:
  render::Animator animator_;
  render::Spotlight spotlight_;
};

}  // namespace spot::plugin
