#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/logistic_regression.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `ml_loc`.
struct ml_loc_options {
  /// The most prototypes of label sets, and so the length of a code.
  int clusters = 15;
  /// The weight of a row's distance from the prototypes in its code: the paper's λ₂. Its λ₁ is `links.c`.
  double locality = 100;
  /// The most times that the codes are improved and the links fitted again.
  int rounds = 3;
  /// How many training rows the regression of the codes compares a row with.
  int landmarks = 400;
  /// Draws the first prototypes, and the landmarks.
  std::uint64_t seed = 0;
  /// How the features are scaled.
  scaling scaler = scaling::min_max;
  /// The options of each label's logistic regression.
  logistic_options links = {};

  friend void list_options(auto& list, ml_loc_options& options) {
    list("clusters", options.clusters, detail::at_least(1), "most prototypes of label sets");
    list("locality", options.locality, detail::between(0, 1e12), "weight of a row's distance from its prototypes");
    list("rounds", options.rounds, detail::at_least(0), "most times that the codes are improved");
    list("landmarks", options.landmarks, detail::at_least(1), "training rows by which codes are predicted");
    detail::list_scaler(list, options.scaler);
    list_options(list, options.links);
  }
};

namespace detail {

struct ml_loc_parts;

/// `x` is scaled, here and below.
MULTILABEL_ENGINE opaque<ml_loc_parts> fit_ml_loc(const ml_loc_options& options, const feature_view& x,
                                                  const label_view& y, const context& run);
MULTILABEL_ENGINE prediction predict_with(const ml_loc_parts& parts, const feature_view& x, const context& run);
/// How many features `parts` read. Throws `file_error` unless they fit each other and that many `labels`.
MULTILABEL_ENGINE Index checked_features(const ml_loc_parts& parts, Index labels);
MULTILABEL_ENGINE Eigen::MatrixXd codes_of(const ml_loc_parts& parts, const feature_view& x, const context& run);
MULTILABEL_ENGINE Index clusters_of(const ml_loc_parts& parts);
MULTILABEL_ENGINE Eigen::MatrixXd weights_of(const ml_loc_parts& parts);
MULTILABEL_ENGINE Eigen::MatrixXd code_weights_of(const ml_loc_parts& parts);
MULTILABEL_ENGINE const std::vector<double>& intercepts_of(const ml_loc_parts& parts);

}  // namespace detail

/// A regression from features to codes, and for each label a linear model of both.
template <class = void>
class ml_loc_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "ml-loc";

  /// The scores are probabilities, and a label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::predict_with(*parts_, input_.transform(x, run), run);
  }

  /// The length of a code: no more than the distinct label sets of the training rows.
  [[nodiscard]] Index clusters() const { return detail::clusters_of(*parts_); }
  /// The code of each row: its shares of the clusters, which sum to 1. `x` has the features that `predict` takes.
  [[nodiscard]] Eigen::MatrixXd codes(const feature_view& x, const context& run = {}) const {
    return detail::codes_of(*parts_, input_.transform(x, run), run);
  }

  /// What encodes and scales the features.
  [[nodiscard]] const fitted_columns& scaler() const { return input_; }
  /// A label's log odds are weights · scaled features + code_weights · code + intercept. This has a row for each
  /// feature and a column for each label.
  [[nodiscard]] Eigen::MatrixXd weights() const { return detail::weights_of(*parts_); }
  /// A row for each cluster and a column for each label.
  [[nodiscard]] Eigen::MatrixXd code_weights() const { return detail::code_weights_of(*parts_); }
  /// One for each label.
  [[nodiscard]] const std::vector<double>& intercepts() const { return detail::intercepts_of(*parts_); }

 private:
  friend detail::access;

  ml_loc_model(detail::signature columns, fitted_columns input, detail::opaque<detail::ml_loc_parts> parts)
      : model_base(std::move(columns)), input_(std::move(input)), parts_(std::move(parts)) {
    detail::expect_input(input_, feature_schema(), detail::checked_features(*parts_, label_count()));
  }

  [[nodiscard]] auto fields() const { return std::tie(columns(), input_, parts_); }

  fitted_columns input_;
  detail::opaque<detail::ml_loc_parts> parts_;
};

/// ML-LOC (Huang and Zhou, AAAI 2012): labels go together differently in different groups of rows, so each label
/// also reads a code that says which groups the row belongs to. Codes and links are fitted in turn.
template <class Unused = void>
class ml_loc {
 public:
  explicit ml_loc(ml_loc_options options = {}) : options_(detail::checked("ml_loc", options)) {}

  [[nodiscard]] const ml_loc_options& options() const { return options_; }

  [[nodiscard]] ml_loc with_seed(std::uint64_t seed) const {
    ml_loc copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] ml_loc_model<Unused> fit(const feature_view& x, const label_view& y, const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const detail::signature columns = detail::plain_signature("ml-loc", x, y, run);
    const fitted_columns input = detail::fit_input(x, options_.scaler, run);
    return detail::access::make<ml_loc_model<Unused>>(
        columns, input, detail::fit_ml_loc(options_, input.transform(x, run), y, detail::with_transformer(run, input)));
  }

 private:
  ml_loc_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/ml_loc_engine.hpp>
#endif
