#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/models/model_base.hpp>

namespace multilabel {

/// A feature or a term, such as `title:cheese`, with its part in a score.
struct weighted_feature {
  /// That of the feature or term.
  std::string name = {};
  /// Positive if it speaks for the label.
  double weight = 0;
};

namespace detail {

struct label_tree_parts;

template <>
struct codec<opaque<label_tree_parts>> {
  MULTILABEL_ENGINE static void write(writer& out, const opaque<label_tree_parts>& parts);
  MULTILABEL_ENGINE static opaque<label_tree_parts> read(reader& in);
};

MULTILABEL_ENGINE prediction tree_prediction(const label_tree_parts& parts, const feature_view& x, const context& run);
MULTILABEL_ENGINE ranked_labels tree_ranking(const label_tree_parts& parts, const feature_view& x, Index k,
                                             const context& run);

}  // namespace detail

/// The model of `label_tree`. Its scores are probabilities; a label that the search does not reach has 0.
class label_tree_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "label-tree";

  /// The scores of all labels. With many labels, `predict_top` needs far less time and memory.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::tree_prediction(*parts_, detail::conform(x, feature_schema(), run), run);
  }

  [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k, const context& run = {}) const {
    return detail::tree_ranking(*parts_, detail::conform(x, feature_schema(), run), k, run);
  }

  /// The probability from which a label is predicted: the one with the best micro F1 on held-out rows.
  MULTILABEL_ENGINE [[nodiscard]] double threshold() const;

  /// The number of nodes on each level, from 1 at the root to the number of labels.
  MULTILABEL_ENGINE [[nodiscard]] std::vector<Index> level_sizes() const;

  /// For each label, the `count` features with the largest positive weights in its own node, the largest first.
  MULTILABEL_ENGINE [[nodiscard]] std::vector<std::vector<weighted_feature>> strongest_features(Index count) const;

  /// The `count` features of one `row` of `x` whose weight times value is farthest from 0 in the node of `label`.
  MULTILABEL_ENGINE [[nodiscard]] std::vector<weighted_feature> contributions(const feature_view& x, Index row,
                                                                              Index label, Index count,
                                                                              const context& run = {}) const;

 private:
  friend detail::access;

  MULTILABEL_ENGINE label_tree_model(detail::signature names, detail::opaque<detail::label_tree_parts> parts);

  [[nodiscard]] auto fields() const { return std::tie(columns(), parts_); }

  detail::opaque<detail::label_tree_parts> parts_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/label_tree/label_tree_model_engine.hpp>
#endif
