// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/moving_objects.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace spot::background {
namespace {

using Piece = Regions::Region;

/// Of `leastArea`: smaller regions are noise, not part of an object.
constexpr double kSmallestPiece = 0.125;
/// Bounds the time to compare every piece with every other.
constexpr size_t kMostPieces = 2 * kMostMovingObjects;

struct Columns {
  int left = 0;
  int right = 0;
};

/// Splits a region at the deep valleys of `heights`, its pixels in each column, and trims the low
/// ends off each part.
std::vector<Columns> humpsOf(std::span<const int> heights) {
  constexpr double kValley = 0.6;  // Of the lower hump beside it.
  constexpr double kFoot = 0.15;
  std::vector<Columns> humps;
  const auto addHump = [&](int left, int right, int peak) {
    while (heights[left] < kFoot * peak)
      ++left;
    while (heights[right - 1] < kFoot * peak)
      --right;
    humps.push_back({left, right});
  };

  int start = 0;
  int peak = 0;
  int valley = 0;  // The lowest column since the peak.
  for (int x = 0; x < int(heights.size()); ++x) {
    if (heights[valley] < kValley * std::min(peak, heights[x])) {
      addHump(start, valley, peak);
      start = valley;
      peak = 0;
    }
    if (heights[x] > peak || heights[x] < heights[valley])
      valley = x;
    peak = std::max(peak, heights[x]);
  }
  addHump(start, int(heights.size()), peak);
  return humps;
}

std::vector<Piece> splitRegions(const Regions& regions, double leastArea) {
  struct Split {
    std::vector<int> heights;
    std::vector<Columns> humps;
    size_t firstPiece = 0;
  };
  const std::vector<Piece>& whole = regions.regions();
  std::vector<Split> splits(whole.size());
  for (const Regions::Run& run : regions.runs()) {
    const Piece& region = whole[run.region];
    if (region.area < std::max(leastArea, 1.0))
      continue;
    std::vector<int>& steps = splits[run.region].heights;
    steps.resize(region.box.width + 1);
    ++steps[run.left - region.box.x];
    --steps[run.right - region.box.x];
  }

  std::vector<Piece> pieces;
  for (Split& split : splits) {
    if (split.heights.empty())
      continue;
    split.heights.pop_back();
    std::partial_sum(split.heights.begin(), split.heights.end(), split.heights.begin());
    split.humps = humpsOf(split.heights);
    split.firstPiece = pieces.size();
    pieces.resize(pieces.size() + split.humps.size());
  }

  for (const Regions::Run& run : regions.runs()) {
    const Split& split = splits[run.region];
    const int origin = whole[run.region].box.x;
    auto hump = std::ranges::upper_bound(split.humps, run.left - origin, {}, &Columns::right);
    for (; hump != split.humps.end() && origin + hump->left < run.right; ++hump) {
      const Box part = Box::between(std::max(run.left, origin + hump->left), run.y,
                                    std::min(run.right, origin + hump->right), run.y + 1);
      Piece& piece = pieces[split.firstPiece + (hump - split.humps.begin())];
      piece = {hull(piece.box, part), piece.area + part.width};
    }
  }
  return pieces;
}

void keepLargest(std::vector<Piece>& pieces, double leastArea, size_t most) {
  std::erase_if(pieces, [&](const Piece& piece) { return piece.area < std::max(leastArea, 1.0); });
  std::ranges::stable_sort(pieces, std::greater(), &Piece::area);
  pieces.resize(std::min(pieces.size(), most));
}

/// Each piece joins the first larger one that it `belongs` to.
std::vector<Object> assemble(std::vector<Piece> pieces, double leastArea, auto belongs) {
  keepLargest(pieces, leastArea * kSmallestPiece, kMostPieces);
  std::vector<Piece> wholes;
  for (const Piece& piece : pieces) {
    const auto whole =
        std::ranges::find_if(wholes, [&](const Piece& larger) { return belongs(piece, larger); });
    if (whole == wholes.end())
      wholes.push_back(piece);
    else
      *whole = {hull(whole->box, piece.box), whole->area + piece.area};
  }
  keepLargest(wholes, leastArea, kMostMovingObjects);

  std::vector<Object> objects;
  objects.reserve(wholes.size());
  for (const Piece& whole : wholes)
    objects.push_back({toFloat(whole.box), kMotionLabel, float(whole.area / whole.box.area())});
  return objects;
}

/// Negative where they overlap.
int gapAcross(const Box& a, const Box& b) { return hull(a, b).width - a.width - b.width; }
int gapDown(const Box& a, const Box& b) { return hull(a, b).height - a.height - b.height; }

}  // namespace

std::vector<Object> objectsOfSilhouettes(const Regions& regions, double leastArea) {
  std::vector<Piece> pieces = splitRegions(regions, leastArea * kSmallestPiece);
  const double thinnest = 0.4 * std::sqrt(leastArea);
  std::erase_if(pieces, [&](const Piece& piece) {
    const int length = piece.box.longerSide();
    return piece.area < length * thinnest;
  });
  return assemble(std::move(pieces), leastArea, [](const Piece& piece, const Piece& larger) {
    const Box &a = piece.box, &b = larger.box;
    const Box both = hull(a, b);
    // Two tall pieces, one above the other, are two people; and cars in a lane are further apart.
    const bool oneIsSquat = std::min(a.height, b.height) < 1.2 * both.width;
    const int narrower = std::min(a.width, b.width);
    return oneIsSquat && -gapAcross(a, b) > 0.8 * narrower && gapDown(a, b) < 0.3 * narrower &&
           both.height < 4 * both.width;
  });
}

std::vector<Object> objectsOfChanges(const Regions& regions, double leastArea) {
  return assemble(regions.regions(), leastArea, [](const Piece& piece, const Piece& larger) {
    const Box &a = piece.box, &b = larger.box;
    return std::max(gapAcross(a, b), gapDown(a, b)) < b.longerSide() / 4;
  });
}

}  // namespace spot::background
