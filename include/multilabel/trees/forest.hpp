#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/held_out_scores.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/trees/tree_summary.hpp>

namespace multilabel {

/// Options of `forest`.
struct forest_options {
  /// The number of trees.
  int trees = 200;
  /// How many rows' worth of its parent's value a node mixes into its own. This orders labels that a leaf has not seen.
  double smoothing = 2;
  /// The most intervals of a numeric feature.
  int bins = 255;
  /// A tree learns from four fifths of the rows, or from a random sample of this many if those are more. The size of
  /// the model goes with it.
  int rows_per_tree = 50'000;
  /// Draws each tree's rows, columns and cuts.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, forest_options& options) {
    list("trees", options.trees, detail::at_least(1), "the number of trees");
    list("smoothing", options.smoothing, detail::between(1e-6, 1e6), "the rows that a parent's value counts for");
    list("bins", options.bins, detail::between(2, 255), "the most intervals of a numeric feature");
    list("rows-per-tree", options.rows_per_tree, detail::at_least(1), "the most rows that a tree learns from");
  }
};

class forest_model;

namespace detail {

class fitted_forest;

MULTILABEL_ENGINE held_out_fit<forest_model> fit_forest(const forest_options& options, const feature_view& x,
                                                        const label_view& y, bool scores_held_out,
                                                        const context& caller);
/// The most memory that the model of that many rows takes.
MULTILABEL_ENGINE double forest_bytes(const forest_options& options, Index rows);
MULTILABEL_ENGINE void check_forest(const fitted_forest& fitted, const signature& columns);
MULTILABEL_ENGINE Eigen::MatrixXd forest_scores(const fitted_forest& fitted, const feature_view& x, const context& run);
MULTILABEL_ENGINE tree_summary summary_of(const fitted_forest& fitted, Index features);

}  // namespace detail

/// Fully grown trees, and the label sets of their leaves. Its size does not grow with the number of labels.
class forest_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "forest";

  /// A score is the label's share among the training rows that the trees put near the row. A label is predicted at 0.5
  /// or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::thresholded(detail::forest_scores(*fitted_, detail::conform(x, feature_schema(), run), run));
  }

  /// The number of trees.
  [[nodiscard]] Index trees() const { return summary().trees; }
  /// For each feature, its share of the gains of all splits. Deep trees also split on noise, so every feature that
  /// varies gets some.
  [[nodiscard]] std::vector<double> importances() const { return summary().importances; }

 private:
  friend detail::access;

  forest_model(detail::signature names, detail::opaque<detail::fitted_forest> fitted)
      : model_base(std::move(names)), fitted_(std::move(fitted)) {
    detail::check_forest(*fitted_, columns());
  }

  [[nodiscard]] detail::tree_summary summary() const { return detail::summary_of(*fitted_, feature_schema().size()); }
  void show(detail::model_parts& to) const { to.trees(*fitted_); }

  [[nodiscard]] auto fields() const { return std::tie(columns(), fitted_); }

  detail::opaque<detail::fitted_forest> fitted_;
};

/// Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), each of which serves all labels. It needs no scaling.
class forest {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  static constexpr bool gives_held_out_scores = true;
  static constexpr bool needs_terms = true;

  explicit forest(forest_options options = {}) : options_(detail::checked("forest", options)) {}

  [[nodiscard]] const forest_options& options() const { return options_; }

  [[nodiscard]] forest with_seed(std::uint64_t seed) const {
    forest copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  template <class = void>
  [[nodiscard]] forest_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_forest(options_, x, y, false, run).model;
  }

  /// A held-out score is that of the trees which left the row out of their bags: a fifth of them.
  template <class = void>
  [[nodiscard]] held_out_fit<forest_model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                             const context& run = {}) const {
    return detail::fit_forest(options_, x, y, true, run);
  }

 private:
  forest_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/trees/forest_engine.hpp>
#endif
