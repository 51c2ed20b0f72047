// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

#include "render/overlay.h"

namespace spot::plugin {

/// Sets text of any script through Pango, never as markup. `font` is a Pango font description,
/// whose size is ignored. Only one thread may use the result at a time.
render::Typesetter makeTypesetter(const std::string& font);

}  // namespace spot::plugin
