// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/mot_reader.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/box_text.h"
#include "base/parse.h"
#include "base/words.h"
#include "formats/line_reader.h"

namespace spot::formats {
namespace {

constexpr std::string_view kSeparators = ";\t|, ";
constexpr size_t kMostFields = 64;

/// Without quotes around them, or empty ones at the end.
std::vector<std::string_view> fieldsOf(std::string_view line, char separator) {
  std::vector<std::string_view> fields;
  fields.reserve(16);
  bool inQuotes = false;
  for (size_t start = 0, i = 0; i <= line.size() && fields.size() < kMostFields; ++i) {
    if (i < line.size() && (line[i] != separator || inQuotes)) {
      inQuotes ^= line[i] == '"';
      continue;
    }
    if (i > start || separator != ' ')
      fields.push_back(trimmed(line.substr(start, i - start), " \t\"'"));
    start = i + 1;
  }
  while (!fields.empty() && fields.back().empty())
    fields.pop_back();
  return fields;
}

/// A comma that is still inside a field is a decimal comma.
std::optional<double> numberIn(std::string_view field) {
  char text[64];
  field.remove_prefix(field.starts_with('+'));
  if (field.size() > sizeof text)
    return std::nullopt;
  const char* end = std::replace_copy(field.begin(), field.end(), text, ',', '.');
  const std::optional<double> number = parseNumber<double>({text, end});
  return number && std::isfinite(*number) ? number : std::nullopt;
}

/// "left" for "<BB_Left>".
std::string nameOf(std::string_view field) {
  std::string name = lowered(field);
  std::erase_if(name, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return name.substr(name.starts_with("bbox") ? 4 : name.starts_with("bb") ? 2 : 0);
}

/// Since MOT16 its box is followed by a flag, a class and at most a visibility.
bool isGroundTruth(const std::vector<std::string_view>& fields) {
  return (fields.size() == 8 || fields.size() == 9) && numberIn(fields[7]).value_or(0) >= 1;
}

}  // namespace

bool MotLayout::learn(std::string_view line) {
  constexpr size_t kLongestRow = 10'000;
  if (line.size() > kLongestRow)
    throw ParseError("it is neither a frame of JSON Lines nor a MOT row. Is this a track file?");
  size_t mostNumbers = 0;
  for (const char separator : kSeparators) {
    const auto numbers = size_t(std::ranges::count_if(
        fieldsOf(line, separator), [](auto field) { return numberIn(field).has_value(); }));
    if (numbers > mostNumbers) {
      mostNumbers = numbers;
      separator_ = separator;
    }
  }
  // A title may hold a number or a date; a first row that is damaged must not pass for a title.
  constexpr size_t kFewestInRow = 4;
  if (mostNumbers >= kFewestInRow && !isComment(line))
    return true;
  learnHeader(line);
  return false;
}

void MotLayout::learnHeader(std::string_view line) {
  constexpr std::array<std::string_view, kColumns> kNames = {
      "frame frameid framenumber framenum frameno frameindex frameidx",
      "id trackid trackerid objectid track",
      "left x1 xmin x",
      "top y1 ymin y",
      "width w",
      "height h",
      "conf confidence score",
      "classname label"};
  for (const char separator : kSeparators) {
    const std::vector<std::string_view> fields = fieldsOf(line, separator);
    // The first name wins: beside bb_left, x is a place in the world.
    const auto placeOf = [&](std::string_view names) {
      for (const std::string_view name : split(names, " ")) {
        if (const auto found = std::ranges::find(fields, name, nameOf); found != fields.end())
          return int(found - fields.begin());
      }
      return -1;
    };
    std::array<int, kColumns> places{};
    std::ranges::transform(kNames, places.begin(), placeOf);
    const bool corners = std::min(places[kWidth], places[kHeight]) < 0;
    if (corners) {
      places[kWidth] = placeOf("right x2 xmax");
      places[kHeight] = placeOf("bottom y2 ymax");
    }
    if (std::min({places[kLeft], places[kTop], places[kWidth], places[kHeight]}) < 0)
      continue;
    // A column under a name that we do not know is the usual one if it is in the usual place.
    for (const Column column : {kFrame, kId, kConfidence}) {
      if (places[column] < 0 && places[kLeft] == kLeft && places[kHeight] == kHeight &&
          std::ranges::count(places, column) == 0)
        places[column] = column;
    }
    if (places[kFrame] < 0)
      throw ParseError(
          "no column says which frame a box is in. Add one named frame or frame_index.");
    places_ = places;
    corners_ = corners;
    indexesFrames_ = placeOf("frameindex frameidx") == places[kFrame];
    mostFields_ = std::max(mostFields_, int(fields.size()));
    return;
  }
}

std::optional<MotRow> MotLayout::parse(std::string_view line) const {
  const std::array kTitles{"frame",
                           "id",
                           "left",
                           "top",
                           corners_ ? "right" : "width",
                           corners_ ? "bottom" : "height",
                           "confidence"};
  const std::vector<std::string_view> fields = fieldsOf(line, separator_);
  if (fields.empty())
    return std::nullopt;
  const int count = int(fields.size());
  if (count <= *std::max_element(places_.begin(), places_.begin() + kConfidence))
    throw TruncatedLine(
        "it has too few fields. A row is frame,id,left,top,width,height[,confidence].");
  if (count > mostFields_ && separator_ == ',')
    throw ParseError(
        "it has too many fields. With decimal commas, part the fields with semicolons.");

  const auto value = [&](Column column, double least, double most) {
    const int place = places_[column];
    const bool optional = column == kId || column == kConfidence;
    if (optional && (place < 0 || place >= count || fields[place].empty()))
      return -1.0;
    const std::optional<double> number = numberIn(fields[place]);
    const bool whole = column <= kId;
    if (!number || *number < least || *number > most || (whole && *number != std::floor(*number))) {
      throw ParseError(std::string("the ") + kTitles[column] + ' ' + quoted(fields[place]) +
                       (whole ? " is not a whole number from " : " is not a number from ") +
                       std::to_string(std::llround(least)) + " to " +
                       std::to_string(std::llround(most)) + '.');
    }
    return *number;
  };
  constexpr double kFar = kLargestCoordinate;
  MotRow row;
  row.fields = count;
  row.frame = std::int64_t(value(kFrame, 0, kLastFrame));
  row.id = std::int64_t(value(kId, -1, UINT32_MAX - 1));
  const double left = value(kLeft, -kFar, kFar);
  const double top = value(kTop, -kFar, kFar);
  row.box = corners_ ? BoxF{float(left), float(top), float(value(kWidth, left, kFar) - left),
                            float(value(kHeight, top, kFar) - top)}
                     : BoxF{float(left - 1), float(top - 1), float(value(kWidth, 0, kFar)),
                            float(value(kHeight, 0, kFar))};
  const double confidence = value(kConfidence, -kFar, kFar);
  row.confidence = confidence == -1 ? 1.0F : float(std::clamp(confidence, 0.0, 1.0));
  row.ignored = confidence == 0 && places_[kConfidence] == kConfidence && isGroundTruth(fields);
  if (places_[kLabel] >= 0 && places_[kLabel] < count && !numberIn(fields[places_[kLabel]]))
    row.label = fields[places_[kLabel]];
  if (row.label.size() > kLongestLabel)
    throw ParseError("its label is longer than 1000 bytes.");
  return row;
}

}  // namespace spot::formats
