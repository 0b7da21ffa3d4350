#pragma once

#include <optional>

#include <multilabel/core/label_frequencies.hpp>
#include <multilabel/core/prediction.hpp>
#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/score_measure.hpp>

/// The measures of `score_measure`. For those at k, Y is a row's true set, with the labels that training never saw, and
/// h_j is 1 if the label of rank j is in Y, and else 0. A row with an empty Y is left out, and so is an unknown label.
namespace multilabel {
namespace detail {

struct top_k_values {
  double precision;
  double recall;
  double ndcg;
  double psp;
};

MULTILABEL_ENGINE top_k_values measure_top(const label_view& truth, const ranked_labels& ranked, Index k,
                                           const label_frequencies& training);
MULTILABEL_ENGINE figures measure_figures(const label_view& truth, const prediction& predicted,
                                          const label_frequencies& training, const measure_options& options);

}  // namespace detail

/// The measures of both kinds. `training` serves `psp_at_5`; without it, the frequencies are those of `truth`.
template <class = void>
figures evaluate_scores(const label_view& truth, const prediction& predicted, const measure_options& options = {},
                        const std::optional<label_frequencies>& training = {}) {
  return detail::measure_figures(truth, predicted, training ? *training : label_frequencies(truth), options);
}

/// The mean over rows of (h_1 + ... + h_k) / k.
template <class = void>
double precision_at(const label_view& truth, const ranked_labels& ranked, Index k) {
  return detail::measure_top(truth, ranked, k, {}).precision;
}

/// The mean over rows of (h_1 + ... + h_k) / |Y|.
template <class = void>
double recall_at(const label_view& truth, const ranked_labels& ranked, Index k) {
  return detail::measure_top(truth, ranked, k, {}).recall;
}

/// The mean over rows of the sum of h_j / log2(j + 1) up to k, as a share of the greatest that Y allows.
template <class = void>
double ndcg_at(const label_view& truth, const ranked_labels& ranked, Index k) {
  return detail::measure_top(truth, ranked, k, {}).ndcg;
}

/// Propensity-scored precision, in which a label that is rare in `training` counts more: the gain of the hits up to k
/// in all rows, as a share of the greatest that their true sets allow.
template <class = void>
double psp_at(const label_view& truth, const ranked_labels& ranked, Index k, const label_frequencies& training) {
  return detail::measure_top(truth, ranked, k, training).psp;
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/measures/scores_engine.hpp>
#endif
