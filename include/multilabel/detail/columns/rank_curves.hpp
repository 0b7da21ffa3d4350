#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/columns/column_steps.hpp>
#include <multilabel/detail/views/row_details.hpp>

namespace multilabel::detail {

/// The cells of a column that are not missing.
struct ranked_cells {
  std::vector<double> values;
  /// One for each of `values`, or none.
  std::vector<double> weights;
  /// The weight of all stored cells, the missing ones too.
  double stored = 0;

  void sort() {
    if (weights.empty()) {
      std::sort(values.begin(), values.end());
      return;
    }
    std::vector<Index> order = by_decreasing(values);
    std::reverse(order.begin(), order.end());
    values = select_values(values, order);
    weights = select_values(weights, order);
  }

  /// Of the cells `first` to `last` - 1.
  [[nodiscard]] double weight(Index first, Index last) const {
    if (weights.empty()) return static_cast<double>(last - first);
    return std::accumulate(weights.begin() + first, weights.begin() + last, 0.0);
  }
};

/// Maps a value to its mid-rank share (cells below + cells equal / 2) / cells, among `cells` and `repeats` cells of
/// `common`. Two values map to 0 and 1, and a single one to 0. Above 4,096 distinct values, every so many is kept.
template <class = void>
curve rank_curve(ranked_cells cells, double common, double repeats) {
  std::vector<double>& values = cells.values;
  const double total = cells.weight(0, std::ssize(values)) + repeats;
  if (repeats > 0) values.push_back(common);
  if (repeats > 0 && !cells.weights.empty()) cells.weights.push_back(1);
  if (values.empty()) return {{0}, {0}};
  cells.sort();
  const double least_gap = values.size() > 4096 ? 1.0 / 4096 : 0;
  curve ranks;
  double below = 0;
  for (auto first = values.begin(); first != values.end();) {
    const auto last = std::find_if(first, values.end(), [&](double value) { return value != *first; });
    const double equal = cells.weight(first - values.begin(), last - values.begin()) +
                         (repeats > 0 && *first == common ? repeats - 1 : 0);
    const double share = (below + equal / 2) / total;
    if (ranks.to.empty() || last == values.end() || share - ranks.to.back() >= least_gap) {
      ranks.from.push_back(*first);
      ranks.to.push_back(share);
    }
    below += equal;
    first = last;
  }
  ranks.from.shrink_to_fit();
  ranks.to.shrink_to_fit();
  if (ranks.to.size() <= 2) ranks.to.back() = 1;
  if (ranks.to.size() <= 2) ranks.to.front() = 0;
  return ranks;
}

/// A curve for each column of `x`, from the cells that are not missing. If there are `fills`, a missing cell counts as
/// that of its column.
template <class = void>
curve_step rank_curves(const feature_view& x, std::span<const double> weights, const context& run,
                       std::span<const double> fills = {}) {
  const auto or_fill = [&](Index j, double value) { return std::isnan(value) && !fills.empty() ? fills[j] : value; };
  // A column's values are freed as its curve is made, which has two numbers for each of at most 4,096 of them.
  const double points = std::min(data_of(x).stored, area(x.cols(), 4096));
  const double bytes_per_cell = (x.is_sparse() ? 12 : 8) * (weights.empty() ? 1 : 2);
  require_memory(run, std::max(bytes_per_cell * data_of(x).stored, 16 * points) + area(x.cols(), 200), "rank scaling",
                 "use another scaler");
  std::vector<ranked_cells> columns(x.cols());
  for (ranked_cells& cells : columns) cells.values.reserve(x.is_sparse() ? 0 : x.rows());
  double total = 0;
  row_reader reader(x);
  for (Index i = 0; i < x.rows(); ++i) {
    const double weight = weight_at(weights, i);
    total += weight;
    reader.stored(i).for_each([&](Index j, double value) {
      columns[j].stored += weight;
      value = or_fill(j, value);
      if (std::isnan(value)) return;
      columns[j].values.push_back(value);
      if (!weights.empty()) columns[j].weights.push_back(weight);
    });
  }
  curve_step step{std::vector<curve>(x.cols())};
  parallel_for(run, {.count = x.cols(), .work = 50 * data_of(x).stored}, [&](Index j, const worker&) {
    const double common = x.is_sparse() ? or_fill(j, background(x)[j]) : 0;
    const double repeats = std::isnan(common) ? 0 : total - columns[j].stored;
    step.curves[j] = rank_curve(std::move(columns[j]), common, repeats);
  });
  return step;
}

}  // namespace multilabel::detail
