// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace spot::command {

/// With a star for each byte of a URL's login, and of a value such as password=VALUE.
std::string withoutPasswords(std::string text);

/// Does that to the words that the process list shows.
void hideFromProcessList(char** argv);

}  // namespace spot::command
