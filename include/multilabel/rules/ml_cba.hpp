#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/rules/label_order.hpp>
#include <multilabel/rules/ml_cba_model.hpp>
#include <multilabel/rules/rule_order.hpp>
#include <multilabel/transform/discretizers.hpp>

namespace multilabel {

/// The values of the options that are left unset. `paper` also keeps items that every row has, and takes no rules from
/// a length that a budget cut short; on real numbers its lists memorise the training rows.
enum class ml_cba_preset : std::uint8_t { standard, paper };

/// The training rows on which the labels that go with a primary label are counted.
enum class association_scope : std::uint8_t {
  /// As the option `preset` says.
  preset,
  /// Those with the same primary label and number of labels, as in the paper.
  per_count,
  /// Those that the matching rules cover.
  per_rule
};

/// Options of `ml_cba`.
struct ml_cba_options {
  /// Which values the options below take where they are left unset.
  ml_cba_preset preset = ml_cba_preset::standard;
  /// How numeric features are cut. Standard: `mdl`; paper: `bayesian`.
  cut_method discretizer = cut_method::preset;
  /// The most intervals of a feature under `equal_frequency` and `equal_width`.
  Index bins = 4;
  /// The least share of its class that a rule gets right: the paper's minsup.
  double min_support = 0.01;
  /// The least share of the rows that it covers that a rule gets right: the paper's minconf.
  double min_confidence = 0.5;
  /// The least accuracy of a label that joins the primary one: the paper's minacc. Standard: 0.3; paper: 0.5.
  std::optional<double> min_accuracy = {};
  /// The fewest rows that a rule gets right. Standard: 2; paper: 1.
  std::optional<Index> min_rows = {};
  /// How many candidates of each class and length are extended; 0 for all. Standard: 50; paper: 0.
  std::optional<Index> beam = {};
  /// Where the labels that join the primary one are counted. Standard: `per_rule`; paper: `per_count`.
  association_scope associations = association_scope::preset;
  /// What bounds the search for the rules of each list.
  mining_budget budget = {};

  friend void list_options(auto& list, ml_cba_options& options) {
    using detail::at_least;
    using detail::between;
    list("preset", options.preset, detail::one_of("default", "paper"), "the values of the options that say preset");
    list("discretizer", options.discretizer, detail::cut_method_names,
         "how numbers are cut; mdl, in the paper bayesian");
    list("bins", options.bins, between(2, 65536), "the most intervals of equal frequency or width");
    list("min-support", options.min_support, between(0, 1), "the least share of its class that a rule gets right");
    list("min-confidence", options.min_confidence, between(0, 1), "the least share of its rows that a rule gets right");
    list("min-accuracy", options.min_accuracy, between(0, 1).or_word("preset"),
         "the least accuracy of a further label; 0.3, in the paper 0.5");
    list("min-rows", options.min_rows, at_least(1).or_word("preset"),
         "the fewest rows that a rule gets right; 2, in the paper 1");
    list("beam", options.beam, at_least(0).or_word("preset"),
         "how many candidates of a class and length are extended, 0 for all; 50, in the paper 0");
    list("associations", options.associations, detail::one_of("preset", "per-count", "per-rule"),
         "where further labels are counted; per-rule, in the paper per-count");
    list_options(list, options.budget);
  }
};

namespace detail {

/// The three policies of `ml_cba` as its engine takes them.
struct ml_cba_policies {
  cut_function cuts;
  function_ref<std::vector<Index>(const label_view&)> label_order;
  function_ref<bool(const rule_merit&, const rule_merit&)> precedes;
};

/// Algorithm 2 of the paper.
MULTILABEL_ENGINE ml_cba_model fit_ml_cba(const ml_cba_options& options, const ml_cba_policies& policies,
                                          const feature_view& x, const label_view& y, const context& caller);

}  // namespace detail

/// ML-CBA (Alazaidah et al., 2023). The label order gives each row one primary label. One list of class association
/// rules predicts that label and another the number of labels; associations between labels complete the set.
template <discretizer Discretizer = detail::named_discretizer, label_order_policy LabelOrder = hsdf_order,
          rule_order_policy RuleOrder = confidence_order>
class ml_cba {
 public:
  static constexpr bool needs_terms = true;

  explicit ml_cba(ml_cba_options options = {}) : ml_cba(Discretizer{}, options) {}

  explicit ml_cba(const Discretizer& policy, ml_cba_options options = {}) : ml_cba(policy, LabelOrder{}, options) {}

  ml_cba(const Discretizer& policy, LabelOrder label_order, ml_cba_options options = {})
      : ml_cba(policy, std::move(label_order), RuleOrder{}, options) {}

  ml_cba(const Discretizer& policy, LabelOrder label_order, RuleOrder rule_order, ml_cba_options options = {})
      : options_(detail::checked("ml_cba", options)),
        discretizer_(detail::chosen_discretizer(
            policy, options.discretizer, options.bins,
            options.preset == ml_cba_preset::paper ? cut_method::bayesian : cut_method::mdl)),
        label_order_(std::move(label_order)),
        rule_order_(std::move(rule_order)) {}

  [[nodiscard]] const ml_cba_options& options() const { return options_; }

  [[nodiscard]] ml_cba_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    const auto cuts = detail::cuts_by(discretizer_);
    const auto order = [this](const label_view& labels) { return label_order_.order(labels); };
    const auto precedes = [this](const rule_merit& a, const rule_merit& b) { return rule_order_.precedes(a, b); };
    return detail::fit_ml_cba(options_, {cuts, order, precedes}, x, y, run);
  }

 private:
  ml_cba_options options_;
  Discretizer discretizer_;
  LabelOrder label_order_;
  RuleOrder rule_order_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/ml_cba_engine.hpp>
#endif
