// SPDX-License-Identifier: LGPL-2.1-or-later
// What to look for: the `cascades` property.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cascade/scanner.h"
#include "scene/labels.h"

namespace spot::cascade_detector {

using cascade::Cascade;
using cascade::Hit;
using cascade::Level;
using cascade::ScanJob;
using cascade::Scanner;

inline constexpr int kMostCascades = 64;

/// The list that finds faces best with verification, and that its weights are fitted to.
inline constexpr char kFaceCascades[] =
    "frontalface_alt2,profileface:both,"
    "frontalface_alt:mirrored:opinion,lbpcascade_frontalface_improved:opinion";

/// One entry of a list: `[label=]name-or-path[:mirrored|:both][:in=label][:opinion]`.
struct CascadeEntry {
  std::string source;
  std::string label;
  std::string parent;     ///< The label of the objects to look inside; empty for the whole picture.
  bool plain = true;      ///< Run it as it is.
  bool mirrored = false;  ///< Run its mirror image.
  bool verifier = false;  ///< It only verifies what others have found.

  bool operator==(const CascadeEntry&) const = default;
};

/// Entries are parted by commas, semicolons or line ends. A missing label is made from the
/// cascade's name. Throws Error.
std::vector<CascadeEntry> parseCascadeList(std::string_view text);

/// How a cascade's window lies on its object, and what a hit is worth, beside other cascades for
/// the same object. Only verification uses it.
struct Framing {
  float size = 1;  ///< The object's mean side over the window's.
  PointF shift{};  ///< From the window's centre to the object's, in the window's mean sides.
  float weight = 1;
};

/// One cascade of a class, such as the mirrored profile.
struct Variant {
  Cascade cascade;
  bool verifier = false;
  Framing framing;

  /// The box, with the proportions of `shape`, of the object that a hit in `window` shows.
  BoxF objectIn(const BoxF& window, Size shape) const;
};

/// All the cascades of one label. What they find at one place is one object.
struct ObjectClass {
  std::string label;
  std::string parent;
  std::vector<Variant> variants;

  /// Null if the cascade is another class's.
  const Variant* variantOf(const Cascade* cascade) const;
  /// That of the first cascade that does the finding.
  Size window() const;
  /// Verification then weighs what is known of skin and bodies too.
  bool isFace() const { return label == kFaceLabel; }
};

/// Loads a list. A class comes after the class that it is looked for in. Throws Error.
std::vector<ObjectClass> loadClasses(std::string_view text);

}  // namespace spot::cascade_detector
