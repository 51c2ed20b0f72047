// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/file_layout.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <fstream>

namespace spot::command {
namespace {

/// Bounds the time that a damaged file can take.
constexpr int kMostParts = 1 << 18;

class File {
 public:
  explicit File(const std::filesystem::path& path)
      : stream_(path, std::ios::binary), size_(std::filesystem::file_size(path)) {}

  uint64_t size() const { return size_; }

  /// Zeros stand for what lies past the end.
  std::string bytes(uint64_t offset, size_t count) {
    std::string read(count, '\0');
    stream_.clear();
    stream_.seekg(std::streamoff(offset)).read(read.data(), std::streamsize(count));
    return read;
  }

  uint64_t number(uint64_t offset, size_t count, std::endian order = std::endian::big) {
    std::string digits = bytes(offset, count);
    if (order == std::endian::little)
      std::ranges::reverse(digits);
    uint64_t value = 0;
    for (const char digit : digits)
      value = value << 8 | uint8_t(digit);
    return value;
  }

 private:
  std::ifstream stream_;
  uint64_t size_;
};

/// A box of ISO/IEC 14496-12.
struct IsoBox {
  std::string type;
  uint64_t begin;  ///< Of its content.
  uint64_t end;
};

std::vector<IsoBox> boxesIn(File& file, const IsoBox& parent) {
  std::vector<IsoBox> boxes;
  const uint64_t end = std::min(parent.end, file.size());
  for (uint64_t at = parent.begin; at + 8 <= end && boxes.size() < kMostParts;) {
    const bool large = file.number(at, 4) == 1;
    const uint64_t size = large ? file.number(at + 8, 8) : file.number(at, 4);
    if (size < 8 || size > INT64_MAX)
      break;
    boxes.push_back({file.bytes(at + 4, 4), at + (large ? 16 : 8), at + size});
    at += size;
  }
  return boxes;
}

std::vector<IsoBox> boxesAt(File& file, std::initializer_list<const char*> path) {
  std::vector<IsoBox> found{{"", 0, file.size()}};
  for (const char* type : path) {
    std::vector<IsoBox> inner;
    for (const IsoBox& parent : found) {
      std::ranges::copy_if(boxesIn(file, parent), std::back_inserter(inner),
                           [&](const IsoBox& box) { return box.type == type; });
    }
    found = std::move(inner);
  }
  return found;
}

/// Phones append trailers that are no boxes, so only those that hold the film count.
uint64_t isoEnd(File& file) {
  uint64_t end = 0;
  for (const IsoBox& box : boxesIn(file, {"", 0, file.size()})) {
    if (box.type == "mdat" || box.type == "moov" || box.type == "moof")
      end = box.end;
  }
  return end;
}

std::vector<std::string> isoExtras(File& file) {
  bool timecode = false;
  bool data = false;
  for (const IsoBox& handler : boxesAt(file, {"moov", "trak", "mdia", "hdlr"})) {
    const std::string type = file.bytes(handler.begin + 8, 4);
    timecode |= type == "tmcd";
    data |= type == "meta" || type == "camm" || type == "data";
  }
  std::vector<std::string> extras;
  if (timecode)
    extras.emplace_back("the timecode");
  if (data)
    extras.emplace_back("the data tracks");
  if (!boxesAt(file, {"moov", "udta", "chpl"}).empty() ||
      !boxesAt(file, {"moov", "trak", "tref", "chap"}).empty())
    extras.emplace_back("the chapters");
  return extras;
}

/// The end of the segment, which follows the EBML header. Each has an id of four bytes, and then a
/// size whose leading zeros give its own length.
uint64_t matroskaEnd(File& file) {
  uint64_t at = 0;
  for (int element = 0; element < 2; ++element) {
    const int length = std::countl_zero(uint8_t(file.number(at + 4, 1) | 1)) + 1;
    const uint64_t unknown = (uint64_t(1) << 7 * length) - 1;
    const uint64_t size = file.number(at + 4, length) & unknown;
    if (size == unknown)
      return 0;
    at += 4 + length + size;
  }
  return at;
}

/// A long file is a run of RIFF chunks.
uint64_t aviEnd(File& file) {
  uint64_t at = 0;
  for (int part = 0; part < kMostParts && file.bytes(at, 4) == "RIFF"; ++part) {
    const uint64_t size = file.number(at + 4, 4, std::endian::little);
    if (size == UINT32_MAX)
      return 0;
    at += 8 + size;
  }
  return at;
}

/// The header partition gives the place of the footer, after a key and a BER length.
uint64_t mxfEnd(File& file) {
  const uint64_t length = file.number(16, 1);
  return file.number(17 + (length & 0x80 ? length & 0x7F : 0) + 24, 8);
}

}  // namespace

FileLayout readLayout(const std::filesystem::path& path) {
  File file(path);
  FileLayout layout;
  uint64_t end = 0;
  const std::string start = file.bytes(0, 4);
  const std::string type = file.bytes(4, 4);
  if (type == "ftyp" || type == "moov" || type == "mdat" || type == "wide") {
    end = isoEnd(file);
    layout.extras = isoExtras(file);
  } else if (start == "\x1A\x45\xDF\xA3") {
    end = matroskaEnd(file);
  } else if (start == "RIFF") {
    end = aviEnd(file);
  } else if (start == "\x06\x0E\x2B\x34") {
    end = mxfEnd(file);
    layout.extras = {"the timecode"};
  }
  if (end > file.size())
    layout.share = double(file.size()) / double(end);
  return layout;
}

}  // namespace spot::command
