// SPDX-License-Identifier: LGPL-2.1-or-later
// CSV, as people type it and spreadsheets save it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spot::command {

struct Row {
  int line = 0;  ///< On which it starts, from 1.
  std::vector<std::string> cells;
};

/// In lower case. A file must have the first, and one other.
using Headings = std::vector<std::string>;

/// The rows below the headings that are not empty, each with a cell for each of `headings`. Commas,
/// semicolons or tabs part the cells. Warns of other columns, and throws Error.
std::vector<Row> readSpreadsheet(const std::filesystem::path& path, const Headings& headings);

/// Begins a message about that line.
std::string placeOf(const std::filesystem::path& path, int line);

}  // namespace spot::command
