#pragma once

#include <cmath>
#include <cstdint>

#include <Eigen/Core>

#include <multilabel/core/error.hpp>
#include <multilabel/core/index.hpp>
#include <multilabel/core/schema.hpp>

namespace multilabel {

/// Which end of a measure is good.
enum class better : std::uint8_t { lower, higher };

namespace detail {

/// The rank of `values[i * stride]` among `count` values that far apart, from 1 for the smallest. Equal values share
/// the mean of their ranks.
inline double shared_rank(const double* values, Index count, Index stride, Index i) {
  double rank = 0.5;
  for (Index k = 0; k < count; ++k) {
    if (values[k * stride] < values[i * stride]) rank += 1;
    if (values[k * stride] == values[i * stride]) rank += 0.5;
  }
  return rank;
}

}  // namespace detail

/// The ranks of k methods on each of N data sets, by one measure: what the tests of Demšar (JMLR 7, 2006) start from.
class rank_table {
 public:
  /// `figures` has a row per data set and a column per method. An infinite figure ranks a failed method last.
  /// Ranks made elsewhere are figures too, of which the lower is the better.
  rank_table(const Eigen::MatrixXd& figures, better end) : ranks_(figures.rows(), figures.cols()) {
    if (datasets() < 1 || methods() < 2) {
      detail::fail<invalid_input>("rank_table: the figures are ", datasets(), " x ", methods(),
                                  "; it takes a row per data set and a column for each of at least two methods");
    }
    for (Index i = 0; i < datasets(); ++i) {
      for (Index j = 0; j < methods(); ++j) {
        if (std::isnan(figures(i, j))) {
          detail::fail<invalid_input>("rank_table: the figure of data set ", i, ", method ", j,
                                      " is NaN; leave the row out, or rank the method last with an infinite figure");
        }
        const double rank = detail::shared_rank(&figures(i, 0), methods(), datasets(), j);
        ranks_(i, j) = end == better::lower ? rank : static_cast<double>(methods()) + 1 - rank;
      }
    }
  }

  /// N, the number of rows.
  [[nodiscard]] Index datasets() const { return ranks_.rows(); }
  /// k, the number of columns.
  [[nodiscard]] Index methods() const { return ranks_.cols(); }

  /// Shaped like the figures. 1 is best, and ties share the mean of their ranks.
  [[nodiscard]] const Eigen::MatrixXd& ranks() const { return ranks_; }

  /// R_j, the mean rank of `method` over the data sets.
  [[nodiscard]] double mean_rank(Index method) const {
    detail::check_positions({&method, 1}, methods(), "method");
    double sum = 0;
    for (Index i = 0; i < datasets(); ++i) sum += ranks_(i, method);
    return sum / static_cast<double>(datasets());
  }

  /// SE = √(k (k + 1) / 6N), of the difference of two mean ranks if all methods are alike.
  [[nodiscard]] double standard_error() const {
    return std::sqrt(static_cast<double>(methods() * (methods() + 1)) / static_cast<double>(6 * datasets()));
  }

 private:
  Eigen::MatrixXd ranks_;
};

}  // namespace multilabel
