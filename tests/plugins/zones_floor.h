// SPDX-License-Identifier: LGPL-2.1-or-later
// Made-up walkers on a floor with a door and a gate, for the tests of spotzones.
#pragma once

#include <string>
#include <vector>

#include "made_up_objects.h"

namespace spot::test {

using Lines = std::vector<std::string>;

inline const std::string kDoor = "spotzones zones=door:100,100,200,100,200,240,100,240 ";
inline const std::string kGate = "spotzones lines=gate:160,220,160,100 ";

/// 120 high, so the margin is 12.
inline Object walker(PointF feet, int id = 1, ObjectState state = ObjectState::Confirmed) {
  return {{feet.x - 15, feet.y - 120, 30, 120}, "person", 1, TrackId(id), -1, state};
}

inline std::string field(const GstStructure* message, const char* name) {
  const GValue* value = gst_structure_get_value(message, name);
  g_autofree gchar* text =
      G_VALUE_HOLDS_STRING(value) ? g_value_dup_string(value) : gst_value_serialize(value);
  return text;
}

class Floor : public Harness {
 public:
  explicit Floor(const std::string& line) : Harness(line, kGrayCanvas) {}

  BufferPtr show(const std::vector<Object>& objects, int frames = 1) {
    BufferPtr last;
    for (int frame = 0; frame < frames; ++frame) {
      push(blankBuffer(kGrayCanvas), sceneWith(objects));
      last = pull();
    }
    return last;
  }

  /// A frame for each place.
  void walk(const std::vector<float>& xs, float y = 200) {
    for (const float x : xs)
      show({walker({x, y})});
  }

  /// The fields of the messages so far.
  Lines said(const char* name, const std::vector<const char*>& fields) {
    Lines lines;
    for (const GstStructure* message : messages(name)) {
      std::string& line = lines.emplace_back();
      for (const char* key : fields)
        line += (key == fields.front() ? "" : " ") + field(message, key);
    }
    return lines;
  }
  Lines events() { return said("spot-zone", {"type", "id"}); }
  Lines crossings() { return said("spot-zone", {"direction"}); }
  std::string totals() { return said("spot-count", {"in", "out"}).back(); }
};

}  // namespace spot::test
