// SPDX-License-Identifier: LGPL-2.1-or-later
#include <filesystem>

#include "command/console.h"
#include "command/folder.h"
#include "command/media/encoding.h"
#include "command/redact_file.h"
#include "command/subcommands.h"

namespace spot::command {
namespace {

void redact(const Arguments& arguments) {
  const std::string& input = arguments.operands[0];
  const std::string& output = arguments.operands[1];
  if (std::error_code ignored; !std::filesystem::is_directory(input, ignored))
    return inform(redactFile(input, output, arguments));
  workOnFolder(input, output, [&](const std::string& from, const std::string& to) {
    redactFile(from, to, arguments);
  });
}

}  // namespace

Subcommand redactSubcommand() {
  return {"redact",
          "IN OUT [PROPERTY=VALUE...]",
          "Hide the faces in a video, a photograph or a folder of both",
          "A face that is never detected is not hidden: watch the result before you publish it.\n\n"
          "The properties are spoteffect's, as in effect=pixelate. An OUT of - is a window.",
          encodingOptions(),
          redact};
}

}  // namespace spot::command
