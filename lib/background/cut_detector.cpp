// SPDX-License-Identifier: LGPL-2.1-or-later
#include "background/cut_detector.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace spot::background {
namespace {

using namespace std::chrono_literals;

constexpr int kFewestCells = 8;  // To a side.
constexpr float kBlackLevel = 2;
constexpr float kEdgeLength = 127;
constexpr Duration kLongestFlash = 300ms;

/// A cut has less than this share of the likeness of the pictures before it...
constexpr float kCutLikeness = 0.42F;
/// ...which must have had this much: there are no cuts in snow.
constexpr float kLeastUsualLikeness = 0.3F;
/// In a run of photographs no two are alike either, but unlike snow their cells differ by this
/// much.
constexpr float kChangeOfPhotograph = 30;

/// A likeness under this share of the usual is worth a closer look.
constexpr float kDip = 0.8F;

/// What is left inside letterbox and pillarbox bars, whose edges every shot would share.
Box contentOf(Plane<const float> thumbnail) {
  Box lit;
  for (int y = 0; y < thumbnail.height; ++y) {
    const float* row = thumbnail.row(y);
    int left = 0;
    int right = thumbnail.width;
    while (left < right && row[left] <= kBlackLevel)
      ++left;
    while (left < right && row[right - 1] <= kBlackLevel)
      --right;
    lit = hull(lit, Box::between(left, y, right, y + 1));
  }
  // Bars come in pairs, and never take half of a side. Anything else is a dark picture.
  const auto barOf = [](int before, int after, int side) {
    const int bar = std::min(before, after);
    return bar == 0 || bar > side * 3 / 8 ? 0 : bar + 1;  // One more cell is partly bar.
  };
  return Box::of(thumbnail.size())
      .grown(-barOf(lit.x, thumbnail.width - lit.right(), thumbnail.width),
             -barOf(lit.y, thumbnail.height - lit.bottom(), thumbnail.height));
}

int dot(const std::int16_t* a, const std::int16_t* b, int count) {
  return std::inner_product(a, a + count, b, 0);
}

}  // namespace

void CutDetector::Signature::compute(Plane<const float> thumbnail) {
  size = thumbnail.size();
  content = contentOf(thumbnail);
  levels.resize(size_t(size.width) * size.height);
  usable.assign(levels.size(), 0);
  edges.assign(2 * levels.size(), 0);
  for (int y = 0; y < size.height; ++y)
    std::copy_n(thumbnail.row(y), size.width, &levels[y * size.width]);

  const Box inner = content.grown(-1, -1);
  for (int y = inner.y; y < inner.bottom(); ++y) {
    const float* above = thumbnail.row(y - 1);
    const float* here = thumbnail.row(y);
    const float* below = thumbnail.row(y + 1);
    std::uint8_t* usableRow = &usable[y * size.width];
    std::int16_t* edgeRow = &edges[2 * y * size.width];
    for (int x = inner.x, end = inner.right(); x < end; ++x) {
      const float dx = here[x + 1] - here[x - 1];
      const float dy = below[x] - above[x];
      // Gradients below this are noise or banding, and count for less.
      const float faint = 0.5F + 0.02F * std::abs(here[x]);
      const float scale = kEdgeLength / std::sqrt(dx * dx + dy * dy + faint * faint);
      usableRow[x] = here[x] < kBurntLevel;
      edgeRow[2 * x] = std::int16_t(dx * scale);
      edgeRow[2 * x + 1] = std::int16_t(dy * scale);
    }
  }
}

/// The cells of the current signature that another has too, `shift` away.
Box CutDetector::overlapAt(Shift shift) const {
  const Box all = Box::of(current_.size);
  return intersection(all, Box{-shift.x, -shift.y, all.width, all.height});
}

CutDetector::Shift CutDetector::bestShift(const Signature& other) const {
  const auto [width, height] = current_.size;
  Shift best;
  double bestScore = 0;
  for (int dy = -height / 4; dy <= height / 4; ++dy) {
    for (int dx = -width / 3; dx <= width / 3; ++dx) {
      const Box both = overlapAt({dx, dy});
      int sum = 0;
      for (int y = both.y; y < both.bottom(); y += 2) {
        const int cell = y * width + both.x;
        sum += dot(&current_.edges[2 * cell], &other.edges[2 * (cell + dy * width + dx)],
                   2 * both.width);
      }
      const double score = sum / std::sqrt(both.area());
      if (score > bestScore) {
        bestScore = score;
        best = {dx, dy};
      }
    }
  }
  return best;
}

/// The correlation of the edges: 1 for the same picture in any light, and for two blank ones.
float CutDetector::likenessAt(const Signature& other, Shift shift) const {
  const int width = current_.size.width;
  const Box both = overlapAt(shift);
  // 64 x 64 cells of at most 127 x 127 each fit an int.
  int product = 0;
  int currentEnergy = 0;
  int referenceEnergy = 0;
  for (int y = both.y; y < both.bottom(); ++y) {
    for (int a = y * width + both.x, end = a + both.width; a < end; ++a) {
      const int b = a + shift.y * width + shift.x;
      const int usable = current_.usable[a] & other.usable[b];
      const std::int16_t* edge = &current_.edges[2 * a];
      const std::int16_t* earlier = &other.edges[2 * b];
      product += usable * dot(edge, earlier, 2);
      currentEnergy += usable * dot(edge, edge, 2);
      referenceEnergy += usable * dot(earlier, earlier, 2);
    }
  }
  const double blank = 1 + 0.002 * both.area() * kEdgeLength * kEdgeLength;
  return float((product + blank) / std::sqrt((currentEnergy + blank) * (referenceEnergy + blank)));
}

/// Something that comes or goes on a blank backdrop takes all the edges with it, but is no cut.
bool CutDetector::mostlyUnchanged(const Signature& other) const {
  constexpr float kNoise = 2;
  constexpr double kLeastChanged = 0.35;
  int changed = 0;
  for (size_t i = 0; i < current_.levels.size(); ++i)
    changed += std::abs(current_.levels[i] - other.levels[i]) > kNoise;
  return changed < kLeastChanged * hull(current_.content, other.content).area();
}

float CutDetector::meanChange() const {
  return std::transform_reduce(current_.levels.begin(), current_.levels.end(),
                               reference_.levels.begin(), 0.F, std::plus(),
                               [](float now, float before) { return std::abs(now - before); }) /
         float(current_.levels.size());
}

bool CutDetector::burntOut() const {
  const auto usable = [](const Signature& signature) {
    return std::accumulate(signature.usable.begin(), signature.usable.end(), 0);
  };
  return usable(current_) * 8 < usable(reference_);
}

/// Whether each cell of the reference lies about the same part of the way from the earlier
/// signature to the current one. In motion they do not.
bool CutDetector::referenceIsBlend() const {
  constexpr float kLeastExplained = 0.8F;
  float whole = 0;
  float part = 0;
  float common = 0;
  for (size_t i = 0; i < current_.levels.size(); ++i) {
    const float both = current_.levels[i] - earlier_.levels[i];
    const float first = reference_.levels[i] - earlier_.levels[i];
    whole += both * both;
    part += first * first;
    common += both * first;
  }
  return common > 0 && common < whole && common * common > kLeastExplained * whole * part;
}

/// A change of frame rate, or of fields to frames, leaves one picture with both shots in it. Each
/// of the two steps keeps half of the edges.
bool CutDetector::jumpsOverBlend() const {
  return likenessBeforeDip_ > kLeastUsualLikeness && !fades_.faint() && referenceIsBlend() &&
         std::max(likenessAt(earlier_, {}), likenessAt(earlier_, bestShift(earlier_))) <
             kCutLikeness * *likenessBeforeDip_;
}

/// Whether the current signature is of another shot than the reference, which it then replaces.
Cut CutDetector::jump(Duration elapsed) {
  bool cut = false;
  bool blended = false;
  std::optional<float> beforeDip;
  if (current_.size != reference_.size) {
    usualLikeness_ = 0.7F;
  } else if (burntOut() || fades_.washedOut()) {
    // Wait for a flash to pass, and judge what comes after it against what came before.
    referenceAge_ += elapsed;
    if (referenceAge_ <= kLongestFlash)
      return Cut::None;
    cut = !mostlyUnchanged(reference_);
  } else {
    blended = jumpsOverBlend();
    float likeness = likenessAt(reference_, {});
    if (likeness < kDip * usualLikeness_ && !mostlyUnchanged(reference_)) {
      const Shift shift = bestShift(reference_);
      // The blur of such a pan would pass for the dip in the middle of a dissolve.
      if (std::max(std::abs(shift.x), std::abs(shift.y)) >= Texture::kSide)
        transitions_.reset();
      likeness = std::max(likeness, likenessAt(reference_, shift));
      cut = likeness < kCutLikeness * usualLikeness_ && usualLikeness_ > kLeastUsualLikeness;
      if (!cut && !blended)
        beforeDip = usualLikeness_;
    }
    if (usualLikeness_ <= kLeastUsualLikeness && likeness < kLeastUsualLikeness)
      cut = meanChange() > kChangeOfPhotograph;
    usualLikeness_ += (likeness - usualLikeness_) / 2;
  }
  std::swap(earlier_, reference_);
  std::swap(reference_, current_);
  referenceAge_ = {};
  likenessBeforeDip_ = beforeDip;
  return cut ? Cut::Hard : blended ? Cut::Gradual : Cut::None;
}

Cut CutDetector::next(Plane<const float> thumbnail, Duration elapsed) {
  if (thumbnail.size().shorterSide() < kFewestCells)
    return Cut::None;
  if (thumbnail.size() != reference_.size) {
    fades_.reset();
    transitions_.reset();
  }
  current_.compute(thumbnail);
  grid_.measure(thumbnail, current_.content);
  fades_.add(grid_.textures(), elapsed);

  const Cut sudden = jump(elapsed);
  const bool jumped = sudden != Cut::None;
  if (fades_.underWay() && (!jumped || fades_.faint()))
    return Cut::None;
  if (!jumped && fades_.washedOut())
    return Cut::None;
  if (!jumped && !fades_.fadedOut())
    return transitions_.startsShot(grid_.textures(), elapsed) ? Cut::Gradual : Cut::None;

  const bool inFade = !fades_.underWay() && fades_.wasFading();
  // A fade to a caption or a pattern may have shown as a dissolve on its way down.
  const bool reported = inFade && fades_.faint() && transitions_.underWay();
  fades_.startShot(inFade);
  transitions_.reset();
  if (reported)
    return Cut::None;
  return inFade ? Cut::Gradual : sudden;
}

}  // namespace spot::background
