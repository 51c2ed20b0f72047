// SPDX-License-Identifier: LGPL-2.1-or-later
#include "effect/lighting.h"

namespace spot::plugin {

void Lighting::light(VideoBuffer& buffer, const Scene& scene, const Selection& selection,
                     Duration fade, const render::LightStyle& style) {
  if (scene.cut)
    animator_.cut();
  animator_.advance(selection.shownIn(scene), buffer.timing().elapsed, {fade, {}});
  std::vector<render::Beam> beams;
  for (const render::Animator::State& state : animator_.states())
    beams.push_back({state.steady.sizedAround(state.object.box.center()), state.opacity()});
  if (!beams.empty())
    spotlight_.light(buffer.writablePixels(), beams, style);
}

}  // namespace spot::plugin
