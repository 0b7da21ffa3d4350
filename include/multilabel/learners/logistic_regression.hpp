#pragma once

#include <concepts>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/core/concepts.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/links/link_adapter.hpp>
#include <multilabel/learners/logistic_options.hpp>

namespace multilabel {

template <std::floating_point Scalar = float>
class logistic_regression;

template <std::floating_point Scalar = float>
class logistic_model;

namespace detail {

/// Defined in links/logistic_engine.hpp.
template <std::floating_point Scalar>
struct logistic_engine {
  static logistic_model<Scalar> fit(const logistic_options& options, const feature_view& x, const vector<Scalar>& y,
                                    const context& run);
  static vector<Scalar> probabilities(const logistic_model<Scalar>& model, const feature_view& x);
  static std::unique_ptr<const link_learner> adapt(const logistic_options& options);
  static std::shared_ptr<const link_set> read(reader& in);
};

template <std::floating_point Scalar>
struct links_of<logistic_regression<Scalar>> : logistic_engine<Scalar> {
  static constexpr bool can_be_saved = true;

  static std::unique_ptr<const link_learner> adapt(const logistic_regression<Scalar>& learner) {
    return logistic_engine<Scalar>::adapt(learner.options());
  }
};

}  // namespace detail

/// P(y = 1 | x) = 1 / (1 + exp(-(weights · x + intercept))).
template <std::floating_point Scalar>
class logistic_model {
 public:
  static constexpr std::string_view tag = sizeof(Scalar) == 4 ? "logistic" : "logistic-double";

  /// P(y = 1) for each row of `x`.
  [[nodiscard]] Eigen::VectorX<Scalar> probabilities(const feature_view& x) const {
    return detail::logistic_engine<Scalar>::probabilities(*this, x);
  }

  /// One for each feature.
  [[nodiscard]] const Eigen::VectorX<Scalar>& weights() const { return weights_; }
  /// The log odds where all features are 0.
  [[nodiscard]] double intercept() const { return intercept_; }
  /// False if the solver stopped short of its tolerance; the model is then the best point that it reached.
  [[nodiscard]] bool converged() const { return converged_; }

 private:
  friend detail::access;

  logistic_model(Eigen::VectorX<Scalar> weights, double intercept, bool converged)
      : weights_(std::move(weights)), intercept_(intercept), converged_(converged) {}

  [[nodiscard]] auto fields() const { return std::tie(weights_, intercept_, converged_); }

  Eigen::VectorX<Scalar> weights_;
  double intercept_;
  bool converged_;
};

/// The binary learner that minimises ½‖w‖² + C Σ log(1 + exp(-t (wᵀx + b))), with t = ±1 and b not penalised.
/// Inside a multi-label method it fits all labels together, on one copy of the features.
template <std::floating_point Scalar>
class logistic_regression {
 public:
  using scalar = Scalar;
  static constexpr bool accepts_sparse = true;

  explicit logistic_regression(logistic_options options = {})
      : options_(detail::checked("logistic_regression", options)) {}

  [[nodiscard]] const logistic_options& options() const { return options_; }

  /// Fits the numbers in `x` as they are. A constant `y` gives the probability (positives + ½) / (rows + 1).
  [[nodiscard]] logistic_model<Scalar> fit(const feature_view& x, const Eigen::VectorX<Scalar>& y,
                                           const context& run = {}) const {
    return detail::logistic_engine<Scalar>::fit(options_, x, y, run);
  }

 private:
  logistic_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/links/logistic_engine.hpp>
#endif
