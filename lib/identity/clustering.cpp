// SPDX-License-Identifier: LGPL-2.1-or-later
#include "identity/clustering.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace spot::identity {
namespace {

struct Cluster {
  Embedding sum;
  std::vector<std::size_t> members;
  std::set<std::size_t> apart{};  ///< The keys of other clusters.
};

using Clusters = std::map<std::size_t, Cluster>;

/// The mean cosine of all pairs is the product of the means.
float linkage(const Cluster& a, const Cluster& b) {
  return similarity(a.sum, b.sum) / float(a.members.size() * b.members.size());
}

/// Of equals the lowest, which keeps a chain from going round.
std::optional<std::size_t> nearestTo(std::size_t key, const Clusters& clusters, float least) {
  const Cluster& own = clusters.at(key);
  std::optional<std::size_t> nearest;
  for (const auto& [otherKey, other] : clusters) {
    if (const float value = linkage(own, other);
        value > least && otherKey != key && !own.apart.contains(otherKey)) {
      least = value;
      nearest = otherKey;
    }
  }
  return nearest;
}

void merge(std::size_t from, std::size_t into, Clusters& clusters) {
  const Cluster gone = std::move(clusters.extract(from).mapped());
  Cluster& kept = clusters.at(into);
  kept.sum.add(gone.sum);
  kept.members.insert(kept.members.end(), gone.members.begin(), gone.members.end());
  for (const std::size_t key : gone.apart) {
    if (const auto other = clusters.find(key); other != clusters.end()) {
      kept.apart.insert(key);
      other->second.apart.insert(into);
    }
  }
}

}  // namespace

// By a chain of nearest neighbours, whose last two are merged once each is the other's.
std::vector<std::vector<std::size_t>> clusterFaces(
    std::span<const Embedding> faces, std::span<const std::pair<std::size_t, std::size_t>> apart,
    float least) {
  Clusters open;
  for (std::size_t i = 0; i < faces.size(); ++i)
    open.emplace(i, Cluster{faces[i], {i}});
  for (const auto& [a, b] : apart) {
    open.at(a).apart.insert(b);
    open.at(b).apart.insert(a);
  }

  std::vector<std::vector<std::size_t>> finished;
  std::vector<std::size_t> chain;
  while (!open.empty()) {
    if (chain.empty())
      chain.push_back(open.begin()->first);
    const std::size_t last = chain.back();
    const std::optional<std::size_t> nearest = nearestTo(last, open, least);
    if (!nearest) {
      finished.push_back(std::move(open.extract(last).mapped().members));
      chain.pop_back();
    } else if (const auto link = std::ranges::find(chain, *nearest); link != chain.end()) {
      chain.erase(link, chain.end());
      merge(last, *nearest, open);
    } else {
      chain.push_back(*nearest);
    }
  }
  return finished;
}

}  // namespace spot::identity
