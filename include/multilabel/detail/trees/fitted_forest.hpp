#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/prediction.hpp>
#include <multilabel/detail/trees/decision_tree.hpp>

namespace multilabel::detail {

/// A tree keeps no number for each label, but which label sets fell into its leaves. The leaves are numbered from left
/// to right, so the entries below any node stand together.
struct forest_tree {
  struct entry {
    int set = 0;
    /// Of the leaf's training rows with that set.
    float weight = 0;

    [[nodiscard]] auto fields() const { return std::tie(set, weight); }
  };

  decision_tree shape = {};
  /// How many entries each leaf has.
  std::vector<int> leaf_sizes = {};
  std::vector<entry> entries = {};

  [[nodiscard]] auto fields() const { return std::tie(shape, leaf_sizes, entries); }
};

/// A node of m rows has the value (its positives + s · its parent's value) / (m + s), where s is the smoothing and the
/// priors stand above the root. So a leaf's value is a weighted mean of the rows below its ancestors, and is worked out
/// when it is needed. A label's score is that mean over all trees and the rows in which the label is known.
class fitted_forest {
 public:
  /// A set lists label j as j if it has it, and as j + the number of labels if that is unknown.
  fitted_forest(tree_inputs inputs, std::vector<std::vector<int>> sets, std::vector<double> priors, double smoothing,
                std::vector<forest_tree> trees)
      : inputs_(std::move(inputs)),
        sets_(std::move(sets)),
        priors_(std::move(priors)),
        smoothing_(smoothing),
        trees_(std::move(trees)),
        width_(labels()) {
    expect_consistent(!trees_.empty() && smoothing_ > 0 && std::isfinite(smoothing_) &&
                          std::all_of(priors_.begin(), priors_.end(), is_probability),
                      "the trees and priors of a forest");
    for (const std::vector<int>& set : sets_) {
      expect_consistent(all_below(set, 2 * labels()), "a label set of a forest");
      if (!all_below(set, labels())) width_ = 2 * labels();
    }
    for (const forest_tree& tree : trees_) indexes_.push_back(index_of(tree));
  }

  /// About how many bytes a leaf takes, with its node.
  static constexpr Index leaf_bytes = 80;

  [[nodiscard]] Index labels() const { return std::ssize(priors_); }
  [[nodiscard]] Index trees() const { return std::ssize(trees_); }
  [[nodiscard]] const tree_inputs& inputs() const { return inputs_; }

  /// The scores by the trees for which `asks(tree, row)` holds. Each row must ask one.
  template <class = void>
  [[nodiscard]] Eigen::MatrixXd probabilities(const feature_view& x, function_ref<bool(Index, Index)> asks,
                                              const context& run) const {
    Eigen::MatrixXd scores(x.rows(), labels());
    inputs_.for_each_block(x, area(trees(), 300), run, [&](Index first, Index rows, const double* row_inputs) {
      const Index size = width_ + 2;
      std::vector<double> sums(rows * size);
      std::array<int, tree_inputs::most_rows> leaves{};
      std::array<int, tree_inputs::most_rows> asking{};
      for (Index t = 0; t < trees(); ++t) {
        std::size_t count = 0;
        for (int i = 0; i < rows; ++i) {
          asking[count] = i;
          count += asks(t, first + i) ? 1 : 0;
        }
        std::array walking = asking;
        trees_[t].shape.find_leaves(row_inputs, inputs_.size(), std::span(walking).first(count), leaves.data());
        for (const int i : std::span(asking).first(count)) add_leaf(t, leaves[i], &sums[i * size]);
      }
      for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < labels(); ++j) scores(first + i, j) = score(&sums[i * size], j);
      }
    });
    return scores;
  }

  [[nodiscard]] double heap_bytes() const {
    double leaves = 0;
    for (const forest_tree& tree : trees_) leaves += static_cast<double>(tree.entries.size());
    return leaf_bytes * leaves + footprint(sets_) + footprint(inputs_);
  }

  [[nodiscard]] auto fields() const { return std::tie(inputs_, sets_, priors_, smoothing_, trees_); }

  /// The entries below a node or in a leaf.
  struct region {
    int begin = 0;
    int end = 0;
    int parent = -1;
    float weight = 0;
  };

  /// What is derived from a tree to score its leaves quickly. It is not saved.
  struct tree_index {
    /// Those of the nodes, then those of the leaves.
    std::vector<region> regions;
    /// The weight of each column over the first 0, `stride()`, 2 `stride()`, ... entries.
    std::vector<double> running_sums;
  };

  /// Ancestors with less of a leaf's value than this together are replaced by the priors.
  static constexpr double least_share = 1.0 / 256;

  /// The entries between two running sums: so many that those take at most one number for each entry.
  [[nodiscard]] Index stride() const { return std::max<Index>(16, width_); }

  /// The columns that the sets use: one for each label, and as many again if some labels are unknown.
  [[nodiscard]] Index width() const { return width_; }
  [[nodiscard]] const std::vector<forest_tree>& all_trees() const { return trees_; }
  [[nodiscard]] const tree_index& index(Index t) const { return indexes_[t]; }

  /// Adds the value of a leaf to `sums`: one for each column, then the share of the priors, then the number of trees.
  void add_leaf(Index t, Index leaf, double* sums) const {
    const std::vector<region>& regions = indexes_[t].regions;
    double share = 1;
    for (Index k = std::ssize(trees_[t].shape.nodes) + leaf; k >= 0 && share >= least_share; k = regions[k].parent) {
      share /= regions[k].weight + smoothing_;
      add_range(t, regions[k].begin, regions[k].end, share, sums);
      share *= smoothing_;
    }
    sums[width_] += share;
    sums[width_ + 1] += 1;
  }

  /// The score of label `j` from the `sums` of a row's leaves; its prior if none of their rows knows it.
  [[nodiscard]] double score(const double* sums, Index j) const {
    const double known = sums[width_ + 1] - (width_ > labels() ? sums[labels() + j] : 0);
    const double positives = sums[j] + sums[width_] * priors_[j];
    return known > 1e-5 ? std::clamp(positives / known, 0.0, 1.0) : priors_[j];
  }

 private:
  void add_entries(std::span<const forest_tree::entry> entries, double factor, double* sums) const {
    for (const auto [set, weight] : entries) {
      for (const int column : sets_[set]) sums[column] += factor * weight;
    }
  }

  /// Throws `file_error` unless `tree` is sound.
  [[nodiscard]] tree_index index_of(const forest_tree& tree) const {
    tree.shape.check(inputs_.size());
    const Index nodes = std::ssize(tree.shape.nodes);
    const Index entries = std::ssize(tree.entries);
    expect_consistent(std::ssize(tree.leaf_sizes) == nodes + 1 && std::in_range<int>(entries), "the leaves of a tree");
    tree_index made{std::vector<region>(nodes), std::vector<double>((entries / stride() + 1) * width_)};
    made.regions.reserve(2 * nodes + 1);
    for (int begin = 0; const int size : tree.leaf_sizes) {
      expect_consistent(size >= 0 && size <= entries - begin, "the size of a leaf");
      region& leaf = made.regions.emplace_back(region{.begin = begin, .end = begin + size});
      for (; begin < leaf.end; ++begin) {
        const auto [set, weight] = tree.entries[begin];
        expect_consistent(set >= 0 && set < std::ssize(sets_) && weight >= 0 && weight < 1e28F, "an entry of a leaf");
        leaf.weight += weight;
      }
    }
    expect_consistent(made.regions.back().end == entries, "the entries of a tree");
    for (Index k = nodes - 1; k >= 0; --k) {
      const auto below = [&](int child) -> region& { return made.regions[child < 0 ? nodes + ~child : child]; };
      region& left = below(tree.shape.nodes[k].left);
      region& right = below(tree.shape.nodes[k].right);
      expect_consistent(left.end == right.begin, "the order of a tree's leaves");
      left.parent = right.parent = static_cast<int>(k);
      made.regions[k] = {.begin = left.begin, .end = right.end, .weight = left.weight + right.weight};
    }
    for (Index k = 1; k <= entries / stride(); ++k) {
      double* const sums = made.running_sums.data() + k * width_;
      std::copy_n(sums - width_, width_, sums);
      add_entries(std::span(tree.entries).subspan((k - 1) * stride(), stride()), 1, sums);
    }
    return made;
  }

  /// Adds `factor` times the entries `begin` to `end` - 1 of tree `t`. Whole strides come from the running sums.
  void add_range(Index t, Index begin, Index end, double factor, double* sums) const {
    const std::span entries = trees_[t].entries;
    if (end - begin < 2 * stride()) {
      add_entries(entries.subspan(begin, end - begin), factor, sums);
      return;
    }
    const Index first = groups_of(begin, stride());
    const Index last = end / stride();
    const double* const running = indexes_[t].running_sums.data();
    for (Index c = 0; c < width_; ++c) sums[c] += factor * (running[last * width_ + c] - running[first * width_ + c]);
    add_entries(entries.subspan(begin, first * stride() - begin), factor, sums);
    add_entries(entries.subspan(last * stride(), end - last * stride()), factor, sums);
  }

  tree_inputs inputs_;
  std::vector<std::vector<int>> sets_;
  std::vector<double> priors_;
  double smoothing_;
  std::vector<forest_tree> trees_;
  Index width_;
  std::vector<tree_index> indexes_;
};

}  // namespace multilabel::detail
