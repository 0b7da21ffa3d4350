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
#include <multilabel/rules/mining_report.hpp>
#include <multilabel/rules/rule.hpp>

namespace multilabel {

namespace detail {

struct fitted_ml_cba;

MULTILABEL_ENGINE void check_fitted(const fitted_ml_cba& fitted, const signature& columns);
MULTILABEL_ENGINE prediction predict_by(const fitted_ml_cba& fitted, const signature& columns, const feature_view& x,
                                        const context& run);
MULTILABEL_ENGINE std::vector<rule> rules_of(const fitted_ml_cba& fitted, const signature& columns);
MULTILABEL_ENGINE std::string description_of(const fitted_ml_cba& fitted, const signature& columns);
MULTILABEL_ENGINE explanation explanation_of(const fitted_ml_cba& fitted, const signature& columns,
                                             const feature_view& x, Index row, const context& run);
MULTILABEL_ENGINE const mining_report& label_report_of(const fitted_ml_cba& fitted);
MULTILABEL_ENGINE const mining_report& count_report_of(const fitted_ml_cba& fitted);
MULTILABEL_ENGINE std::span<const int> rule_order_of(const fitted_ml_cba& fitted, Index count);

}  // namespace detail

/// A first-match list for the number of labels, another for the primary label, and associations that complete the set.
class ml_cba_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "ml-cba";

  /// With associations per rule, a score is the label's mean share of the training rows under the matching rules. Each
  /// share is smoothed by two rows at the label's overall rate, and the label rules weigh twice as much as the count
  /// rules. With associations per count, it is 1 for the primary label (0.25 if the count is 0), (1 + accuracy) / 2 for
  /// a partner and accuracy / 2 for another label.
  template <class = void>
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_by(*fitted_, columns(), x, run);
  }

  /// How far the search for label rules went.
  [[nodiscard]] const mining_report& label_mining() const { return detail::label_report_of(*fitted_); }
  /// How far the search for count rules went.
  [[nodiscard]] const mining_report& count_mining() const { return detail::count_report_of(*fitted_); }

  /// The label rules with their default, the count rules with theirs, then any associations.
  template <class = void>
  [[nodiscard]] std::vector<rule> rules() const {
    return detail::rules_of(*fitted_, columns());
  }

  /// The positions in `rules()` of the label rules but the default, in the order in which they are tried for a row with
  /// `count` labels. Empty if no count rule gives that number.
  [[nodiscard]] std::span<const int> rule_order(Index count) const { return detail::rule_order_of(*fitted_, count); }

  /// The whole model, a rule a line.
  template <class = void>
  [[nodiscard]] std::string describe() const {
    return detail::description_of(*fitted_, columns());
  }

  /// The count rule and the label rule that decided row `row` of `x`, then the rules that gave its further labels.
  template <class = void>
  [[nodiscard]] explanation explain(const feature_view& x, Index row, const context& run = {}) const {
    return detail::explanation_of(*fitted_, columns(), x, row, run);
  }

 private:
  friend detail::access;

  template <class = void>
  ml_cba_model(detail::signature names, detail::opaque<detail::fitted_ml_cba> fitted)
      : model_base(std::move(names)), fitted_(std::move(fitted)) {
    detail::check_fitted(*fitted_, columns());
  }

  void show(detail::model_parts& to) const { to.rules(*fitted_); }

  [[nodiscard]] auto fields() const { return std::tie(columns(), fitted_); }

  detail::opaque<detail::fitted_ml_cba> fitted_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/ml_cba_model_engine.hpp>
#endif
