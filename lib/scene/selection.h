// SPDX-License-Identifier: LGPL-2.1-or-later
// Which objects an element acts on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/name_list.h"
#include "scene/scene.h"

namespace spot {

/// What the properties `ids`, `labels`, `names`, `spare-ids` and `spare-names` come to.
class Selection {
 public:
  /// Every object.
  Selection() = default;
  /// From lists as users type them. An object is chosen by its id or by its name, and any is if
  /// both lists are empty; an empty list of `labels` rules nothing out. Throws Error if an id is
  /// not a whole number above zero.
  Selection(std::string_view ids, std::string_view labels, std::string_view sparedIds,
            NameList names = {}, NameList sparedNames = {});

  /// Chosen, not spared, and with a label that is allowed.
  bool contains(const Scene& scene, const Object& object) const;
  /// An object's id and name count for its parts too, and a face's name for any body that it is in.
  bool chooses(const Scene& scene, const Object& object) const;
  /// Likewise, so a spared face keeps its eyes; but a body with two faces in it is not spared.
  bool spares(const Scene& scene, const Object& object) const;

  /// Whether it is in the list itself, which an empty list does not make so.
  bool choosesId(TrackId id) const;
  bool sparesId(TrackId id) const;
  bool choosesName(std::string_view name) const { return names_.contains(name); }
  bool sparesName(std::string_view name) const { return sparedNames_.contains(name); }
  bool choosesByName() const { return !names_.empty(); }
  /// No id and no name is listed as chosen.
  bool choosesAll() const { return ids_.empty() && names_.empty(); }
  const NameList& names() const { return names_; }
  const NameList& sparedNames() const { return sparedNames_; }

  /// Whatever the letter case.
  bool allowsLabel(std::string_view label) const;
  /// The same, or one that may be confused with it.
  bool allowsKindOf(std::string_view label) const;
  /// The labels that were asked for; none if any will do.
  const std::vector<std::string>& labels() const { return labels_; }
  /// The selected objects that may be shown: confirmed, with a box that reaches into the frame.
  /// Each has the person and the name that it is identifiedBy().
  std::vector<Object> shownIn(const Scene& scene) const;

 private:
  std::vector<TrackId> ids_;         ///< Sorted.
  std::vector<TrackId> sparedIds_;   ///< Sorted.
  std::vector<std::string> labels_;  ///< In lower case.
  NameList names_;
  NameList sparedNames_;
};

}  // namespace spot
