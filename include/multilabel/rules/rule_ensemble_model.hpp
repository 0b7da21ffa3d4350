#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/rules/rule.hpp>

namespace multilabel {

/// A label set of the training rows, as one of the predictions that a rule ensemble can make.
class seen_set {
 public:
  /// Its labels, increasing.
  [[nodiscard]] std::span<const int> labels() const { return labels_; }
  /// How many training rows have just these labels: n(S).
  [[nodiscard]] Index count() const { return count_; }
  /// What the set gains because its labels occur together more often than independent ones would:
  /// set_weight (ln n(S) - sum over l in S of b(l)), where b(l) = ln((rows with l + 1) / (rows without l + 1)).
  [[nodiscard]] double bonus() const { return bonus_; }

 private:
  friend detail::access;

  seen_set(std::vector<int> labels, Index count, double bonus)
      : labels_(std::move(labels)), count_(count), bonus_(bonus) {}

  std::vector<int> labels_;
  Index count_;
  double bonus_;
};

namespace detail {

struct fitted_rule_ensemble;

MULTILABEL_ENGINE void check_fitted(const fitted_rule_ensemble& fitted, const signature& columns);
MULTILABEL_ENGINE prediction predict_by(const fitted_rule_ensemble& fitted, const signature& columns,
                                        const feature_view& x, const context& run);
MULTILABEL_ENGINE std::vector<rule> rules_of(const fitted_rule_ensemble& fitted, const signature& columns);
MULTILABEL_ENGINE std::string description_of(const fitted_rule_ensemble& fitted, const signature& columns);
MULTILABEL_ENGINE explanation explanation_of(const fitted_rule_ensemble& fitted, const signature& columns,
                                             const feature_view& x, Index row, const context& run);
MULTILABEL_ENGINE bool has_decoder(const fitted_rule_ensemble& fitted);
MULTILABEL_ENGINE std::vector<seen_set> seen_sets_of(const fitted_rule_ensemble& fitted);
MULTILABEL_ENGINE double set_weight_of(const fitted_rule_ensemble& fitted);

}  // namespace detail

/// Additive rules: a label's log odds are the sum of its weights in all the rules that match.
class rule_ensemble_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "rule-ensemble";

  /// The scores are probabilities.
  template <class = void>
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_by(*fitted_, columns(), x, run);
  }

  /// Whether a prediction is the best label set seen in training, and not the labels with a probability from 0.5.
  [[nodiscard]] bool predicts_seen_sets() const { return detail::has_decoder(*fitted_); }

  /// The label sets that it chooses among; none unless it `predicts_seen_sets`. A row with the log odds F gets the
  /// first set S with the highest `S.bonus()` + sum over l in S of F(l).
  template <class = void>
  [[nodiscard]] std::vector<seen_set> seen_sets() const {
    return detail::seen_sets_of(*fitted_);
  }

  /// The option `set_weight`, to which each bonus is proportional; 0 unless it `predicts_seen_sets`.
  [[nodiscard]] double set_weight() const { return detail::set_weight_of(*fitted_); }

  /// First the default, which gives the prior log odds, then the rules in the order in which they were found.
  template <class = void>
  [[nodiscard]] std::vector<rule> rules() const {
    return detail::rules_of(*fitted_, columns());
  }

  /// The whole model, a rule a line.
  template <class = void>
  [[nodiscard]] std::string describe() const {
    return detail::description_of(*fitted_, columns());
  }

  /// The rules that row `row` of `x` matches, and the labels that they lead to.
  template <class = void>
  [[nodiscard]] explanation explain(const feature_view& x, Index row, const context& run = {}) const {
    return detail::explanation_of(*fitted_, columns(), x, row, run);
  }

 private:
  friend detail::access;

  template <class = void>
  rule_ensemble_model(detail::signature names, detail::opaque<detail::fitted_rule_ensemble> fitted)
      : model_base(std::move(names)), fitted_(std::move(fitted)) {
    detail::check_fitted(*fitted_, columns());
  }

  void show(detail::model_parts& to) const { to.rules(*fitted_); }

  [[nodiscard]] auto fields() const { return std::tie(columns(), fitted_); }

  detail::opaque<detail::fitted_rule_ensemble> fitted_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/rule_ensemble_model_engine.hpp>
#endif
