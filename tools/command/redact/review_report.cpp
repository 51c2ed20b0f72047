// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/redact/review_report.h"

#include "base/error.h"
#include "command/console.h"
#include "command/media/caps.h"
#include "command/pads.h"
#include "command/redact/decoded_footage.h"

namespace spot::command {
namespace {

using two_pass::ReviewPoint;

constexpr size_t kMostReviewPoints = 48;
constexpr float kZoom = 4;

std::string whatHappens(const ReviewPoint& point) {
  constexpr std::array kTexts{"before a mask begins", "after a mask ends", "a weak face",
                              "hidden in doubt", "a --hide box is lost"};
  return kTexts.at(size_t(point.kind));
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
    file_.emplace(path, request.encoding.force, request.encoding.inputsWith(input.location));
}

void ReviewReport::watch(GstPad* rendered, std::vector<ReviewPoint> reviewPoints,
                         two_pass::Analysis& analysis) {
  if (reviewPoints.empty() || input_.photograph)
    return;
  lines_ = '\n' + counted(reviewPoints.size(), "moment") + " to look at in " + shown(output_) +
           (reviewPoints.size() > kMostReviewPoints ? ", of which these are the largest:" : ":");
  std::vector<Tile> tiles;
  for (const ReviewPoint& point : mostImportant(std::move(reviewPoints), kMostReviewPoints)) {
    const Duration time = analysis.timeOf(point.at.frame);
    const BoxF box = shownBox(input_, point.at, analysis);
    lines_ += "\n  " + placeText(time, box) + "  " + whatHappens(point);
    tiles.push_back({point.at.frame, box, clockTime(time) + '\n' + whatHappens(point)});
  }
  if (!file_)
    return;
  watchBuffers(rendered, [this, &sheet = sheet_.emplace(tiles, kZoom)](GstPad* pad,
                                                                       GstBuffer* buffer) {
    if (const two_pass::FrameNumber frame = frame_++; sheet.shows(frame)) {
      const plugin::SamplePtr sample(gst_sample_new(buffer, capsOf(pad).get(), nullptr, nullptr));
      sheet.draw(frame, *pictureOf(sample.get(), input_.orientation));
    }
  });
}

std::string ReviewReport::finish() {
  // One that --force would have replaced is of another output, and may show what this one hides.
  if (std::error_code ignored; file_ && !sheet_)
    std::filesystem::remove(file_->path(), ignored);
  if (!sheet_ || !file_)
    return lines_;
  sheet_->save(*file_);
  return lines_ + "\nThey are shown in " + shown(file_->path()) + '.';
}

}  // namespace spot::command
