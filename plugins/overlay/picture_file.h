// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "render/artwork.h"

namespace spot::plugin {

/// Reads a PNG, an SVG or anything else that gdk-pixbuf can. Throws Error.
render::Artwork readPictureFile(const std::string& path);

}  // namespace spot::plugin
