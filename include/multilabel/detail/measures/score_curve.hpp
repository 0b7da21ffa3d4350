#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <multilabel/detail/measures/listed_scores.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/score_measure.hpp>

/// How positive and negative cells lie along their scores.
namespace multilabel::detail {

/// The curves of ROC and of precision against recall turn only at the score of a positive. So only the P positives are
/// sorted and kept, and each negative is counted at its place among them: O(N log P) time and O(P) memory.
template <class = void>
class score_curve {
 public:
  /// The weights of the cells at one score that a positive has, and of the negatives between it and the one before.
  struct step {
    double score;
    double positives;
    double tied_negatives = 0;
    double negatives_above = 0;
  };

  void add_positive(double score, double weight) {
    steps_.push_back({score, weight});
    positives_ += weight;
  }

  /// After the last positive, and before the first negative.
  void sort_positives() {
    std::sort(steps_.begin(), steps_.end(), [](const step& a, const step& b) {
      return a.score != b.score ? a.score > b.score : a.positives < b.positives;
    });
    std::size_t distinct = 0;
    for (const step& next : steps_) {
      if (distinct > 0 && steps_[distinct - 1].score == next.score) {
        steps_[distinct - 1].positives += next.positives;
      } else {
        steps_[distinct++] = next;
      }
    }
    steps_.resize(distinct);
  }

  void add_negative(double score, double weight) {
    negatives_ += weight;
    if (steps_.empty() || score < steps_.back().score) return;
    step* place = steps_.data();  // a binary search without branches, for the first step at or below the score
    for (std::size_t size = steps_.size(); size > 1; size -= size / 2) {
      place += static_cast<std::size_t>(place[size / 2 - 1].score > score) * (size / 2);
    }
    (place->score == score ? place->tied_negatives : place->negatives_above) += weight;
  }

  [[nodiscard]] double positives() const { return positives_; }
  [[nodiscard]] double negatives() const { return negatives_; }

  /// Calls `visit(step, hits, false_alarms)` from the highest score down, with the weights of the cells that reach it.
  template <std::invocable<const step&, double, double> Visit>
  void sweep(const Visit& visit) const {
    double hits = 0;
    double false_alarms = 0;
    for (const step& at : steps_) {
      hits += at.positives;
      false_alarms += at.negatives_above + at.tied_negatives;
      visit(at, hits, false_alarms);
    }
  }

  [[nodiscard]] double auc() const {
    double ordered_pairs = 0;
    sweep([&](const step& at, double /*hits*/, double false_alarms) {
      ordered_pairs += at.positives * (std::max(0.0, negatives_ - false_alarms) + at.tied_negatives / 2);
    });
    return ratio(ordered_pairs, positives_ * negatives_);
  }

  [[nodiscard]] double pr_auc() const {
    double precisions = 0;
    sweep([&](const step& at, double hits, double false_alarms) {
      precisions += at.positives * hits / (hits + false_alarms);
    });
    return ratio(precisions, positives_);
  }

 private:
  std::vector<step> steps_;
  double positives_ = 0;
  double negatives_ = 0;
};

/// The curve of each label, and that of all cells together.
template <class = void>
struct label_curves {
  std::vector<score_curve<>> of_label;
  score_curve<> of_all;

  label_curves(const label_view& truth, std::span<const scored_row> rows) : of_label(truth.cols()) {
    cell_walker<> cells(truth);
    // The rows in which each label is known but neither listed nor true: all of them, less the others.
    std::vector<running_mean> others(truth.cols());
    running_mean all;
    for (const scored_row& row : rows) {
      if (!is_measured(truth, row.row)) continue;
      const double weight = truth.weight(row.row);
      all.add(0, weight);
      for (const int j : truth.unknown(row.row)) others[j].add(0, weight);
      cells.walk(row, [&](int j, double score, bool is_relevant) {
        others[j].add(0, weight);
        if (!is_relevant) return;
        of_label[j].add_positive(score, weight);
        of_all.add_positive(score, weight);
      });
    }
    for (score_curve<>& curve : of_label) curve.sort_positives();
    of_all.sort_positives();
    for (const scored_row& row : rows) {
      if (!is_measured(truth, row.row)) continue;
      const double weight = truth.weight(row.row);
      cells.walk(row, [&](int j, double score, bool is_relevant) {
        if (!is_relevant) add_negative(j, score, weight);
      });
    }
    for (Index j = 0; j < truth.cols(); ++j) {
      if (others[j].count < all.count) add_negative(j, unlisted_score, std::max(0.0, all.weight - others[j].weight));
    }
  }

  /// The mean of `area` over the labels for which it is defined.
  [[nodiscard]] double macro(double (score_curve<>::*area)() const) const {
    running_mean mean;
    for (const score_curve<>& curve : of_label) {
      if (const double value = (curve.*area)(); !std::isnan(value)) mean.add(value);
    }
    return mean.value();
  }

 private:
  void add_negative(Index j, double score, double weight) {
    of_label[j].add_negative(score, weight);
    of_all.add_negative(score, weight);
  }
};

}  // namespace multilabel::detail
