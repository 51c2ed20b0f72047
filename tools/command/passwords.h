// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>

namespace spot::command {

/// With stars for a URL's login, and for the secret in USER:SECRET@ or password=SECRET.
std::string withoutPasswords(std::string text);

/// Does that to the words that the process list shows.
void hideFromProcessList(char** argv);

}  // namespace spot::command
