// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "identity/alignment.h"
#include "identity/embedding.h"
#include "network/runner.h"

namespace spot::identity {

inline constexpr char kEmbeddingModel[] = "face-reidentification-retail-0095.xml";

/// Makes the embedding of one face at a time, in as many parts as the caller likes.
class Embedder {
 public:
  /// Throws Error if the model is missing or damaged.
  Embedder();

  /// Copies the face, so the picture need not last.
  void start(const Picture& picture, const Landmarks& landmarks);
  /// Does about `share` more of one embedding's work, and gives the share that it did.
  double advance(double share);
  bool finished() const { return runner_.finished(); }
  /// Normalized. Valid once it has finished.
  Embedding result() const;

  /// All of that at once.
  Embedding embed(const Picture& picture, const Landmarks& landmarks);

 private:
  network::Runner runner_;
  AlignedFace face_;
};

}  // namespace spot::identity
