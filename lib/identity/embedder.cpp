// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/embedder.h"

#include <algorithm>

namespace spot::identity {
namespace {

constexpr Size kInput{AlignedFace::kSide, AlignedFace::kSide};

}  // namespace

Embedder::Embedder()
    : runner_(network::requireModel(kEmbeddingModel, {{kInput.width, Embedding::kLength}})) {}

void Embedder::start(const Picture& picture, const Landmarks& landmarks) {
  face_.take(picture, landmarks);
  runner_.start(BoxF::of(kInput), kInput);
}

double Embedder::advance(double share) {
  const double before = runner_.shareDone();
  runner_.advanceToShare(face_.picture(), before + share);
  return runner_.shareDone() - before;
}

Embedding Embedder::result() const {
  Embedding embedding;
  std::ranges::copy(runner_.heads()[0].cell(0, 0), embedding.values.begin());
  return embedding.normalized();
}

Embedding Embedder::embed(const Picture& picture, const Landmarks& landmarks) {
  start(picture, landmarks);
  advance(1);
  return result();
}

}  // namespace spot::identity
