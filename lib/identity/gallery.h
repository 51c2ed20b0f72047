// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

#include "identity/embedder.h"
#include "identity/landmark_detector.h"

namespace spot::identity {

/// Names, each with the mean embedding of its photographs.
class Gallery {
 public:
  struct Entry {
    std::string name;
    Embedding embedding;
  };

  struct Match {
    const Entry* entry = nullptr;
    float similarity = -1;
  };

  /// Throws Error if another name has the same face, since then neither could be given.
  void add(std::string name, const Embedding& photographs);

  std::vector<std::string> names() const;
  /// No entry if another is nearly as near.
  Match nearest(const Embedding& face) const;

 private:
  std::vector<Entry> entries_;
};

/// Of the one face in a picture. Throws Error, which names the picture as `shownAs`, if it has
/// none, several, or a poor one.
Embedding embedPhotograph(const Picture& picture, const std::string& shownAs,
                          LandmarkDetector& landmarks, Embedder& embedder);

}  // namespace spot::identity
