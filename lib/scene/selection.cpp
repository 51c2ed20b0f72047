// SPDX-License-Identifier: LGPL-2.1-or-later
#include "scene/selection.h"

#include <algorithm>
#include <utility>

#include "base/box_text.h"
#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"
#include "scene/labels.h"
#include "scene/names.h"

namespace spot {
namespace {

std::vector<TrackId> parseIds(std::string_view text, std::string_view property) {
  std::vector<TrackId> ids;
  for (const std::string_view word : split(text, ",; \t\r\n()[]<>{}\"'")) {
    const std::uint32_t id = parseNumber<std::uint32_t>(word).value_or(0);
    if (id == 0)
      throw Error(Error::Kind::Setting,
                  std::string(property) + ": " + quoted(word) +
                      " is not an id. Write whole numbers from 1, as in \"2,5\".");
    ids.push_back(TrackId(id));
  }
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

Selection::Selection(std::string_view ids, std::string_view labels, std::string_view sparedIds,
                     NameList names, NameList sparedNames)
    : ids_(parseIds(ids, "ids")),
      sparedIds_(parseIds(sparedIds, "spare-ids")),
      labels_(parseLabels(labels)),
      names_(std::move(names)),
      sparedNames_(std::move(sparedNames)) {}

bool Selection::contains(const Scene& scene, const Object& object) const {
  return allowsLabel(object.label) && chooses(scene, object) && !spares(scene, object);
}

bool Selection::chooses(const Scene& scene, const Object& object) const {
  const auto listed = [&](const Object& one) { return choosesId(one.id) || choosesName(one.name); };
  const auto namedPart = [&](const Object& part) {
    const Object* whole = parentOf(scene, part);
    return whole && *whole == object && choosesName(part.name);
  };
  const Object* parent = parentOf(scene, object);
  return choosesAll() || listed(object) || (parent && listed(*parent)) ||
         (choosesByName() && std::ranges::any_of(scene.objects, namedPart));
}

bool Selection::spares(const Scene& scene, const Object& object) const {
  const Object* parent = parentOf(scene, object);
  return sparesId(object.id) || (parent && sparesId(parent->id)) ||
         (!sparedNames_.empty() && sparesName(identifiedBy(scene, object).name));
}

bool Selection::choosesId(TrackId id) const { return std::ranges::binary_search(ids_, id); }
bool Selection::sparesId(TrackId id) const { return std::ranges::binary_search(sparedIds_, id); }

bool Selection::allowsLabel(std::string_view label) const {
  return labels_.empty() || std::ranges::find(labels_, lowered(label)) != labels_.end();
}

bool Selection::allowsKindOf(std::string_view label) const {
  return labels_.empty() ||
         std::ranges::any_of(labels_, [own = lowered(label)](const auto& wanted) {
           return confusable(wanted, own);
         });
}

std::vector<Object> Selection::shownIn(const Scene& scene) const {
  const bool anyIdentified = std::ranges::any_of(scene.objects, isIdentified);
  std::vector<Object> shown;
  for (const Object& object : scene.objects) {
    if (object.state != ObjectState::Confirmed || !wellFormed(object.box) ||
        intersection(object.box, BoxF::of(scene.size)).empty() || !contains(scene, object))
      continue;
    const Object& face = anyIdentified ? identifiedBy(scene, object) : object;
    shown.push_back(object);
    shown.back().person = face.person;
    shown.back().name = face.name;
  }
  return shown;
}

}  // namespace spot
