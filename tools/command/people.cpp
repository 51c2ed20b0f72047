// SPDX-License-Identifier: LGPL-2.1-or-later
#include <iostream>

#include "base/error.h"
#include "command/redact/contact_sheet.h"
#include "command/redact/decoded_footage.h"
#include "command/redact/sparing.h"
#include "command/subcommands.h"

namespace spot::command {
namespace {

using namespace std::chrono_literals;
using namespace two_pass;

constexpr float kZoom = 1.6F;
/// A person's times are told without pauses of up to this.
constexpr Duration kPause = 2s;
/// A sheet of that many is 5000 pixels wide.
constexpr size_t kMostShown = 400;

std::vector<std::string> timesOf(const Person& person, const Analysis& analysis) {
  std::vector<std::string> times;
  for (const FrameRange& range : appearancesOf(person, analysis, kPause))
    times.push_back(clockTime(analysis.timeOf(range.first)) + '-' +
                    clockTime(analysis.timeOf(range.last)));
  return times;
}

std::string inBrief(const std::vector<std::string>& times) {
  return times.front() + (times.size() > 1 ? ", +" + std::to_string(times.size() - 1) : "");
}

void people(const Arguments& arguments) {
  const Media media = openMedia(arguments.operands[0]);
  if (!media.isFile)
    throw Error(Error::Kind::Setting,
                shown(media.location) + " is not a file. Record it to one first.");
  const std::string path =
      arguments.rest.empty()
          ? std::filesystem::path(media.location).filename().string() + ".people.jpg"
          : arguments.rest.front();
  ContactSheet::checkName(path);
  OutputFile file(path, arguments.has("force"), {media.location});

  Analysis analysis = firstPass(media, {});
  const People found = findPeople(media, analysis);
  std::vector<Tile> tiles;
  for (const Person& person : found.numbered()) {
    const std::string title = "Person " + std::to_string(std::uint32_t(person.number));
    const std::vector<std::string> times = timesOf(person, analysis);
    std::cout << title << (media.photograph ? "" : ": " + listed(times)) << '\n';
    tiles.push_back({person.portrait.frame, shownBox(media, person.portrait, analysis), title});
    if (!media.photograph)
      tiles.back().caption += '\n' + inBrief(times);
  }
  if (tiles.empty())
    return inform("No face in " + shown(media.location) +
                  " is large and clear enough to tell apart.");
  if (tiles.size() > kMostShown) {
    warn("The contact sheet shows only the first " + std::to_string(kMostShown) + " people.");
    tiles.resize(kMostShown);
  }
  DecodedFootage footage(media, analysis, "Drawing the contact sheet");
  ContactSheet sheet(tiles, kZoom);
  sheet.draw(footage);
  sheet.save(file);
  inform("Wrote " + shown(path) + ". Give the numbers to 'spotter redact --spare-person'.");
}

}  // namespace

Subcommand peopleSubcommand() {
  return {
      "people",
      "IN [SHEET]",
      "Number the people in a video or a photograph, on a contact sheet",
      "Their times go to the standard output. SHEET is a JPEG or PNG file, by default IN's name "
      "with .people.jpg in the current folder. It shows the faces in the clear.\n\n"
      "One person can get several numbers, and a face that is always small or turned away none. "
      "This is biometric processing, which you must be entitled to do.",
      {kForceOption},
      people};
}

}  // namespace spot::command
