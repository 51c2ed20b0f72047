// SPDX-License-Identifier: LGPL-2.1-or-later
#include "redaction/exemptions.h"

#include <algorithm>
#include <utility>

#include "scene/names.h"

namespace spot::redaction {
namespace {

bool identified(const auto& one) { return one.person != PersonId::None || !one.name.empty(); }

bool contradicts(const Object& object, const Exemptions::Stretch& stretch) {
  return identified(object) && identified(stretch) &&
         (object.person != stretch.person ||
          (object.person == PersonId::None && object.name != stretch.name));
}

}  // namespace

Exemptions::Stretches Exemptions::observe(const Scene& scene) {
  Stretches stretches;
  std::map<TrackId, std::shared_ptr<Stretch>> going;
  for (const Object& object : scene.objects) {
    if (object.id == TrackId::None || object.state == ObjectState::Lost) {
      stretches.emplace_back();
      continue;
    }
    // A user's target can outlast a dissolve, and may then be on someone else.
    const bool broken = scene.cut && object.origin != ObjectOrigin::Imported;
    std::shared_ptr<Stretch> stretch = broken ? nullptr : current_[object.id];
    if (stretch && contradicts(object, *stretch))
      std::exchange(stretch, nullptr)->trusted = false;
    if (!stretch)
      stretch = std::make_shared<Stretch>();
    if (identified(object))
      *stretch = {object.person, object.name};
    stretch->trusted = identified(object);
    stretches.push_back(going[object.id] = stretch);
  }
  current_ = std::move(going);
  return stretches;
}

TrackId Exemptions::sparingId(TrackId id, const std::shared_ptr<const Stretch>& stretch,
                              const Selection& selection) {
  if (!stretch)
    return TrackId::None;
  const bool doubted = identified(*stretch) && !stretch->trusted;
  if (selection.sparesId(id) && granted_.try_emplace(id, stretch).first->second == stretch)
    return doubted ? TrackId::None : id;
  const auto samePerson = std::ranges::find_if(granted_, [&](const auto& grant) {
    return stretch->person != PersonId::None && grant.second->person == stretch->person;
  });
  return doubted || samePerson == granted_.end() ? TrackId::None : samePerson->first;
}

std::vector<Treatment> Exemptions::treatmentsOf(const Scene& scene, const Stretches& stretches,
                                                const Selection& selection, bool mixed) {
  std::erase_if(granted_, [&](const auto& grant) { return !selection.sparesId(grant.first); });
  Scene known;
  known.objects = scene.objects;
  for (size_t index = 0; index < stretches.size(); ++index) {
    Object& object = known.objects[index];
    const bool trusted = stretches[index] && stretches[index]->trusted;
    if (object.id != TrackId::None) {
      object.person = trusted ? stretches[index]->person : PersonId::None;
      object.name = trusted ? stretches[index]->name : std::string();
    }
  }
  Scene exempt = known;
  for (size_t index = 0; index < stretches.size(); ++index)
    exempt.objects[index].id = sparingId(scene.objects[index].id, stretches[index], selection);

  std::vector<Treatment> treatments;
  for (size_t index = 0; index < stretches.size(); ++index) {
    const Object& object = known.objects[index];
    // Until a face is known to be someone else's, it may be one of those named.
    const bool chosen = selection.chooses(known, object) ||
                        (selection.choosesByName() && object.origin != ObjectOrigin::Imported &&
                         (mixed || !identified(identifiedBy(known, object))));
    if (!mixed && selection.spares(exempt, exempt.objects[index]))
      treatments.push_back(Treatment::Spare);
    else if (chosen && selection.allowsKindOf(object.label))
      treatments.push_back(Treatment::Hide);
    else
      treatments.push_back(Treatment::Ignore);
  }
  return treatments;
}

}  // namespace spot::redaction
