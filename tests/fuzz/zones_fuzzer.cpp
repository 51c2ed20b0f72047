// SPDX-License-Identifier: LGPL-2.1-or-later
#include <cstdint>
#include <cstdlib>

#include "base/error.h"
#include "base/words.h"
#include "zones/rule_text.h"

/// Takes the zones, a bar, and the lines.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    const std::string_view zones = spot::takePiece(text, "|");
    const auto rules = spot::zones::parseRules(zones, spot::takePiece(text, "|"));
    for (const spot::zones::Rule& rule : rules) {
      if (rule.name.empty() || rule.points.size() < 2)
        std::abort();
    }
    spot::zones::checkWithin(rules, {640, 480});
  } catch (const spot::Error&) {
    // Refusing is a right answer.
  }
  return 0;
}
