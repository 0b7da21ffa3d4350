#pragma once

#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `ml_knn`.
struct ml_knn_options {
  /// How many nearest training rows are consulted. With no more rows than this, `fit` warns and uses all the others.
  int neighbours = 10;
  /// Added to every count; 1 is Laplace's rule.
  double smoothing = 1;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, ml_knn_options& options) {
    list("neighbours", options.neighbours, detail::at_least(1), "nearest training rows that are consulted");
    list("smoothing", options.smoothing, detail::between(1e-12, 1e12), "added to every count");
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

struct ml_knn_parts;

/// `x` is scaled, here and below.
MULTILABEL_ENGINE opaque<ml_knn_parts> fit_ml_knn(const ml_knn_options& options, const feature_view& x,
                                                  const label_view& y, const context& run);
MULTILABEL_ENGINE prediction predict_with(const ml_knn_parts& parts, const feature_view& x, const context& run);
/// How many features `parts` read. Throws `file_error` unless they fit each other and that many `labels`.
MULTILABEL_ENGINE Index checked_features(const ml_knn_parts& parts, Index labels);
MULTILABEL_ENGINE const Eigen::MatrixXd& posteriors_of(const ml_knn_parts& parts);

}  // namespace detail

/// The training rows, and for each label its probability given how many neighbours have it.
template <class = void>
class ml_knn_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "ml-knn";

  /// The scores are probabilities, and a label is predicted above 0.5.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_with(*parts_, input_.transform(x, run), run);
  }

  /// How many neighbours are consulted: fewer than asked for if the training rows were too few.
  [[nodiscard]] Index neighbours() const { return posteriors().rows() - 1; }
  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// The score of label l when c neighbours have it is at (c, l).
  [[nodiscard]] const Eigen::MatrixXd& posteriors() const { return detail::posteriors_of(*parts_); }

 private:
  friend detail::access;

  ml_knn_model(detail::signature columns, fitted_columns input, detail::opaque<detail::ml_knn_parts> parts)
      : model_base(std::move(columns)), input_(std::move(input)), parts_(std::move(parts)) {
    detail::expect_input(input_, feature_schema(), detail::checked_features(*parts_, label_count()));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, parts_); }

  fitted_columns input_;
  detail::opaque<detail::ml_knn_parts> parts_;
};

/// ML-kNN (Zhang and Zhou, Pattern Recognition 40(7), 2007): Bayes' rule on the number of a row's nearest training
/// rows that have the label, by Euclidean distance.
template <class Unused = void>
class ml_knn {
 public:
  explicit ml_knn(ml_knn_options options = {}) : options_(detail::checked("ml_knn", options)) {}

  [[nodiscard]] const ml_knn_options& options() const { return options_; }

  [[nodiscard]] ml_knn_model<Unused> fit(const feature_view& x, const label_view& y, const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const detail::signature columns = detail::plain_signature("ml-knn", x, y, run);
    const fitted_columns input = detail::fit_input(x, options_.scaler, run);
    return detail::access::make<ml_knn_model<Unused>>(
        columns, input, detail::fit_ml_knn(options_, input.transform(x, run), y, detail::with_transformer(run, input)));
  }

 private:
  ml_knn_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/ml_knn_engine.hpp>
#endif
