#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/held_out_scores.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/tuning/predict_fold.hpp>

namespace multilabel {

/// How the scores of a row become its label set. Those that take an expectation read the scores as probabilities,
/// clipped to [0, 1].
enum class decision_rule : std::uint8_t {
  /// The labels that reach a fixed threshold.
  threshold,
  /// The set of greatest expected accuracy, for labels that are independent given the row.
  accuracy,
  /// The set of greatest expected example F1, also for independent labels.
  f1,
  /// The likeliest of the label sets seen in training.
  exact_match,
  /// One threshold, the best for micro F1 on held-out scores of the training rows.
  tuned_threshold,
  /// A threshold for each label, the best for its F1 on those scores. A label with fewer than 5 positives, or whose
  /// best F1 is below 0.1, gets the one of `tuned_threshold`.
  label_thresholds,
  /// The k highest scores; a tie goes to the earlier label.
  top_k,
  /// A threshold for each label, the lowest at which its precision on held-out scores reaches the target with 5 hits or
  /// more. A label that has none is never predicted.
  precision,
  /// A threshold for each label, the most precise at which its recall on those scores reaches the target. A label
  /// without positives there is never predicted.
  recall
};

/// What a label's threshold gave on the held-out scores, under the rule `precision` or `recall`. The one figure is the
/// price of the other.
class target_outcome {
 public:
  /// If not, the label is never predicted, and the figures are those of its best precision, or 0.
  [[nodiscard]] bool is_reached() const { return is_reached_; }
  /// The share of the predicted rows that have the label.
  [[nodiscard]] double precision() const { return precision_; }
  /// The share of the rows with the label that were predicted.
  [[nodiscard]] double recall() const { return recall_; }
  /// The weight of the held-out rows that have the label.
  [[nodiscard]] double positives() const { return positives_; }

 private:
  friend detail::access;

  target_outcome(bool is_reached, double precision, double recall, double positives)
      : is_reached_(is_reached), precision_(precision), recall_(recall), positives_(positives) {}

  [[nodiscard]] auto fields() const { return std::tie(is_reached_, precision_, recall_, positives_); }

  bool is_reached_;
  double precision_;
  double recall_;
  double positives_;
};

namespace detail {

inline constexpr auto decision_rule_names = one_of("threshold", "accuracy", "f1", "exact-match", "tuned-threshold",
                                                   "label-thresholds", "top-k", "precision", "recall");

}  // namespace detail

/// Options of `decided`.
struct decision_options {
  /// How scores become label sets.
  decision_rule rule = decision_rule::threshold;
  /// The least score of a predicted label under the rule `threshold`; without a value, that rule keeps the model's own
  /// label sets. Under `label_thresholds` it serves a label without positives. Where nothing can be tuned, it serves
  /// all labels, or 0.5 does if it has no value.
  std::optional<double> threshold = {};
  /// How many labels the rule `top_k` gives a row. Without a value it is the training rows' label cardinality, rounded,
  /// and at least 1.
  std::optional<int> k = {};
  /// The inner folds that give the held-out scores for tuning, unless the learner gives its own.
  int folds = 3;
  /// Draws the inner folds.
  std::uint64_t seed = 0;
  /// What the rule `precision` or `recall` is to reach for each label.
  double target = 0.9;

  friend void list_options(auto& list, decision_options& options) {
    list("decision", options.rule, detail::decision_rule_names, "how scores become label sets");
    list("decision-threshold", options.threshold, detail::number_range{}.or_word("own"),
         "least score of a predicted label, for decision=threshold");
    list("decision-k", options.k, detail::at_least(1).or_word("cardinality"), "labels per row, for decision=top-k");
    list("decision-folds", options.folds, detail::at_least(2), "inner folds on which thresholds are tuned");
    list("decision-target", options.target, detail::above(0, 1), "what decision=precision or recall is to reach");
  }
};

namespace detail {

template <class>
class label_set_decoder;
template <class>
struct fitted_decision;

using opaque_decision = opaque<fitted_decision<void>>;

/// Whether the rule is fitted to held-out scores.
constexpr bool is_tuned(decision_rule rule) {
  return rule == decision_rule::tuned_threshold || rule == decision_rule::label_thresholds ||
         rule == decision_rule::precision || rule == decision_rule::recall;
}

/// A rule that is tuned takes the scores that are `given`, or if there are none, those of inner folds.
MULTILABEL_ENGINE opaque_decision fit_decision(const decision_options& options, held_out_scores given,
                                               fold_predictor predict, const feature_view& x, const label_view& y,
                                               const context& run);
/// Rewrites the label sets of `result`.
MULTILABEL_ENGINE void apply_decision(const opaque_decision& decision, prediction& result, const context& run);
MULTILABEL_ENGINE bool decides_labels(const opaque_decision& decision, Index labels);
MULTILABEL_ENGINE decision_rule rule_of(const opaque_decision& decision);
MULTILABEL_ENGINE Index top_count_of(const opaque_decision& decision);
/// Null unless the rule is `exact_match`.
MULTILABEL_ENGINE const label_set_decoder<void>* decoder_of(const opaque_decision& decision);
MULTILABEL_ENGINE const std::vector<double>& thresholds_of(const opaque_decision& decision);
MULTILABEL_ENGINE const std::vector<target_outcome>& outcomes_of(const opaque_decision& decision);

}  // namespace detail

/// A model's scores, unchanged, with the label sets of a decision rule.
template <multilabel_model Model>
class decided_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "decided";

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    prediction result =
        detail::checked_prediction(base_, detail::conform(x, feature_schema(), run), label_count(), run);
    detail::apply_decision(decision_, result, run);
    return result;
  }

  /// The model that gives the scores.
  [[nodiscard]] const Model& base() const { return base_; }
  /// How its scores become label sets.
  [[nodiscard]] decision_rule rule() const { return detail::rule_of(decision_); }
  /// The threshold of each label, given or tuned; empty if the rule uses none. An infinite one is never reached.
  [[nodiscard]] const std::vector<double>& thresholds() const { return detail::thresholds_of(decision_); }
  /// What the target of the rule `precision` or `recall` costs each label; empty under any other rule.
  [[nodiscard]] const std::vector<target_outcome>& outcomes() const { return detail::outcomes_of(decision_); }

 private:
  friend detail::access;

  decided_model(detail::signature signature, Model base, detail::opaque_decision decision)
      : model_base(std::move(signature)), base_(std::move(base)), decision_(std::move(decision)) {
    detail::expect_consistent(detail::decides_labels(decision_, label_count()),
                              "a decision rule does not fit the labels");
  }

  void show(detail::model_parts& to) const {
    to.model(detail::model_ref::of(base_));
    to.decision(decision_);
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), base_, decision_); }

  Model base_;
  detail::opaque_decision decision_;
};

/// A learner followed by a decision rule, which is fitted on the training rows alone.
template <multilabel_learner Learner>
class decided {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  decided(Learner learner, decision_options options)
      : learner_(std::move(learner)), options_(detail::checked("decided", options)) {}

  [[nodiscard]] const decision_options& options() const { return options_; }

  [[nodiscard]] decided with_seed(std::uint64_t seed) const {
    decided copy(detail::reseeded(learner_, seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] decided_model<model_t<Learner>> fit(const feature_view& all_x, const label_view& all_y,
                                                    const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    detail::check_accepted<Learner>(all_y);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature signature = detail::training_signature(x, y, run);
    const context once = detail::without_repeated_warnings(run);
    const auto predict = [&](const folds& splits, Index fold, const context& share) {
      return detail::predict_fold(learner_, x, y, splits, fold, share);
    };
    if constexpr (held_out_multilabel_learner<Learner>) {
      // Under a time the scores must come from earlier rows alone, which only the inner folds see to.
      if (detail::is_tuned(options_.rule) && detail::has_held_out_scores(learner_) && y.times().empty()) {
        auto fitted = learner_.fit_with_held_out(x, y, once);
        detail::opaque_decision decision = detail::fit_decision(options_, std::move(fitted.held_out), predict, x, y,
                                                                detail::with_model(once, fitted.model));
        return detail::access::make<decided_model<model_t<Learner>>>(std::move(signature), std::move(fitted.model),
                                                                     std::move(decision));
      }
    }
    detail::opaque_decision decision = detail::fit_decision(options_, {}, predict, x, y, once);
    return detail::access::make<decided_model<model_t<Learner>>>(std::move(signature), learner_.fit(x, y, once),
                                                                 std::move(decision));
  }

 private:
  Learner learner_;
  decision_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/composing/decision_engine.hpp>
#endif
