// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "scene/scene.h"

namespace spot::search {

/// Joins the silhouettes labelled "motion" and the body cascade's boxes labelled "person" into one
/// "person" each. Silhouettes are found reliably and fit well, but merge and may be of anything;
/// the cascade knows a body, but misses half of them and sees more in posts and doorways. What only
/// might be a person is Tentative. Objects with other labels are left alone.
void fusePeople(Scene& scene);

}  // namespace spot::search
