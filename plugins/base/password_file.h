// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <glib.h>

#include <string>

#include "base/error.h"
#include "base/words.h"

namespace spot::plugin {

/// An error names `setting` and not the path, in case the password itself was given as one.
inline std::string readPassword(const std::string& path, const std::string& setting) {
  g_autofree char* text = nullptr;
  if (!g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR) ||
      !g_file_get_contents(path.c_str(), &text, nullptr, nullptr))
    throw Error(Error::Kind::NotFound,
                setting + " cannot be read. Check its path and permissions.");
  const std::string_view password = withoutByteOrderMark(text);
  return std::string(password.substr(0, password.find_first_of("\r\n")));
}

}  // namespace spot::plugin
