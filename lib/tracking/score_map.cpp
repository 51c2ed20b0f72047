// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/score_map.h"

#include <numeric>

namespace spot::tracking {
namespace {

/// The top of the bell through three scores, in nodes from the middle one.
float peakOffset(float before, float middle, float after) {
  if (middle <= 0)
    return 0;
  // The floor keeps the logarithm of a steep flank from deciding the answer.
  const auto drop = [middle](float score) { return -std::log(std::max(score / middle, 0.05F)); };
  const float left = drop(before);
  const float right = drop(after);
  return left + right > 1e-6F ? std::clamp((left - right) / (2 * (left + right)), -0.5F, 0.5F) : 0;
}

}  // namespace

void ScoreMap::place(PointF center, PointF pitch, int side) {
  const float half = float(side - 1) / 2;
  origin_ = {center.x - half * pitch.x, center.y - half * pitch.y};
  pitch_ = pitch;
  side_ = side;
  scores_.assign(size_t(side) * side, 0);
}

PointF ScoreMap::toGrid(PointF point) const {
  return {(point.x - origin_.x) / pitch_.x, (point.y - origin_.y) / pitch_.y};
}

PointF ScoreMap::toPicture(float x, float y) const {
  return {origin_.x + x * pitch_.x, origin_.y + y * pitch_.y};
}

float ScoreMap::at(PointF point) const {
  const auto [x, y] = toGrid(point);
  if (!(x >= 0 && y >= 0 && x < float(side_ - 1) && y < float(side_ - 1)))
    return 0;
  const int left = int(x);
  const int top = int(y);
  const float across = x - float(left);
  const auto along = [&](const float* scores) {
    return scores[left] + across * (scores[left + 1] - scores[left]);
  };
  const float upper = along(row(top));
  return upper + (y - float(top)) * (along(row(top + 1)) - upper);
}

float ScoreMap::mean() const {
  return std::reduce(scores_.begin(), scores_.end()) / float(scores_.size());
}

PointF ScoreMap::highestNode() const {
  const int index = int(std::ranges::max_element(scores_) - scores_.begin());
  const int y = index / side_;
  return toPicture(float(index % side_), float(y));
}

PointF ScoreMap::peakFrom(PointF point) const {
  const PointF start = toGrid(point);
  const int last = side_ - 2;
  int x = int(std::lround(std::clamp(start.x, 1.0F, float(last))));
  int y = int(std::lround(std::clamp(start.y, 1.0F, float(last))));
  for (int fromX = 0, fromY = 0; fromX != x || fromY != y;) {
    fromX = x;
    fromY = y;
    for (int v = std::max(fromY - 1, 1); v <= std::min(fromY + 1, last); ++v) {
      for (int u = std::max(fromX - 1, 1); u <= std::min(fromX + 1, last); ++u) {
        if (row(v)[u] > row(y)[x]) {
          x = u;
          y = v;
        }
      }
    }
  }
  return toPicture(float(x) + peakOffset(row(y)[x - 1], row(y)[x], row(y)[x + 1]),
                   float(y) + peakOffset(row(y - 1)[x], row(y)[x], row(y + 1)[x]));
}

}  // namespace spot::tracking
