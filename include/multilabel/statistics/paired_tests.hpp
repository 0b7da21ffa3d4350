#pragma once

#include <span>
#include <vector>

#include <multilabel/detail/base/engine.hpp>

// Whether one method differs from another, given the differences of their figures on the same folds or data sets.

namespace multilabel {

/// For the folds of one data set: Student's paired test with the variance of Nadeau and Bengio (Machine Learning 52,
/// 2003). Folds share training rows, so the plain test would find differences that are not there.
class corrected_t_test {
 public:
  /// `differences` has a finite number for each of J folds, at least two. `test_to_training` is the number of a fold's
  /// test rows over that of its training rows: 1 / 9 for ten folds, however often they are repeated.
  MULTILABEL_ENGINE corrected_t_test(std::span<const double> differences, double test_to_training);

  /// The mean of the differences.
  [[nodiscard]] double mean() const { return mean_; }
  /// SE = s √(1 / J + test_to_training), for the differences' standard deviation s.
  [[nodiscard]] double standard_error() const { return standard_error_; }
  /// Half the width of the 1 - α confidence interval around the mean, by Student's t with J - 1 degrees of freedom.
  MULTILABEL_ENGINE [[nodiscard]] double half_width(double alpha = 0.05) const;
  /// The two-sided chance of so large a mean if the methods are alike.
  MULTILABEL_ENGINE [[nodiscard]] double p_value() const;

 private:
  double mean_ = 0;
  double standard_error_ = 0;
  double freedom_;
};

/// For several data sets: Wilcoxon's signed-rank test. Differences of 0 are left out, and equal sizes share their rank.
class wilcoxon_test {
 public:
  /// An infinite difference, as against a method that failed, is the largest.
  MULTILABEL_ENGINE explicit wilcoxon_test(std::span<const double> differences);

  /// The sum of the ranks of the positive differences.
  [[nodiscard]] double positive_ranks() const { return positive_ranks_; }
  /// The sum of the ranks of the negative differences.
  [[nodiscard]] double negative_ranks() const { return negative_ranks_; }
  /// Two-sided, and exact also with ties. With N data sets it is never below 2 / 2^N.
  [[nodiscard]] double p_value() const { return p_value_; }

 private:
  double positive_ranks_ = 0;
  double negative_ranks_ = 0;
  double p_value_ = 1;
};

namespace detail {
MULTILABEL_ENGINE std::vector<double> adjust_by_holm(const std::vector<double>& p_values);
}  // namespace detail

/// Holm's (1979) adjustment of the p-values of several tests. If those below α count as findings, the chance of any
/// false one is at most α.
template <class = void>
std::vector<double> holm_adjusted(const std::vector<double>& p_values) {
  return detail::adjust_by_holm(p_values);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/statistics/paired_tests_engine.hpp>
#endif
