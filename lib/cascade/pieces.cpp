// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/pieces.h"

#include <algorithm>
#include <optional>
#include <span>

namespace spot::cascade {
namespace {

/// Boxes with whole weights, upright on a lattice that may itself be tilted.
struct Pattern {
  std::array<Box, 3> boxes{};
  std::array<int, 3> weights{};
  int count = 0;
  bool tilted = false;
  Corner origin{};

  void add(const Box& box, int weight) {
    if (box.empty() || weight == 0)
      return;
    boxes[count] = box;
    weights[count++] = weight;
  }

  /// In the order plus, plus, minus, minus.
  std::array<Corner, 4> cornersOf(int index) const {
    const auto at = [&](int a, int b) {
      return tilted ? Corner{origin.x + a - b, origin.y + a + b}
                    : Corner{origin.x + a, origin.y + b};
    };
    const Box& box = boxes[index];
    return {at(box.x, box.y), at(box.right(), box.bottom()), at(box.right(), box.y),
            at(box.x, box.bottom())};
  }

  Box bounds() const { return hull(hull(boxes[0], boxes[1]), boxes[2]); }

  Pattern within(const Box& area) const {
    Pattern part{.tilted = tilted, .origin = origin};
    for (int i = 0; i < count; ++i)
      part.add(intersection(boxes[i], area), weights[i]);
    return part;
  }

  /// The value's largest magnitude, over 255.
  int mass() const {
    // The area that lies in exactly each subset of the boxes, by inclusion and exclusion.
    std::array<int, 8> areas{};
    std::array<int, 2> masses{};
    for (int subset = (1 << count) - 1; subset > 0; --subset) {
      std::optional<Box> common;
      int weight = 0;
      for (int i = 0; i < count; ++i)
        if (subset >> i & 1) {
          common = intersection(common.value_or(boxes[i]), boxes[i]);
          weight += weights[i];
        }
      areas[subset] = int(common.value_or(Box{}).area());
      for (int larger = subset + 1; larger < 1 << count; ++larger)
        areas[subset] -= (larger & subset) == subset ? areas[larger] : 0;
      masses[weight < 0] += std::abs(weight) * areas[subset];
    }
    return std::max(masses[0], masses[1]) * (tilted ? 2 : 1);
  }
};

/// Boxes share corners, and each shared one saves a load.
class MergedCorners {
 public:
  explicit MergedCorners(const Pattern& pattern) {
    for (int i = 0; i < pattern.count; ++i) {
      const auto corners = pattern.cornersOf(i);
      for (int k = 0; k < 4; ++k) {
        const auto found = std::find(corners_.begin(), corners_.begin() + count_, corners[k]);
        const auto index = found - corners_.begin();
        count_ += index == count_;
        corners_[index] = corners[k];
        weights_[index] += k < 2 ? pattern.weights[i] : -pattern.weights[i];
      }
    }
  }

  /// The piece, if the corners have just these weights.
  std::optional<Piece> as(Shape shape, int factor, std::initializer_list<int> wanted) const {
    Piece piece{.shape = shape, .factor = factor};
    auto left = weights_;
    auto corner = piece.corners.begin();
    for (const int weight : wanted) {
      const auto found = std::ranges::find(left, weight);
      if (found == left.end())
        return {};
      *found = 0;
      *corner++ = corners_[found - left.begin()];
    }
    return left == decltype(left){} ? std::optional(piece) : std::nullopt;
  }

 private:
  std::array<Corner, 12> corners_{};
  std::array<int, 12> weights_{};
  int count_ = 0;
};

std::optional<Piece> pieceOf(const Pattern& pattern) {
  const MergedCorners merged(pattern);
  if (auto piece = merged.as(Shape::TwoBands, 2, {1, 1, -1, -1, 2, -2}))
    return piece;
  for (const int s : {1, -1})
    if (auto piece =
            merged.as(Shape::Chequer, s, {s, s, s, s, -2 * s, -2 * s, -2 * s, -2 * s, 4 * s}))
      return piece;
  if (pattern.count > 2 || (pattern.count == 2 && std::abs(pattern.weights[0]) != 1))
    return {};

  // Corners left at the origin cancel each other.
  Piece piece;
  if (pattern.count == 2) {
    const auto first = pattern.cornersOf(0);
    std::rotate_copy(first.begin(), first.begin() + (pattern.weights[0] < 0 ? 2 : 0), first.end(),
                     piece.corners.begin());
  }
  if (pattern.count > 0) {
    std::ranges::copy(pattern.cornersOf(pattern.count - 1), piece.corners.begin() + 4);
    piece.factor = pattern.weights[pattern.count - 1];
  }
  return piece;
}

std::vector<Pattern> stripsOf(const Pattern& pattern, int most, bool across) {
  const Box all = pattern.bounds();
  const int length = across ? all.height : all.width;
  const int count = std::min(most, length);
  std::vector<Pattern> strips;
  for (int i = 0; i < count; ++i) {
    const int from = length * i / count;
    const int size = length * (i + 1) / count - from;
    strips.push_back(pattern.within(across ? Box{all.x, all.y + from, all.width, size}
                                           : Box{all.x + from, all.y, size, all.height}));
  }
  return strips;
}

/// False if some part of the pattern has none of the shapes.
bool cut(const Pattern& pattern, std::vector<Piece>& pieces) {
  const int mass = pattern.mass();
  if (mass <= kPixelsInPiece) {
    const std::optional<Piece> piece = pieceOf(pattern);
    if (piece)
      pieces.push_back(*piece);
    return piece.has_value();
  }
  // The fewest equal strips that all fit; failing that, the pattern is too wide both ways.
  const int fewest = (mass + kPixelsInPiece - 1) / kPixelsInPiece;
  const auto cutAll = [&](const std::vector<Pattern>& strips) {
    return std::ranges::all_of(strips, [&](const Pattern& strip) { return cut(strip, pieces); });
  };
  const auto fits = [](const Pattern& strip) { return strip.mass() <= kPixelsInPiece; };
  for (int count = fewest; count <= fewest + 2 && fewest <= 16; ++count)
    for (const bool across : {true, false})
      if (const auto strips = stripsOf(pattern, count, across); std::ranges::all_of(strips, fits))
        return cutAll(strips);
  const Box all = pattern.bounds();
  return cutAll(stripsOf(pattern, 2, all.height > all.width));
}

/// The feature as one sum of integers, if OpenCV's floats compute that without rounding.
std::optional<Pattern> wholePattern(const Feature& feature) {
  // Under three such weights, one cell of the lattice still fits a piece.
  constexpr float kHeaviest = 16;
  const Box& first = feature.boxes.front().box;
  Pattern pattern{.tilted = feature.tilted, .origin = {first.x, first.y}};
  double largest = 0;
  for (const auto& [box, weight] : feature.boxes) {
    const int dx = box.x - first.x;
    const int dy = box.y - first.y;
    largest += std::abs(weight) * box.area() * (feature.tilted ? 2 : 1) * 255;
    if (weight != std::floor(weight) || std::abs(weight) > kHeaviest || largest > 1 << 24 ||
        (feature.tilted && (dx + dy) % 2 != 0))
      return {};
    pattern.add(feature.tilted ? Box{(dy + dx) / 2, (dy - dx) / 2, box.width, box.height}
                               : Box{dx, dy, box.width, box.height},
                int(weight));
  }
  return pattern;
}

}  // namespace

std::vector<Piece> cutIntoPieces(const Feature& feature) {
  std::vector<Piece> pieces;
  if (const auto whole = wholePattern(feature); whole && cut(*whole, pieces)) {
    pieces.back().endsTerm = true;
    return pieces;
  }
  pieces.clear();
  for (const auto& [box, weight] : feature.boxes) {
    if (weight == 0)
      continue;
    Pattern one{.tilted = feature.tilted, .origin = {box.x, box.y}};
    one.add({0, 0, box.width, box.height}, 1);
    const size_t first = pieces.size();
    cut(one, pieces);
    for (Piece& piece : std::span(pieces).subspan(first))
      piece.weight = weight;
    pieces.back().endsTerm = true;
  }
  if (pieces.empty())
    pieces.push_back({.endsTerm = true});
  return pieces;
}

}  // namespace spot::cascade
