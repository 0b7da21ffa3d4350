#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/core/prediction.hpp>
#include <multilabel/detail/views/label_totals.hpp>

namespace multilabel {

/// How common each label is among some rows, usually those of training. A row counts with its weight.
class label_frequencies {
 public:
  /// Of no rows and no labels.
  label_frequencies() = default;

  /// Of the rows of `y`.
  explicit label_frequencies(const label_view& y) : shares_(y.cols()) {
    const detail::label_totals totals(y);
    rows_ = totals.rows;
    for (Index j = 0; j < y.cols(); ++j) {
      if (totals.with[j] > 0) shares_[j] = totals.with[j] / std::max(totals.with[j], totals.known[j]);
    }
  }

  /// Throws `invalid_input` unless `rows` is finite and not negative, and each share lies from 0 to 1.
  label_frequencies(double rows, std::vector<double> shares) : rows_(rows), shares_(std::move(shares)) {
    if (!std::isfinite(rows) || rows < 0 || !std::all_of(shares_.begin(), shares_.end(), detail::is_probability)) {
      detail::fail<invalid_input>("label_frequencies: the rows must be 0 or more, and each share from 0 to 1");
    }
  }

  /// The number of rows, by their weights.
  [[nodiscard]] double rows() const { return rows_; }
  /// For each label, the share of the rows that have it among those in which it is known.
  [[nodiscard]] std::span<const double> shares() const { return shares_; }
  /// The same for one label; 0 for one past the last, which those rows never saw.
  [[nodiscard]] double share(Index j) const { return j < std::ssize(shares_) ? shares_[j] : 0; }

 private:
  friend detail::access;

  [[nodiscard]] auto fields() const { return std::tie(rows_, shares_); }

  double rows_ = 0;
  std::vector<double> shares_;
};

}  // namespace multilabel
