#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/measures/label_sets.hpp>
#include <multilabel/detail/measures/listed_scores.hpp>
#include <multilabel/detail/measures/ranking.hpp>
#include <multilabel/detail/measures/score_curve.hpp>
#include <multilabel/detail/measures/top_k.hpp>

/// The measures of rows that come one at a time, so that no matrix of rows x labels is needed.
namespace multilabel::detail {

/// Every `measure`.
template <class = void>
class row_tally {
 public:
  row_tally(const label_view& truth, const measure_options& options)
      : truth_(truth), options_(options), cells_(truth), ranking_(options) {
    check_measured(truth, "scores", truth.rows(), truth.cols(), options);
  }

  void add(const scored_row& row) {
    rows_.push_back(row.row);
    predicted_.labels.insert(predicted_.labels.end(), row.predicted.begin(), row.predicted.end());
    predicted_.end_row();
    if (!is_measured(truth_, row.row)) return;
    const bool needs_order =
        options_.ties == tie_rule::later_first && !std::is_sorted(row.labels.begin(), row.labels.end());
    rank(needs_order ? in_label_order(row) : row);
  }

  /// The true and the predicted labels of the rows so far, in their order.
  [[nodiscard]] std::pair<label_view, label_view> label_sets() const {
    return {truth_.select_rows(rows_), access::make<label_view>(predicted_, truth_.schema())};
  }

  [[nodiscard]] measure_values values() const {
    const auto [truth, predicted] = label_sets();
    measure_table table = measure_sets(truth, predicted, options_);
    ranking_.write(table);
    return access::make<measure_values>(table);
  }

 private:
  const scored_row& in_label_order(const scored_row& row) {
    std::vector<Index> order = by_decreasing(row.labels);
    std::reverse(order.begin(), order.end());
    sorted_ = {.row = row.row, .labels = select_values(row.labels, order), .scores = select_values(row.scores, order)};
    return sorted_;
  }

  void rank(const scored_row& row) {
    scores_.resize(row.labels.size() + truth_.relevant(row.row).size());
    relevant_.clear();
    int count = 0;
    cells_.walk(row, [&](int j, double score, bool is_relevant) {
      if (std::isnan(score)) fail<invalid_input>("scores: row ", row.row, ", label ", j, " is NaN, which has no rank");
      if (is_relevant) relevant_.push_back(count);
      scores_[count++] = score;
    });
    const Index unlisted = truth_.cols() - std::ssize(truth_.unknown(row.row)) - count;
    ranking_.add_row(relevant_, std::span(scores_).first(count), truth_.weight(row.row), unlisted);
  }

  label_view truth_;
  measure_options options_;
  cell_walker<> cells_;
  ranking_tally ranking_;
  std::vector<Index> rows_;
  label_lists predicted_;
  scored_row sorted_;
  std::vector<double> scores_;
  std::vector<int> relevant_;
};

/// Every `score_measure`. Those of a row or a cell see all the scores that come; the areas under curves see the `kept`
/// highest of each row.
template <class = void>
class score_tally {
 public:
  /// A row that lists fewer than `scored_labels` lacks some of the scores that its model could give.
  score_tally(const label_view& truth, const label_frequencies& training, Index scored_labels, Index kept)
      : truth_(truth),
        cells_(truth),
        scored_labels_(scored_labels),
        kept_(kept),
        at_1_(1, training),
        at_3_(3, training),
        at_5_(5, training) {}

  void add(const scored_row& row) {
    has_all_scores_ = has_all_scores_ && std::ssize(row.labels) >= scored_labels_;
    rows_.push_back(cut_to(row, kept_));
    if (!is_measured(truth_, row.row)) return;
    add_probabilities(row);
    add_top(truth_.unknown(row.row).empty() ? rows_.back() : row);
  }

  [[nodiscard]] bool has_all_scores() const { return has_all_scores_; }
  [[nodiscard]] std::vector<scored_row> rows() && { return std::move(rows_); }

  [[nodiscard]] score_table values() const {
    const label_curves<> curves(truth_, rows_);
    return {curves.macro(&score_curve<>::auc),
            curves.of_all.auc(),
            curves.macro(&score_curve<>::pr_auc),
            are_probabilities_ && has_all_scores_ ? log_loss_.value() : undefined,
            are_probabilities_ ? brier_.value() : undefined,
            at_1_.precision(),
            at_3_.precision(),
            at_5_.precision(),
            at_5_.recall(),
            at_5_.ndcg(),
            at_5_.psp()};
  }

 private:
  /// A label that the model does not have would cost log loss without bound, so only the Brier score counts it.
  void add_probabilities(const scored_row& row) {
    constexpr double least = std::numeric_limits<double>::epsilon();
    constexpr double near_underflow = 1e-280;
    double squares = 0;
    double logs = 0;
    double product = 1;  // one logarithm serves many cells
    double listed = 0;
    cells_.walk(row, [&](int /*label*/, double score, bool is_relevant) {
      const double p = listed_or_zero(score);
      const double of_truth = is_relevant ? p : 1 - p;
      are_probabilities_ = are_probabilities_ && is_probability(p);
      squares += (1 - of_truth) * (1 - of_truth);
      if (score == unlisted_score) return;
      ++listed;
      product *= std::clamp(of_truth, least, 1.0);
      if (product < near_underflow) logs += std::log(std::exchange(product, 1));
    });
    const double weight = truth_.weight(row.row);
    log_loss_.sum -= weight * (logs + std::log(product));
    log_loss_.weight += weight * listed;
    brier_.sum += weight * squares;
    brier_.weight += weight * static_cast<double>(truth_.cols() - std::ssize(truth_.unknown(row.row)));
  }

  void add_top(const scored_row& row) {
    std::vector<int> ranking;
    for (const Index k : highest_places(row.scores, 5 + std::ssize(truth_.unknown(row.row)))) {
      if (truth_.is_known(row.row, row.labels[k])) ranking.push_back(row.labels[k]);
    }
    for (top_k_tally<>* const at : {&at_1_, &at_3_, &at_5_}) {
      at->add_row(truth_.relevant(row.row), ranking, truth_.weight(row.row));
    }
  }

  label_view truth_;
  cell_walker<> cells_;
  Index scored_labels_;
  Index kept_;
  top_k_tally<> at_1_;
  top_k_tally<> at_3_;
  top_k_tally<> at_5_;
  running_mean log_loss_;
  running_mean brier_;
  bool are_probabilities_ = true;
  bool has_all_scores_ = true;
  std::vector<scored_row> rows_;
};

}  // namespace multilabel::detail
