#pragma once

#include <algorithm>
#include <limits>

#include <Eigen/Core>

#include <multilabel/detail/decide/threshold_sweep.hpp>
#include <multilabel/detail/measures/score_curve.hpp>

/// The threshold at which a label has a wanted precision or recall.
namespace multilabel::detail {

/// A threshold, and what it gives. An infinite one means that the target is out of reach.
struct target_cut {
  double threshold = std::numeric_limits<double>::infinity();
  double precision = 0;
  double recall = 0;

  [[nodiscard]] bool is_reached() const { return threshold < std::numeric_limits<double>::infinity(); }
};

/// The known cells of label `j` along their scores.
template <class = void>
score_curve<> curve_of(const Eigen::MatrixXd& scores, const label_view& y, Index j) {
  score_curve<> curve;
  for (Index i = 0; i < y.rows(); ++i) {
    if (y(i, j) && y.weight(i) > 0) curve.add_positive(scores(i, j), y.weight(i));
  }
  curve.sort_positives();
  for (Index i = 0; i < y.rows(); ++i) {
    if (!y(i, j) && y.is_known(i, j)) curve.add_negative(scores(i, j), y.weight(i));
  }
  return curve;
}

/// The lowest threshold that has the precision, and so the greatest recall. A few hits at the very top are luck, and
/// do not count. If there is none, the figures are those of the best precision.
template <class = void>
target_cut cut_for_precision(const score_curve<>& curve, double target) {
  target_cut best;
  curve.sweep([&](const score_curve<>::step& at, double hits, double false_alarms) {
    const double precision = hits / (hits + false_alarms);
    if (hits < fewest_positives || precision < std::min(target, best.precision)) return;
    best = {precision >= target ? at.score : best.threshold, precision, hits / curve.positives()};
  });
  return best;
}

/// Of the thresholds that have the recall, the one of the best precision. There is none without positives.
template <class = void>
target_cut cut_for_recall(const score_curve<>& curve, double target) {
  constexpr double rounding = 1e-12;  // of sums of weights, which would put a recall of 1 out of reach
  target_cut best;
  curve.sweep([&](const score_curve<>::step& at, double hits, double false_alarms) {
    const target_cut here{at.score, hits / (hits + false_alarms), hits / curve.positives()};
    if (here.recall >= target - rounding && here.precision > best.precision) best = here;
  });
  return best;
}

}  // namespace multilabel::detail
