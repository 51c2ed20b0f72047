// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>
#include <clocale>
#include <iostream>

#include "base/error.h"
#include "base/words.h"
#include "command/console.h"
#include "command/elements.h"
#include "command/interruption.h"
#include "command/manual.h"
#include "command/passwords.h"
#include "command/subcommands.h"

namespace spot::command {
namespace {

enum ExitStatus { kDone = 0, kFailed = 1, kMisused = 2, kSignalled = 128 };

std::vector<Subcommand> subcommands() {
  return {
      redactSubcommand(), peopleSubcommand(),   trackSubcommand(),  reframeSubcommand(),
      renderSubcommand(), hotspotsSubcommand(), cameraSubcommand(),
  };
}

void run(const Subcommand& subcommand, const std::vector<std::string>& words) {
  const Arguments arguments = parseArguments(subcommand, words);
  if (arguments.has("help")) {
    std::cout << help(subcommand);
    return;
  }
  setQuiet(arguments.has("quiet"));
  startGStreamer();
  catchInterruptions();
  subcommand.run(arguments);
}

void dispatch(const std::vector<std::string>& words) {
  const std::vector<Subcommand> all = subcommands();
  if (words.empty())
    throw Error(Error::Kind::Setting, "Give a command.\n\n" + overview(all));
  const std::string& name = words.front();
  if (const auto found = std::ranges::find(all, name, &Subcommand::name); found != all.end())
    run(*found, {words.begin() + 1, words.end()});
  else if (name == "--help" || name == "-h" || name == "help")
    std::cout << overview(all);
  else if (name == "--version")
    std::cout << "spotter " VERSION "\n";
  else if (name == "--man-page")
    std::cout << manPage(all);
  else
    throw Error(Error::Kind::Setting,
                spot::quoted(name) + " is not a command.\n\n" + overview(all));
}

int exitStatusOf(const std::vector<std::string>& words) {
  try {
    dispatch(words);
  } catch (const std::exception& exception) {
    reportFailure(withoutPasswords(exception.what()));
    const auto* error = dynamic_cast<const Error*>(&exception);
    if (error && error->kind() == Error::Kind::Setting)
      return kMisused;
  }
  if (!anyFailure())
    return kDone;
  return interruption() ? kSignalled + interruption() : kFailed;
}

}  // namespace
}  // namespace spot::command

int main(int argc, char** argv) {
  // For the text of GLib's messages. Numbers are read and written alike in every locale.
  std::setlocale(LC_CTYPE, "");
  const std::vector<std::string> words(argv + 1, argv + argc);
  spot::command::hideFromProcessList(argv);
  return spot::command::exitStatusOf(words);
}
