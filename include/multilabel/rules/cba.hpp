#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/rules/mining_report.hpp>
#include <multilabel/rules/rule.hpp>
#include <multilabel/transform/discretizers.hpp>

namespace multilabel {

namespace detail {

struct fitted_cba;

MULTILABEL_ENGINE void check_fitted(const fitted_cba& fitted, const signature& columns);
MULTILABEL_ENGINE std::vector<rule> rules_of(const fitted_cba& fitted, const signature& columns);
MULTILABEL_ENGINE std::string description_of(const fitted_cba& fitted, const signature& columns);
MULTILABEL_ENGINE explanation explanation_of(const fitted_cba& fitted, const signature& columns, const feature_view& x,
                                             Index row, const context& run);
MULTILABEL_ENGINE Eigen::VectorXi classes_by(const fitted_cba& fitted, const signature& columns, const feature_view& x,
                                             const context& run);
MULTILABEL_ENGINE Eigen::MatrixXd probabilities_by(const fitted_cba& fitted, const signature& columns,
                                                   const feature_view& x, const context& run);
MULTILABEL_ENGINE const mining_report& report_of(const fitted_cba& fitted);

}  // namespace detail

/// A list of rules of which the first to match gives the class. Its rules name the classes `class 0`, `class 1`, ...
class cba_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "cba";

  /// The class of the first rule that each row matches.
  template <class = void>
  [[nodiscard]] Eigen::VectorXi classify(const feature_view& x, const context& run = {}) const {
    return detail::classes_by(*fitted_, columns(), x, run);
  }

  /// The shares of the classes among the training rows that this rule covers, and one more row that is spread evenly.
  template <class = void>
  [[nodiscard]] Eigen::MatrixXd probabilities(const feature_view& x, const context& run = {}) const {
    return detail::probabilities_by(*fitted_, columns(), x, run);
  }

  /// How far the search for rules went.
  [[nodiscard]] const mining_report& mining() const { return detail::report_of(*fitted_); }

  /// In the order in which they are tried; the last is the default.
  template <class = void>
  [[nodiscard]] std::vector<rule> rules() const {
    return detail::rules_of(*fitted_, columns());
  }

  /// The whole model, a rule a line.
  template <class = void>
  [[nodiscard]] std::string describe() const {
    return detail::description_of(*fitted_, columns());
  }

  /// The rule that decides row `row` of `x`.
  template <class = void>
  [[nodiscard]] explanation explain(const feature_view& x, Index row, const context& run = {}) const {
    return detail::explanation_of(*fitted_, columns(), x, row, run);
  }

 private:
  friend detail::access;

  template <class = void>
  cba_model(detail::signature names, detail::opaque<detail::fitted_cba> fitted)
      : model_base(std::move(names)), fitted_(std::move(fitted)) {
    detail::check_fitted(*fitted_, columns());
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), fitted_); }

  detail::opaque<detail::fitted_cba> fitted_;
};

/// Options of `cba`.
struct cba_options {
  /// How numeric features are cut. The preset is `mdl`.
  cut_method discretizer = cut_method::preset;
  /// The most intervals of a feature under `equal_frequency` and `equal_width`.
  Index bins = 4;
  /// The least share of rows that a rule gets right.
  double min_support = 0.01;
  /// Whether the support is a share of the rule's class (msCBA), and not of all rows.
  bool support_per_class = true;
  /// The least share of the rows that it covers that a rule gets right.
  double min_confidence = 0.5;
  /// The fewest rows that a rule gets right.
  Index min_rows = 2;
  /// How many candidates of each class and length are extended; 0 for all.
  Index beam = 50;
  /// What bounds the search for rules.
  mining_budget budget = {};

  friend void list_options(auto& list, cba_options& options) {
    using detail::between;
    list("discretizer", options.discretizer, detail::cut_method_names, "how numbers are cut; preset is mdl");
    list("bins", options.bins, between(2, 65536), "the most intervals of equal frequency or width");
    list("min-support", options.min_support, between(0, 1), "the least share of rows that a rule gets right");
    list("support-per-class", options.support_per_class, detail::yes_or_no, "whether that is a share of its class");
    list("min-confidence", options.min_confidence, between(0, 1), "the least share of its rows that a rule gets right");
    list("min-rows", options.min_rows, detail::at_least(1), "the fewest rows that a rule gets right");
    list("beam", options.beam, detail::at_least(0),
         "how many candidates of a class and length are extended; 0 for all");
    list_options(list, options.budget);
  }
};

namespace detail {

MULTILABEL_ENGINE cba_model fit_cba(const cba_options& options, cut_function cuts, const feature_view& x,
                                    const Eigen::VectorXi& classes, const context& run);

}  // namespace detail

/// Classification based on associations (Liu, Hsu and Ma, 1998), for one class per row: mines the frequent and
/// confident rules, prunes them by pessimistic error, and keeps a list that covers the training rows.
template <discretizer Discretizer = detail::named_discretizer>
class cba {
 public:
  explicit cba(cba_options options = {}) : cba(Discretizer{}, options) {}

  explicit cba(const Discretizer& policy, cba_options options = {})
      : options_(detail::checked("cba", options)),
        discretizer_(detail::chosen_discretizer(policy, options.discretizer, options.bins, cut_method::mdl)) {}

  [[nodiscard]] const cba_options& options() const { return options_; }

  /// `classes` has a number for each row, counted from 0 without gaps.
  [[nodiscard]] cba_model fit(const feature_view& x, const Eigen::VectorXi& classes, const context& run = {}) const {
    return detail::fit_cba(options_, detail::cuts_by(discretizer_), x, classes, run);
  }

 private:
  cba_options options_;
  Discretizer discretizer_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/cba_engine.hpp>
#endif
