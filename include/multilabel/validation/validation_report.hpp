#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <multilabel/detail/base/access.hpp>
#include <multilabel/metrics/measure.hpp>

namespace multilabel {

/// How one model did on its test rows.
class fold_result {
 public:
  fold_result() = default;

  /// The measures on the test rows.
  [[nodiscard]] const measure_values& values() const { return values_; }
  /// The wall time of fitting.
  [[nodiscard]] double fit_seconds() const { return fit_seconds_; }
  /// The wall time of predicting.
  [[nodiscard]] double predict_seconds() const { return predict_seconds_; }

 private:
  friend detail::access;

  fold_result(const measure_values& values, double fit_seconds, double predict_seconds)
      : values_(values), fit_seconds_(fit_seconds), predict_seconds_(predict_seconds) {}

  measure_values values_;
  double fit_seconds_ = 0;
  double predict_seconds_ = 0;
};

/// How a learner did on each fold. A fold in which a measure counted no row is left out of that measure's summary.
class validation_report {
 public:
  /// A result for each fold, in order.
  [[nodiscard]] const std::vector<fold_result>& folds() const { return folds_; }

  /// The mean over the folds; `rows` and `labels_left_out` are their sums.
  [[nodiscard]] measure_values mean() const {
    return summary([](measure /*which*/, double value) { return value; },
                   [](const detail::running_mean& values) { return values.value(); });
  }

  /// The sample standard deviation over the folds; NaN for a single fold.
  [[nodiscard]] measure_values deviation() const {
    const measure_values centre = mean();
    return summary([&](measure which, double value) { return (value - centre[which]) * (value - centre[which]); },
                   [](const detail::running_mean& squares) {
                     return std::sqrt(detail::running_mean{squares.sum, squares.weight - 1}.value());
                   });
  }

  /// The wall time of fitting, summed over the folds, which may have run at the same time.
  [[nodiscard]] double fit_seconds() const { return total(&fold_result::fit_seconds); }
  /// The same for predicting.
  [[nodiscard]] double predict_seconds() const { return total(&fold_result::predict_seconds); }

 private:
  friend detail::access;

  explicit validation_report(std::vector<fold_result> results) : folds_(std::move(results)) {}

  template <class Term, class Finish>
  [[nodiscard]] measure_values summary(const Term& term, const Finish& finish) const {
    detail::measure_table table;
    for (const measure which : all_measures) {
      detail::running_mean terms;
      Index rows = 0;
      for (const fold_result& fold : folds_) {
        if (fold.values().rows(which) > 0) terms.add(term(which, fold.values()[which]));
        rows += fold.values().rows(which);
      }
      table.set(which, finish(terms), rows);
    }
    for (const fold_result& fold : folds_) table.leave_out_labels(fold.values().labels_left_out());
    return detail::access::make<measure_values>(table);
  }

  [[nodiscard]] double total(double (fold_result::*seconds)() const) const {
    double sum = 0;
    for (const fold_result& fold : folds_) sum += (fold.*seconds)();
    return sum;
  }

  std::vector<fold_result> folds_;
};

}  // namespace multilabel
