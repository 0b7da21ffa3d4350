#pragma once

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include <multilabel/core/held_out_scores.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/tuning/predict_fold.hpp>
#include <multilabel/detail/views/view_bytes.hpp>

/// Held-out scores by inner folds, for a learner that gives none itself.
namespace multilabel::detail {

/// `user` names who needs them.
template <class = void>
void check_scores_are_numbers(const Eigen::MatrixXd& scores, std::string_view user) {
  for (Index entry = 0; entry < scores.size(); ++entry) {
    if (std::isnan(scores(entry))) {
      fail<invalid_input>(user, ": a model gave NaN for row ", entry % scores.rows(), ", label ",
                          entry / scores.rows());
    }
  }
}

/// Throws `invalid_input` unless `given`, which may come from a user's learner, fits the labels `y`.
template <class = void>
void check_held_out(const held_out_scores& given, const label_view& y, std::string_view user) {
  if (given.rows.empty()) return;
  if (given.scores.rows() != std::ssize(given.rows) || given.scores.cols() != y.cols()) {
    fail<invalid_input>(user, ": a learner gave ", given.scores.rows(), " x ", given.scores.cols(),
                        " held-out scores; they must be ", given.rows.size(), " x ", y.cols());
  }
  check_positions(given.rows, y.rows(), "the held-out row");
  check_scores_are_numbers(given.scores, user);
}

/// The scores of the rows that `splits` test, each once. `stage` is reported as the progress.
template <class = void>
held_out_scores scores_by_folds(const folds& splits, fold_predictor predict, const feature_view& x, const label_view& y,
                                const context& run, std::string_view stage) {
  held_out_scores all;
  std::vector<Index> starts;
  for (Index fold = 0; fold < splits.size(); ++fold) {
    starts.push_back(std::ssize(all.rows));
    for (const Index i : splits.test_rows(fold)) all.rows.push_back(i);
  }
  all.scores.resize(std::ssize(all.rows), y.cols());
  const loop shape{.count = splits.size(),
                   .work = fitting_work(x, y, splits.size()),
                   .stage = stage,
                   .step_bytes = selection_bytes(y),
                   .kind = step_kind::job};
  parallel_for(holding(run, area(all.scores.size(), sizeof(double)), "the held-out scores"), shape,
               [&](Index fold, const worker& self) {
                 const prediction part = predict(splits, fold, self.run);
                 for (Index j = 0; j < y.cols(); ++j) {
                   std::copy_n(&part.scores(0, j), part.scores.rows(), &all.scores(starts[fold], j));
                 }
               });
  return all;
}

}  // namespace multilabel::detail
