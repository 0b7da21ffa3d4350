#pragma once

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

struct fitted_mmac;

MULTILABEL_ENGINE void check_fitted(const fitted_mmac& fitted, const signature& columns);
MULTILABEL_ENGINE prediction predict_by(const fitted_mmac& fitted, const signature& columns, const feature_view& x,
                                        const context& run);
MULTILABEL_ENGINE std::vector<rule> rules_of(const fitted_mmac& fitted, const signature& columns);
MULTILABEL_ENGINE std::string description_of(const fitted_mmac& fitted, const signature& columns);
MULTILABEL_ENGINE explanation explanation_of(const fitted_mmac& fitted, const signature& columns, const feature_view& x,
                                             Index row, const context& run);
MULTILABEL_ENGINE const mining_report& report_of(const fitted_mmac& fitted);

}  // namespace detail

/// A list of rules with ranked labels, of which the first to match gives the label set.
class mmac_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "mmac";

  /// A label's score is its share of the training rows that the rule covers, and 0 if the rule does not name it.
  template <class = void>
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_by(*fitted_, columns(), x, run);
  }

  /// How far the search for rules went, over all passes.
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
  mmac_model(detail::signature names, detail::opaque<detail::fitted_mmac> fitted)
      : model_base(std::move(names)), fitted_(std::move(fitted)) {
    detail::check_fitted(*fitted_, columns());
  }

  void show(detail::model_parts& to) const { to.rules(*fitted_); }

  [[nodiscard]] auto fields() const { return std::tie(columns(), fitted_); }

  detail::opaque<detail::fitted_mmac> fitted_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/mmac_model_engine.hpp>
#endif
