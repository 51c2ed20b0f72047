// SPDX-License-Identifier: LGPL-2.1-or-later
#include "accuracy/scores.h"

#include <stdexcept>

#include "tracking/assignment.h"

namespace spot::test {
namespace {

using tracking::Pairing;

/// 0 where there is no whole.
double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

double countOf(const Annotations& annotations) {
  size_t count = 0;
  for (const auto& [frame, objects] : annotations)
    count += objects.size();
  return double(count);
}

bool isClear(const Annotation& face, float leastWidth) {
  return face.confidence >= 0.8 && face.box.width >= leastWidth;
}

/// Every pair that fits well enough, with its IoU as the gain.
std::vector<Pairing> candidatePairs(const std::vector<Annotation>& rows,
                                    const std::vector<Annotation>& columns, double leastIou) {
  std::vector<Pairing> pairs;
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < std::ssize(columns); ++column) {
      if (const double fit = iou(rows[row].box, columns[column].box); fit >= leastIou)
        pairs.push_back({row, column, fit});
    }
  }
  return pairs;
}

/// The one-to-one choice with the greatest sum of gains.
std::vector<Pairing> bestPairs(std::vector<Pairing> pairs) {
  int count = 0;
  for (const Pairing& pair : pairs)
    count = std::max({count, pair.row + 1, pair.column + 1});
  const std::vector<int> columns = tracking::assign(count, count, pairs);
  std::erase_if(pairs, [&](const Pairing& pair) { return columns[pair.row] != pair.column; });
  return pairs;
}

using FramesTogether = std::map<std::pair<int, int>, int>;  ///< By true id and the run's id.

/// The frames that are right when each true id is given one id of the run for good.
double identified(const FramesTogether& together) {
  std::map<int, int> indices;
  const auto indexOf = [&](int id) { return indices.emplace(id, indices.size()).first->second; };
  std::vector<Pairing> pairs;
  for (const auto& [ids, frames] : together)
    pairs.push_back({indexOf(ids.first), indexOf(ids.second), double(frames)});
  double sum = 0;
  for (const Pairing& pair : bestPairs(pairs))
    sum += pair.gain;
  return sum;
}

Box pixelsOf(const BoxF& box, LumaPlane picture) {
  return intersection(rounded(box), Box::of(picture.size()));
}

/// Of the box's pixels in the picture, only those for which `counts(x, y)` holds are weighed.
double shareSetWhere(LumaPlane mask, const BoxF& box, const auto& counts) {
  const Box pixels = pixelsOf(box, mask);
  int set = 0;
  int all = 0;
  for (int y = pixels.y; y < pixels.bottom(); ++y) {
    for (int x = pixels.x; x < pixels.right(); ++x) {
      if (counts(x, y)) {
        ++all;
        set += mask.at(x, y) != 0;
      }
    }
  }
  return ratio(set, all);
}

double shareSetInEllipse(LumaPlane mask, const BoxF& box) {
  return shareSetWhere(mask, box, [&](int x, int y) {
    const float across = (float(x) + 0.5F - box.center().x) / box.width;
    const float down = (float(y) + 0.5F - box.center().y) / box.height;
    return across * across + down * down <= 0.25F;
  });
}

}  // namespace

double shareFound(const Annotations& wanted, const Annotations& among, double leastIou) {
  size_t found = 0;
  for (const auto& [frame, objects] : wanted)
    found += bestPairs(candidatePairs(objects, onFrame(among, frame), leastIou)).size();
  return 1 - ratio(countOf(wanted) - double(found), countOf(wanted));
}

Annotations clearFaces(const Annotations& labels, float leastWidth) {
  return filtered(labels, [&](int, const Annotation& face) { return isClear(face, leastWidth); });
}

FaceScore scoreFaces(const Annotations& labels, const Annotations& run) {
  return {.recall = shareFound(clearFaces(labels, 40), run, kFaceIou),
          .precision = countOf(run) > 0 ? shareFound(run, labels, kFaceIou) : 0};
}

TargetScore scoreTarget(const Annotations& truth, const Annotations& run) {
  constexpr int kSteps = 20;
  constexpr float kNear = 20;
  int successes = 0;
  int near = 0;
  for (const auto& [frame, targets] : truth) {
    if (targets.empty() || onFrame(run, frame).empty())
      continue;
    const BoxF& real = targets[0].box;
    const BoxF& found = onFrame(run, frame)[0].box;
    for (int step = 0; step <= kSteps; ++step)
      successes += iou(real, found) > double(step) / kSteps;
    near +=
        std::hypot(real.center().x - found.center().x, real.center().y - found.center().y) <= kNear;
  }
  return {.auc = ratio(successes, (kSteps + 1) * countOf(truth)),
          .precision = ratio(near, countOf(truth))};
}

MotScore scoreMot(const Annotations& truth, const Annotations& run) {
  constexpr double kWorthOfContinuing = 1000;
  double hits = 0;
  double switches = 0;
  FramesTogether together;
  std::map<int, int> latest;
  std::map<int, int> previous;
  for (const auto& [frame, real] : truth) {
    const std::vector<Annotation>& found = onFrame(run, frame);
    std::vector<Pairing> pairs = candidatePairs(real, found, 0.5);
    for (Pairing& pair : pairs) {
      const int realId = real[pair.row].id;
      const int id = found[pair.column].id;
      ++together[{realId, id}];
      if (previous.contains(realId) && previous[realId] == id)
        pair.gain += kWorthOfContinuing;
    }
    previous.clear();
    for (const Pairing& pair : bestPairs(pairs)) {
      const int realId = real[pair.row].id;
      const int id = found[pair.column].id;
      ++hits;
      switches += latest.contains(realId) && latest[realId] != id ? 1 : 0;
      latest[realId] = previous[realId] = id;
    }
  }
  const double wanted = countOf(truth);
  const double given = countOf(run);
  return {.mota = ratio(2 * hits - given - switches, wanted),
          .idf1 = ratio(2 * identified(together), wanted + given),
          .recall = ratio(hits, wanted),
          .precision = ratio(hits, given),
          .switches = switches};
}

double shareSet(LumaPlane mask, const BoxF& box) {
  return shareSetWhere(mask, box, [](int, int) { return true; });
}

void RedactionScore::add(int frame, LumaPlane hidden, const std::vector<Annotation>& labels) {
  const BoxF whole = BoxF::of(hidden.size());
  std::vector<std::uint8_t> labelled(size_t(whole.area()));
  for (const Annotation& face : labels) {
    const Box pixels = pixelsOf(face.box, hidden);
    for (int y = pixels.y; y < pixels.bottom(); ++y)
      std::fill_n(&labelled[y * hidden.width + pixels.x], pixels.width, 1);
    if (!isClear(face, 24))
      continue;
    ++faces_;
    if (const double share = shareSetInEllipse(hidden, face.box); share < 0.95)
      misses_.push_back({frame, face.box, share});
  }
  hiddenPixels_ += shareSet(hidden, whole) * whole.area();
  labelledPixels_ += double(std::ranges::count(labelled, 1));
  pixels_ += whole.area();
}

double RedactionScore::covered() const { return ratio(faces_ - double(misses_.size()), faces_); }
double RedactionScore::area() const { return ratio(hiddenPixels_, labelledPixels_); }
double RedactionScore::picture() const { return ratio(hiddenPixels_, pixels_); }

void ForegroundScore::add(LumaPlane mask, LumaPlane truth) {
  if (mask.size() != truth.size())
    throw std::runtime_error("The video and its ground truth differ in size.");
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      const int label = truth.at(x, y);
      if (label == 255)
        ++(mask.at(x, y) ? hits_ : misses_);
      else if ((label == 0 || label == 50) && mask.at(x, y))
        ++falseAlarms_;
    }
  }
}

double ForegroundScore::recall() const { return ratio(hits_, hits_ + misses_); }
double ForegroundScore::precision() const { return ratio(hits_, hits_ + falseAlarms_); }
double ForegroundScore::fMeasure() const {
  return ratio(2 * hits_, 2 * hits_ + misses_ + falseAlarms_);
}

}  // namespace spot::test
