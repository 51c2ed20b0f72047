// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/binary_file.h"

#include <algorithm>

#include "base/error.h"

namespace spot::command {

BinaryFile::BinaryFile(const std::filesystem::path& path, std::ios::openmode mode)
    : stream_(path, mode | std::ios::binary), size_(std::filesystem::file_size(path)) {}

std::string BinaryFile::bytes(uint64_t offset, size_t count) {
  std::string read(count, '\0');
  stream_.seekg(std::streamoff(offset)).read(read.data(), std::streamsize(count));
  stream_.clear();
  return read;
}

uint64_t BinaryFile::number(uint64_t offset, size_t count, std::endian order) {
  std::string digits = bytes(offset, count);
  if (order == std::endian::little)
    std::ranges::reverse(digits);
  uint64_t value = 0;
  for (const char digit : digits)
    value = value << 8 | uint8_t(digit);
  return value;
}

void BinaryFile::setNumber(IsoField field, uint64_t value) {
  stream_.seekp(std::streamoff(field.offset));
  while (field.size-- > 0)
    stream_.put(char(value >> 8 * field.size));
  if (!stream_.flush())
    throw Error(Error::Kind::File, "Cannot finish the output's headers. Check the disk.");
}

std::vector<IsoBox> BinaryFile::boxesIn(const IsoBox& parent) {
  std::vector<IsoBox> boxes;
  const uint64_t end = std::min(parent.end, size_);
  for (uint64_t at = parent.begin; at + 8 <= end && boxes.size() < kMostParts;) {
    const bool large = number(at, 4) == 1;
    const uint64_t size = large ? number(at + 8, 8) : number(at, 4);
    if (size < 8 || size > INT64_MAX)
      break;
    boxes.push_back({bytes(at + 4, 4), at + (large ? 16 : 8), at + size});
    at += size;
  }
  return boxes;
}

std::vector<IsoBox> BinaryFile::boxesAt(const IsoBox& parent,
                                        std::initializer_list<const char*> path) {
  std::vector<IsoBox> found{parent};
  for (const char* type : path) {
    std::vector<IsoBox> inner;
    for (const IsoBox& outer : found) {
      std::ranges::copy_if(boxesIn(outer), std::back_inserter(inner),
                           [&](const IsoBox& box) { return box.type == type; });
    }
    found = std::move(inner);
  }
  return found;
}

IsoField BinaryFile::timeIn(const IsoBox& box, size_t times, size_t words) {
  const size_t size = number(box.begin, 1) == 1 ? 8 : 4;
  return {box.begin + 4 + times * size + words * 4, size};
}

}  // namespace spot::command
