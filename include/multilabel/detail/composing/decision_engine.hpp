#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/compose/decision.hpp>
#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/base/words.hpp>
#include <multilabel/detail/decide/expected_set.hpp>
#include <multilabel/detail/decide/label_set_decoder.hpp>
#include <multilabel/detail/decide/target_cut.hpp>
#include <multilabel/detail/decide/threshold_sweep.hpp>
#include <multilabel/detail/tuning/inner_folds.hpp>
#include <multilabel/detail/tuning/scores_by_folds.hpp>
#include <multilabel/detail/views/label_totals.hpp>

namespace multilabel::detail {

/// A decision rule with what it has learned.
template <class = void>
struct fitted_decision {
  decision_rule rule = decision_rule::threshold;
  /// One per label, or none.
  std::vector<double> thresholds = {};
  Index k = 0;
  std::optional<label_set_decoder<>> decoder = {};
  /// One per label, or none.
  std::vector<target_outcome> outcomes = {};

  [[nodiscard]] bool fits(Index labels) const {
    return decision_rule_names.has(rule) && (thresholds.empty() || std::ssize(thresholds) == labels) && k >= 0 &&
           k <= labels && decoder.has_value() == (rule == decision_rule::exact_match) &&
           (outcomes.empty() || (std::ssize(outcomes) == labels && !thresholds.empty())) &&
           (!decoder || decoder->sets().label_count() == labels);
  }

  /// Rewrites the label sets of `result`.
  void apply(prediction& result, const context& run) const {
    if (decoder) {
      require_prediction(run, result.scores.rows(), result.scores.cols(), 2 * prediction_cell_bytes);
      Eigen::MatrixXd p = result.scores;
      for (Index entry = 0; entry < p.size(); ++entry) p(entry) = std::clamp(p(entry), least_doubt, 1 - least_doubt);
      result.labels = decoder->from_probabilities(p, run);
    } else if (rule == decision_rule::accuracy || rule == decision_rule::f1 || rule == decision_rule::top_k) {
      parallel_ranges(run, {.count = result.scores.rows(), .work = 100 * static_cast<double>(result.scores.size())}, 64,
                      [&](Index begin, Index end, const worker&) { take_highest(result, begin, end); });
    }
    for (Index j = 0; j < std::ssize(thresholds); ++j) {
      for (Index i = 0; i < result.scores.rows(); ++i)
        result.labels(i, j) = result.scores(i, j) >= thresholds[j] ? 1 : 0;
    }
  }

  void take_highest(prediction& result, Index begin, Index end) const {
    const Index labels = result.scores.cols();
    expected_set search(rule == decision_rule::f1);
    std::vector<double> row(labels);
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < labels; ++j) row[j] = result.scores(i, j);
      const std::vector<Index> order = by_decreasing(row);
      for (Index r = 0; r < labels; ++r) row[r] = std::clamp(result.scores(i, order[r]), 0.0, 1.0);
      const Index size = rule == decision_rule::top_k ? k : search.best_size(row);
      for (Index r = 0; r < labels; ++r) result.labels(i, order[r]) = r < size ? 1 : 0;
    }
  }

  [[nodiscard]] auto fields() const {
    return std::tuple_cat(std::tie(rule, thresholds, k, decoder), since<4>(outcomes));
  }
};

/// Scores of training rows from models that did not learn from them. Under a time, the earliest rows have none.
MULTILABEL_ENGINE held_out_scores scores_for_tuning(const decision_options& options, held_out_scores given,
                                                    fold_predictor predict, const feature_view& x, const label_view& y,
                                                    const context& run) {
  if (x.rows() < 2) return {.scores = Eigen::MatrixXd(0, y.cols())};
  require_memory(run, 24 * area(y.rows(), y.cols()), "tuning thresholds", "use another decision rule");
  if (given.rows.empty()) {
    given =
        scores_by_folds(inner_folds(x, y, options.folds, options.seed, run), predict, x, y, run, "tuning thresholds");
  }
  check_held_out(given, y, "decision");
  return given;
}

/// A threshold for each label, with the best F1 on those scores.
MULTILABEL_ENGINE std::vector<double> tuned_thresholds(const decision_options& options, const Eigen::MatrixXd& scores,
                                                       const label_view& truth, const context& run) {
  const double fallback = options.threshold.value_or(0.5);
  std::vector<double> thresholds(truth.cols(), best_threshold(scores, truth, 0, truth.cols(), fallback).threshold);
  if (options.rule == decision_rule::label_thresholds) {
    parallel_for(run, {.count = truth.cols(), .work = 100 * static_cast<double>(scores.size())},
                 [&](Index j, const worker&) {
                   const tuned_cut own = best_threshold(scores, truth, j, j + 1, fallback);
                   if (own.is_well_founded() || (own.positives == 0 && options.threshold))
                     thresholds[j] = own.threshold;
                 });
  }
  return thresholds;
}

/// A threshold for each label that reaches the target on those scores, and a warning of the labels that have none.
MULTILABEL_ENGINE void aim_at_target(fitted_decision<>& decision, double target, const Eigen::MatrixXd& scores,
                                     const label_view& truth, const context& run) {
  const bool is_precision = decision.rule == decision_rule::precision;
  std::vector<std::string> out_of_reach;
  for (Index j = 0; j < truth.cols(); ++j) {
    const score_curve<> curve = curve_of(scores, truth, j);
    const target_cut cut = is_precision ? cut_for_precision(curve, target) : cut_for_recall(curve, target);
    decision.thresholds.push_back(cut.threshold);
    decision.outcomes.push_back(
        access::make<target_outcome>(cut.is_reached(), cut.precision, cut.recall, curve.positives()));
    if (!cut.is_reached()) out_of_reach.push_back(truth.schema().name(j));
    check_stop(run);
  }
  if (out_of_reach.empty()) return;
  warn_about(run, "decision target", "a ", is_precision ? "precision" : "recall", " of ", target,
             " cannot be reached on held-out rows for ", out_of_reach.size(), " of ", truth.cols(),
             " labels, which are never predicted: ", shown_list(out_of_reach, 5));
}

MULTILABEL_ENGINE opaque_decision fit_decision(const decision_options& options, held_out_scores given,
                                               fold_predictor predict, const feature_view& x, const label_view& y,
                                               const context& run) {
  fitted_decision<> decision{.rule = options.rule};
  if (options.rule == decision_rule::threshold && options.threshold) {
    decision.thresholds.assign(y.cols(), *options.threshold);
  } else if (is_tuned(options.rule)) {
    const held_out_scores held_out = scores_for_tuning(options, std::move(given), predict, x, y, run);
    const label_view truth = y.select_rows(held_out.rows);
    if (options.rule == decision_rule::precision || options.rule == decision_rule::recall) {
      aim_at_target(decision, options.target, held_out.scores, truth, run);
    } else {
      decision.thresholds = tuned_thresholds(options, held_out.scores, truth, run);
    }
  } else if (options.rule == decision_rule::top_k) {
    decision.k = std::clamp<Index>(options.k ? *options.k : std::lround(label_totals(y).cardinality()), 1, y.cols());
  } else if (options.rule == decision_rule::exact_match) {
    if (std::optional<label_set_table> sets = complete_label_sets(y, run)) {
      decision.decoder.emplace(std::move(*sets));
    } else {
      decision = {.thresholds = std::vector(y.cols(), 0.5)};  // the likeliest set of independent labels
    }
  }
  return opaque_decision(std::move(decision));
}

MULTILABEL_ENGINE void apply_decision(const opaque_decision& decision, prediction& result, const context& run) {
  check_scores_are_numbers(result.scores, "decision");
  decision->apply(result, run);
}

MULTILABEL_ENGINE bool decides_labels(const opaque_decision& decision, Index labels) { return decision->fits(labels); }
MULTILABEL_ENGINE decision_rule rule_of(const opaque_decision& decision) { return decision->rule; }
MULTILABEL_ENGINE Index top_count_of(const opaque_decision& decision) { return decision->k; }

MULTILABEL_ENGINE const label_set_decoder<>* decoder_of(const opaque_decision& decision) {
  return decision->decoder ? &*decision->decoder : nullptr;
}
MULTILABEL_ENGINE const std::vector<double>& thresholds_of(const opaque_decision& decision) {
  return decision->thresholds;
}
MULTILABEL_ENGINE const std::vector<target_outcome>& outcomes_of(const opaque_decision& decision) {
  return decision->outcomes;
}

MULTILABEL_INSTANTIATE(struct codec<opaque_decision>);

}  // namespace multilabel::detail
