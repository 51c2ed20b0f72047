// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade/plan.h"

#include <numeric>
#include <tuple>

#include "cascade/program.h"

namespace spot::cascade {
namespace {

Size larger(Size a, Size b) { return {std::max(a.width, b.width), std::max(a.height, b.height)}; }

/// From the first position in the area to the last.
Box snapped(const Box& area, const Level& level) {
  const Box inside = intersection(area, level.positions);
  const int odd = level.step - 1;
  const Box box =
      Box::between((inside.x + odd) & ~odd, (inside.y + odd) & ~odd,
                   ((inside.right() - 1) & ~odd) + 1, ((inside.bottom() - 1) & ~odd) + 1);
  return box.empty() ? Box{} : box;
}

/// In pixels integrated. A row costs about two vectors besides its pixels.
double costOf(const Box& positions, Size window) {
  return double(positions.width + window.width + 2 * kMostLanes) *
         (positions.height + window.height);
}

bool belongTogether(const Box& a, const Box& b, Size window) {
  return !intersection(a, b).empty() ||
         costOf(hull(a, b), window) <= costOf(a, window) + costOf(b, window);
}

/// Calls `visit` for each run of items that have the same key.
template <typename T, typename Key, typename Visit>
void forEachRun(std::span<T> items, const Key& key, const Visit& visit) {
  for (auto first = items.begin(); first != items.end();) {
    const auto end =
        std::find_if(first, items.end(), [&](T& item) { return key(item) != key(*first); });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

void Plan::make(std::span<const ScanJob> jobs) {
  tasks_.clear();
  parts_.clear();
  order_.resize(jobs.size());
  std::iota(order_.begin(), order_.end(), 0);
  // The largest levels come first, so that threads finish on small tasks.
  const auto levelOf = [&](int index) {
    const Level& level = jobs[index].level;
    return std::tuple(-level.size.width, -level.size.height, level.step);
  };
  std::ranges::sort(order_, {}, levelOf);
  forEachRun(std::span(order_), levelOf, [&](std::span<int> run) { addLevel(jobs, run); });

  std::ranges::sort(parts_, {}, [](const Part& part) { return std::pair(part.task, part.job); });
  for (size_t index = 0; index < parts_.size(); ++index) {
    const Program& program = jobs[parts_[index].job].cascade->program();
    Task& task = tasks_[parts_[index].task];
    if (task.partCount++ == 0)
      task.firstPart = int(index);
    task.window = larger(task.window, program.window);
    task.channels.squares |= program.type == FeatureType::Haar;
    task.channels.tilted |= program.tilted;
  }
}

/// Cuts the areas along a grid of the largest tiles. Until addCell(), a part's task is its cell.
void Plan::addLevel(std::span<const ScanJob> jobs, std::span<const int> indices) {
  Box all;
  Size window;
  for (const int index : indices) {
    window = larger(window, jobs[index].cascade->window());
    for (const Box& area : jobs[index].areas)
      all = hull(all, snapped(area, jobs[index].level));
  }
  const Size cell{Tile::columnsFor(window.width), Tile::kRows};
  const int columns = all.width / cell.width + 1;
  const size_t first = parts_.size();
  for (const int index : indices)
    for (const Box& area : jobs[index].areas) {
      const Level& level = jobs[index].level;
      const Box box = snapped(area, level);
      if (box.empty())
        continue;
      for (int row = (box.y - all.y) / cell.height; all.y + row * cell.height < box.bottom(); ++row)
        for (int column = (box.x - all.x) / cell.width; all.x + column * cell.width < box.right();
             ++column) {
          const Box bounds{all.x + column * cell.width, all.y + row * cell.height, cell.width,
                           cell.height};
          parts_.push_back(
              {row * columns + column, index, snapped(intersection(box, bounds), level)});
        }
    }

  const std::span parts = std::span(parts_).subspan(first);
  std::ranges::sort(parts, {}, &Part::task);
  forEachRun(
      parts, [](const Part& part) { return part.task; },
      [&](std::span<Part> run) { addCell(run, window); });
}

void Plan::addCell(std::span<Part> parts, Size window) {
  const auto first = std::ssize(tasks_);
  for (const Part& part : parts) {
    Box grown = part.box;
    for (auto task = tasks_.begin() + first; task != tasks_.end();) {
      if (!belongTogether(grown, task->positions, window)) {
        ++task;
        continue;
      }
      grown = hull(grown, task->positions);
      tasks_.erase(task);
      task = tasks_.begin() + first;
    }
    tasks_.push_back({.positions = grown});
  }
  for (Part& part : parts) {
    part.task = int(first);
    while (intersection(part.box, tasks_[part.task].positions).empty())
      ++part.task;
  }
}

}  // namespace spot::cascade
