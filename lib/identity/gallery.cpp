// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/gallery.h"

#include <algorithm>

#include "base/error.h"

namespace spot::identity {
namespace {

constexpr float kLeastMargin = 0.08F;
constexpr float kSameFace = 0.8F;
/// Below that of a good view: the user vouches for a photograph, and may have no other.
constexpr float kLeastQuality = 0.3F;

}  // namespace

void Gallery::add(std::string name, const Embedding& photographs) {
  const Embedding embedding = photographs.normalized();
  for (const Entry& other : entries_) {
    if (similarity(other.embedding, embedding) >= kSameFace) {
      throw Error(Error::Kind::File, "gallery: \"" + other.name + "\" and \"" + name +
                                         "\" have the same face. Remove one, or put all pictures "
                                         "of a person in one folder, called by the name.");
    }
  }
  entries_.push_back({std::move(name), embedding});
}

std::vector<std::string> Gallery::names() const {
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  return names;
}

Gallery::Match Gallery::nearest(const Embedding& face) const {
  Match best;
  float second = -1;
  for (const Entry& entry : entries_) {
    const float value = similarity(entry.embedding, face);
    second = std::max(second, std::min(value, best.similarity));
    if (value > best.similarity)
      best = {&entry, value};
  }
  return best.similarity - second >= kLeastMargin ? best : Match{};
}

Embedding embedPhotograph(const Picture& picture, const std::string& shownAs,
                          LandmarkDetector& landmarks, Embedder& embedder) {
  const auto refusal = [&](const std::string& cause) {
    return Error(Error::Kind::File, shownAs + ' ' + cause);
  };
  const std::string remedy =
      " Give an upright picture of a whole face, from the front, sharp and "
      "at least 40 pixels high.";
  const std::vector<View> views = landmarks.findAll(picture);
  if (views.empty())
    throw refusal("has no face." + remedy);
  if (views.size() > 1)
    throw refusal("has " + std::to_string(views.size()) + " faces. Crop it to one.");
  if (views[0].quality < kLeastQuality)
    throw refusal("has a face that is too small, turned or unclear to recognise." + remedy);
  return embedder.embed(picture, views[0].landmarks);
}

}  // namespace spot::identity
