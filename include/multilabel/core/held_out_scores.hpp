#pragma once

#include <concepts>
#include <vector>

#include <Eigen/Core>

#include <multilabel/core/concepts.hpp>
#include <multilabel/detail/models/accepted_rows.hpp>

namespace multilabel {

/// Scores of training rows, each from a part of a fit that did not learn from that row, nor from its group or copies.
struct held_out_scores {
  /// The rows that have one, in any order and each once. They need not be all.
  std::vector<Index> rows = {};
  /// A row for each of `rows`, and a column for each label.
  Eigen::MatrixXd scores = {};
};

/// A model, and the held-out scores that came of fitting it.
template <class Model>
struct held_out_fit {
  /// What `fit` returns.
  Model model;
  /// The scores of training rows.
  held_out_scores held_out;
};

/// A multi-label learner whose fit yields held-out scores, such as leave-one-out or out-of-bag ones, and so spares
/// `blend` and tuned thresholds their inner folds. It declares `static constexpr bool gives_held_out_scores = true`.
template <class Learner>
concept held_out_multilabel_learner = multilabel_learner<Learner> && requires {
  requires Learner::gives_held_out_scores;
} && requires(const Learner& learner, const feature_view& x, const label_view& y, const context& run) {
  { learner.fit_with_held_out(x, y, run) } -> std::same_as<held_out_fit<model_t<Learner>>>;
};

namespace detail {

/// The same question for a learner that only knows the answer at run time.
template <multilabel_learner Learner>
bool has_held_out_scores([[maybe_unused]] const Learner& learner) {
  if constexpr (requires { learner.has_held_out_scores(); }) {
    return learner.has_held_out_scores();
  } else {
    return held_out_multilabel_learner<Learner>;
  }
}

/// `scores` of the `telling_rows` of `y`, with their rows numbered among all.
template <class = void>
held_out_scores among_all_rows(held_out_scores scores, const label_view& y) {
  if (scores.rows.empty()) return scores;
  const std::vector<Index> places = telling_places(y);
  for (Index& row : scores.rows) row = places[row];
  return scores;
}

}  // namespace detail
}  // namespace multilabel
