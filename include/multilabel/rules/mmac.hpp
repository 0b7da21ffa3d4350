#pragma once

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/rules/mmac_model.hpp>
#include <multilabel/transform/discretizers.hpp>

namespace multilabel {

/// Options of `mmac`.
struct mmac_options {
  /// How numeric features are cut. The preset is `mdl`, against the labels of the copied rows.
  cut_method discretizer = cut_method::preset;
  /// The most intervals of a feature under `equal_frequency` and `equal_width`.
  Index bins = 4;
  /// The least share of all the training rows that a rule gets right, in every pass.
  double min_support = 0.03;
  /// The least share of the rows that it covers that a rule gets right.
  double min_confidence = 0.4;
  /// How many candidates of each label and length are extended; 0 for all.
  Index beam = 50;
  /// What bounds the search for rules.
  mining_budget budget = {};

  friend void list_options(auto& list, mmac_options& options) {
    using detail::between;
    list("discretizer", options.discretizer, detail::cut_method_names, "how numbers are cut; preset is mdl");
    list("bins", options.bins, between(2, 65536), "the most intervals of equal frequency or width");
    list("min-support", options.min_support, between(0, 1), "the least share of all rows that a rule gets right");
    list("min-confidence", options.min_confidence, between(0, 1), "the least share of its rows that a rule gets right");
    list("beam", options.beam, detail::at_least(0),
         "how many candidates of a label and length are extended; 0 for all");
    list_options(list, options.budget);
  }
};

namespace detail {

MULTILABEL_ENGINE mmac_model fit_mmac(const mmac_options& options, cut_function cuts, const feature_view& x,
                                      const label_view& y, const context& caller);

}  // namespace detail

/// Multi-class, multi-label associative classification (Thabtah, Cowling and Peng, 2004). Copies each row once per
/// label, mines single-label rules, and keeps in rank order those that are right on a copy; then mines the other copies
/// again, until no rule is found. Rules with the same items merge into one with ranked labels. A confidence counts
/// rows, not copies, or no rule could pass 1/3 on rows with three labels.
template <discretizer Discretizer = detail::named_discretizer>
class mmac {
 public:
  static constexpr bool needs_terms = true;

  explicit mmac(mmac_options options = {}) : mmac(Discretizer{}, options) {}

  explicit mmac(const Discretizer& policy, mmac_options options = {})
      : options_(detail::checked("mmac", options)),
        discretizer_(detail::chosen_discretizer(policy, options.discretizer, options.bins, cut_method::mdl)) {}

  [[nodiscard]] const mmac_options& options() const { return options_; }

  [[nodiscard]] mmac_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_mmac(options_, detail::cuts_by(discretizer_), x, y, run);
  }

 private:
  mmac_options options_;
  Discretizer discretizer_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/mmac_engine.hpp>
#endif
