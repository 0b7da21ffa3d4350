#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/linear_weights.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `bp_mll`.
struct bp_mll_options {
  /// The width of the hidden layer. Without a value, a fifth of the features, but from 16 to 64.
  std::optional<int> hidden_units = {};
  /// Passes over the rows.
  int epochs = 50;
  /// The rate of the first epoch; it falls linearly over the epochs.
  double learning_rate = 0.05;
  /// The share of each weight that a step takes away.
  double weight_decay = 1e-5;
  /// Draws the first weights, and the order in which the rows are visited.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, bp_mll_options& options) {
    list("hidden-units", options.hidden_units, detail::at_least(1).or_word("automatic"), "width of the hidden layer");
    list("epochs", options.epochs, detail::between(1, 1e6), "passes over the rows");
    list("learning-rate", options.learning_rate, detail::above(0, 10), "size of the first gradient steps");
    list("weight-decay", options.weight_decay, detail::between(0, 1), "share of each weight that a step takes away");
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

struct bp_mll_parts;

/// `x` is scaled, here and below.
MULTILABEL_ENGINE opaque<bp_mll_parts> fit_bp_mll(const bp_mll_options& options, const feature_view& x,
                                                  const label_view& y, const context& run);
MULTILABEL_ENGINE prediction predict_with(const bp_mll_parts& parts, const feature_view& x, const context& run);
/// How many features `parts` read. Throws `file_error` unless they fit each other and that many `labels`.
MULTILABEL_ENGINE Index checked_features(const bp_mll_parts& parts, Index labels);
MULTILABEL_ENGINE linear_weights hidden_layer_of(const bp_mll_parts& parts);
MULTILABEL_ENGINE linear_weights output_layer_of(const bp_mll_parts& parts);
MULTILABEL_ENGINE linear_weights threshold_of(const bp_mll_parts& parts);

}  // namespace detail

/// A network with one hidden layer, and a threshold for each row.
template <class = void>
class bp_mll_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "bp-mll";

  /// The scores are from 0 to 1 and rank the labels of one row. A label is predicted above the row's threshold.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_with(*parts_, input_.transform(x, run), run);
  }

  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// The hidden units are the tanh of these functions of the scaled features.
  [[nodiscard]] linear_weights hidden_layer() const { return detail::hidden_layer_of(*parts_); }
  /// The scores are (1 + tanh) / 2 of these functions of the hidden units.
  [[nodiscard]] linear_weights output_layer() const { return detail::output_layer_of(*parts_); }
  /// A row's threshold, as one function of its scores. A label that was constant in training keeps its value.
  [[nodiscard]] linear_weights threshold() const { return detail::threshold_of(*parts_); }

 private:
  friend detail::access;

  bp_mll_model(detail::signature columns, fitted_columns input, detail::opaque<detail::bp_mll_parts> parts)
      : model_base(std::move(columns)), input_(std::move(input)), parts_(std::move(parts)) {
    detail::expect_input(input_, feature_schema(), detail::checked_features(*parts_, label_count()));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, parts_); }

  fitted_columns input_;
  detail::opaque<detail::bp_mll_parts> parts_;
};

/// BP-MLL (Zhang and Zhou, IEEE TKDE 18(10), 2006): a neural network that learns, row by row, to give relevant labels
/// higher outputs c than irrelevant ones, under the loss exp(c_irrelevant - c_relevant).
template <class Unused = void>
class bp_mll {
 public:
  explicit bp_mll(bp_mll_options options = {}) : options_(detail::checked("bp_mll", options)) {}

  [[nodiscard]] const bp_mll_options& options() const { return options_; }

  [[nodiscard]] bp_mll with_seed(std::uint64_t seed) const {
    bp_mll copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] bp_mll_model<Unused> fit(const feature_view& x, const label_view& y, const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const detail::signature columns = detail::plain_signature("bp-mll", x, y, run);
    const fitted_columns input = detail::fit_input(x, options_.scaler, run);
    return detail::access::make<bp_mll_model<Unused>>(
        columns, input, detail::fit_bp_mll(options_, input.transform(x, run), y, detail::with_transformer(run, input)));
  }

 private:
  bp_mll_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/bp_mll_engine.hpp>
#endif
