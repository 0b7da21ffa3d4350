#pragma once

#include <vector>

#include <multilabel/detail/measures/row_tally.hpp>
#include <multilabel/metrics/scores.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE top_k_values measure_top(const label_view& truth, const ranked_labels& ranked, Index k,
                                           const label_frequencies& training) {
  if (k < 1) fail<invalid_option>("measures: k is ", k, "; it must be at least 1");
  check_measured(truth, "ranked labels", ranked.rows(), truth.cols(), {});
  const label_view all = with_all_labels(truth);
  top_k_tally<> tally(k, training);
  std::vector<int> ranking;
  for (Index i = 0; i < all.rows(); ++i) {
    ranking.clear();
    for (const scored_label& listed : ranked.top(i)) {
      const Index j = listed.label;
      check_positions({&j, 1}, truth.cols(), "label");
      if (all.is_known(i, j)) ranking.push_back(listed.label);
    }
    tally.add_row(all.relevant(i), ranking, all.weight(i));
  }
  return {tally.precision(), tally.recall(), tally.ndcg(), tally.psp()};
}

MULTILABEL_ENGINE figures measure_figures(const label_view& truth, const prediction& predicted,
                                          const label_frequencies& training, const measure_options& options) {
  check_measured(truth, "scores", predicted.scores.rows(), predicted.scores.cols(), options);
  check_measured(truth, "predicted labels", predicted.labels.rows(), predicted.labels.cols(), options);
  const label_view all = with_all_labels(truth);
  row_tally<> of_rows(all, options);
  score_tally<> of_scores(all, training, truth.cols(), truth.cols());
  visit_rows(predicted, 0, [&](const scored_row& row) {
    of_rows.add(row);
    of_scores.add(row);
  });
  return access::make<figures>(of_rows.values(), of_scores.values());
}

}  // namespace multilabel::detail
