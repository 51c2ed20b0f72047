// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <functional>
#include <string>

namespace spot::command {

/// Makes an output from an input. It may be called from several threads at once.
using FileWork = std::function<void(const std::string& input, const std::string& output)>;

/// Does `work` for each video and photograph under the folder `input`, in parallel, with the same
/// name under `output`. A file that fails is reported and the rest go on. Throws Error and
/// Interrupted.
void workOnFolder(const std::string& input, const std::string& output, const FileWork& work);

}  // namespace spot::command
