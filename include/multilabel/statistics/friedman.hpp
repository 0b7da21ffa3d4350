#pragma once

#include <cmath>
#include <limits>

#include <multilabel/core/error.hpp>
#include <multilabel/detail/statistics/distributions.hpp>
#include <multilabel/statistics/rank_table.hpp>

namespace multilabel {

/// Options of `friedman_test`.
struct friedman_options {
  /// Allows for ties, which make the ranks vary less, as SciPy and R do. Demšar's formula does not.
  bool tie_correction = false;
};

/// Tests whether all methods rank alike, by Friedman's χ² and by Iman and Davenport's less conservative F.
class friedman_test {
 public:
  /// Needs at least two data sets.
  explicit friedman_test(const rank_table& table, friedman_options options = {})
      : n_(static_cast<double>(table.datasets())), k_(static_cast<double>(table.methods())) {
    if (n_ < 2) detail::fail<invalid_input>("friedman_test: there is one data set; it takes at least two");
    // Rank sums are multiples of 1/2, so the squares are exact and full agreement gives exactly N (k - 1).
    double squares = 0;
    for (Index j = 0; j < table.methods(); ++j) {
      const double excess = std::round(2 * n_ * table.mean_rank(j)) / 2 - n_ * (k_ + 1) / 2;
      squares += excess * excess;
    }
    chi_square_ = 12 * squares / (n_ * k_ * (k_ + 1));
    if (!options.tie_correction) return;
    double spread = 0;  // N (k³ - k) / 12 without ties
    for (Index cell = 0; cell < table.ranks().size(); ++cell) {
      const double excess = table.ranks()(cell) - (k_ + 1) / 2;
      spread += excess * excess;
    }
    chi_square_ = spread > 0 ? (k_ - 1) * squares / spread : 0;
  }

  /// χ² = 12N / (k (k + 1)) · (Σ R_j² - k (k + 1)² / 4), with k - 1 degrees of freedom. The correction divides it
  /// by 1 - Σ (t³ - t) / N (k³ - k), over the groups of t tied methods.
  [[nodiscard]] double chi_square() const { return chi_square_; }
  /// The chance of so large a χ² if all methods rank alike.
  [[nodiscard]] double chi_square_p_value() const { return detail::chi_square_tail(chi_square_, k_ - 1); }

  /// F = (N - 1) χ² / (N (k - 1) - χ²), with k - 1 and (k - 1)(N - 1) degrees of freedom.
  /// Infinite if all data sets rank the methods alike.
  [[nodiscard]] double f() const {
    const double disagreement = n_ * (k_ - 1) - chi_square_;
    return disagreement > 0 ? (n_ - 1) * chi_square_ / disagreement : std::numeric_limits<double>::infinity();
  }
  /// The chance of so large an F if all methods rank alike.
  [[nodiscard]] double f_p_value() const { return f_tail(f()); }

  /// The F above which the methods differ at the level `alpha`.
  [[nodiscard]] double critical_f(double alpha = 0.05) const {
    return detail::critical_value([this](double x) { return f_tail(x); }, detail::checked_alpha(alpha));
  }

 private:
  [[nodiscard]] double f_tail(double x) const { return detail::f_tail(x, k_ - 1, (k_ - 1) * (n_ - 1)); }

  double n_;
  double k_;
  double chi_square_ = 0;
};

}  // namespace multilabel
