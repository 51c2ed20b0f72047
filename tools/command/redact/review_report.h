// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command/redact/contact_sheet.h"
#include "command/redact/request.h"
#include "two_pass/review.h"

namespace spot::command {

/// Tells the user which moments of an output to look at.
class ReviewReport {
 public:
  /// Checks the sheet's name, so make it before the work. Throws Error.
  ReviewReport(const Media& input, std::string output, const RedactRequest& request);

  /// The sheet is drawn from the frames that pass `rendered`, so it shows no more than the output.
  void watch(GstPad* rendered, std::vector<two_pass::ReviewPoint> reviewPoints,
             two_pass::Analysis& analysis);
  /// Saves the sheet. Gives lines for the summary, each after a line end. Throws Error.
  std::string finish();

 private:
  const Media& input_;
  std::string output_;
  std::string lines_;
  std::optional<OutputFile> file_;
  std::optional<ContactSheet> sheet_;
  two_pass::FrameNumber frame_ = 0;  ///< The next to be rendered.
};

}  // namespace spot::command
