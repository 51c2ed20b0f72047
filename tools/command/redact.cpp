// SPDX-License-Identifier: LGPL-2.1-or-later
#include <filesystem>

#include "command/redact/folder.h"
#include "command/redact/one_file.h"
#include "command/subcommands.h"

namespace spot::command {
namespace {

void redact(const Arguments& arguments) {
  const std::string& input = arguments.operands[0];
  const std::string& output = arguments.operands[1];
  std::error_code ignored;
  const RedactRequest request(arguments, std::filesystem::is_directory(input, ignored));
  if (!request.folder)
    return redactFile(input, output, request);
  workOnFolder(input, output, [&](const std::string& from, const std::string& to) {
    redactFile(from, to, request);
  });
}

}  // namespace

Subcommand redactSubcommand() {
  return {"redact",
          "IN OUT [PROPERTY=VALUE...]",
          "Hide the faces in a video, a photograph or a folder of both",
          "A face that is never detected is not hidden: watch the result before you publish it.\n\n"
          "A video is searched first. Each track is then followed both ways in its shot, and the "
          "summary lists the moments to look at, each as --hide takes it.\n\n"
          "The properties are spoteffect's, as in effect=pixelate. An OUT of - is a window.",
          redactOptions(),
          redact};
}

}  // namespace spot::command
