// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/request.h"

#include <charconv>

#include "base/box_text.h"
#include "base/error.h"
#include "base/words.h"
#include "command/console.h"
#include "command/finder.h"
#include "command/output_file.h"
#include "command/properties.h"
#include "command/redact/contact_sheet.h"
#include "scene/labels.h"
#include "two_pass/completion.h"

namespace spot::command {
namespace {

[[noreturn]] void refuse(const std::string& text) { throw Error(Error::Kind::Setting, text); }

/// Seconds, M:S or H:M:S, with any decimals.
std::optional<Duration> parseTime(std::string_view text) {
  constexpr double kMostSeconds = 1e7;
  double seconds = 0;
  for (int part = 0; part < 3; ++part) {
    double number = 0;
    const auto [stop, error] =
        std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
    seconds = 60 * seconds + number;
    if (error != std::errc() || !(number >= 0 && seconds < kMostSeconds) ||
        (part > 0 && number >= 60))
      break;
    if (stop == text.end())
      return Duration(std::llround(seconds * 1e9));
    if (*stop != ':' || number != std::floor(number))
      break;
    text = {stop + 1, text.end()};
  }
  return std::nullopt;
}

std::vector<TypedBox> parseHidden(const std::vector<std::string>& texts) {
  std::vector<TypedBox> boxes;
  for (const std::string& text : texts) {
    const size_t colon = text.rfind(':');
    const std::optional<Duration> time = parseTime(std::string_view(text).substr(0, colon));
    if (colon == text.npos || !time || text.find_first_of("0123456789", colon) == text.npos) {
      refuse("--hide " + spot::quoted(text) +
             " is not TIME:X,Y,W,H. Write it as in 62.5:40,30,120,80 or 1:02.5:40,30,120,80.");
    }
    for (const BoxF& box : parseBoxes(text.substr(colon + 1), "--hide"))
      boxes.push_back({"--hide " + excerpt(text), *time, box});
  }
  if (constexpr size_t kMost = 200; boxes.size() > kMost)
    refuse("--hide has more than 200 boxes. Put them in a file for --tracks.");
  return boxes;
}

/// Redaction never falls back on cascades, which miss more: the user must ask for them.
std::string finderOf(Arguments arguments) {
  if (arguments.value("detector").value_or("auto") == "auto" && !arguments.has("tracks"))
    arguments.options["detector"] = {"network"};
  if (arguments.value("find") == "faces")
    arguments.options.erase("find");
  return finderFor(arguments);
}

std::set<std::string> searchedLabels(const Search& search) {
  try {
    return labelsOf(search);
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("The model"))
      throw;
    throw Error(error.kind(),
                error.what() + std::string(" Or give --detector cascade, which misses more."));
  }
}

void refuseForFolder(const Arguments& arguments) {
  for (const char* option : {"hide", "spare-person", "tracks", "save-tracks", "review"}) {
    if (arguments.has(option))
      refuse(std::string("--") + option + " is for one file, and not for a folder.");
  }
}

}  // namespace

RedactRequest::RedactRequest(const Arguments& arguments, bool isFolder)
    : folder(isFolder),
      partial(arguments.has("partial")),
      encoding(Encoding::from(arguments)),
      search{finderOf(arguments), {}},
      properties(arguments.rest),
      sparing(arguments),
      boxes(parseHidden(arguments.values("hide"))),
      tracks(arguments.value("tracks")),
      saveTracks(arguments.value("save-tracks")),
      review(arguments.value("review")) {
  if (folder)
    refuseForFolder(arguments);
  requireDistinct({arguments.operands[1], saveTracks, review});
  if (review)
    ContactSheet::checkName(*review);
  for (const char* option : {"tracks", "spare", "only"})
    std::ranges::copy(arguments.values(option), std::back_inserter(encoding.otherInputs));

  const ElementPtr effect = makeElement("spoteffect");
  setProperties(effect.get(), properties);
  const auto text = [&](const char* name) { return propertyText(effect.get(), name); };
  if (text("effect") == "light")
    refuse("effect=light hides nothing. Use 'spotter render' for it.");
  search.needs = {Duration(std::stoll(text("hold"))), text("thorough") == "true"};
  selection = {text("ids"), text("labels"), text("spare-ids"), NameList::parse(text("names"))};
  if (tracks)
    return;
  if (!text("names").empty() || !text("spare-names").empty())
    refuse("Only a file for --tracks has names. Give a photograph with --only or --spare.");

  const std::set<std::string> labels = searchedLabels(search);
  checkLabels(labels);
  if (!sparing.empty() && !labels.contains(kFaceLabel))
    refuse("People are told apart by their faces. Add faces to --find, as in faces+people.");
  if (arguments.value("detector") == "cascade")
    warn("Searching with cascades, which miss many faces that are small, turned or covered.");
}

void RedactRequest::checkLabels(const std::set<std::string>& possible) const {
  for (const std::string& label : selection.labels()) {
    if ((label == two_pass::kManualLabel && !boxes.empty()) ||
        std::ranges::any_of(possible, [&](const auto& one) { return confusable(one, label); }))
      continue;
    std::vector<std::string> names(possible.size());
    std::ranges::transform(possible, names.begin(), [](auto& one) { return spot::quoted(one); });
    refuse("labels: " + spot::quoted(label) + " can never match. " +
           (tracks ? "The track file has " : "With this --find there is only ") +
           (names.empty() ? "no label" : listed(names)) + ".");
  }
}

Options redactOptions() {
  const Options own{
      {"hide", "TIME:X,Y,W,H",
       "Also hide what is in this box of the picture as shown, all through its shot. TIME is "
       "seconds, M:S or H:M:S. May be repeated"},
      {"save-tracks", "FILE", "Also write what was hidden as JSON Lines, to edit for --tracks"},
      {"review", "FILE", "The contact sheet of the moments to look at; by default OUT.review.jpg"}};
  Options finder = finderOptions();
  std::ranges::find(finder, std::string_view("detector"), &Option::name)->help =
      "network (the default) or cascade, which needs no models and misses more";
  return finder + sparingOptions() + own + encodingOptions();
}

}  // namespace spot::command
