// SPDX-License-Identifier: LGPL-2.1-or-later
// Shortest augmenting paths over a sparse graph. Each row also has a column of its own at no cost,
// which stands for leaving it unassigned, so a path always exists.
#include "tracking/assignment.h"

#include <limits>
#include <queue>
#include <utility>

namespace spot::tracking {
namespace {

constexpr double kUnreached = std::numeric_limits<double>::infinity();

class Solver {
 public:
  Solver(int rows, int columns, std::span<const Pairing> candidates)
      : edges_(rows), chosen_(rows), columns_(columns + rows) {
    for (const Pairing& pairing : candidates) {
      if (pairing.gain > 0)
        edges_[pairing.row].push_back({pairing.column, -pairing.gain});
    }
    for (int row = 0; row < rows; ++row)
      edges_[row].push_back({columns + row, 0});
  }

  /// Gives `row` a column, moving earlier rows to others where that costs least.
  void add(int row) {
    relax(row, 0);
    int end = takeNearest();
    for (; columns_[end].owner != kUnassigned; end = takeNearest()) {
      const Column& held = columns_[end];
      relax(held.owner, held.distance - (chosen_[held.owner].cost - held.price));
    }
    const double length = columns_[end].distance;
    flipPathTo(end);

    for (const int index : reached_) {
      Column& column = columns_[index];
      if (column.settled)
        column.price += column.distance - length;
      column.distance = kUnreached;
      column.settled = false;
    }
    reached_.clear();
    frontier_ = {};
  }

  int columnOf(int row) const { return chosen_[row].column; }

 private:
  struct Edge {
    int column = kUnassigned;
    double cost = 0;
  };

  struct Column {
    int owner = kUnassigned;
    double price = 0;
    // The search under way.
    double distance = kUnreached;
    bool settled = false;
    int fromRow = kUnassigned;
    double fromCost = 0;
  };

  void relax(int row, double distanceToRow) {
    for (const Edge& edge : edges_[row]) {
      Column& column = columns_[edge.column];
      const double distance = distanceToRow + edge.cost - column.price;
      if (column.settled || distance >= column.distance)
        continue;
      if (column.distance == kUnreached)
        reached_.push_back(edge.column);
      column.distance = distance;
      column.fromRow = row;
      column.fromCost = edge.cost;
      frontier_.emplace(-distance, -edge.column);
    }
  }

  int takeNearest() {
    while (columns_[-frontier_.top().second].settled)
      frontier_.pop();
    const int nearest = -frontier_.top().second;
    columns_[nearest].settled = true;
    return nearest;
  }

  void flipPathTo(int index) {
    while (index != kUnassigned) {
      Column& column = columns_[index];
      column.owner = column.fromRow;
      index = std::exchange(chosen_[column.owner], {index, column.fromCost}).column;
    }
  }

  std::vector<std::vector<Edge>> edges_;
  std::vector<Edge> chosen_;
  std::vector<Column> columns_;
  std::vector<int> reached_;
  std::priority_queue<std::pair<double, int>> frontier_;  ///< Negated, so the nearest is on top.
};

}  // namespace

std::vector<int> assign(int rows, int columns, std::span<const Pairing> candidates) {
  Solver solver(rows, columns, candidates);
  for (int row = 0; row < rows; ++row)
    solver.add(row);

  std::vector<int> assigned(rows);
  for (int row = 0; row < rows; ++row)
    assigned[row] = solver.columnOf(row) < columns ? solver.columnOf(row) : kUnassigned;
  return assigned;
}

}  // namespace spot::tracking
