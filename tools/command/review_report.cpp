// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/review_report.h"

#include "base/error.h"
#include "command/console.h"
#include "command/contact_sheet.h"
#include "command/decoded_footage.h"

namespace spot::command {
namespace {

using two_pass::Moment;

constexpr size_t kMostMoments = 48;
constexpr float kZoom = 4;

std::string whatHappens(const Moment& moment) {
  constexpr std::array kTexts{"before a mask begins", "after a mask ends", "a weak face",
                              "hidden in doubt", "a --hide box is lost"};
  return kTexts.at(size_t(moment.kind));
}

/// As --hide takes it.
std::string placeText(Duration time, const BoxF& exact) {
  const Box box = rounded(exact);
  return clockTime(time) + ':' + std::to_string(box.x) + ',' + std::to_string(box.y) + ',' +
         std::to_string(box.width) + ',' + std::to_string(box.height);
}

}  // namespace

ReviewReport::ReviewReport(const Media& input, std::string output, const RedactRequest& request)
    : input_(input), output_(std::move(output)) {
  if (output_ == "-" || input.photograph || request.folder) {
    if (request.review)
      throw Error(Error::Kind::Setting, "--review needs a video that is written to a file.");
    return;
  }
  const std::string path = request.review.value_or(output_ + ".review.jpg");
  if (std::error_code ignored;
      !request.review && !request.encoding.force && std::filesystem::exists(path, ignored))
    warn(shown(path) + " is from an earlier run, and stays as it is. --force replaces it.");
  else
    sheet_.emplace(path, request.encoding.force, request.inputsWith(input));
}

std::string ReviewReport::write(std::vector<Moment> moments, two_pass::Analysis& analysis) {
  const size_t all = moments.size();
  if (all == 0 || input_.photograph)
    return {};
  std::string lines;
  std::vector<Tile> tiles;
  for (const Moment& moment : foremost(std::move(moments), kMostMoments)) {
    const Duration time = analysis.timeOf(moment.at.frame);
    const BoxF box = shownBox(input_, moment.at, analysis);
    lines += "\n  " + placeText(time, box) + "  " + whatHappens(moment);
    tiles.push_back({moment.at.frame, box, clockTime(time) + '\n' + whatHappens(moment)});
  }
  std::string heading = '\n' + counted(all, "moment") + " to look at in " + shown(output_);
  if (all > tiles.size())
    heading += ", of which these are the largest";
  if (sheet_) {
    const Media written = openMedia(output_);
    DecodedFootage footage(written, analysis, "Drawing the contact sheet");
    writeContactSheet(tiles, kZoom, footage, *sheet_);
    lines += "\nThey are shown in " + shown(sheet_->path()) + '.';
  }
  return heading + ':' + lines;
}

}  // namespace spot::command
