#pragma once

#include <optional>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/validation/assessment.hpp>

/// Where a model goes wrong, from the tested rows of all folds together. A row counts with its weight, and a label is a
/// position in `assessment::truth()`. Each function throws `invalid_input` unless the assessment has kept its rows.
namespace multilabel {

/// How one label fared. A figure that is undefined is NaN.
struct label_result {
  /// Its position in `assessment::truth()`.
  Index label = 0;
  /// The rows that have it.
  double positives = 0;
  /// The rows for which it was predicted.
  double predicted = 0;
  /// The share of the predicted rows that have it.
  double precision = 0;
  /// The share of the rows with it for which it was predicted.
  double recall = 0;
  /// The harmonic mean of precision and recall.
  double f1 = 0;
  /// The area under its ROC curve.
  double auc = 0;
  /// Its precision at the score of each row that has it, averaged.
  double pr_auc = 0;
  /// The mean of (score - truth)².
  double brier = 0;
};

/// What comes of predicting the cells whose score reaches `threshold`.
struct curve_point {
  /// The least score that is predicted.
  double threshold = 0;
  /// The share of the predicted cells that are true.
  double precision = 0;
  /// The share of the true cells that are predicted.
  double recall = 0;
};

/// The cells whose scores lie in one tenth of the range from 0 to 1.
struct calibration_bin {
  /// How many there are, by the weights of their rows.
  double cells = 0;
  /// The mean of their scores.
  double mean_score = 0;
  /// The share of them that are true.
  double true_share = 0;
};

/// A label that was predicted in place of another.
struct label_confusion {
  /// The label that was true but not predicted.
  Index missed = 0;
  /// The label that was predicted but not true.
  Index instead = 0;
  /// In how many rows, by their weights.
  double rows = 0;
};

/// The cell of a row in which score and truth lie furthest apart, among those that were decided wrongly.
struct wrong_cell {
  /// Its position in `assessment::truth()`.
  Index row = 0;
  /// The label of the cell.
  Index label = 0;
  /// What the model gave it.
  double score = 0;
  /// Whether the label was missed, and not predicted in vain.
  bool is_true = false;
};

namespace detail {

MULTILABEL_ENGINE std::vector<label_result> label_results(const assessment& result);
MULTILABEL_ENGINE std::vector<curve_point> trace_curve(const assessment& result, std::optional<Index> label);
MULTILABEL_ENGINE std::vector<calibration_bin> bin_scores(const assessment& result, std::optional<Index> label);
MULTILABEL_ENGINE std::vector<label_confusion> count_confusions(const assessment& result, Index most);
MULTILABEL_ENGINE std::vector<wrong_cell> find_errors(const assessment& result, Index most);

}  // namespace detail

/// Each label, worst first: by F1, and then the more common. Those that are neither true nor predicted come last.
template <class = void>
std::vector<label_result> per_label(const assessment& result) {
  return detail::label_results(result);
}

/// A point for each score of a true cell, from the highest down; of one label, or of all cells together.
template <class = void>
std::vector<curve_point> precision_recall_curve(const assessment& result, std::optional<Index> label = {}) {
  return detail::trace_curve(result, label);
}

/// The bins that have cells, from the lowest up; none if a score is no probability. Only kept scores count.
template <class = void>
std::vector<calibration_bin> calibration_curve(const assessment& result, std::optional<Index> label = {}) {
  return detail::bin_scores(result, label);
}

/// The `most` frequent confusions. Of the labels that were predicted for a row in vain, the ten best scored count.
template <class = void>
std::vector<label_confusion> confusions(const assessment& result, Index most = 20) {
  return detail::count_confusions(result, most);
}

/// The `most` rows that are most surely wrong, each with its worst cell. Their true labels deserve a second look too.
/// A cell whose score is not known does not count.
template <class = void>
std::vector<wrong_cell> surest_errors(const assessment& result, Index most = 20) {
  return detail::find_errors(result, most);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/validation/diagnosis_engine.hpp>
#endif
