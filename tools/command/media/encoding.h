// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "command/subcommand.h"

namespace spot::command {

/// How an output differs from its source. What is left empty follows the source.
struct Encoding {
  bool force = false;
  std::string codec = {};        ///< Such as "h264".
  std::string pixelFormat = {};  ///< Such as "I420".
  unsigned bitRate = 0;          ///< Per second.
  std::vector<std::string> encoderSettings = {};
  bool sound = true;
  /// Sound that does not fit these caps is coded again.
  std::string soundCaps = "ANY";
  /// Files besides the source that the job reads, and so must not replace.
  std::vector<std::string> otherInputs = {};

  /// Throws Error.
  static Encoding from(const Arguments& arguments);
  /// All the files that no output of the job may replace.
  std::vector<std::filesystem::path> inputsWith(const std::string& source) const;
};

inline constexpr Option kBitRateOption{"bitrate", "RATE",
                                       "The video's bits a second, as in 800k or 12M"};

/// The options that Encoding::from() reads, and --partial.
const Options& encodingOptions();

}  // namespace spot::command
