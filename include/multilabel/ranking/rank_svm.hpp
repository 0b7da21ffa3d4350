#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/linear_weights.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `rank_svm`.
struct rank_svm_options {
  /// The weight of the loss against the penalty: larger fits the training rows more closely.
  double c = 1;
  /// The solver stops when the duality gap is within this share of the objective.
  double tolerance = 1e-2;
  /// After this many passes over the rows the solver warns and returns the point that it has reached.
  int max_iterations = 1000;
  /// Draws the order in which the rows are visited.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;

  friend void list_options(auto& list, rank_svm_options& options) {
    list("c", options.c, detail::between(1e-12, 1e12), "weight of the loss against the penalty on the weights");
    list("tolerance", options.tolerance, detail::above(0, 1), "relative duality gap at which to stop");
    list("max-iterations", options.max_iterations, detail::at_least(1), "most passes over the rows");
    detail::list_scaler(list, options.scaler);
  }
};

namespace detail {

struct rank_svm_parts;

/// `x` is scaled, here and below.
MULTILABEL_ENGINE opaque<rank_svm_parts> fit_rank_svm(const rank_svm_options& options, const feature_view& x,
                                                      const label_view& y, const context& run);
MULTILABEL_ENGINE prediction predict_with(const rank_svm_parts& parts, const feature_view& x, const context& run);
/// How many features `parts` read. Throws `file_error` unless they fit each other and that many `labels`.
MULTILABEL_ENGINE Index checked_features(const rank_svm_parts& parts, Index labels);
MULTILABEL_ENGINE bool has_converged(const rank_svm_parts& parts);
MULTILABEL_ENGINE Eigen::MatrixXd weights_of(const rank_svm_parts& parts);
MULTILABEL_ENGINE const std::vector<double>& intercepts_of(const rank_svm_parts& parts);
MULTILABEL_ENGINE linear_weights threshold_of(const rank_svm_parts& parts);

}  // namespace detail

/// A linear score for each label, and a threshold for each row.
template <class = void>
class rank_svm_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "rank-svm";

  /// The scores are margins, which rank the labels of one row. A label is predicted above the row's threshold.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_with(*parts_, input_.transform(x, run), run);
  }

  /// False if the solver stopped short of its tolerance.
  [[nodiscard]] bool converged() const { return detail::has_converged(*parts_); }

  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// A row for each scaled feature and a column for each label, whose score is weights · features + intercept.
  [[nodiscard]] Eigen::MatrixXd weights() const { return detail::weights_of(*parts_); }
  /// One for each label.
  [[nodiscard]] const std::vector<double>& intercepts() const { return detail::intercepts_of(*parts_); }
  /// A row's threshold, as one function of its scores. A label that was constant in training keeps its value.
  [[nodiscard]] linear_weights threshold() const { return detail::threshold_of(*parts_); }

 private:
  friend detail::access;

  rank_svm_model(detail::signature columns, fitted_columns input, detail::opaque<detail::rank_svm_parts> parts)
      : model_base(std::move(columns)), input_(std::move(input)), parts_(std::move(parts)) {
    detail::expect_input(input_, feature_schema(), detail::checked_features(*parts_, label_count()));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, parts_); }

  fitted_columns input_;
  detail::opaque<detail::rank_svm_parts> parts_;
};

/// Rank-SVM (Elisseeff and Weston, NIPS 14, 2001) with linear scores s of the centred features. It minimises
/// ½ Σ (‖w‖² + b²) + C Σ over the rows of the mean of max(0, 1 - s_p + s_q), for p relevant and q irrelevant.
template <class Unused = void>
class rank_svm {
 public:
  explicit rank_svm(rank_svm_options options = {}) : options_(detail::checked("rank_svm", options)) {}

  [[nodiscard]] const rank_svm_options& options() const { return options_; }

  [[nodiscard]] rank_svm with_seed(std::uint64_t seed) const {
    rank_svm copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] rank_svm_model<Unused> fit(const feature_view& x, const label_view& y,
                                           const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const detail::signature columns = detail::plain_signature("rank-svm", x, y, run);
    const fitted_columns input = detail::fit_input(x, options_.scaler, run);
    return detail::access::make<rank_svm_model<Unused>>(
        columns, input,
        detail::fit_rank_svm(options_, input.transform(x, run), y, detail::with_transformer(run, input)));
  }

 private:
  rank_svm_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/rank_svm_engine.hpp>
#endif
