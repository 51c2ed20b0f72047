// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/name_list.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/parse.h"

namespace spot {

NameList::NameList(std::vector<std::string> names, Fold fold)
    : names_(std::move(names)), fold_(fold) {
  std::ranges::transform(names_, std::back_inserter(folded_), fold_);
  std::ranges::sort(folded_);
}

NameList NameList::parse(std::string_view text, Fold fold) {
  constexpr std::string_view kSeparators = ",;\r\n";
  std::vector<std::string> pieces(1);
  bool inQuotes = false;
  for (const char c : withoutByteOrderMark(text)) {
    if (c == '"')
      inQuotes = !inQuotes;
    else if (!inQuotes && kSeparators.find(c) != kSeparators.npos)
      pieces.emplace_back();
    else
      pieces.back() += c;
  }
  std::vector<std::string> names;
  for (const std::string& piece : pieces) {
    if (const std::string_view name = trimmed(piece); !name.empty())
      names.emplace_back(name);
  }
  return NameList(std::move(names), fold);
}

bool NameList::contains(std::string_view name) const {
  return !empty() && !name.empty() && std::ranges::binary_search(folded_, fold_(name));
}

}  // namespace spot
