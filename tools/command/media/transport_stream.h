// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "command/media/binary_file.h"

namespace spot::command {

/// How many elementary streams the program maps near the start of an MPEG transport stream list
/// (ISO/IEC 13818-1), or 0 for any other file. tsdemux passes over those of other programs, and
/// those of a type that it does not know.
size_t countTransportStreams(BinaryFile& file);

}  // namespace spot::command
