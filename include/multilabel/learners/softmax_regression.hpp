#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/learners/class_trainer.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/logistic_regression.hpp>

namespace multilabel {

template <std::floating_point Scalar = float>
class softmax_model;

namespace detail {

template <std::floating_point Scalar>
class linear_map;

template <std::floating_point Scalar>
struct logistic_problem;

/// Defined in links/softmax_engine.hpp. It shares the prepared features and most of its solver with the logistic links.
template <std::floating_point Scalar>
struct softmax_engine {
  static std::shared_ptr<const logistic_problem<Scalar>> prepare(const logistic_options& options, const feature_view& x,
                                                                 const context& run);
  static softmax_model<Scalar> fit(const logistic_problem<Scalar>& problem, const Eigen::VectorXi& classes,
                                   const context& run);
  static Eigen::MatrixXd probabilities(const linear_map<Scalar>& margins, const feature_view& x, const context& run);
  static matrix<Scalar> weights(const linear_map<Scalar>& margins);
  static const std::vector<double>& intercepts(const linear_map<Scalar>& margins);
};

}  // namespace detail

/// P(k | x) is proportional to exp(weights_k · x + intercept_k).
template <std::floating_point Scalar>
class softmax_model {
 public:
  static constexpr std::string_view tag = sizeof(Scalar) == 4 ? "softmax" : "softmax-double";

  /// A row for each row of `x` and a column for each class.
  [[nodiscard]] Eigen::MatrixXd probabilities(const feature_view& x, const context& run = {}) const {
    return engine::probabilities(*margins_, x, run);
  }

  /// A row for each feature and a column for each class.
  [[nodiscard]] Eigen::MatrixX<Scalar> weights() const { return engine::weights(*margins_); }
  /// One for each class.
  [[nodiscard]] const std::vector<double>& intercepts() const { return engine::intercepts(*margins_); }
  /// False if the solver stopped short of its tolerance; the model is then the best point that it reached.
  [[nodiscard]] bool converged() const { return converged_; }

 private:
  friend detail::access;
  using engine = detail::softmax_engine<Scalar>;

  softmax_model(detail::opaque<detail::linear_map<Scalar>> margins, bool converged)
      : margins_(std::move(margins)), converged_(converged) {
    detail::expect_consistent(!intercepts().empty(), "the number of classes");
  }
  [[nodiscard]] const detail::linear_map<Scalar>& data() const { return *margins_; }
  [[nodiscard]] auto fields() const { return std::tie(margins_, converged_); }

  detail::opaque<detail::linear_map<Scalar>> margins_;
  bool converged_;
};

/// The multiclass learner that minimises ½ Σ ‖w_k‖² - C Σ log P(y | x), with intercepts that are not penalised.
/// On two classes it is `logistic_regression` with twice the C.
template <std::floating_point Scalar = float>
class softmax_regression {
 public:
  explicit softmax_regression(logistic_options options = {})
      : options_(detail::checked("softmax_regression", options)) {}

  [[nodiscard]] const logistic_options& options() const { return options_; }

  /// Fits the numbers in `x` as they are. `classes` has a number for each row, counted from 0 without gaps.
  [[nodiscard]] softmax_model<Scalar> fit(const feature_view& x, const Eigen::VectorXi& classes,
                                          const context& run = {}) const {
    detail::checked_class_sizes(std::span(classes.data(), classes.size()), x.rows());
    return detail::class_trainer<softmax_regression>(*this, x, run).fit(classes, run);
  }

 private:
  logistic_options options_;
};

template <std::floating_point Scalar>
class detail::class_trainer<softmax_regression<Scalar>> {
 public:
  class_trainer(const softmax_regression<Scalar>& learner, const feature_view& x, const context& run)
      : problem_(softmax_engine<Scalar>::prepare(learner.options(), x, run)) {}

  [[nodiscard]] softmax_model<Scalar> fit(const Eigen::VectorXi& classes, const context& run) const {
    return softmax_engine<Scalar>::fit(*problem_, classes, run);
  }

 private:
  std::shared_ptr<const logistic_problem<Scalar>> problem_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/links/softmax_engine.hpp>
#endif
