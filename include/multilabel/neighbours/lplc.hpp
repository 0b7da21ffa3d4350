#pragma once

#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `lplc`.
struct lplc_options {
  /// How many nearest training rows are consulted. With no more rows than this, `fit` warns and uses one fewer than
  /// there are.
  int neighbours = 10;
  /// The share of a score that comes from the positive partners; the rest comes from the negative ones.
  double alpha = 0.3;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, lplc_options& options) {
    list("neighbours", options.neighbours, detail::at_least(1), "nearest training rows that are consulted");
    list("alpha", options.alpha, detail::between(0, 1), "share of a score that comes from positive correlations");
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

struct lplc_parts;

/// `x` is scaled, here and below.
MULTILABEL_ENGINE opaque<lplc_parts> fit_lplc(const lplc_options& options, const feature_view& x, const label_view& y,
                                              const context& run);
MULTILABEL_ENGINE prediction predict_with(const lplc_parts& parts, const feature_view& x, Index labels,
                                          const context& run);
/// How many features `parts` read. Throws `file_error` unless they fit each other and that many `labels`.
MULTILABEL_ENGINE Index checked_features(const lplc_parts& parts, Index labels);
MULTILABEL_ENGINE Index neighbours_of(const lplc_parts& parts);

}  // namespace detail

/// The training rows, and two partners for each label of each.
template <class = void>
class lplc_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "lplc";

  /// The scores estimate probabilities, and a label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_with(*parts_, input_.transform(x, run), label_count(), run);
  }

  /// How many neighbours are consulted: fewer than asked for if the training rows were too few.
  [[nodiscard]] Index neighbours() const { return detail::neighbours_of(*parts_); }
  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }

 private:
  friend detail::access;

  lplc_model(detail::signature columns, fitted_columns input, detail::opaque<detail::lplc_parts> parts)
      : model_base(std::move(columns)), input_(std::move(input)), parts_(std::move(parts)) {
    detail::expect_input(input_, feature_schema(), detail::checked_features(*parts_, label_count()));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, parts_); }

  fitted_columns input_;
  detail::opaque<detail::lplc_parts> parts_;
};

/// After LPLC (Huang, Li, Wang, Xue and Huang, Neurocomputing, 2017); the formula is our reconstruction. Each label of
/// a training row gets two partners: the label whose presence, and the one whose absence, makes it likeliest among the
/// row's neighbours. A new row's score is the label's share of its neighbours, given those partners.
template <class Unused = void>
class lplc {
 public:
  explicit lplc(lplc_options options = {}) : options_(detail::checked("lplc", options)) {}

  [[nodiscard]] const lplc_options& options() const { return options_; }

  [[nodiscard]] lplc_model<Unused> fit(const feature_view& x, const label_view& y, const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const detail::signature columns = detail::plain_signature("lplc", x, y, run);
    const fitted_columns input = detail::fit_input(x, options_.scaler, run);
    return detail::access::make<lplc_model<Unused>>(
        columns, input, detail::fit_lplc(options_, input.transform(x, run), y, detail::with_transformer(run, input)));
  }

 private:
  lplc_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/lplc_engine.hpp>
#endif
