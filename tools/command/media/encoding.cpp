// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/encoding.h"

#include "base/error.h"
#include "base/words.h"
#include "command/media/media.h"
#include "command/output_file.h"

namespace spot::command {
namespace {

unsigned bitRateOf(const std::string& text) {
  constexpr double kLowest = 1e4;
  constexpr double kHighest = 2e9;
  char* end = nullptr;
  const double number = g_ascii_strtod(text.c_str(), &end);
  const std::string unit = lowered(end);
  const double rate = number * (unit == "k" ? 1e3 : unit == "m" ? 1e6 : unit.empty() ? 1 : 0);
  if (!(rate >= kLowest && rate <= kHighest)) {
    throw Error(Error::Kind::Setting, "--bitrate cannot be " + spot::quoted(text) +
                                          ". Give bits a second, from 10k to 2000M.");
  }
  return unsigned(rate);
}

}  // namespace

Encoding Encoding::from(const Arguments& arguments) {
  const std::optional<std::string> bitRate = arguments.value("bitrate");
  return {.force = arguments.has("force"),
          .codec = arguments.value("codec").value_or(""),
          .pixelFormat = arguments.value("pixel-format").value_or(""),
          .bitRate = bitRate ? bitRateOf(*bitRate) : 0,
          .encoderSettings = arguments.values("encoder"),
          .sound = !arguments.has("no-sound")};
}

std::vector<std::filesystem::path> Encoding::inputsWith(const std::string& source) const {
  std::vector<std::filesystem::path> inputs(otherInputs.begin(), otherInputs.end());
  inputs.emplace_back(source);
  return inputs;
}

const Options& encodingOptions() {
  static const Options options{
      {"codec", "NAME",
       "h264, h265, vp8, vp9, av1, mpeg2, mpeg4, mjpeg, prores, dnxhr or ffv1, in place of the "
       "source's"},
      {"pixel-format", "NAME", "Such as I420 or I422_10LE, in place of the source's"},
      kBitRateOption,
      {"encoder", "NAME=VALUE", "Set a property of the video encoder, as in speed-preset=slow"},
      {"no-sound", nullptr, "Leave out the sound"},
      kPartialOption,
      kForceOption};
  return options;
}

}  // namespace spot::command
