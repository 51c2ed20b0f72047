// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/selection.h"

#include <algorithm>
#include <charconv>

#include "base/box_text.h"
#include "base/error.h"
#include "base/words.h"

namespace spot {
namespace {

std::vector<TrackId> parseIds(std::string_view text, std::string_view property) {
  std::vector<TrackId> ids;
  for (std::string_view word; !(word = takePiece(text, ",; \t\r\n()[]<>{}\"'")).empty();) {
    const char* const end = word.data() + word.size();
    std::uint32_t id = 0;
    const auto [stop, error] = std::from_chars(word.data(), end, id);
    if (error != std::errc() || stop != end || id == 0)
      throw Error(Error::Kind::Setting,
                  std::string(property) + ": " + quoted(word) +
                      " is not an id. Write whole numbers from 1, as in \"2,5\".");
    ids.push_back(TrackId(id));
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

std::vector<std::string> parseLabels(std::string_view text) {
  constexpr std::string_view kAround = " \t\"'";
  text = withoutByteOrderMark(text);
  std::vector<std::string> labels;
  for (std::string_view label; !(label = takePiece(text, ",;\r\n")).empty();) {
    if (const size_t first = label.find_first_not_of(kAround); first != label.npos)
      labels.push_back(lowered(label.substr(first, label.find_last_not_of(kAround) + 1 - first)));
  }
  return labels;
}

Selection::Selection(std::string_view ids, std::string_view labels, std::string_view sparedIds)
    : ids_(parseIds(ids, "ids")),
      sparedIds_(parseIds(sparedIds, "spare-ids")),
      labels_(parseLabels(labels)) {}

bool Selection::contains(const Scene& scene, const Object& object) const {
  const bool isPart = object.parent >= 0 && size_t(object.parent) < scene.objects.size();
  const auto listedIn = [&](const std::vector<TrackId>& ids) {
    return std::ranges::binary_search(ids, object.id) ||
           (isPart && std::ranges::binary_search(ids, scene.objects[object.parent].id));
  };
  return (ids_.empty() || listedIn(ids_)) && !listedIn(sparedIds_) && allowsLabel(object.label);
}

bool Selection::allowsLabel(std::string_view label) const {
  return labels_.empty() || std::ranges::find(labels_, lowered(label)) != labels_.end();
}

std::vector<Object> Selection::shownIn(const Scene& scene) const {
  std::vector<Object> shown;
  for (const Object& object : scene.objects) {
    if (object.state == ObjectState::Confirmed && wellFormed(object.box) &&
        !intersection(object.box, BoxF::of(scene.size)).empty() && contains(scene, object))
      shown.push_back(object);
  }
  return shown;
}

}  // namespace spot
