// SPDX-License-Identifier: LGPL-2.1-or-later
// The search of a whole input, as redaction needs it. All of this throws Error and Interrupted.
#pragma once

#include <set>
#include <string>

#include "base/hiding_query.h"
#include "command/media/media.h"
#include "two_pass/analysis.h"

namespace spot::command {

struct Search {
  /// A launch line. The default is the one by which people are numbered.
  std::string finder = R"(spotter detector="network")";
  plugin::HidingNeeds needs;

  bool operator==(const Search&) const = default;
};

two_pass::Analysis firstPass(const Media& media, const Search& search);

/// What it searches for, from a trial on one blank frame.
std::set<std::string> labelsOf(const Search& search);

}  // namespace spot::command
