#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <multilabel/core/error.hpp>
#include <multilabel/core/schema.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/statistics/rank_table.hpp>
#include <multilabel/statistics/srd_distribution.hpp>

namespace multilabel {

/// What is done to each row of figures before the columns are ranked. The outcome depends heavily on it.
enum class srd_scaling : std::uint8_t {
  /// x as it is.
  none,
  /// x / ‖x‖₂
  norm,
  /// x / max |x|
  maximum,
  /// (x - min) / (max - min)
  range,
  /// (x - mean) / standard deviation
  standard
};

namespace detail {

inline constexpr choices<5> srd_scalings = one_of("none", "norm", "maximum", "range", "standard");

MULTILABEL_ENGINE void scale_figures(std::vector<double>& row, srd_scaling scaling);

}  // namespace detail

/// Options of `srd_test`.
struct srd_options {
  /// How each row of figures is scaled.
  srd_scaling scaling = srd_scaling::none;
  /// How many random rankings are drawn, where the null distribution is simulated.
  int draws = 20000;
  /// Draws those rankings.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, srd_options& options) {
    list("scaling", options.scaling, detail::srd_scalings, "how each row of figures is scaled");
    list("draws", options.draws, detail::at_least(1), "random rankings, where the null distribution is simulated");
    list("seed", options.seed, detail::at_least(0), "of those rankings");
  }
};

/// The sum of ranking differences (Héberger, TrAC 29(1), 2010) compares methods by many measures at once. The reference
/// is each row's best figure. Each method's column is ranked from top to bottom, and so is the reference:
/// SRD_j = Σ_i |rank_ij - rank_i,reference|. The smaller it is, the closer the method follows the reference.
class srd_test {
 public:
  /// `figures` has a column per method and n ≥ 2 rows, such as one per data set and measure; `ends` has one entry a
  /// row.
  srd_test(const Eigen::MatrixXd& figures, std::span<const better> ends, srd_options options = {})
      : options_(detail::checked("srd_test", options)) {
    rank(figures, ends);
  }

  /// The sum of ranking differences of the column `method`.
  [[nodiscard]] double srd(Index method) const { return detail::ranking_difference(ranks_of(method), reference_); }
  /// ⌊n² / 2⌋, the SRD of the reversed ranking. Plots show 100 · SRD / maximum.
  [[nodiscard]] double maximum() const { return static_cast<double>(detail::largest_srd(std::ssize(reference_))); }

  /// The SRD of a random ranking without ties. Exact up to 100 rows if the reference has no ties; else simulated.
  [[nodiscard]] srd_distribution null_distribution() const {
    std::vector<double> untied(reference_.size());
    std::iota(untied.begin(), untied.end(), 1.0);
    return distribution_of(std::move(untied));
  }

  /// The chance that a shuffle of the method's own ranks, ties included, is at least as close to the reference.
  [[nodiscard]] double p_value(Index method) const {
    const srd_distribution chance = distribution_of(ranks_of(method));
    const double share = chance.cumulative(srd(method));
    // The observed ranking counts as one more draw, so that a simulation never claims certainty.
    return chance.is_exact() ? share : (share * options_.draws + 1) / (options_.draws + 1.0);
  }

 private:
  /// Fills `ranks_` and `reference_`.
  MULTILABEL_ENGINE void rank(const Eigen::MatrixXd& figures, std::span<const better> ends);

  [[nodiscard]] const std::vector<double>& ranks_of(Index method) const {
    detail::check_positions({&method, 1}, std::ssize(ranks_), "method");
    return ranks_[method];
  }

  MULTILABEL_ENGINE [[nodiscard]] srd_distribution distribution_of(std::vector<double> ranks) const;

  srd_options options_;
  std::vector<std::vector<double>> ranks_;
  std::vector<double> reference_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/statistics/srd_engine.hpp>
#endif
