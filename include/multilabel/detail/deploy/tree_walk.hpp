#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include <multilabel/detail/kernels/pack.hpp>
#include <multilabel/detail/trees/decision_tree.hpp>

namespace multilabel::detail {

/// Trees laid out for one row. A step is one comparison and no branch, and several trees step together, so that their
/// waits for memory overlap.
///
/// Input i of the trees stands twice: at 2 i it is -infinity if missing, and at 2 i + 1 it is +infinity.
template <class = void>
struct tree_walk {
  static constexpr Index together = 8;
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  /// A row goes to `next`, or to `next` + 1 if its input is above the threshold. A leaf leads to itself.
  struct node {
    double threshold;
    int input;
    int next;
  };

  std::vector<node> nodes;
  /// For each node its number among the leaves of all trees, or -1.
  std::vector<int> leaves;
  std::vector<int> roots;
  /// Of each tree, and then the number of all leaves.
  std::vector<int> first_leaves = {0};
  /// The longest walk among each `together` trees.
  std::vector<int> depths;

  template <class Tree>
  explicit tree_walk(const std::vector<Tree>& trees) {
    for (const Tree& tree : trees) add(tree.shape);
  }

  /// Writes both forms of `count` inputs.
  static void spread(const double* inputs, Index count, double* both) {
    for (Index i = 0; i < count; ++i) {
      both[2 * i] = greater(inputs[i], -infinity);
      both[2 * i + 1] = lesser(inputs[i], infinity);
    }
  }

  /// Writes the leaf of each tree to `found`, which has room for whole groups of trees.
  void find_leaves(const double* both, int* found) const {
    const node* const all = nodes.data();
    for (Index group = 0, last = std::ssize(roots) - 1; group < std::ssize(depths); ++group) {
      std::array<Index, together> at{};
#pragma GCC unroll 8
      for (Index k = 0; k < together; ++k) at[k] = roots[std::min(group * together + k, last)];
      for (int step = depths[group]; step > 0; --step) {
#pragma GCC unroll 8
        for (Index k = 0; k < together; ++k) {
          const node& here = all[at[k]];
          at[k] = Index{here.next} + static_cast<Index>(both[here.input] > here.threshold);
        }
      }
#pragma GCC unroll 8
      for (Index k = 0; k < together; ++k) found[group * together + k] = leaves[at[k]];
    }
  }

 private:
  /// The root comes first, and the children of the tree's node k are at 2 k + 1 and 2 k + 2.
  void add(const decision_tree& tree) {
    if (!std::in_range<int>(std::ssize(nodes) + 2 * tree.leaves())) fail<invalid_input>("the trees are too large");
    const auto root = static_cast<int>(nodes.size());
    const auto place = [&](int child) {
      leaves.push_back(child < 0 ? first_leaves.back() + ~child : -1);
      if (child < 0) return node{infinity, 0, static_cast<int>(nodes.size())};
      const tree_node& test = tree.nodes[child];
      // A missing input must be able to pass every threshold.
      return node{std::min(test.threshold, std::numeric_limits<double>::max()),
                  2 * test.input + (test.missing_goes_right ? 1 : 0), root + 2 * child + 1};
    };
    nodes.push_back(place(tree.nodes.empty() ? ~0 : 0));
    if (std::ssize(roots) % together == 0) depths.push_back(0);
    std::vector<int> above(tree.nodes.size());
    for (std::size_t k = 0; k < tree.nodes.size(); ++k) {
      depths.back() = std::max(depths.back(), above[k] + 1);
      for (const int child : {tree.nodes[k].left, tree.nodes[k].right}) {
        nodes.push_back(place(child));
        if (child >= 0) above[child] = std::max(above[child], above[k] + 1);
      }
    }
    roots.push_back(root);
    first_leaves.push_back(first_leaves.back() + static_cast<int>(tree.leaves()));
  }
};

}  // namespace multilabel::detail
