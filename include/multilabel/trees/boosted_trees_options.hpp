#pragma once

#include <cstdint>
#include <optional>

#include <multilabel/detail/base/options.hpp>

namespace multilabel {

/// Options of `boosted_trees`.
struct boosted_trees_options {
  /// The most rounds. Boosting stops earlier once its held-out rows gain nothing.
  int rounds = 500;
  /// The share of a Newton step that a leaf takes.
  double rate = 0.2;
  /// The most tests between the root of a tree and a leaf.
  int depth = 4;
  /// The L2 penalty on a leaf's steps.
  double penalty = 2;
  /// The fewest training rows of a leaf, counted by their weights.
  double min_leaf = 5;
  /// The most intervals of a numeric feature. Without a value there is one for every 16 rows, but from 16 to 255.
  std::optional<int> bins = {};
  /// Draws the held-out rows, and each tree's columns, labels and cuts.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, boosted_trees_options& options) {
    list("rounds", options.rounds, detail::between(1, 1e6), "the most rounds; held-out rows tell when to stop");
    list("rate", options.rate, detail::above(0, 1), "the share of a Newton step that a leaf takes");
    list("depth", options.depth, detail::between(1, 8), "the most tests between a root and a leaf");
    list("penalty", options.penalty, detail::between(1e-6, 1e12), "the L2 penalty on a leaf's steps");
    list("min-leaf", options.min_leaf, detail::between(0, 1e12), "the fewest training rows of a leaf");
    list("bins", options.bins, detail::between(2, 255).or_word("by-rows"), "the most intervals of a numeric feature");
  }
};

}  // namespace multilabel
