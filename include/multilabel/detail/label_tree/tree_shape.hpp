#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include <multilabel/detail/archive/object_codecs.hpp>

namespace multilabel::detail {

/// Where part `k` starts, when `things` are cut into `parts` as equally as can be.
constexpr Index part_start(Index k, Index parts, Index things) { return k * things / parts; }

/// The part that `thing` is in.
constexpr Index part_holding(Index thing, Index parts, Index things) { return ((thing + 1) * parts - 1) / things; }

/// A balanced tree. The nodes of each level share out those of the next equally, in order.
struct tree_shape {
  /// The number of nodes on each level: 1 at the root, and at last the number of labels.
  std::vector<Index> widths;
  /// The label at each place of the last level.
  std::vector<int> labels;

  /// The levels whose nodes have children.
  [[nodiscard]] Index depth() const { return std::ssize(widths) - 1; }

  [[nodiscard]] Index first_child(Index level, Index node) const {
    return part_start(node, widths[level], widths[level + 1]);
  }

  [[nodiscard]] Index children(Index level, Index node) const {
    return first_child(level, node + 1) - first_child(level, node);
  }

  /// For each label, the node of `level` that it is below or is.
  [[nodiscard]] std::vector<int> ancestors(Index level) const {
    std::vector<int> nodes(labels.size());
    for (Index place = 0; place < std::ssize(labels); ++place) {
      nodes[labels[place]] = static_cast<int>(part_holding(place, widths[level], widths.back()));
    }
    return nodes;
  }

  /// The widths of a tree whose labels are halved so often. The halvings are spread evenly over as few levels as leave
  /// a node at most 64 children.
  static std::vector<Index> widths_for(Index label_count, Index halvings) {
    constexpr Index most_halvings = 6;
    const Index levels = groups_of(halvings, most_halvings);
    std::vector<Index> all{1};
    for (Index level = 1; level <= levels; ++level) all.push_back(Index{1} << groups_of(halvings * level, levels));
    all.push_back(label_count);
    return all;
  }

  /// For a model's constructor.
  void expect_labels(Index count) const {
    expect_consistent(depth() >= 1 && widths.front() == 1 && widths.back() == count && std::ssize(labels) == count &&
                          std::is_sorted(widths.begin(), widths.end()) && all_below(labels, count),
                      "the shape of a label tree");
    std::vector<bool> is_there(count);
    for (const int label : labels) is_there[label] = true;
    expect_consistent(std::count(is_there.begin(), is_there.end(), true) == count, "the labels of a label tree");
  }

  [[nodiscard]] auto fields() const { return std::tie(widths, labels); }
};

}  // namespace multilabel::detail
