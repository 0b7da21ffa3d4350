#pragma once

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include <multilabel/core/index.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/statistics/distributions.hpp>
#include <multilabel/statistics/rank_table.hpp>

// Which methods differ, once `friedman_test` has shown that some do. Methods are the columns of the `rank_table`.
namespace multilabel {

/// Compares all pairs of methods; the chance of any false finding among them is `alpha`.
class nemenyi_test {
 public:
  /// `alpha` lies between 0 and 1.
  explicit nemenyi_test(rank_table table, double alpha = 0.05) : table_(std::move(table)) {
    const auto tail = [k = static_cast<double>(table_.methods())](double w) { return detail::normal_range_tail(w, k); };
    q_ = detail::critical_value(tail, detail::checked_alpha(alpha)) / std::numbers::sqrt2;
  }

  /// The 1 - α quantile of the studentised range of k groups with infinite degrees of freedom, over √2.
  [[nodiscard]] double q() const { return q_; }
  /// CD = q · SE.
  [[nodiscard]] double critical_difference() const { return q_ * table_.standard_error(); }

  /// Whether |R_a - R_b| ≥ CD.
  [[nodiscard]] bool differ(Index a, Index b) const {
    return std::abs(table_.mean_rank(a) - table_.mean_rank(b)) >= critical_difference();
  }

  /// The largest groups of two or more methods of which no two differ, best first: the bars of a critical-difference
  /// diagram.
  [[nodiscard]] std::vector<std::vector<Index>> groups() const { return find_groups(); }

 private:
  MULTILABEL_ENGINE [[nodiscard]] std::vector<std::vector<Index>> find_groups() const;

  rank_table table_;
  double q_ = 0;
};

/// Compares each method with one control that was chosen beforehand, which has more power than comparing all pairs.
class bonferroni_dunn_test {
 public:
  /// `control` is a column of `table`, and `alpha` the chance of any false finding.
  bonferroni_dunn_test(rank_table table, Index control, double alpha = 0.05)
      : table_(std::move(table)),
        control_rank_(table_.mean_rank(control)),
        q_(detail::critical_value(detail::normal_tail,
                                  detail::checked_alpha(alpha) / static_cast<double>(2 * (table_.methods() - 1)))) {}

  /// q = Φ⁻¹(1 - α / 2(k - 1)).
  [[nodiscard]] double q() const { return q_; }
  /// CD = q · SE.
  [[nodiscard]] double critical_difference() const { return q_ * table_.standard_error(); }

  /// Whether |R_method - R_control| ≥ CD.
  [[nodiscard]] bool differs(Index method) const {
    return std::abs(table_.mean_rank(method) - control_rank_) >= critical_difference();
  }

 private:
  rank_table table_;
  double control_rank_;
  double q_;
};

/// A 1 - α confidence interval for each method's mean rank less the control's, with no correction for their number.
class rank_intervals {
 public:
  /// `control` is a column of `table`, and `alpha` lies between 0 and 1.
  rank_intervals(rank_table table, Index control, double alpha = 0.05)
      : table_(std::move(table)),
        control_rank_(table_.mean_rank(control)),
        half_width_(detail::critical_value(detail::normal_tail, detail::checked_alpha(alpha) / 2) *
                    table_.standard_error()) {}

  /// R_method - R_control, the middle of the interval: positive if the control is the better.
  [[nodiscard]] double difference(Index method) const { return table_.mean_rank(method) - control_rank_; }
  /// Φ⁻¹(1 - α / 2) · SE, the same for all methods.
  [[nodiscard]] double half_width() const { return half_width_; }

 private:
  rank_table table_;
  double control_rank_;
  double half_width_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/statistics/post_hoc_engine.hpp>
#endif
