// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/box_text.h"

#include <string>

#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"

namespace spot {
namespace {

constexpr std::string_view kBetweenBoxes = ";\r\n()[]<>{}\"'";
constexpr std::string_view kBetweenNumbers = ", \t";
constexpr size_t kNumbersInBox = 4;

[[noreturn]] void refuse(std::string_view property, const std::string& cause) {
  throw Error(Error::Kind::Setting,
              std::string(property) + ": " + cause +
                  ". Write x,y,width,height in pixels, with a point before any decimals and a "
                  "semicolon between boxes, as in \"40,30,120,160;300,30,120,160\".");
}

std::vector<float> parseNumbers(std::string_view text, std::string_view property) {
  std::vector<float> numbers;
  for (const std::string_view word : split(text, kBetweenNumbers)) {
    const std::optional<float> number = parseCoordinate(word);
    if (!number)
      refuse(property, quoted(word) + kNotACoordinate);
    numbers.push_back(*number);
  }
  return numbers;
}

/// "10;20;30;40" can only be one box.
bool isOneBoxInPieces(std::string_view text) {
  return std::ranges::count(text, ';') == kNumbersInBox - 1 && text.find(',') == text.npos &&
         split(text, "; \t\r\n").size() == kNumbersInBox;
}

}  // namespace

std::optional<float> parseCoordinate(std::string_view word) {
  const std::optional<float> number = parseNumber<float>(word.substr(word.starts_with('+')));
  return number && std::abs(*number) <= kLargestCoordinate ? number : std::nullopt;
}

bool wellFormed(const BoxF& box) {
  return !box.empty() && std::abs(box.x) <= kLargestCoordinate &&
         std::abs(box.y) <= kLargestCoordinate && box.width <= kLargestCoordinate &&
         box.height <= kLargestCoordinate;
}

std::vector<BoxF> parseBoxes(std::string_view text, std::string_view property) {
  text = withoutByteOrderMark(text);
  if (isOneBoxInPieces(text)) {
    std::string joined(text);
    std::ranges::replace(joined, ';', ',');
    return parseBoxes(joined, property);
  }

  std::vector<BoxF> boxes;
  for (const std::string_view piece : split(text, kBetweenBoxes)) {
    const std::vector<float> numbers = parseNumbers(piece, property);
    if (numbers.empty())
      continue;
    if (numbers.size() != kNumbersInBox)
      refuse(property,
             quoted(piece) + " has " + std::to_string(numbers.size()) + " numbers, not 4");
    boxes.push_back({numbers[0], numbers[1], numbers[2], numbers[3]});
    if (boxes.back().empty())
      refuse(property, quoted(piece) + " has a width or height that is not above zero");
    if (boxes.size() > kMostTypedBoxes)
      refuse(property, "there are more than " + std::to_string(kMostTypedBoxes) + " boxes");
  }
  return boxes;
}

}  // namespace spot
