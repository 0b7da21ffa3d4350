#pragma once

#include <algorithm>
#include <string_view>

#include <multilabel/core/context.hpp>
#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/views/label_totals.hpp>

namespace multilabel::detail {

/// `measure(n, c, n_j, n_k)` of each pair of labels j and k, or 0 if no row knows both. The rows that do weigh n, of
/// which n_j have j, n_k have k and c have both. `name` is what a refusal calls the table.
template <class = void>
Eigen::MatrixXd pairwise_table(const label_view& y, std::string_view name, const context& run,
                               double (*measure)(double, double, double, double)) {
  const Index labels = y.cols();
  const Index hidden = y.has_unknown() ? labels : 0;
  require_memory(run, sizeof(double) * (area(labels, labels) + 2 * area(hidden, hidden)),
                 concat(name, " of ", labels, " labels"), "use fewer labels");
  Eigen::MatrixXd table;           // at first c
  Eigen::MatrixXd both_unknown;    // the weight of the rows that know neither label
  Eigen::MatrixXd beside_unknown;  // of those that have the first, and do not know the second
  table.setZero(labels, labels);
  both_unknown.setZero(hidden, hidden);
  beside_unknown.setZero(hidden, hidden);
  for (Index i = 0; i < y.rows(); ++i) {
    const auto add = [weight = y.weight(i)](Eigen::MatrixXd& sums, std::span<const int> js, std::span<const int> ks) {
      for (const int k : ks) {
        for (const int j : js) sums(j, k) += weight;
      }
    };
    add(table, y.relevant(i), y.relevant(i));
    add(both_unknown, y.unknown(i), y.unknown(i));
    add(beside_unknown, y.relevant(i), y.unknown(i));
  }
  const label_totals totals(y);
  for (Index k = 0; k < labels; ++k) {
    for (Index j = 0; j < labels; ++j) {
      const double n = totals.known[j] + totals.known[k] - totals.rows + (hidden > 0 ? both_unknown(j, k) : 0);
      const double with_j = totals.with[j] - (hidden > 0 ? beside_unknown(j, k) : 0);
      const double with_k = totals.with[k] - (hidden > 0 ? beside_unknown(k, j) : 0);
      const bool share_rows = n > 1e-12 * totals.rows;  // beyond rounding
      table(j, k) = share_rows ? measure(n, table(j, k), with_j, with_k) : 0;
    }
  }
  return table;
}

/// The covariance of each pair of labels over the rows that know both, with the divisor n - 1.
template <class = void>
Eigen::MatrixXd pairwise_covariance(const label_view& y, const context& run) {
  return pairwise_table(y, "the covariance", run, [](double n, double both, double with_j, double with_k) {
    return (n * both - with_j * with_k) / (n * std::max(1.0, n - 1));
  });
}

}  // namespace multilabel::detail
