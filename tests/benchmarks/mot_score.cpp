// SPDX-License-Identifier: LGPL-2.1-or-later
#include "benchmarks/mot_score.h"

#include <map>
#include <sstream>

#include "tracking/assignment.h"

namespace spot::test {
namespace {

using FramesTogether = std::map<std::pair<int, int>, int>;  ///< By true id and the run's id.

/// The frames that are right when each true id is given one id of the run for good.
int identified(const FramesTogether& together) {
  std::vector<tracking::Pairing> candidates;
  int most = 0;
  for (const auto& [ids, frames] : together) {
    candidates.push_back({ids.first, ids.second, double(frames)});
    most = std::max({most, ids.first, ids.second});
  }
  const std::vector<int> assigned = tracking::assign(most + 1, most + 1, candidates);
  int sum = 0;
  for (const auto& [ids, frames] : together)
    sum += assigned[ids.first] == ids.second ? frames : 0;
  return sum;
}

}  // namespace

MotFrames readMot(const std::string& text, bool truth) {
  MotFrames frames;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::ranges::replace(line, ',', ' ');
    std::istringstream fields(line);
    size_t frame = 0;
    MotRow row;
    BoxF& box = row.box;
    if (!(fields >> frame >> row.id >> box.x >> box.y >> box.width >> box.height >>
          row.confidence) ||
        frame == 0 || (truth && row.confidence == 0))
      continue;
    --box.x;
    --box.y;
    frames.resize(std::max(frames.size(), frame));
    frames[frame - 1].push_back(row);
  }
  return frames;
}

MotScore scoreMot(const MotFrames& truth, MotFrames run) {
  constexpr double kWorthOfContinuing = 1000;
  run.resize(std::max(run.size(), truth.size()));
  double wanted = 0;
  double given = 0;
  double hits = 0;
  double switches = 0;
  FramesTogether together;
  std::map<int, int> latest;
  std::map<int, int> previous;
  for (const auto& rows : run)
    given += double(rows.size());
  for (size_t frame = 0; frame < truth.size(); ++frame) {
    const std::vector<MotRow>& real = truth[frame];
    const std::vector<MotRow>& found = run[frame];
    wanted += double(real.size());
    std::vector<tracking::Pairing> candidates;
    for (int r = 0; r < std::ssize(real); ++r) {
      for (int f = 0; f < std::ssize(found); ++f) {
        const double common = iou(real[r].box, found[f].box);
        if (common < 0.5)
          continue;
        ++together[{real[r].id, found[f].id}];
        const bool continues = previous.contains(real[r].id) && previous[real[r].id] == found[f].id;
        candidates.push_back({r, f, common + (continues ? kWorthOfContinuing : 0)});
      }
    }
    const std::vector<int> assigned =
        tracking::assign(int(real.size()), int(found.size()), candidates);
    previous.clear();
    for (size_t r = 0; r < real.size(); ++r) {
      if (assigned[r] == tracking::kUnassigned)
        continue;
      const int id = found[assigned[r]].id;
      ++hits;
      switches += latest.contains(real[r].id) && latest[real[r].id] != id ? 1 : 0;
      latest[real[r].id] = previous[real[r].id] = id;
    }
  }
  return {.mota = 1 - (wanted + given - 2 * hits + switches) / wanted,
          .idf1 = 2 * identified(together) / (wanted + given),
          .recall = hits / wanted,
          .precision = hits / std::max(given, 1.0),
          .switches = switches};
}

}  // namespace spot::test
