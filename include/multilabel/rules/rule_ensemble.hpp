#pragma once

#include <cstdint>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/rules/rule_ensemble_model.hpp>
#include <multilabel/transform/discretizers.hpp>

namespace multilabel {

/// How a rule ensemble turns probabilities into a label set.
enum class set_decoder : std::uint8_t {
  /// `seen_sets`, unless some labels are unknown or more than half of the training rows have a label set that no other
  /// has.
  automatic,
  /// The likeliest of the label sets of the training rows that know all their labels.
  seen_sets,
  /// The labels with a probability of at least 0.5.
  threshold
};

/// How a rule ensemble weights its rules.
enum class rule_weighting : std::uint8_t {
  /// `refit` for up to 50 rules, unless `rate` is changed, and else `steps`.
  automatic,
  /// A rule takes a damped Newton step, and keeps it. Many small steps are the most accurate.
  steps,
  /// Each rule's weights are solved for, and in the end all together, which makes the most of a few rules. `rate` is
  /// not used, and `penalty` is scaled by the noise that is left.
  refit
};

/// Options of `rule_ensemble`.
struct rule_ensemble_options {
  /// The most rules, not counting the default.
  Index rules = 300;
  /// The most conditions of a rule.
  Index conditions = 3;
  /// The most labels that a rule gives a weight. Rules with the same conditions are then merged.
  Index labels_per_rule = 3;
  /// The share of a Newton step that a rule takes.
  double rate = 0.5;
  /// The L2 penalty on a rule's weights.
  double penalty = 3;
  /// The fewest training rows that a rule covers, counted by their weights.
  Index min_cover = 5;
  /// Where the thresholds of numeric features can lie. The preset is `equal_frequency`.
  cut_method discretizer = cut_method::preset;
  /// The most intervals of a feature under `equal_frequency` and `equal_width`.
  Index bins = 16;
  /// How the probabilities become a label set.
  set_decoder decoder = set_decoder::automatic;
  /// How much `seen_sets` favours a set whose labels often occur together; see `seen_set::bonus`.
  double set_weight = 0.5;
  /// How the weights are found.
  rule_weighting weighting = rule_weighting::automatic;

  friend void list_options(auto& list, rule_ensemble_options& options) {
    list("rules", options.rules, detail::at_least(1), "the most rules");
    list("conditions", options.conditions, detail::at_least(1), "the most conditions of a rule");
    list("labels-per-rule", options.labels_per_rule, detail::at_least(1), "the most labels that a rule weights");
    list("rate", options.rate, detail::above(0, 1), "the share of a Newton step that a rule takes");
    list("penalty", options.penalty, detail::between(1e-6, 1e12), "the L2 penalty on a rule's weights");
    list("min-cover", options.min_cover, detail::at_least(1), "the fewest training rows that a rule covers");
    list("discretizer", options.discretizer, detail::cut_method_names,
         "where thresholds lie; preset is equal-frequency");
    list("bins", options.bins, detail::between(2, 65536), "the most intervals of equal frequency or width");
    list("decoder", options.decoder, detail::one_of("automatic", "seen-sets", "threshold"),
         "whether to predict only label sets seen in training");
    list("set-weight", options.set_weight, detail::between(0, 100), "how much seen-sets favours a frequent set");
    list("weighting", options.weighting, detail::one_of("automatic", "steps", "refit"),
         "small steps for many rules, or a joint fit for few");
  }
};

namespace detail {

MULTILABEL_ENGINE rule_ensemble_model fit_rule_ensemble(const rule_ensemble_options& options, cut_function cuts,
                                                        const feature_view& x, const label_view& y,
                                                        const context& caller);

}  // namespace detail

/// Gradient boosting (Friedman, 2001) of multi-label rules (Rapp et al., 2020) under the logistic loss. With p the
/// probabilities so far, G = sum of (y - p) and H = sum of p (1 - p) over a rule's rows, a label's gain is
/// G^2 / (H + penalty) and its weight is rate G / (H + penalty), at most 2 in size. A rule grows by the condition that
/// most raises the sum of its largest label gains. Few rules are refitted; see `rule_weighting`. It uses no random
/// numbers. A discretizer that looks at classes is given the rows' label sets, with all but the 31 commonest as one
/// class.
template <discretizer Discretizer = detail::named_discretizer>
class rule_ensemble {
 public:
  static constexpr bool needs_terms = true;
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit rule_ensemble(rule_ensemble_options options = {}) : rule_ensemble(Discretizer{}, options) {}

  explicit rule_ensemble(const Discretizer& policy, rule_ensemble_options options = {})
      : options_(detail::checked("rule_ensemble", options)),
        discretizer_(
            detail::chosen_discretizer(policy, options.discretizer, options.bins, cut_method::equal_frequency)) {}

  [[nodiscard]] const rule_ensemble_options& options() const { return options_; }

  [[nodiscard]] rule_ensemble_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_rule_ensemble(options_, detail::cuts_by(discretizer_), x, y, run);
  }

 private:
  rule_ensemble_options options_;
  Discretizer discretizer_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/rule_ensemble_engine.hpp>
#endif
