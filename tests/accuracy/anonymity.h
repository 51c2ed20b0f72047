// SPDX-License-Identifier: LGPL-2.1-or-later
// Attacks the faces that spoteffect has hidden with the networks that spotidentify runs.
#pragma once

#include <string>
#include <vector>

#include "identity/embedder.h"
#include "identity/landmark_detector.h"
#include "support/footage.h"

namespace spot::test {

/// One face, before and after.
struct AttackedFace {
  identity::Embedding clear;
  /// Aligned by the landmarks of the clear face, which no real attacker has.
  identity::Embedding hidden;
  bool located = false;  ///< Whether spotidentify gets landmarks in it when it is told the box.
};

class Attacker {
 public:
  /// The faces of `frame` that are good enough to be a gallery's photograph.
  std::vector<identity::View> facesIn(const OwnedFrame& frame);
  /// Hides those faces by `line`, which ends with spoteffect.
  std::vector<AttackedFace> attack(const OwnedFrame& frame,
                                   const std::vector<identity::View>& faces,
                                   const std::string& line);

 private:
  identity::LandmarkDetector finder_;
  identity::Embedder embedder_;
};

/// Each hidden face is compared with every clear one. Its owner's photograph is the very picture
/// that it was hidden in, and a stranger is one whose clear face is unlike the owner's.
struct AnonymityScore {
  double located = 0;   ///< A share of the faces, as are the next two.
  double named = 0;     ///< As like its owner as spotidentify needs for a name.
  double misnamed = 0;  ///< As like some stranger.
  double owner = 0;     ///< The mean cosine.
  double stranger = 0;  ///< The same.
  double auc = 0;       ///< How often the owner is nearer than a stranger. Chance is 0.5.
  double first = 0;     ///< How often the owner is nearer than all of them.
};

AnonymityScore scoreAnonymity(const std::vector<AttackedFace>& faces);

}  // namespace spot::test
