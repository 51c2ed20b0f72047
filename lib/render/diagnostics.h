// SPDX-License-Identifier: LGPL-2.1-or-later
// Views of what the analysis did. Each appends its layers.
#pragma once

#include <vector>

#include "background/motion.h"
#include "image/blend.h"
#include "render/canvas.h"
#include "scene/scene.h"

namespace spot::render {

/// Red where pixels changed; without a pixel mask, over each block by its share of changed pixels.
void showChange(const Canvas& canvas, const background::Motion& motion, std::vector<Layer>& layers);

/// Blue over the areas searched.
void showSearched(const Canvas& canvas, const Scene& scene, std::vector<Layer>& layers);

/// A green dot for each particle.
void showParticles(const Canvas& canvas, const Scene& scene, std::vector<Layer>& layers);

}  // namespace spot::render
