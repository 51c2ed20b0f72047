// SPDX-License-Identifier: LGPL-2.1-or-later
#include <algorithm>

#include "base/error.h"
#include "command/console.h"
#include "command/finder.h"
#include "command/job.h"
#include "command/label_check.h"
#include "command/media/caps.h"
#include "command/pads.h"
#include "command/properties.h"
#include "command/subcommands.h"

namespace spot::command {
namespace {

/// A word that begins NAME= is one property, and the rest of it is the value, quotes and all.
std::string launchLine(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const size_t value = word.find('=') + 1;
    const bool setting = g_regex_match_simple("^[\\w:-]+=", word.c_str(), G_REGEX_RAW, {});
    line.append(" ").append(setting ? word.substr(0, value) + launchValue(word.substr(value))
                                    : word);
  }
  return line;
}

bool findsObjects(const std::string& line) {
  const ElementPtr chain = makeChain(line);
  return std::ranges::any_of(childrenOf(chain.get()), [](GstElement* element) {
    return g_regex_match_simple("^spot(ter|detect|track|import|background)$",
                                factoryOf(element).c_str(), {}, {});
  });
}

void render(const Arguments& arguments) {
  std::vector<std::string> words = arguments.rest;
  words.insert(words.begin(), arguments.operands[2]);
  std::string line = launchLine(words);
  if (choosesFinder(arguments) || !findsObjects(line))
    line = finderFor(arguments) + " !" + line;
  const ElementPtr chain = makeChain(line);
  if (GstPad* end = padOf(chain.get(), "src"); end && !matches(capsOf(end).get(), "video/x-raw"))
    throw Error(Error::Kind::Setting,
                "The chain must give video. For tracks, use 'spotter track'.");
  const LabelCheck labels(chain.get());

  const Media media = openMedia(arguments.operands[0], arguments.has("partial"));
  Encoding encoding = Encoding::from(arguments);
  encoding.otherInputs = arguments.values("tracks");
  // Any property may name a file that its element reads.
  for (const std::string& word : words)
    encoding.otherInputs.push_back(word.substr(word.find('=') + 1));
  Job job(media, arguments.operands[1], encoding);
  job.run(chain.get(), {"Rendering"});
  inform(job.summary());
}

}  // namespace

Subcommand renderSubcommand() {
  return {
      "render",
      "IN OUT CHAIN...",
      "Put a video or a photograph through a chain of elements",
      "CHAIN is written as for gst-launch-1.0, as in: spoteffect effect=light ! spotoverlay "
      "caption=Guest. Unless it has an element that finds objects, spotter is put before it. An "
      "OUT of - is a window.",
      finderOptions() + encodingOptions(),
      render};
}

}  // namespace spot::command
