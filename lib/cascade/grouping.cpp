// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/grouping.h"

#include <cmath>
#include <cstdint>
#include <numeric>
#include <tuple>

namespace spot::cascade {
namespace {

/// How far the edges of two boxes may be apart, as a part of their size, for them to be neighbours.
constexpr double kTolerance = 0.2;

int toleranceOf(int width, int height) { return int(kTolerance * (width + height) * 0.5); }

bool similar(const Box& a, const Box& b) {
  const int most = toleranceOf(std::min(a.width, b.width), std::min(a.height, b.height));
  return std::abs(a.x - b.x) <= most && std::abs(a.y - b.y) <= most &&
         std::abs(a.right() - b.right()) <= most && std::abs(a.bottom() - b.bottom()) <= most;
}

/// The connected sets of similar hits. Each size of box has a grid so fine that the hits in one
/// cell are all similar, so whole cells are joined, and only with cells nearby.
class Clusters {
 public:
  explicit Clusters(std::span<const Hit> hits) : parents_(hits.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (size_t index = 0; index < hits.size(); ++index)
      members_.push_back({keyOf(hits[index].box), hits[index].box, int(index)});
    std::ranges::sort(members_, {}, &Member::key);
    for (const Member& member : members_) {
      if (cells_.empty() || cells_.back().front().key != member.key)
        cells_.emplace_back(&member, 0);
      cells_.back() = {cells_.back().data(), &member + 1};
      join(cells_.back().front().hit, member.hit);
      const Size size{member.box.width, member.box.height};
      if (sizes_.empty() || sizes_.back() != size)
        sizes_.push_back(size);
    }
    auto size = sizes_.begin();
    for (const Cell cell : cells_) {
      const Box& box = cell.front().box;
      size += *size != Size{box.width, box.height};
      const int widest = box.width + 2 * toleranceOf(box.width, box.height);
      for (auto other = size; other != sizes_.end() && other->width <= widest; ++other)
        joinNearby(cell, *other);
    }
  }

  /// The first hit of the set that `hit` is in.
  int firstOf(int hit) {
    while (parents_[hit] != hit)
      hit = parents_[hit] = parents_[parents_[hit]];
    return hit;
  }

 private:
  using Key = std::tuple<int, int, int, int>;  ///< Width, height, and the cell's row and column.

  struct Member {
    Key key;
    Box box;
    int hit;
  };
  using Cell = std::span<const Member>;

  static Key keyOf(const Box& box) {
    const double side = toleranceOf(box.width, box.height) + 1;
    return {box.width, box.height, int(std::floor(box.y / side)), int(std::floor(box.x / side))};
  }

  void join(int a, int b) {
    a = firstOf(a);
    b = firstOf(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  static bool anySimilar(Cell a, Cell b) {
    for (const Member& one : a)
      for (const Member& other : b)
        if (similar(one.box, other.box))
          return true;
    return false;
  }

  void joinNearby(Cell cell, Size size) {
    const auto [width, height, row, column] = cell.front().key;
    const int reach = toleranceOf(width, height);
    const int x = column * (reach + 1);
    const int y = row * (reach + 1);
    Key first = keyOf({x - reach, y - reach, size.width, size.height});
    Key last = keyOf({x + 2 * reach, y + 2 * reach, size.width, size.height});
    const auto keyOfCell = [](Cell other) { return other.front().key; };
    for (const int lastRow = std::get<2>(last); std::get<2>(first) <= lastRow;
         ++std::get<2>(first)) {
      std::get<2>(last) = std::get<2>(first);
      for (auto other = std::ranges::lower_bound(cells_, first, {}, keyOfCell);
           other != cells_.end() && keyOfCell(*other) <= last; ++other)
        if (firstOf(cell.front().hit) != firstOf(other->front().hit) && anySimilar(cell, *other))
          join(cell.front().hit, other->front().hit);
    }
  }

  std::vector<int> parents_;
  std::vector<Member> members_;
  std::vector<Cell> cells_;
  std::vector<Size> sizes_;
};

std::vector<Group> meansOfClusters(std::span<const Hit> hits, int minNeighbors) {
  struct Total {
    BasicBox<std::int64_t> box;
    int count = 0;
    float margin = -INFINITY;
  };
  Clusters clusters(hits);
  std::vector<Total> totals(hits.size());
  for (size_t index = 0; index < hits.size(); ++index) {
    const Box& box = hits[index].box;
    Total& total = totals[clusters.firstOf(int(index))];
    total = {{total.box.x + box.x, total.box.y + box.y, total.box.width + box.width,
              total.box.height + box.height},
             total.count + 1,
             std::max(total.margin, hits[index].margin)};
  }

  std::vector<Group> groups;
  for (const Total& total : totals) {
    if (total.count <= minNeighbors)
      continue;
    const float share = 1.F / float(total.count);
    const auto mean = [&](std::int64_t sum) { return int(std::lrint(float(sum) * share)); };
    groups.push_back(
        {{mean(total.box.x), mean(total.box.y), mean(total.box.width), mean(total.box.height)},
         total.count,
         total.margin});
  }
  return groups;
}

/// Empties the box of each group that is within a stronger one, or is weak and within any.
void dropNested(std::vector<Group>& groups) {
  const std::vector<Group> whole = groups;
  const auto leftOf = [&](int index) { return whole[index].box.x; };
  std::vector<int> byLeft(groups.size());
  std::iota(byLeft.begin(), byLeft.end(), 0);
  std::ranges::sort(byLeft, {}, leftOf);
  for (const Group& outer : whole) {
    const Box reach = outer.box.grown(int(std::lrint(outer.box.width * kTolerance)),
                                      int(std::lrint(outer.box.height * kTolerance)));
    for (auto index = std::ranges::lower_bound(byLeft, reach.x, {}, leftOf);
         index != byLeft.end() && leftOf(*index) < reach.right(); ++index) {
      const Group& inner = whole[*index];
      if (&inner != &outer && intersection(inner.box, reach) == inner.box &&
          (outer.neighbors > std::max(3, inner.neighbors) || inner.neighbors < 3))
        groups[*index].box = {};
    }
  }
}

}  // namespace

std::vector<Group> groupHits(std::span<const Hit> hits, int minNeighbors, Size picture) {
  std::vector<Group> groups;
  if (minNeighbors > 0) {
    groups = meansOfClusters(hits, minNeighbors);
    dropNested(groups);
  } else {
    for (const Hit& hit : hits)
      groups.push_back({hit.box, 1, hit.margin});
  }
  for (Group& group : groups)
    group.box = intersection(group.box, Box::of(picture));
  std::erase_if(groups, [](const Group& group) { return group.box.empty(); });
  return groups;
}

}  // namespace spot::cascade
