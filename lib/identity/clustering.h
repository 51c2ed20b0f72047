// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "identity/embedding.h"

namespace spot::identity {

/// Agglomerative clustering of normalized `faces` by average linkage, down to a mean cosine of
/// `least`. The two faces of a pair in `apart` never share a cluster. Gives each cluster's indexes.
/// Takes quadratic time and linear memory.
std::vector<std::vector<std::size_t>> clusterFaces(
    std::span<const Embedding> faces, std::span<const std::pair<std::size_t, std::size_t>> apart,
    float least);

}  // namespace spot::identity
