#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <multilabel/core/jobs.hpp>
#include <multilabel/core/ranked_labels.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE context reserve_ranking(const context& run, Index rows, Index k, Index labels) {
  if (k < 0) fail<invalid_option>("predict_top: k is ", k, "; it must be at least 0");
  // Twice, since the lists grow by doubling.
  return reserve(run, 2 * area(rows, std::min(k, labels) + 2) * sizeof(scored_label), "the best labels of each row",
                 "predict fewer rows at a time");
}

MULTILABEL_ENGINE ranked_labels rank_prediction(const prediction& all, Index k) {
  if (k < 0) fail<invalid_option>("top_labels: k is ", k, "; it must be at least 0");
  if (all.labels.rows() != all.scores.rows() || all.labels.cols() != all.scores.cols()) {
    fail<invalid_input>("predict: a model gave ", all.scores.rows(), " x ", all.scores.cols(), " scores but ",
                        all.labels.rows(), " x ", all.labels.cols(), " labels");
  }
  ranked_labels ranked;
  std::vector<scored_label> row(all.scores.cols());
  const auto end = row.begin() + std::min(k, all.scores.cols());
  std::vector<int> label_set;
  for (Index i = 0; i < all.scores.rows(); ++i) {
    label_set.clear();
    for (int j = 0; j < all.scores.cols(); ++j) {
      row[j] = {j, all.scores(i, j)};
      if (std::isnan(row[j].score)) fail<invalid_input>("scores: label ", j, " is NaN in a row, and so has no rank");
      if (all.labels(i, j) != 0) label_set.push_back(j);
    }
    std::partial_sort(row.begin(), end, row.end(), ranks_before);
    ranked.add_row({row.begin(), end}, label_set);
  }
  return ranked;
}

MULTILABEL_ENGINE ranked_labels rank_in_batches(function_ref<prediction(const feature_view&, const context&)> predict,
                                                const feature_view& x, Index labels, Index k, const context& run) {
  constexpr Index batch_cells = Index{1} << 21;
  constexpr double cell_bytes = 4 * prediction_cell_bytes;  // with room for the model's own work
  const context shared = without_repeated_warnings(without_progress(with_pool(run)));
  ranked_labels ranked;
  std::vector<Index> rows;
  do {  // once even without rows, so that the model checks the columns
    const context inner = reserve_ranking(shared, x.rows(), k, labels);
    // A first row alone tells how many labels there are.
    const Index most =
        labels == 0 ? 1 : affordable(inner, groups_of(batch_cells, labels), cell_bytes * static_cast<double>(labels));
    rows.resize(std::min(most, x.rows() - ranked.rows()));
    std::iota(rows.begin(), rows.end(), ranked.rows());
    const prediction batch = predict(x.select_rows(rows), inner);
    if (batch.scores.rows() != std::ssize(rows)) {
      fail<invalid_input>("predict: a model gave ", batch.scores.rows(), " rows of scores for ", rows.size());
    }
    labels = batch.scores.cols();
    ranked.append(rank_prediction(batch, k));
    check_stop(run);
    report_progress(run, "predicting", ranked.rows(), x.rows());
  } while (ranked.rows() < x.rows());
  return ranked;
}

}  // namespace multilabel::detail
