// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/finder.h"

#include <algorithm>

#include "base/error.h"
#include "command/elements.h"
#include "command/properties.h"

namespace spot::command {

const Options& finderOptions() {
  static const Options options{
      {"find", "KINDS",
       "faces (the default), people, vehicles or motion; several as in faces+people"},
      {"detector", "NAME", "auto, network or cascade"},
      {"tracks", "FILE", "Take the objects from a track file, and search for none"}};
  return options;
}

bool choosesFinder(const Arguments& arguments) {
  return std::ranges::any_of(finderOptions(),
                             [&](const Option& option) { return arguments.has(option.name); });
}

std::string finderFor(const Arguments& arguments) {
  const ElementPtr trial = makeElement("spotter");
  std::string settings;
  for (const char* name : {"find", "detector"}) {
    if (std::optional<std::string> value = arguments.value(name)) {
      std::ranges::replace(*value, ',', '+');
      // This says better than the launch parser what is wrong with a value.
      setProperty(trial.get(), name, *value);
      settings += std::string(" ") + name + '=' + launchValue(*value);
    }
  }
  const std::optional<std::string> tracks = arguments.value("tracks");
  if (tracks && !settings.empty())
    throw Error(Error::Kind::Setting,
                "With --tracks nothing is searched for. Leave out --find and --detector.");
  return tracks ? "spotimport location=" + launchValue(*tracks) : "spotter" + settings;
}

}  // namespace spot::command
