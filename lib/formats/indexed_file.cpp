// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/indexed_file.h"

#include <algorithm>
#include <tuple>

#include "base/error.h"
#include "scene/placement.h"

namespace spot::formats {

void IndexedFile::load() {
  LineReader lines(*input_);
  try {
    while (const std::optional<Line> line = lines.next()) {
      try {
        add(*line);
      } catch (const CutOff& damage) {
        const std::int64_t number = lines.number();
        if (entries_.empty() || lines.next())
          throw damage.in(name_, number);
        cutOff_ = true;
        warn("line " + std::to_string(number) + ", the last, is cut off and was left out.");
      }
    }
  } catch (const Damage& damage) {
    throw damage.in(name_, lines.number());
  }
  std::ranges::sort(entries_, {},
                    [](const Entry& e) { return std::tuple(e.key, e.frame, e.offset); });
  finish();
}

void IndexedFile::addEntry(std::int64_t key, const Line& line, bool cut, std::int64_t frame) {
  entries_.push_back(
      {key, line.offset, std::uint32_t(line.text.size()), cut, std::uint32_t(frame)});
}

std::string_view IndexedFile::read(const Entry& entry) {
  text_.resize(entry.length);
  input_->clear();
  if (!input_->seekg(entry.offset).read(text_.data(), entry.length))
    throw Damage("it is shorter");
  return text_;
}

std::optional<Scene> IndexedFile::sceneAt(const Playhead& playhead) {
  std::optional<Scene> scene;
  try {
    scene = find(playhead);
  } catch (const Damage&) {
    throw Error(
        Error::Kind::File,
        name_ + " was rewritten while it played. Save it under a new name, and set location.");
  }
  if (!scene)
    return scene;
  for (Object& object : scene->objects)
    object.origin = ObjectOrigin::Imported;
  const Size from = scene->size.empty() ? playhead.size : scene->size;
  moveScene(*scene, playhead.size,
            [&](const BoxF& box) { return rescaled(box, from, playhead.size); });
  for (LabelCoverage& searched : scene->coverage.labels) {
    if (searched.lag == Duration::zero())
      searched.areas = {BoxF::of(playhead.size)};
  }
  clipScene(*scene);
  return scene;
}

}  // namespace spot::formats
