// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracking/assignment.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace spot::tracking {
namespace {

using Gains = std::vector<std::vector<int>>;

int bestByTrial(const Gains& gains, size_t row, unsigned usedColumns) {
  if (row == gains.size())
    return 0;
  int best = bestByTrial(gains, row + 1, usedColumns);
  for (size_t column = 0; column < gains[row].size(); ++column) {
    if ((usedColumns >> column & 1) == 0 && gains[row][column] > 0)
      best = std::max(best,
                      gains[row][column] + bestByTrial(gains, row + 1, usedColumns | 1 << column));
  }
  return best;
}

TEST(Assignment, EqualsTheBestOfAllPairings) {
  std::minstd_rand random(1);
  for (int round = 0; round < 2000; ++round) {
    const int rows = int(random() % 7);
    const int columns = int(random() % 7);
    Gains gains(rows, std::vector<int>(columns));
    std::vector<Pairing> candidates;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        gains[row][column] = int(random() % 12) - 3;
        candidates.push_back({row, column, double(gains[row][column])});
      }
    }

    const std::vector<int> assigned = assign(rows, columns, candidates);
    int sum = 0;
    for (int row = 0; row < rows; ++row) {
      if (assigned[row] == kUnassigned)
        continue;
      ASSERT_EQ(std::ranges::count(assigned, assigned[row]), 1) << round;
      sum += gains[row].at(assigned[row]);
    }
    ASSERT_EQ(sum, bestByTrial(gains, 0, 0)) << round;
  }
}

}  // namespace
}  // namespace spot::tracking
