// SPDX-License-Identifier: LGPL-2.1-or-later
// The places in a redacted video that someone should check. The command calls them "moments".
#pragma once

#include <vector>

#include "two_pass/analysis.h"

namespace spot::two_pass {

struct ReviewPoint {
  enum class Kind {
    Appears,   ///< A mask begins in mid-picture.
    Vanishes,  ///< One ends there.
    Weak,      ///< A face was detected too faintly to be sure of a mask.
    Doubtful,  ///< A track that is spared elsewhere is hidden here.
    Lost,      ///< A user's box went out of sight in mid-picture.
  };

  Kind kind = Kind::Weak;
  Sighting at;  ///< Where a fault would show: just outside a mask's time.
};

/// The `most` that matter most, in the order of their frames. A large object matters more.
std::vector<ReviewPoint> mostImportant(std::vector<ReviewPoint> reviewPoints, size_t most);

}  // namespace spot::two_pass
