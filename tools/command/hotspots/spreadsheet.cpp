// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/hotspots/spreadsheet.h"

#include <csv.h>
#include <glib.h>

#include <memory>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/words.h"
#include "command/console.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

constexpr gsize kLargestFile = 8 << 20;

struct Parse {
  std::vector<Row> rows;
  Row row;            ///< The one that is being read.
  bool whole = true;  ///< Else the quotes of `row` do not pair up.
};

[[noreturn]] void refuse(const fs::path& path, int line, const std::string& cause) {
  throw Error(Error::Kind::File, placeOf(path, line) + cause);
}

std::string textOf(const fs::path& path) {
  std::error_code fault;
  const std::uintmax_t size = fs::file_size(path, fault);
  if (fault || size > kLargestFile)
    throw Error(Error::Kind::File, "Cannot read " + shown(path) + ": " +
                                       (fault ? fault.message() : "it is over 8 MiB") + ".");
  g_autoptr(GError) error = nullptr;
  g_autofree char* bytes = nullptr;
  gsize length = 0;
  if (!g_file_get_contents(path.c_str(), &bytes, &length, &error))
    throw Error(Error::Kind::File, error->message);
  if (const char* end = nullptr; !g_utf8_validate_len(bytes, length, &end))
    refuse(path, 1 + int(std::count<const char*>(bytes, end, '\n')),
           "this is not text in UTF-8. Save the file as \"CSV UTF-8\".");
  return std::string(withoutByteOrderMark(bytes));
}

void endCell(void* text, size_t size, void* parse) {
  static_cast<Parse*>(parse)->row.cells.emplace_back(static_cast<const char*>(text), size);
}

void endRow(int, void* data) {
  Parse& parse = *static_cast<Parse*>(data);
  parse.rows.push_back(std::exchange(parse.row, {}));
}

Parse parseRows(std::string_view text, char separator) {
  csv_parser parser{};
  csv_init(&parser, 0);
  const std::unique_ptr<csv_parser, decltype(&csv_free)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);

  Parse parse;
  for (int line = 1; parse.whole && !text.empty(); text.remove_prefix(1)) {
    if (text.starts_with("\r\n"))
      continue;
    const char next = text[0] == '\r' ? '\n' : text[0];
    if (next == '\n')
      ++line;
    else if (parse.row.line == 0)
      parse.row.line = line;
    // People type quotes in a plain cell, but a stray one in a quoted cell would swallow rows.
    csv_set_opts(&parser, parser.quoted ? CSV_STRICT : 0);
    parse.whole = csv_parse(&parser, &next, 1, endCell, endRow, &parse) == 1;
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  parse.whole = parse.whole && csv_fini(&parser, endCell, endRow, &parse) == 0;
  return parse;
}

std::optional<size_t> columnOf(const Row& header, const std::string& heading) {
  const auto found = std::ranges::find(header.cells, heading, lowered);
  return found == header.cells.end() ? std::nullopt : std::optional(found - header.cells.begin());
}

bool isHeader(const Row& row, const Headings& headings) {
  const auto present = [&](const std::string& heading) { return columnOf(row, heading); };
  return present(headings.front()) && std::any_of(headings.begin() + 1, headings.end(), present);
}

void checkHeader(const fs::path& path, const Row& header, const Headings& headings) {
  for (const std::string& cell : header.cells) {
    if (cell.empty())
      continue;
    if (std::ranges::count(headings, lowered(cell)) == 0)
      warn(placeOf(path, header.line) + "the column " + shown(cell) + " is not used.");
    else if (std::ranges::count(header.cells, lowered(cell), lowered) > 1)
      refuse(path, header.line, "two columns are called " + shown(cell) + ". Remove one.");
  }
}

Row inOrder(const fs::path& path, Row row, const Row& header, const Headings& headings) {
  for (size_t column = 0; column < row.cells.size(); ++column) {
    if (!row.cells[column].empty() && column >= header.cells.size())
      refuse(path, row.line,
             shown(row.cells[column]) + " is beyond the last column. Put double quotes around " +
                 "text that has a comma or a semicolon in it.");
  }
  row.cells.resize(header.cells.size());
  Row ordered{row.line, {}};
  for (const std::string& heading : headings) {
    const std::optional<size_t> column = columnOf(header, heading);
    ordered.cells.push_back(column ? row.cells[*column] : "");
  }
  return ordered;
}

}  // namespace

std::string placeOf(const fs::path& path, int line) {
  return shown(path) + ", line " + std::to_string(line) + ": ";
}

std::vector<Row> readSpreadsheet(const fs::path& path, const Headings& headings) {
  const std::string text = textOf(path);
  for (const char separator : {',', ';', '\t'}) {
    const Parse parse = parseRows(text, separator);
    const auto header =
        std::ranges::find_if(parse.rows, [&](const Row& row) { return isHeader(row, headings); });
    if (header == parse.rows.end())
      continue;
    if (!parse.whole)
      refuse(path, parse.row.line,
             "a cell that starts with a double quote must end with one, and have each inside it "
             "doubled.");
    checkHeader(path, *header, headings);
    std::vector<Row> rows;
    for (auto row = header + 1; row != parse.rows.end(); ++row) {
      if (Row ordered = inOrder(path, *row, *header, headings);
          !std::ranges::all_of(ordered.cells, &std::string::empty))
        rows.push_back(std::move(ordered));
    }
    return rows;
  }
  std::string example;
  for (const std::string& heading : headings)
    example += (example.empty() ? "" : ",") + heading;
  throw Error(Error::Kind::File, shown(path) + " has no row of headings. Start it with " + example);
}

}  // namespace spot::command
