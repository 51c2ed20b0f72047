// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace spot::command {

/// A box of an MP4 or QuickTime file (ISO/IEC 14496-12).
struct IsoBox {
  std::string type;
  uint64_t begin;  ///< Of its content.
  uint64_t end;    ///< By its header, so it may lie past the file's.
};

struct IsoField {
  uint64_t offset = 0;
  size_t size = 0;
};

/// For the few fields of a container that GStreamer does not give or take.
class BinaryFile {
 public:
  /// Bounds the time that a damaged file can take.
  static constexpr size_t kMostParts = 1 << 18;

  explicit BinaryFile(const std::filesystem::path& path, std::ios::openmode mode = std::ios::in);

  uint64_t size() const { return size_; }

  /// Zeros stand for what lies past the end.
  std::string bytes(uint64_t offset, size_t count);
  uint64_t number(uint64_t offset, size_t count, std::endian order = std::endian::big);
  uint64_t number(IsoField field) { return number(field.offset, field.size); }
  /// Big-endian. Throws Error.
  void setNumber(IsoField field, uint64_t value);

  IsoBox root() const { return {"", 0, size_}; }
  std::vector<IsoBox> boxesIn(const IsoBox& parent);
  /// Those with each type of `path` in turn, from `parent` down.
  std::vector<IsoBox> boxesAt(const IsoBox& parent, std::initializer_list<const char*> path);

  /// The time in `box` that follows its version and flags, `times` times and `words` other words.
  /// Times take 4 bytes in a box of version 0, and 8 in one of version 1.
  IsoField timeIn(const IsoBox& box, size_t times, size_t words);

 private:
  std::fstream stream_;
  uint64_t size_;
};

}  // namespace spot::command
