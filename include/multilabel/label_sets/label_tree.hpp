#pragma once

#include <cstdint>
#include <optional>

#include <multilabel/detail/base/options.hpp>
#include <multilabel/label_sets/label_tree_model.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `label_tree`.
struct label_tree_options {
  /// The cost of a negative row's loss. Unless given it is 0.25 in a single node and 0.4 in a tree, or 1 if held-out
  /// rows are easy and rank better so.
  std::optional<double> c = {};
  /// How many trees there are. Their scores are averaged. A single node is never repeated.
  int trees = 1;
  /// How many nodes of each level a search keeps.
  int beam = 10;
  /// Up to this many labels there is one node.
  int flat_labels = 1024;
  /// With more labels, they are halved until no group has more than this.
  int leaf_labels = 128;
  /// Weights up to this size are dropped. Unless given it is 0.03 in a single node, and 0.07 in a tree.
  std::optional<double> prune = {};
  /// The most passes of the solver over a node's rows. Unless given they are 4 with text and else 8, or more on small
  /// data.
  std::optional<int> passes = {};
  /// The solver stops once the projected gradients lie this close together.
  double tolerance = 0.5;
  /// Text: also count every five adjacent characters of a word.
  bool character_grams = true;
  /// Text: learn from each label's name, as a further row and by how much of it a text has.
  bool label_names = true;
  /// How the features other than text are scaled.
  scaling scaler = scaling::min_max;
  /// Draws the held-out rows, the halvings and the solver's order of the rows.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, label_tree_options& options) {
    list("c", options.c, detail::above(0, 1e6).or_word("auto"), "the cost of a row's loss");
    list("trees", options.trees, detail::between(1, 100), "trees whose scores are averaged");
    list("beam", options.beam, detail::at_least(1), "nodes of each level that a search keeps");
    list("flat-labels", options.flat_labels, detail::between(1, 65536), "up to this many labels there is one node");
    list("leaf-labels", options.leaf_labels, detail::between(2, 256), "the most labels in a last node of a tree");
    list("prune", options.prune, detail::between(0, 1e6).or_word("auto"), "weights up to this size are dropped");
    list("passes", options.passes, detail::at_least(1).or_word("auto"), "the most passes of the solver over the rows");
    list("tolerance", options.tolerance, detail::above(0), "the spread of the gradients at which the solver stops");
    list("character-grams", options.character_grams, detail::yes_or_no,
         "also count five adjacent characters of a word");
    list("label-names", options.label_names, detail::yes_or_no, "also learn from the words in the labels' names");
    detail::list_scaler(list, options.scaler);
    list("seed", options.seed, detail::at_least(0), "draws the held-out rows, the tree and the order of the rows");
  }
};

namespace detail {

MULTILABEL_ENGINE label_tree_model fit_label_tree(const label_tree_options& options, const feature_view& all_x,
                                                  const label_view& all_y, const context& caller);

}  // namespace detail

/// For text, and for very many labels: a balanced tree of similar labels with a linear squared-hinge model for each
/// child of a node, searched by a beam (Prabhu, Kag, Harsola, Agrawal and Varma, 2018). Held-out rows turn its scores
/// into probabilities, and choose its threshold. Nothing of the size rows × labels is held.
class label_tree {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit label_tree(label_tree_options options = {}) : options_(detail::checked("label_tree", options)) {}

  [[nodiscard]] const label_tree_options& options() const { return options_; }

  [[nodiscard]] label_tree with_seed(std::uint64_t seed) const {
    label_tree copy = *this;
    copy.options_.seed = seed;
    return copy;
  }

  template <class = void>
  [[nodiscard]] label_tree_model fit(const feature_view& x, const label_view& y, const context& run = {}) const {
    return detail::fit_label_tree(options_, x, y, run);
  }

 private:
  label_tree_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/label_tree/label_tree_engine.hpp>
#endif
