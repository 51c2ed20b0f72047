// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spot::command {

/// What the page says of a person. All but the name may be empty.
struct Card {
  std::string name;  ///< As the tracks spell it.
  std::string title;
  std::string text;
  std::string picture;  ///< A data: URL.
  std::string link;
};

/// Reads a CSV file with a row for some of `names`. Throws Error, which lists its faults.
std::vector<Card> readCards(const std::filesystem::path& path,
                            const std::vector<std::string>& names);

}  // namespace spot::command
