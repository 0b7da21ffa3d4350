#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/chains/kernel_chain.hpp>
#include <multilabel/compose/blend.hpp>
#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/automatic/omission.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/label_sets/label_tree.hpp>
#include <multilabel/trees/boosted_trees.hpp>
#include <multilabel/trees/forest.hpp>

namespace multilabel {

/// Options of `automatic`. For any other setting, compose the members with `blend`.
struct automatic_options {
  /// The most rounds of boosting.
  int rounds = boosted_trees_options{}.rounds;
  /// The number of trees in the forest.
  int trees = forest_options{}.trees;
  /// The most intervals of a numeric feature in both. Without a value, each takes its own default.
  std::optional<int> bins = {};
  /// Seeds all members.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, automatic_options& options) {
    list("rounds", options.rounds, detail::between(1, 1e6), "the most rounds of boosting");
    list("trees", options.trees, detail::at_least(1), "the number of trees in the forest");
    list("bins", options.bins, detail::between(2, 255).or_word("own"), "the most intervals of a feature in the trees");
  }
};

/// One of the methods that `automatic` chooses from. What it refers to lasts as long as its `automatic_model`.
class automatic_member {
 public:
  /// Its name in the registry.
  [[nodiscard]] std::string_view method() const { return method_; }
  /// Its weight in the scores.
  [[nodiscard]] double weight() const { return weight_; }
  /// Why it was not fitted; empty if it was.
  [[nodiscard]] std::string_view why_left_out() const { return why_left_out_; }
  /// Its fitted model; null if its weight is 0.
  [[nodiscard]] const any_model* model() const { return model_; }

 private:
  friend detail::access;

  automatic_member(std::string_view name, double share, std::string_view reason, const any_model* fitted)
      : method_(name), weight_(share), why_left_out_(reason), model_(fitted) {}

  std::string_view method_;
  double weight_;
  std::string_view why_left_out_;
  const any_model* model_;
};

class automatic_model;

namespace detail {

struct feature_share {
  Index feature = 0;
  double share = 0;

  [[nodiscard]] auto fields() const { return std::tie(feature, share); }
};

/// The members, in the order in which a model file has them.
using automatic_parts = blend_parts_of<kernel_chain_model<>, boosted_trees_model, forest_model, label_tree_model>;

MULTILABEL_ENGINE held_out_fit<automatic_model> fit_automatic(const automatic_options& options, const feature_view& x,
                                                              const label_view& y, const context& caller);

}  // namespace detail

/// The blend that `automatic` chose, or its label tree.
class automatic_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "auto";

  /// A score is a probability. A blend predicts a label at 0.5 or more, and a label tree at its own threshold.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return ranks_natively() ? parts_.members.back()->predict(x, run) : detail::predict_blend(parts_, x, run);
  }

  /// The `k` best labels and the label set of each row of `x`.
  MULTILABEL_ENGINE [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k,
                                                            const context& run = {}) const;
  /// Whether it is a label tree.
  [[nodiscard]] bool ranks_natively() const { return parts_.members.back().has_value(); }

  /// The kernel chain, boosted trees, the forest and the label tree.
  MULTILABEL_ENGINE [[nodiscard]] std::vector<automatic_member> members() const;

  /// For each feature, its share of the gains of boosting's splits, even if boosting got no weight. All are 0 if it was
  /// left out.
  MULTILABEL_ENGINE [[nodiscard]] std::vector<double> importances() const;

 private:
  friend detail::access;

  MULTILABEL_ENGINE automatic_model(detail::blend_parts parts, std::vector<detail::omission> omissions,
                                    std::vector<detail::feature_share> shares);

  void show(detail::model_parts& to) const {
    if (!ranks_natively()) to.blend(parts_.weights, [&](Index m) { return detail::model_ref::of(*parts_.members[m]); });
  }

  [[nodiscard]] auto fields() const { return std::tie(parts_, omissions_, importances_); }

  detail::automatic_parts parts_;
  std::vector<detail::omission> omissions_;
  std::vector<detail::feature_share> importances_;  // those above 0
};

/// The learner to take first. On a table it is the `blend` of `kernel_chain`, `boosted_trees` and `forest`, without
/// those that the table is too large for. For text, and for very many labels or sparse features, it is `label_tree`.
/// It goes by the data's shape and the memory budget alone, so here a budget can change the result.
class automatic {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  static constexpr bool gives_held_out_scores = true;

  explicit automatic(automatic_options options = {}) : options_(detail::checked("automatic", options)) {}

  [[nodiscard]] const automatic_options& options() const { return options_; }

  [[nodiscard]] automatic with_seed(std::uint64_t seed) const {
    automatic copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  template <class = void>
  [[nodiscard]] automatic_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_automatic(options_, x, y, run).model;
  }

  /// With the label tree, no row has a held-out score.
  template <class = void>
  [[nodiscard]] held_out_fit<automatic_model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                                const context& run = {}) const {
    return detail::fit_automatic(options_, x, y, run);
  }

 private:
  automatic_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/automatic/automatic_engine.hpp>
#endif
