#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <vector>

#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/label_tree/linear_node.hpp>
#include <multilabel/detail/label_tree/tree_shape.hpp>

namespace multilabel::detail {

/// Leaves the `count` best of `all`, in order.
template <class = void>
void keep_best(std::vector<scored_label>& all, Index count) {
  const auto end = all.begin() + std::min(count, std::ssize(all));
  std::partial_sort(all.begin(), end, all.end(),
                    [](const scored_label& a, const scored_label& b) { return ranks_before(a, b); });
  all.erase(end, all.end());
}

/// One fitted tree. A label's score is the product of σ(3 w·x + 1.5) along its path.
template <class = void>
struct node_tree {
  tree_shape shape;
  /// Level by level.
  std::vector<std::vector<linear_node<>>> nodes = {};

  /// Room for a search.
  struct scratch {
    std::vector<scored_label> beam;
    std::vector<float> margins;
  };

  /// Sets `found` to the `count` best labels below the `beam` best nodes of each level.
  void search(std::span<const float_cell> row, Index beam, Index count, scratch& room,
              std::vector<scored_label>& found) const {
    found.assign(1, {0, 1});
    for (Index level = 0; level < shape.depth(); ++level) {
      const bool is_last = level + 1 == shape.depth();
      const Index wanted = is_last ? count : beam;
      room.beam.swap(found);
      found.clear();
      for (const auto& [node, score] : room.beam) {
        // No child scores more than its parent.
        const double bar = std::ssize(found) == wanted ? found.back().score : 0;
        if (score < bar) break;
        nodes[level][node].score(row, room.margins);
        const double least = bar > 0 ? margin_for(bar / score) : -farthest - 1;
        const Index first = shape.first_child(level, node);
        for (Index child = 0; child < std::ssize(room.margins); ++child) {
          const double margin = bounded(room.margins[child]);
          if (margin < least) continue;
          found.push_back({is_last ? shape.labels[first + child] : static_cast<int>(first + child),
                           score / (1 + std::exp(-slope * margin - offset))});
        }
        keep_best(found, wanted);
      }
    }
  }

  /// For a model's constructor.
  void expect_fit(Index columns, Index labels) const {
    shape.expect_labels(labels);
    expect_consistent(std::ssize(nodes) == shape.depth(), "the levels of a label tree");
    for (Index level = 0; level < shape.depth(); ++level) {
      expect_consistent(std::ssize(nodes[level]) == shape.widths[level], "the levels of a label tree");
      for (Index k = 0; k < shape.widths[level]; ++k) {
        expect_consistent(
            nodes[level][k].children() == shape.children(level, k) && nodes[level][k].columns() == columns,
            "a node does not fit its label tree");
      }
    }
  }

  [[nodiscard]] auto fields() const { return std::tie(shape, nodes); }

 private:
  static constexpr double slope = 3;
  static constexpr double offset = 1.5;
  static constexpr double farthest = 20;

  /// Cells far beyond those of the training rows may even make a margin NaN.
  static double bounded(float margin) { return margin > -farthest ? std::min<double>(margin, farthest) : -farthest; }

  /// A little less than the margin that gives a child this `share` of its parent's score.
  static double margin_for(double share) { return (-std::log(1 / share - 1 + 1e-9) - offset) / slope - 1e-6; }
};

}  // namespace multilabel::detail
