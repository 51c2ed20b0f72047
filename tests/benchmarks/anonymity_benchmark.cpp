// SPDX-License-Identifier: LGPL-2.1-or-later
// Whether spotidentify's networks still find and recognise the faces that spoteffect hides.
//
//     anonymity-benchmark [--every N] [--effect SETTINGS]... VIDEO_OR_PICTURE...
//
// Takes every Nth frame of a video: every 25th unless told. All faces share one gallery.

#include <cstdio>
#include <stdexcept>

#include "accuracy/anonymity.h"
#include "support/program.h"

namespace spot::test {

void runProgram(const Arguments& arguments) {
  int every = 25;
  std::vector<std::string> lines, paths;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index] == "--effect")
      lines.push_back("spoteffect " + arguments.at(++index));
    else if (arguments[index] == "--every")
      every = std::max(std::stoi(arguments.at(++index)), 1);
    else
      paths.push_back(arguments[index]);
  }
  if (lines.empty())
    lines = {"identity", "spoteffect effect=blur", "spoteffect effect=pixelate",
             "spoteffect effect=fill"};

  Attacker attacker;
  std::vector<std::vector<AttackedFace>> attacked(lines.size());
  for (const std::string& path : paths) {
    for (const OwnedFrame& frame : readClip(path, {.every = every}).frames) {
      const std::vector<identity::View> faces = attacker.facesIn(frame);
      for (size_t line = 0; line < lines.size() && !faces.empty(); ++line)
        std::ranges::copy(attacker.attack(frame, faces, lines[line]),
                          std::back_inserter(attacked[line]));
    }
  }
  if (attacked[0].empty())
    throw std::runtime_error("Give videos or pictures with faces in them.");

  std::printf("%zu faces\nlocated   named misnamed   owner  stranger     AUC   first\n",
              attacked[0].size());
  for (size_t line = 0; line < lines.size(); ++line) {
    const AnonymityScore score = scoreAnonymity(attacked[line]);
    std::printf("%7.3f %7.3f %8.3f %7.3f %9.3f %7.3f %7.3f  %s\n", score.located, score.named,
                score.misnamed, score.owner, score.stranger, score.auc, score.first,
                lines[line].c_str());
  }
}

}  // namespace spot::test
