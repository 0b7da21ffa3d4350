#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/kernels/sigmoid.hpp>
#include <multilabel/detail/trees/decision_tree.hpp>

namespace multilabel::detail {

/// One round of one booster.
struct boosted_tree {
  decision_tree shape = {};
  /// Leaf after leaf, what it adds to the log odds of each label.
  std::vector<float> steps = {};

  [[nodiscard]] auto fields() const { return std::tie(shape, steps); }
};

/// The log odds of a row are `start` plus the steps of its leaves.
struct fitted_boosting {
  tree_inputs inputs = {};
  std::vector<float> start = {};
  std::vector<boosted_tree> trees = {};
  /// How many of the trees each booster gave.
  Index rounds = 0;

  /// Throws `file_error` unless the parts fit each other and that many features and labels.
  void check(Index features, Index labels) const {
    // Far above any fitted number, and so low that no sum overflows.
    const auto are_bounded = [](const std::vector<float>& numbers) {
      return std::all_of(numbers.begin(), numbers.end(), [](float number) { return std::abs(number) < 1e6F; });
    };
    expect_consistent(inputs.fits(features) && std::ssize(start) == labels && are_bounded(start),
                      "boosted trees do not fit the features and labels");
    for (const boosted_tree& tree : trees) {
      tree.shape.check(inputs.size());
      expect_consistent(std::ssize(tree.steps) == tree.shape.leaves() * labels && are_bounded(tree.steps),
                        "the leaves of a tree");
    }
  }

  /// Writes the log odds of at most `tree_inputs::most_rows` rows, one row after another.
  template <class = void>
  void log_odds(const double* row_inputs, Index rows, float* out) const {
    const Index labels = std::ssize(start);
    for (Index i = 0; i < rows; ++i) std::copy(start.begin(), start.end(), out + i * labels);
    std::array<int, tree_inputs::most_rows> leaves{};
    std::array<int, tree_inputs::most_rows> walking{};
    for (const boosted_tree& tree : trees) {
      std::iota(walking.begin(), walking.begin() + rows, 0);
      tree.shape.find_leaves(row_inputs, inputs.size(), std::span(walking).first(rows), leaves.data());
      simd::fastest().run<float>([=, steps = tree.steps.data(), leaf_of = leaves.data()]<class Pack>(Pack) {
        for (Index i = 0; i < rows; ++i) {
          for_each_pack<Pack>(labels, [sum = out + i * labels, step = steps + leaf_of[i] * labels]<class V>(
                                          Index j, V) { store(sum + j, load_as<V>(sum + j) + load_as<V>(step + j)); });
        }
      });
    }
  }

  template <class = void>
  [[nodiscard]] Eigen::MatrixXd probabilities(const feature_view& x, const context& run) const {
    const Index labels = std::ssize(start);
    Eigen::MatrixXd scores(x.rows(), labels);
    const double row_work = area(std::ssize(trees) + 1, 10 + labels / 4);
    inputs.for_each_block(x, row_work, run, [&](Index first, Index rows, const double* row_inputs) {
      std::vector<float> sums(rows * labels);
      log_odds(row_inputs, rows, sums.data());
      for (Index k = 0; k < rows * labels; ++k)
        scores(first + k / labels, k % labels) = 1 / (1 + std::exp(-double{sums[k]}));
    });
    return scores;
  }

  [[nodiscard]] auto fields() const { return std::tie(inputs, start, trees, rounds); }
};

}  // namespace multilabel::detail
