// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/media/transport_stream.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

namespace spot::command {
namespace {

constexpr size_t kPacketSize = 188;
constexpr char kSyncByte = 0x47;
constexpr char kProgramMap = 2;
/// A map is repeated at least twice a second, so this holds one at up to 60 Mbit/s.
constexpr size_t kBytesSearched = 4 << 20;

/// The low bits of the two bytes at `at`.
size_t field(std::string_view bytes, size_t at, int bits) {
  return (uint8_t(bytes[at]) << 8 | uint8_t(bytes[at + 1])) & ((1 << bits) - 1);
}

/// Empty if it is scrambled.
std::string_view payloadOf(std::string_view packet) {
  const size_t header = packet[3] & 0x20 ? 5 + uint8_t(packet[4]) : 4;
  return packet.substr(packet[3] & 0xC0 ? kPacketSize : std::min(header, kPacketSize));
}

/// Adds nothing while the section is incomplete.
void addStreams(std::string_view section, std::set<size_t>& pids) {
  constexpr size_t kHeader = 12, kEntry = 5, kChecksum = 4;
  if (section.size() < kHeader || section.size() < 3 + field(section, 1, 12))
    return;
  const size_t end = 3 + field(section, 1, 12);
  for (size_t at = kHeader + field(section, 10, 12); at + kEntry + kChecksum <= end;
       at += kEntry + field(section, at + 3, 12))
    pids.insert(field(section, at + 1, 13));
}

}  // namespace

size_t countTransportStreams(BinaryFile& file) {
  // Blu-ray and AVCHD put a time before each packet.
  const size_t prefix =
      file.number(0, 1) == kSyncByte && file.number(kPacketSize, 1) == kSyncByte ? 0 : 4;
  if (file.number(prefix, 1) != kSyncByte)
    return 0;
  const std::string start = file.bytes(0, std::min<uint64_t>(file.size(), kBytesSearched));
  std::map<size_t, std::string> sections;  // By the PID that carries them.
  std::set<size_t> pids;
  for (size_t at = prefix; at + kPacketSize <= start.size() && start[at] == kSyncByte;
       at += prefix + kPacketSize) {
    const std::string_view packet = std::string_view(start).substr(at, kPacketSize);
    std::string_view payload = payloadOf(packet);
    std::string& section = sections[field(packet, 1, 13)];
    if (const bool begins = packet[1] & 0x40; begins && !payload.empty()) {
      payload.remove_prefix(std::min<size_t>(1 + uint8_t(payload[0]), payload.size()));
      section = payload.starts_with(kProgramMap) ? payload : "";
    } else if (!section.empty()) {
      section += payload;
    }
    addStreams(section, pids);
  }
  return pids.size();
}

}  // namespace spot::command
