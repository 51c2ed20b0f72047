// SPDX-License-Identifier: LGPL-2.1-or-later
#include "options.h"

#include <getopt.h>
#include <strings.h>

#include <cstdio>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/parse.h"

namespace spot::linear_array {
namespace {

using Setter = std::function<void(const std::string&)>;

struct Option {
  const char* name;
  const char* value;  ///< Null if it takes none.
  const char* help;
  Setter set;
};

template <typename T>
T toNumber(std::string_view text) {
  const std::optional<T> number = parseNumber<T>(text);
  if (!number)
    throw std::invalid_argument(std::is_integral_v<T> ? "a whole number" : "a number like 29.97");
  return *number;
}

template <typename T>
Setter number(T& field, T unit = 1) {
  return [&field, unit](const std::string& text) { field = toNumber<T>(text) * unit; };
}

Setter extent(Extent& field) {
  return [&field](const std::string& text) {
    const size_t cross = text.find_first_of("xX");
    if (cross == std::string::npos)
      throw std::invalid_argument("a size like 21x22");
    field = {toNumber<int>(text.substr(0, cross)), toNumber<int>(text.substr(cross + 1))};
  };
}

template <typename T>
Setter choice(T& field, std::vector<std::pair<const char*, T>> choices) {
  return [&field, choices = std::move(choices)](const std::string& text) {
    std::string names;
    for (const auto& [name, value] : choices) {
      if (strcasecmp(name, text.c_str()) == 0) {
        field = value;
        return;
      }
      names += (names.empty() ? "one of " : ", ") + std::string(name);
    }
    throw std::invalid_argument(names);
  };
}

std::vector<Option> optionTable(Options& options) {
  MachineConfig& machine = options.machine;
  TrackerConfig& tracker = options.tracker;
  return {
      {"model", "NAME", "color or hog (color)",
       choice(tracker.features, {{"color", Features::Color}, {"hog", Features::Hog}})},
      {"particles", "N", "particles for each target (320)", number(tracker.particles)},
      {"targets", "N", "targets that take turns (1)", number(options.targets)},
      {"layout", "NAME", "auto, single-row, multiple-rows or columns (auto)",
       choice(tracker.layout, {{"auto", std::nullopt},
                               {"single-row", Layout::SingleRow},
                               {"multiple-rows", Layout::MultipleRows},
                               {"columns", Layout::Columns}})},
      {"picture", "WxH", "the picture after scaling (256x240)", extent(tracker.picture)},
      {"region", "WxH", "color: pixels in a region (21x22)", extent(tracker.colorRegion)},
      {"hue-bins", "N", "color: bins for hues (32)", number(tracker.hueBins)},
      {"gray-bins", "N", "color: bins for pixels without a hue (8)", number(tracker.grayBins)},
      {"blocks", "WxH", "hog: blocks in a region (4x9)", extent(tracker.hog.blocks)},
      {"block-size", "WxH", "hog: pixels in a block (16x16)", extent(tracker.hog.block)},
      {"block-step", "WxH", "hog: a block's size less the overlap (4x4)", extent(tracker.hog.step)},
      {"block-bins", "N", "hog: orientations (8)", number(tracker.hog.bins)},
      {"elements", "N", "processing elements (320)", number(machine.elements)},
      {"line-memories", "N", "words in each element (64)", number(machine.lineMemories)},
      {"word-bits", "N", "bits in a word (10)", number(machine.wordBits)},
      {"transfers", "N", "external accesses in a line interval (640)",
       number(machine.transfersPerInterval)},
      {"intervals", "N", "line intervals in a frame (480)", number(machine.intervalsPerFrame)},
      {"fps", "RATE", "the sensor's frame rate (30)", number(machine.frameRate)},
      {"mips", "RATE", "millions of instructions a second (80)",
       number(machine.instructionRate, 1e6)},
      {"figure", "NAME", "write the paper's Figure 6a, 6b, 7a, 7b, 7c, 8a, 8b or 9b as CSV",
       [&options](const std::string& text) { options.figure = text; }},
      {"help", nullptr, "show this text", [&options](const std::string&) { options.help = true; }},
  };
}

}  // namespace

Options parseOptions(int argc, char** argv) {
  Options options;
  const std::vector<Option> table = optionTable(options);
  // Distinct values make getopt_long refuse an ambiguous abbreviation.
  constexpr int kFirstValue = 256;
  std::vector<option> known;
  known.reserve(table.size() + 1);
  for (const Option& entry : table) {
    known.push_back({entry.name, entry.value ? required_argument : no_argument, nullptr,
                     kFirstValue + int(known.size())});
  }
  known.push_back({});

  for (int found = 0; (found = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    if (found < kFirstValue)
      throw std::invalid_argument("see --help");
    const Option& entry = table[found - kFirstValue];
    const std::string text = optarg ? optarg : "";
    try {
      entry.set(text);
    } catch (const std::invalid_argument& wanted) {
      throw std::invalid_argument("--" + std::string(entry.name) + " takes " + wanted.what() +
                                  ", not '" + text + "'");
    }
  }
  if (optind < argc)
    throw std::invalid_argument("'" + std::string(argv[optind]) + "' is not an option: see --help");
  if (options.targets < 1 || options.targets > 1'000'000)
    throw std::invalid_argument("--targets must be from 1 to 1000000");
  return options;
}

void printUsage() {
  std::puts(
      "Usage: spot-array-cost [OPTION]...\n"
      "Runs the particle filter on an emulated linear processor array, and says whether it holds\n"
      "the sensor's frame rate and what limits it. The defaults are the WiCa camera's.\n");
  Options unused;
  for (const Option& entry : optionTable(unused)) {
    std::string form = entry.name;
    if (entry.value)
      form.append("=").append(entry.value);
    std::printf("  --%-17s %s\n", form.c_str(), entry.help);
  }
  std::puts("\nThe exit status is 0 if it holds the rate, 1 if it does not, and 2 on an error.");
}

}  // namespace spot::linear_array
