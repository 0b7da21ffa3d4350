#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/links/link_adapter.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/kernel_ridge_options.hpp>

namespace multilabel {

template <std::floating_point Scalar = float>
class kernel_ridge;

namespace detail {

template <std::floating_point Scalar>
class kernel_function;

template <std::floating_point Scalar>
struct kernel_fit;

/// The sizes of a `kernel_function`, and the numbers that its fit chose.
struct kernel_summary {
  Index features;
  Index targets;
  Index centres;
  double decay;
  double ridge;
  double linear_share;
};

/// Defined in links/kernel_ridge_engine.hpp.
template <std::floating_point Scalar>
struct kernel_engine {
  using function = kernel_function<Scalar>;

  /// `x` is numeric and has no missing cell. The next two check that.
  static kernel_fit<Scalar> regress(const kernel_ridge_options& options, const feature_view& x, const label_view& y,
                                    const context& run);
  static opaque<function> fit(const kernel_ridge_options& options, const feature_view& x, const label_view& y,
                              const context& run);
  static Eigen::MatrixXd leave_one_out(const kernel_ridge_options& options, const feature_view& x, const label_view& y,
                                       const context& run);

  static Eigen::MatrixXd scores(const function& fitted, const feature_view& x, const context& run);
  static vector<Scalar> as_probabilities(const Eigen::MatrixXd& column);

  static kernel_summary summary(const function& fitted);
  static Eigen::MatrixXd centres(const function& fitted);
  static matrix<Scalar> centre_weights(const function& fitted);
  static matrix<Scalar> weights(const function& fitted);
  static const std::vector<double>& intercepts(const function& fitted);

  static std::unique_ptr<const link_learner> adapt(const kernel_ridge_options& options);
  static std::shared_ptr<const link_set> read(reader& in);
};

template <std::floating_point Scalar>
struct links_of<kernel_ridge<Scalar>> : kernel_engine<Scalar> {
  static constexpr bool can_be_saved = true;

  static std::unique_ptr<const link_learner> adapt(const kernel_ridge<Scalar>& learner) {
    return kernel_engine<Scalar>::adapt(learner.options());
  }
};

}  // namespace detail

/// For each label, a weighted sum of Gaussians around training rows, plus a linear function:
///
///     score = Σ_c centre_weights_c exp(-decay ‖x - centre_c‖²) + weights · x + intercept
template <std::floating_point Scalar = float>
class kernel_ridge_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = sizeof(Scalar) == 4 ? "kernel-ridge" : "kernel-ridge-double";

  /// The scores are those of the regression, which can leave [0, 1]. A label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::thresholded(engine::scores(*function_, detail::conform(x, feature_schema(), run), run));
  }

  /// For a model of one label: its scores, bent smoothly into (0, 1) below 0.01 and above 0.99.
  [[nodiscard]] Eigen::VectorX<Scalar> probabilities(const feature_view& x, const context& run = {}) const {
    if (label_count() != 1)
      detail::fail<invalid_input>("probabilities: the model has ", label_count(), " labels; use predict");
    return engine::as_probabilities(predict(x, run).scores);
  }

  /// The weight of the linear kernel in the scores, from 0 to 1; the Gaussian has the rest.
  [[nodiscard]] double linear_share() const { return summary().linear_share; }
  /// The ridge, given or found, of the kernel with the greater weight.
  [[nodiscard]] double ridge() const { return summary().ridge; }
  /// How many training rows the model keeps, as the centres of its Gaussians.
  [[nodiscard]] Index landmarks() const { return summary().centres; }

  /// Those rows, `landmarks()` of them.
  [[nodiscard]] Eigen::MatrixXd centres() const { return engine::centres(*function_); }
  /// A row for each centre and a column for each label.
  [[nodiscard]] Eigen::MatrixX<Scalar> centre_weights() const { return engine::centre_weights(*function_); }
  /// The option `gamma` over the mean squared distance between the training rows; 0 without centres.
  [[nodiscard]] double decay() const { return summary().decay; }
  /// The linear function: a row for each feature and a column for each label.
  [[nodiscard]] Eigen::MatrixX<Scalar> weights() const { return engine::weights(*function_); }
  /// One for each label.
  [[nodiscard]] const std::vector<double>& intercepts() const { return engine::intercepts(*function_); }

 private:
  friend detail::access;
  using engine = detail::kernel_engine<Scalar>;

  kernel_ridge_model(detail::signature signature, detail::opaque<detail::kernel_function<Scalar>> function)
      : model_base(std::move(signature)), function_(std::move(function)) {
    detail::expect_consistent(summary().features == feature_schema().size() && summary().targets == label_count(),
                              "a kernel function does not fit the features and labels");
  }

  [[nodiscard]] detail::kernel_summary summary() const { return engine::summary(*function_); }
  [[nodiscard]] auto fields() const { return std::tie(columns(), function_); }

  detail::opaque<detail::kernel_function<Scalar>> function_;
};

/// Minimises Σ weight (y - f(x) - b)² + ridge ‖f‖² over the known cells, where y is 0 or 1 and ‖f‖ is the kernel's
/// norm. Labels that are known in the same rows share one factorisation. It is both a multi-label and a binary learner,
/// and fits the numbers in `x` as they are.
template <std::floating_point Scalar>
class kernel_ridge {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  using scalar = Scalar;
  static constexpr bool accepts_sparse = true;

  explicit kernel_ridge(kernel_ridge_options options = {}) : options_(detail::checked("kernel_ridge", options)) {}

  [[nodiscard]] const kernel_ridge_options& options() const { return options_; }

  [[nodiscard]] kernel_ridge with_seed(std::uint64_t seed) const {
    kernel_ridge copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] kernel_ridge_model<Scalar> fit(const feature_view& all_x, const label_view& all_y,
                                               const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature signature = detail::training_signature(x, y, run);
    return detail::access::make<kernel_ridge_model<Scalar>>(std::move(signature),
                                                            detail::kernel_engine<Scalar>::fit(options_, x, y, run));
  }

  /// For each row, the scores that a fit without it and its group, span of time or copies would give it, at the kernel,
  /// ridge and landmarks of the fit on all rows. They cost no more than that fit.
  [[nodiscard]] Eigen::MatrixXd leave_one_out_scores(const feature_view& x, const label_view& y,
                                                     const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    detail::training_signature(x, y, run);
    return detail::kernel_engine<Scalar>::leave_one_out(options_, x, y, run);
  }

 private:
  kernel_ridge_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/links/kernel_ridge_engine.hpp>
#endif
