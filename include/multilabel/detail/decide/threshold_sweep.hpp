#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <multilabel/core/label_view.hpp>

namespace multilabel::detail {

/// The weight of positives on which a label's own threshold must rest.
inline constexpr double fewest_positives = 5;

/// A threshold, and the evidence for it.
struct tuned_cut {
  double threshold = 0;
  double f1 = 0;
  /// Their weight.
  double positives = 0;

  /// Whether a label may have this threshold for its own. The place of a few positives among the scores is luck. And
  /// where the scores tell next to nothing, F1 is best if most rows are predicted, which is of no use.
  [[nodiscard]] bool is_well_founded() const {
    constexpr double least_f1 = 0.1;
    return positives >= fewest_positives && f1 >= least_f1;
  }
};

/// The threshold that gives the best F1, by one sweep over the sorted `cells`: each a score, and its weight with a
/// minus if it is irrelevant. `positives` is the weight of all relevant ones, listed or not. The threshold lies midway
/// between two scores, and is the highest if several tie. Without positives it is `fallback`.
template <class = void>
tuned_cut best_cut(std::vector<std::pair<double, double>> cells, double positives, double fallback) {
  std::sort(cells.begin(), cells.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
  double threshold = fallback;
  double best = 0;
  double hits = 0;
  double predicted = 0;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    hits += std::max(0.0, cells[k].second);
    predicted += std::abs(cells[k].second);
    const double score = cells[k].first;
    const double next = k + 1 < cells.size() ? cells[k + 1].first : score;
    if (next == score && k + 1 < cells.size()) continue;
    if (const double half_f1 = hits / (predicted + positives); half_f1 > best) {
      best = half_f1;
      const double middle = score / 2 + next / 2;
      threshold = middle > next ? middle : score;
    }
  }
  return {threshold, 2 * best, positives};
}

/// The same for the known cells of the labels `first` to `last` - 1 together.
template <class = void>
tuned_cut best_threshold(const Eigen::MatrixXd& scores, const label_view& y, Index first, Index last, double fallback) {
  std::vector<std::pair<double, double>> cells;
  cells.reserve(scores.rows() * (last - first));
  double positives = 0;
  for (Index j = first; j < last; ++j) {
    for (Index i = 0; i < scores.rows(); ++i) {
      if (!y.is_known(i, j)) continue;
      positives += std::max(0.0, cells.emplace_back(scores(i, j), y(i, j) ? y.weight(i) : -y.weight(i)).second);
    }
  }
  return best_cut(std::move(cells), positives, fallback);
}

}  // namespace multilabel::detail
