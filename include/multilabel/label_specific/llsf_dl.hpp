#pragma once

#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/linear_weights.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `llsf_dl`. `alpha`, `beta` and `gamma` are the paper's divided by √n, as the noise in the gradient grows
/// with n rows.
struct llsf_dl_options {
  /// Pulls the weights of labels that occur together towards each other.
  double alpha = 0.1;
  /// The lasso penalty on the weights of the features.
  double beta = 0.03;
  /// The lasso penalty on the weights of the other labels.
  double gamma = 0.1;
  /// Whether the second stage learns from the true labels, or from the first stage's, as it will see them later.
  bool true_labels = false;
  /// How many times a prediction is fed back.
  int rounds = 3;
  /// The solver stops when a step changes the weights by less than this share.
  double tolerance = 1e-3;
  /// After this many iterations the solver warns and returns the point that it has reached.
  int max_iterations = 1000;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, llsf_dl_options& options) {
    list("alpha", options.alpha, detail::between(0, 1e12), "pull between the weights of labels that occur together");
    list("beta", options.beta, detail::between(0, 1e12), "lasso penalty on the weights of the features");
    list("gamma", options.gamma, detail::between(0, 1e12), "lasso penalty on the weights of the other labels");
    list("rounds", options.rounds, detail::between(1, 100), "times that a prediction is fed back");
    list("true-labels", options.true_labels, detail::yes_or_no, "learn from the true other labels, not predicted ones");
    list("tolerance", options.tolerance, detail::above(0, 1), "relative change of the weights at which to stop");
    list("max-iterations", options.max_iterations, detail::at_least(1), "most iterations of the solver");
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

struct llsf_dl_parts;

/// `x` is scaled, here and below.
MULTILABEL_ENGINE opaque<llsf_dl_parts> fit_llsf_dl(const llsf_dl_options& options, const feature_view& x,
                                                    const label_view& y, const context& run);
MULTILABEL_ENGINE prediction predict_with(const llsf_dl_parts& parts, const feature_view& x, const context& run);
/// How many features `parts` read. Throws `file_error` unless they fit each other and that many `labels`.
MULTILABEL_ENGINE Index checked_features(const llsf_dl_parts& parts, Index labels);
MULTILABEL_ENGINE bool has_converged(const llsf_dl_parts& parts);
MULTILABEL_ENGINE int rounds_of(const llsf_dl_parts& parts);
MULTILABEL_ENGINE linear_weights first_stage_of(const llsf_dl_parts& parts);
MULTILABEL_ENGINE linear_weights second_stage_of(const llsf_dl_parts& parts);

}  // namespace detail

/// Sparse linear scores from the features alone, and from the features and the other labels.
template <class = void>
class llsf_dl_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "llsf-dl";

  /// The scores are least-squares estimates of the labels, not confined to [0, 1]. A label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_with(*parts_, input_.transform(x, run), run);
  }

  /// False if the solver stopped short of its tolerance.
  [[nodiscard]] bool converged() const { return detail::has_converged(*parts_); }

  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// Each label's score from the scaled features.
  [[nodiscard]] linear_weights first_stage() const { return detail::first_stage_of(*parts_); }
  /// Each label's score from the scaled features followed by the labels predicted so far, as 0 and 1.
  [[nodiscard]] linear_weights second_stage() const { return detail::second_stage_of(*parts_); }
  /// How many times the second stage is applied.
  [[nodiscard]] int rounds() const { return detail::rounds_of(*parts_); }

 private:
  friend detail::access;

  llsf_dl_model(detail::signature columns, fitted_columns input, detail::opaque<detail::llsf_dl_parts> parts)
      : model_base(std::move(columns)), input_(std::move(input)), parts_(std::move(parts)) {
    detail::expect_input(input_, feature_schema(), detail::checked_features(*parts_, label_count()));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, parts_); }

  fitted_columns input_;
  detail::opaque<detail::llsf_dl_parts> parts_;
};

/// LLSF-DL (Huang, Li, Huang and Wu, IEEE TKDE 28(12), 2016): lasso regressions choose each label's own features and
/// the labels that it depends on, and labels that occur together get similar weights.
template <class Unused = void>
class llsf_dl {
 public:
  explicit llsf_dl(llsf_dl_options options = {}) : options_(detail::checked("llsf_dl", options)) {}

  [[nodiscard]] const llsf_dl_options& options() const { return options_; }

  [[nodiscard]] llsf_dl_model<Unused> fit(const feature_view& x, const label_view& y,
                                          const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const detail::signature columns = detail::plain_signature("llsf-dl", x, y, run);
    const fitted_columns input = detail::fit_input(x, options_.scaler, run);
    return detail::access::make<llsf_dl_model<Unused>>(
        columns, input,
        detail::fit_llsf_dl(options_, input.transform(x, run), y, detail::with_transformer(run, input)));
  }

 private:
  llsf_dl_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/llsf_dl_engine.hpp>
#endif
