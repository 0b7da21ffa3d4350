#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include <multilabel/detail/measures/row_tally.hpp>
#include <multilabel/detail/validation/batched_scores.hpp>
#include <multilabel/metrics/score_measure.hpp>
#include <multilabel/validation/label_prior.hpp>
#include <multilabel/validation/validation_report.hpp>

/// One fold of an assessment.
namespace multilabel::detail {

struct assessed_fold {
  figures values = {};
  figures baseline = {};
  double fit_seconds = 0;
  double predict_seconds = 0;
  /// The weights of the true labels, and of those among them that training never saw.
  double relevant = 0;
  double unseen = 0;
  /// The labels that some row has, and those that were predicted for such a row.
  std::vector<int> present = {};
  std::vector<int> found = {};
  bool has_all_scores = true;
  std::vector<scored_row> rows = {};
};

/// Passes rows to a visitor.
using row_feed = function_ref<void(row_visitor)>;

/// The memory of so many rows with `top` scores each, and of the curves of `truth`.
inline double kept_bytes(Index rows, Index top, const label_view& truth) {
  constexpr Index row_bytes = sizeof(scored_row) + 48;  // with the heap's own
  constexpr double positive_bytes = 4 * sizeof(score_curve<>::step);
  return area(rows, row_bytes + top * 12) + static_cast<double>(rows) * truth.cardinality() * positive_bytes;
}

[[nodiscard]] inline context reserve_kept(const context& run, Index rows, Index top, const label_view& truth) {
  return reserve(run, kept_bytes(rows, top, truth), "the scores of the tested rows", "set top-scores lower");
}

/// Measures rows by both kinds of measure.
template <class = void>
class fold_assessor {
 public:
  /// The model has `scored_labels` of the labels of `truth`, and `top` scores of each row are kept.
  fold_assessor(label_view truth, label_frequencies training, Index scored_labels, Index top,
                const measure_options& conventions)
      : truth_(std::move(truth)),
        training_(std::move(training)),
        scored_labels_(scored_labels),
        top_(top),
        conventions_(conventions) {}

  /// Without the baseline.
  [[nodiscard]] assessed_fold measured(row_feed feed) const {
    row_tally<> of_rows(truth_, conventions_);
    score_tally<> of_scores(truth_, training_, scored_labels_, top_);
    feed([&](const scored_row& row) {
      of_rows.add(row);
      of_scores.add(row);
    });
    assessed_fold fold{.values = access::make<figures>(of_rows.values(), of_scores.values()),
                       .has_all_scores = of_scores.has_all_scores()};
    fold.rows = std::move(of_scores).rows();
    count_labels(fold);
    return fold;
  }

  /// The figures of the frequencies on the `tested` rows. If the model gave only its best labels, so do they.
  [[nodiscard]] figures baseline(const std::vector<Index>& tested, bool has_all_scores) const {
    scored_row same;
    visit_rows(prior_prediction(training_, 1), 0, [&](const scored_row& row) { same = row; });
    if (!has_all_scores) same = cut_to(same, top_);
    const auto feed = [&](row_visitor visit) {
      for (const Index i : tested) {
        same.row = i;
        visit(same);
      }
    };
    return measured(feed).values;
  }

  /// With the baseline. Unless the rows are kept, they are freed before its own are made.
  [[nodiscard]] assessed_fold assessed(row_feed feed, bool keep_rows) const {
    assessed_fold fold = measured(feed);
    std::vector<Index> tested;
    tested.reserve(fold.rows.size());
    for (const scored_row& row : fold.rows) tested.push_back(row.row);
    if (!keep_rows) fold.rows = std::vector<scored_row>();
    fold.baseline = baseline(tested, fold.has_all_scores);
    return fold;
  }

 private:
  void count_labels(assessed_fold& fold) const {
    std::vector<char> is_present(truth_.cols());
    std::vector<char> is_found(truth_.cols());
    for (const scored_row& row : fold.rows) {
      const double weight = truth_.weight(row.row);
      if (weight == 0) continue;
      for (const int j : truth_.relevant(row.row)) {
        fold.relevant += weight;
        if (training_.share(j) == 0) fold.unseen += weight;
        if (std::exchange(is_present[j], 1) == 0) fold.present.push_back(j);
        if (!std::binary_search(row.predicted.begin(), row.predicted.end(), j)) continue;
        if (std::exchange(is_found[j], 1) == 0) fold.found.push_back(j);
      }
    }
  }

  label_view truth_;
  label_frequencies training_;
  Index scored_labels_;
  Index top_;
  measure_options conventions_;
};

}  // namespace multilabel::detail
