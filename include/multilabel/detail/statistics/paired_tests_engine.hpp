#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

#include <multilabel/core/prediction.hpp>
#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/statistics/distributions.hpp>
#include <multilabel/statistics/paired_tests.hpp>
#include <multilabel/statistics/rank_table.hpp>

namespace multilabel {

MULTILABEL_ENGINE corrected_t_test::corrected_t_test(std::span<const double> differences, double test_to_training)
    : freedom_(static_cast<double>(differences.size()) - 1) {
  if (freedom_ < 1 || !std::all_of(differences.begin(), differences.end(), [](double d) { return std::isfinite(d); })) {
    detail::fail<invalid_input>("corrected_t_test: it takes a finite difference for each of at least two folds");
  }
  if (!std::isfinite(test_to_training) || test_to_training < 0) {
    detail::fail<invalid_input>("corrected_t_test: the ratio of test to training rows is ", test_to_training,
                                "; it must be a number from 0");
  }
  const double folds = freedom_ + 1;
  mean_ = std::accumulate(differences.begin(), differences.end(), 0.0) / folds;
  double squares = 0;
  for (const double difference : differences) squares += (difference - mean_) * (difference - mean_);
  standard_error_ = std::sqrt(squares / freedom_ * (1 / folds + test_to_training));
}

// The square of Student's t is F with one degree of freedom above.

MULTILABEL_ENGINE double corrected_t_test::half_width(double alpha) const {
  const auto tail = [this](double t) { return detail::f_tail(t * t, 1.0, freedom_); };
  return detail::critical_value(tail, detail::checked_alpha(alpha)) * standard_error_;
}

MULTILABEL_ENGINE double corrected_t_test::p_value() const {
  if (standard_error_ == 0) return mean_ == 0 ? 1 : 0;
  return detail::f_tail(mean_ * mean_ / (standard_error_ * standard_error_), 1.0, freedom_);
}

MULTILABEL_ENGINE wilcoxon_test::wilcoxon_test(std::span<const double> differences) {
  std::vector<double> sizes;
  for (const double difference : differences) {
    if (std::isnan(difference)) detail::fail<invalid_input>("wilcoxon_test: a difference is NaN; leave it out");
    if (difference != 0) sizes.push_back(std::abs(difference));
  }
  // If each sign were a coin, the chance of each sum of positive ranks, counted in halves.
  std::vector<double> chances{1};
  Index k = 0;
  for (const double difference : differences) {
    if (difference == 0) continue;
    const double rank = detail::shared_rank(sizes.data(), std::ssize(sizes), 1, k++);
    (difference > 0 ? positive_ranks_ : negative_ranks_) += rank;
    const auto halves = static_cast<Index>(2 * rank);
    chances.resize(chances.size() + halves);
    for (Index sum = std::ssize(chances) - 1; sum >= 0; --sum) {
      chances[sum] = (chances[sum] + (sum >= halves ? chances[sum - halves] : 0)) / 2;
    }
  }
  const auto lesser = static_cast<Index>(2 * std::min(positive_ranks_, negative_ranks_));
  p_value_ = std::min(1.0, 2 * std::accumulate(chances.begin(), chances.begin() + lesser + 1, 0.0));
}

MULTILABEL_ENGINE std::vector<double> detail::adjust_by_holm(const std::vector<double>& p_values) {
  if (!std::all_of(p_values.begin(), p_values.end(), is_probability)) {
    fail<invalid_input>("holm_adjusted: each p-value must lie between 0 and 1");
  }
  // The k-th largest is multiplied by k, and none may fall below a smaller one's result.
  const std::vector<Index> order = by_decreasing(p_values);
  std::vector<double> adjusted(p_values.size());
  double least = 0;
  for (Index k = std::ssize(order); k > 0; --k) {
    least = adjusted[order[k - 1]] = std::clamp(static_cast<double>(k) * p_values[order[k - 1]], least, 1.0);
  }
  return adjusted;
}

}  // namespace multilabel
