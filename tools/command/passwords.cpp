// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/passwords.h"

#include <glib.h>

#include <algorithm>

namespace spot::command {

std::string withoutPasswords(std::string text) {
  g_autoptr(GRegex) secret =
      g_regex_new(R"(://\K.*(?=@)|\w:(?!//)\K\S+(?=@)|(?:pass\w*|pwd|token)=\K[^&\n]+)",
                  GRegexCompileFlags(G_REGEX_CASELESS | G_REGEX_RAW), {}, nullptr);
  const std::string original = text;
  g_autoptr(GMatchInfo) match = nullptr;
  g_regex_match(secret, original.c_str(), {}, &match);
  for (int start = 0, end = 0; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    g_match_info_fetch_pos(match, 0, &start, &end);
    std::fill(text.begin() + start, text.begin() + end, '*');
  }
  return text;
}

void hideFromProcessList(char** argv) {
  for (; *argv; ++argv)
    std::ranges::copy(withoutPasswords(*argv), *argv);
}

}  // namespace spot::command
