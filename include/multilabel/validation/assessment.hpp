#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/core/label_frequencies.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/validation/scorer.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/score_measure.hpp>
#include <multilabel/metrics/scored_row.hpp>
#include <multilabel/validation/folds.hpp>
#include <multilabel/validation/validation_report.hpp>

namespace multilabel {

/// Options of `assess` and its kin.
struct assessment_options {
  /// The conventions of the measures.
  measure_options conventions = {};
  /// How many of each row's highest scores are kept, from which come the areas under curves. Without a value it is all
  /// of them, but 100 if there are more than 1,000 labels and 4 million cells.
  std::optional<int> top_scores = {};
  /// Whether the result has `rows()`, which a `diagnosis` needs. They take 12 bytes a score.
  bool keep_rows = true;
  /// Where a model or predictions are given: the labels' frequencies in training, for the baseline and `psp_at_5`.
  /// Without them, those of the measured rows stand in, which flatters the baseline a little.
  std::optional<label_frequencies> training = {};

  friend void list_options(auto& list, assessment_options& options) {
    list("top-scores", options.top_scores, detail::at_least(5).or_word("automatic"),
         "how many of each row's highest scores are kept");
  }
};

namespace detail {

struct assessed {
  label_view truth;
  validation_report report;
  std::vector<figures> folds = {};
  figures mean = {};
  figures deviation = {};
  figures baseline = {};
  bool knows_training = true;
  double unseen_share = 0;
  Index labels_present = 0;
  Index labels_never_found = 0;
  std::optional<Index> top_scores = {};
  bool has_all_scores = true;
  std::vector<scored_row> rows = {};
};

}  // namespace detail

/// How a learner, a model or some predictions did by all measures, beside the labels' frequencies. Copies are cheap.
class assessment {
 public:
  /// The times of each fold, and how many rows its measures counted.
  [[nodiscard]] const validation_report& report() const { return data_->report; }
  /// The figures of each fold; there is one if a model or predictions were given.
  [[nodiscard]] const std::vector<figures>& folds() const { return data_->folds; }
  /// The mean over the folds in which a measure is defined.
  [[nodiscard]] const figures& mean() const { return data_->mean; }
  /// The sample standard deviation over those folds.
  [[nodiscard]] const figures& deviation() const { return data_->deviation; }

  /// What `mean()` would be for `label_prior`.
  [[nodiscard]] const figures& baseline() const { return data_->baseline; }
  /// False if the frequencies of the measured rows had to stand in for those of training.
  [[nodiscard]] bool knows_training() const { return data_->knows_training; }

  /// The share of the true labels, over all tested rows, that training never saw; NaN if that is not known.
  [[nodiscard]] double unseen_share() const { return data_->unseen_share; }
  /// How many labels are true in some tested row.
  [[nodiscard]] Index labels_present() const { return data_->labels_present; }
  /// How many of those were never predicted rightly: their F1 is 0.
  [[nodiscard]] Index labels_never_found() const { return data_->labels_never_found; }

  /// If set, the areas under curves and `rows()` have no more than so many scores of each row.
  [[nodiscard]] std::optional<Index> top_scores() const { return data_->top_scores; }
  /// False if the model gave only its best labels. All measures then take the others to rank last, with the
  /// probability 0, and log loss is undefined.
  [[nodiscard]] bool has_all_scores() const { return data_->has_all_scores; }

  /// The prediction of each tested row, by row and then by fold; none unless `keep_rows` was set.
  [[nodiscard]] const std::vector<scored_row>& rows() const { return data_->rows; }
  /// The true labels of all rows. After the model's own come those that it does not have.
  [[nodiscard]] const label_view& truth() const { return data_->truth; }

 private:
  friend detail::access;

  explicit assessment(detail::assessed data) : data_(std::make_shared<const detail::assessed>(std::move(data))) {}

  std::shared_ptr<const detail::assessed> data_;
};

namespace detail {

MULTILABEL_ENGINE assessment assess_on_folds(scorer_fitter fit, const dataset& data, const folds& splits,
                                             const context& run, const assessment_options& options);
MULTILABEL_ENGINE assessment assess_on_test_set(scorer_fitter fit, const dataset& training, const dataset& test,
                                                const context& run, const assessment_options& options);
MULTILABEL_ENGINE assessment assess_scorer(const scorer& model, const dataset& test, const context& run,
                                           const assessment_options& options);
/// Of the rows that `feed` passes on, from a source that has `scored_labels` of the labels of `truth`.
MULTILABEL_ENGINE assessment assess_feed(function_ref<void(function_ref<void(const scored_row&)>)> feed,
                                         const label_view& truth, const label_frequencies& training,
                                         Index scored_labels, const context& run, const assessment_options& options);
/// Throws unless `options` has no frequencies, or those of so many labels.
MULTILABEL_ENGINE void check_frequencies(const assessment_options& options, Index labels);

}  // namespace detail

/// `cross_validate` with all measures, a baseline and the out-of-fold predictions.
template <multilabel_learner Learner>
assessment assess(const Learner& learner, const dataset& data, const folds& splits, const context& run = {},
                  const assessment_options& options = {}) {
  return detail::assess_on_folds(detail::fitting(learner), data, splits, run, options);
}

/// The same for `train_and_test`.
template <multilabel_learner Learner>
assessment assess(const Learner& learner, const dataset& training, const dataset& test, const context& run = {},
                  const assessment_options& options = {}) {
  return detail::assess_on_test_set(detail::fitting(learner), training, test, run, options);
}

/// The same for a fitted model, on rows with its labels, as `read_test_set` gives them.
template <multilabel_model Model>
assessment assess_model(const Model& model, const dataset& test, const context& run = {},
                        const assessment_options& options = {}) {
  return detail::assess_scorer(detail::scorer_for("assess_model", model, test.labels()), test, run, options);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/validation/assessment_engine.hpp>
#endif
