// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "identity/gallery.h"

namespace spot::plugin {

/// Reads a folder of NAME.jpg and NAME/ANY.jpg, passing over hidden files and those that are no
/// pictures. Throws Error.
identity::Gallery readGallery(const std::string& folder);

}  // namespace spot::plugin
