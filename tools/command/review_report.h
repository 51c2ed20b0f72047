// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command/redact_request.h"
#include "two_pass/review.h"

namespace spot::command {

/// Tells the user which moments of an output to look at.
class ReviewReport {
 public:
  /// Checks the sheet's name, so make it before the work. Throws Error.
  ReviewReport(const Media& input, std::string output, const RedactRequest& request);

  /// Once the output is written: draws the sheet from that, so that it shows no more than the
  /// output does. Gives lines for the summary, each after a line end. Throws Error and Interrupted.
  std::string write(std::vector<two_pass::Moment> moments, two_pass::Analysis& analysis);

 private:
  const Media& input_;
  std::string output_;
  std::optional<OutputFile> sheet_;
};

}  // namespace spot::command
