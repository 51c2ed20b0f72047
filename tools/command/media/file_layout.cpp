// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/file_layout.h"

#include <algorithm>

#include "command/media/transport_stream.h"

namespace spot::command {
namespace {

/// Phones append trailers that are no boxes, so only those that hold the film count.
uint64_t isoEnd(BinaryFile& file) {
  uint64_t end = 0;
  for (const IsoBox& box : file.boxesIn(file.root())) {
    if (box.type == "mdat" || box.type == "moov" || box.type == "moof")
      end = box.end;
  }
  return end;
}

/// The boxes of that type in the sample entries.
std::vector<IsoBox> videoDescriptions(BinaryFile& file, const char* type) {
  constexpr uint64_t kBeforeEntries = 8;
  constexpr uint64_t kVisualEntrySize = 78;
  std::vector<IsoBox> boxes;
  for (IsoBox table : file.boxesAt(file.root(), {"moov", "trak", "mdia", "minf", "stbl", "stsd"})) {
    table.begin += kBeforeEntries;
    for (IsoBox entry : file.boxesIn(table)) {
      entry.begin += kVisualEntrySize;
      std::ranges::copy(file.boxesAt(entry, {type}), std::back_inserter(boxes));
    }
  }
  return boxes;
}

std::vector<std::string> isoExtras(BinaryFile& file) {
  bool timecode = false;
  bool data = false;
  for (const IsoBox& handler : file.boxesAt(file.root(), {"moov", "trak", "mdia", "hdlr"})) {
    const std::string type = file.bytes(handler.begin + 8, 4);
    timecode |= type == "tmcd";
    data |= type == "meta" || type == "camm" || type == "data";
  }
  std::vector<std::string> extras;
  if (timecode)
    extras.emplace_back("the timecode");
  if (data)
    extras.emplace_back("the data tracks");
  if (!file.boxesAt(file.root(), {"moov", "udta", "chpl"}).empty() ||
      !file.boxesAt(file.root(), {"moov", "trak", "tref", "chap"}).empty())
    extras.emplace_back("the chapters");
  if (!videoDescriptions(file, "dvvC").empty() || !videoDescriptions(file, "dvcC").empty())
    extras.emplace_back("the Dolby Vision data");
  return extras;
}

bool isoFullRange(BinaryFile& file) {
  for (const IsoBox& color : videoDescriptions(file, "colr")) {
    if (file.bytes(color.begin, 4) == "nclx")
      return file.number(color.begin + 10, 1) & 0x80;
  }
  return false;
}

IsoField isoDuration(BinaryFile& file) {
  const std::vector<IsoBox> headers = file.boxesAt(file.root(), {"moov", "mvhd"});
  const bool edited = !file.boxesAt(file.root(), {"moov", "trak", "edts"}).empty();
  return edited && !headers.empty() ? file.timeIn(headers.front(), 2, 1) : IsoField{};
}

/// The end of the segment, which follows the EBML header. Each has an id of four bytes, and then a
/// size whose leading zeros give its own length.
uint64_t matroskaEnd(BinaryFile& file) {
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
uint64_t aviEnd(BinaryFile& file) {
  uint64_t at = 0;
  for (size_t part = 0; part < BinaryFile::kMostParts && file.bytes(at, 4) == "RIFF"; ++part) {
    const uint64_t size = file.number(at + 4, 4, std::endian::little);
    if (size == UINT32_MAX)
      return 0;
    at += 8 + size;
  }
  return at;
}

/// The header partition gives the place of the footer, after a key and a BER length.
uint64_t mxfEnd(BinaryFile& file) {
  const uint64_t length = file.number(16, 1);
  return file.number(17 + (length & 0x80 ? length & 0x7F : 0) + 24, 8);
}

}  // namespace

FileLayout readLayout(const std::filesystem::path& path) {
  BinaryFile file(path);
  FileLayout layout;
  uint64_t end = 0;
  const std::string start = file.bytes(0, 4);
  const std::string type = file.bytes(4, 4);
  if (type == "ftyp" || type == "moov" || type == "mdat" || type == "wide") {
    end = isoEnd(file);
    layout.extras = isoExtras(file);
    layout.fullRange = isoFullRange(file);
    layout.duration = isoDuration(file);
  } else if (start == "\x1A\x45\xDF\xA3") {
    end = matroskaEnd(file);
    layout.isMatroska = true;
  } else if (start == "RIFF") {
    end = aviEnd(file);
  } else if (start == "\x06\x0E\x2B\x34") {
    end = mxfEnd(file);
    layout.extras = {"the timecode"};
  } else {
    layout.listedStreams = countTransportStreams(file);
  }
  if (end > file.size())
    layout.share = double(file.size()) / double(end);
  return layout;
}

}  // namespace spot::command
