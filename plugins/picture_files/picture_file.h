// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <string>

#include "image/picture.h"
#include "render/artwork.h"

namespace spot::plugin {

/// Reads a PNG, an SVG or anything else that gdk-pixbuf can. Throws Error.
render::Artwork readPictureFile(const std::string& path);

/// Gives `visit` such a picture, upright and no larger than analysis needs. Throws Error.
void visitPhotograph(const std::string& path, const std::function<void(const Picture&)>& visit);

/// In UTF-8, for a message.
std::string shownPath(const std::string& path);

}  // namespace spot::plugin
