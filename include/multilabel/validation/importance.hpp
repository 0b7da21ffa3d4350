#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/validation/scorer.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/score_measure.hpp>

namespace multilabel {

/// Options of `permutation_importance`.
struct importance_options {
  /// The measure that shuffling worsens.
  any_measure measure = score_measure::macro_pr_auc;
  /// If set, only this label is measured.
  std::optional<Index> label = {};
  /// How often each column is shuffled.
  int repeats = 5;
  /// The most rows that are used; of more, a random sample.
  int rows = 5000;
  /// Draws the sample and the shuffles.
  std::uint64_t seed = 0;
  /// The conventions of the measure.
  measure_options conventions = {};

  friend void list_options(auto& list, importance_options& options) {
    list("repeats", options.repeats, detail::at_least(1), "how often each column is shuffled");
    list("rows", options.rows, detail::at_least(2), "the most rows that are used");
  }
};

/// How much worse the measure gets if the cells of one column are shuffled among the rows.
struct column_importance {
  /// Its name in the file.
  std::string column = {};
  /// The mean over the repeats.
  double mean = 0;
  /// The sample standard deviation over the repeats; NaN for one.
  double deviation = 0;
};

/// The result of `permutation_importance`.
struct importance_report {
  /// The measure without shuffling.
  double unshuffled = 0;
  /// How many rows were measured.
  Index rows = 0;
  /// Most important first.
  std::vector<column_importance> columns = {};
};

namespace detail {

MULTILABEL_ENGINE importance_report shuffle_columns(scorer model, const dataset& test,
                                                    const importance_options& options, const context& caller);

}  // namespace detail

/// How much `model` relies on each column of the file (Breiman, 2001). A date, a category or a text is shuffled whole.
/// The rows should be some that the model has not learned from. Columns that say the same hide each other's worth.
template <multilabel_model Model>
importance_report permutation_importance(const Model& model, const dataset& test,
                                         const importance_options& options = {}, const context& run = {}) {
  return detail::shuffle_columns(detail::scorer_for("importance", model, test.labels()), test, options, run);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/validation/importance_engine.hpp>
#endif
