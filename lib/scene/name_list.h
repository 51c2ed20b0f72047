// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/words.h"

namespace spot {

/// People's names, to be looked up however they are spelled.
class NameList {
 public:
  /// Gives the same text for every spelling of a name. The library knows only ASCII's letter case,
  /// so the plugin brings Unicode's.
  using Fold = std::string (*)(std::string_view);

  NameList() = default;
  explicit NameList(std::vector<std::string> names, Fold fold = lowered);
  /// As users type it. Blanks do not part names, and nothing does between double quotes.
  static NameList parse(std::string_view text, Fold fold = lowered);

  bool contains(std::string_view name) const;
  bool empty() const { return names_.empty(); }
  /// As they were given.
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::vector<std::string> folded_;  ///< Sorted.
  Fold fold_ = lowered;
};

}  // namespace spot
