// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/line_reader.h"

#include <algorithm>
#include <utility>

#include "base/parse.h"
#include "base/words.h"

namespace spot::formats {

bool isComment(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(",;|\t "));
  if (line.starts_with('#'))
    return cell == line || !(cell == "#N/A" || cell.ends_with('!') || cell.ends_with('?'));
  return line.starts_with("//") || line.starts_with("```");
}

bool LineReader::fill() {
  constexpr size_t kChunk = 64 << 10;
  bufferOffset_ += std::int64_t(start_);
  buffer_.erase(0, std::exchange(start_, 0));
  const size_t kept = buffer_.size();
  buffer_.resize(kept + kChunk);
  input_.read(&buffer_[kept], kChunk);
  buffer_.resize(kept + input_.gcount());
  if (input_.bad())
    throw ParseError("it cannot be read. Check the disk.");
  return buffer_.size() > kept;
}

std::optional<Line> LineReader::next() {
  while (start_ < buffer_.size() || fill()) {
    if (std::exchange(afterReturn_, false) && buffer_[start_] == '\n') {
      ++start_;
      continue;
    }
    ++number_;
    size_t length = 0;
    const auto stops = [](char c) { return c == '\n' || c == '\r' || c == '\0'; };
    do {
      const char* first = buffer_.data() + start_;
      length = std::find_if(first + length, first + (buffer_.size() - start_), stops) - first;
      if (length > kLongestLine)
        throw ParseError("it is longer than 16 MiB. A track file has one line for each frame.");
    } while (start_ + length == buffer_.size() && fill());

    const bool ended = start_ + length < buffer_.size();
    if (ended && buffer_[start_ + length] == '\0')
      throw ParseError(
          "it is not UTF-8 text. Unpack the file, or save it as UTF-8 if it is UTF-16.");
    afterReturn_ = buffer_[start_ + length] == '\r';
    std::string_view text(&buffer_[start_], length);
    start_ += length + ended;
    text = trimmed(withoutByteOrderMark(text));
    if (!text.empty())
      return Line{text, bufferOffset_ + (text.data() - buffer_.data()), ended};
  }
  return std::nullopt;
}

}  // namespace spot::formats
