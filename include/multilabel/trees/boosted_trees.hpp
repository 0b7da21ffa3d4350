#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/held_out_scores.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/trees/tree_summary.hpp>
#include <multilabel/trees/boosted_trees_options.hpp>

namespace multilabel {

class boosted_trees_model;

namespace detail {

struct fitted_boosting;

MULTILABEL_ENGINE held_out_fit<boosted_trees_model> fit_boosted_trees(const boosted_trees_options& options,
                                                                      const feature_view& x, const label_view& y,
                                                                      bool scores_held_out, const context& caller);
MULTILABEL_ENGINE void check_boosting(const fitted_boosting& fitted, const signature& columns);
MULTILABEL_ENGINE Eigen::MatrixXd boosting_scores(const fitted_boosting& fitted, const feature_view& x,
                                                  const context& run);
MULTILABEL_ENGINE tree_summary summary_of(const fitted_boosting& fitted, Index features);

}  // namespace detail

/// Shallow trees whose leaves add up to the log odds of every label.
class boosted_trees_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "boosted-trees";

  /// A score is a probability, and a label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::thresholded(detail::boosting_scores(*fitted_, detail::conform(x, feature_schema(), run), run));
  }

  /// The scores of a model of one label.
  template <class = void>
  [[nodiscard]] Eigen::VectorXf probabilities(const feature_view& x, const context& run = {}) const {
    if (label_count() != 1) {
      detail::fail<invalid_input>("probabilities: the model has ", label_count(), " labels; use predict");
    }
    return detail::cells_as<float>(predict(x, run).scores.col(0));
  }

  /// The number of rounds that the held-out rows chose.
  [[nodiscard]] Index rounds() const { return summary().rounds; }
  /// The number of trees: one for each round and booster.
  [[nodiscard]] Index trees() const { return summary().trees; }
  /// For each feature, its share of the gains of all splits. All are 0 if no tree has a split.
  [[nodiscard]] std::vector<double> importances() const { return summary().importances; }

 private:
  friend detail::access;

  boosted_trees_model(detail::signature names, detail::opaque<detail::fitted_boosting> fitted)
      : model_base(std::move(names)), fitted_(std::move(fitted)) {
    detail::check_boosting(*fitted_, columns());
  }

  [[nodiscard]] detail::tree_summary summary() const { return detail::summary_of(*fitted_, feature_schema().size()); }
  void show(detail::model_parts& to) const { to.trees(*fitted_); }

  [[nodiscard]] auto fields() const { return std::tie(columns(), fitted_); }

  detail::opaque<detail::fitted_boosting> fitted_;
};

/// Gradient boosting (Friedman, 2001) under the logistic loss, in which one tree serves all labels. Up to ten boosters
/// each learn without a part of the rows, and those rows tell when to stop. The model is the boosters' mean.
/// It needs no scaling, and is both a multi-label and a binary learner.
class boosted_trees {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  static constexpr bool accepts_sparse = true;
  static constexpr bool gives_held_out_scores = true;
  static constexpr bool needs_terms = true;

  explicit boosted_trees(boosted_trees_options options = {}) : options_(detail::checked("boosted_trees", options)) {}

  [[nodiscard]] const boosted_trees_options& options() const { return options_; }

  [[nodiscard]] boosted_trees with_seed(std::uint64_t seed) const {
    boosted_trees copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  template <class = void>
  [[nodiscard]] boosted_trees_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_boosted_trees(options_, x, y, false, run).model;
  }

  /// The form in which a `binary_learner` is given weights.
  template <std::same_as<Eigen::VectorXf> Weights>
  [[nodiscard]] boosted_trees_model fit(const feature_view& x, const label_view& y, const Weights& weights,
                                        const context& run = {}) const {
    return fit(x, y.with_weights({weights.begin(), weights.end()}), run);
  }

  /// A held-out score is that of the booster which left the row out. Above 10,000 rows, about that many have one.
  template <class = void>
  [[nodiscard]] held_out_fit<boosted_trees_model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                                    const context& run = {}) const {
    return detail::fit_boosted_trees(options_, x, y, true, run);
  }

 private:
  boosted_trees_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/trees/boosted_trees_engine.hpp>
#endif
