#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/parallel.hpp>

/// The shape of a fitted tree, and the numbers that it tests. What its leaves hold is the method's own.
namespace multilabel::detail {

/// A number that trees test: a feature, or 1 where a nominal feature has a category and else 0. Missing stays missing.
struct tree_input {
  static constexpr int no_category = -1;

  int feature = 0;
  int category = no_category;
  /// The sum of the gains of the splits on it.
  double gain = 0;

  [[nodiscard]] double of(double cell) const {
    return category == no_category || std::isnan(cell) ? cell : static_cast<double>(cell == category);
  }

  [[nodiscard]] auto fields() const { return std::tie(feature, category, gain); }
};

/// A row goes right if its input is above the threshold. A child is a later node, or ~k for leaf k.
struct tree_node {
  double threshold = 0;
  int input = 0;
  int left = 0;
  int right = 0;
  bool missing_goes_right = false;

  [[nodiscard]] int child(const double* inputs) const {
    const double value = inputs[input];
    // Both comparisons are false for NaN.
    const int goes_right = static_cast<int>(value > threshold) |
                           (static_cast<int>(missing_goes_right) & static_cast<int>(!(value <= threshold)));
    return left + goes_right * (right - left);  // no branch to mispredict
  }

  [[nodiscard]] auto fields() const { return std::tie(threshold, input, left, right, missing_goes_right); }
};

/// The first node is the root. Without nodes, the tree is its leaf 0.
struct decision_tree {
  std::vector<tree_node> nodes = {};

  [[nodiscard]] Index leaves() const { return std::ssize(nodes) + 1; }

  /// Writes `leaves[i]` for each i of `rows`, whose inputs stand `width` apart. It uses up `rows`. All take a step
  /// before any takes the next, so that their waits for memory overlap.
  void find_leaves(const double* inputs, Index width, std::span<int> rows, int* leaves) const {
    for (const int i : rows) leaves[i] = 0;
    while (!nodes.empty() && !rows.empty()) {
      std::size_t going_on = 0;
      for (const int i : rows) {
        const int child = nodes[leaves[i]].child(inputs + i * width);
        leaves[i] = std::max(child, ~child);  // the number of the node or of the leaf
        rows[going_on] = i;
        going_on += child >= 0 ? 1 : 0;
      }
      rows = rows.first(going_on);
    }
  }

  /// Throws `file_error` unless every walk ends in a leaf, and reads only that many inputs.
  void check(Index inputs) const {
    for (Index k = 0; k < std::ssize(nodes); ++k) {
      const auto is_below = [&](int child) {
        return child < 0 ? ~child < leaves() : child > k && child < leaves() - 1;
      };
      expect_consistent(
          nodes[k].input >= 0 && nodes[k].input < inputs && is_below(nodes[k].left) && is_below(nodes[k].right),
          "a node of a tree");
    }
  }

  [[nodiscard]] auto fields() const { return std::tie(nodes); }
};

/// The inputs of a model's trees, in the order of their features.
struct tree_inputs {
  /// The most rows that `for_each_block` gives at a time.
  static constexpr Index most_rows = 256;

  std::vector<tree_input> list = {};

  [[nodiscard]] Index size() const { return std::ssize(list); }

  [[nodiscard]] bool fits(Index features) const {
    const auto by_feature = [](const tree_input& a, const tree_input& b) { return a.feature < b.feature; };
    return list.empty() || (std::is_sorted(list.begin(), list.end(), by_feature) && list[0].feature >= 0 &&
                            list.back().feature < features);
  }

  /// Each feature's share of the gains; all are 0 if there is no split.
  [[nodiscard]] std::vector<double> importances(Index features) const {
    double total = 0;
    for (const tree_input& input : list) total += input.gain;
    std::vector<double> shares(features);
    for (const tree_input& input : list) shares[input.feature] += total > 0 ? input.gain / total : 0;
    return shares;
  }

  /// Writes the inputs of `row`, whose cells that are not stored have the values `unstored`.
  void read(const feature_row& row, std::span<const double> unstored, double* out) const {
    Index cell = 0;
    for (const tree_input& input : list) {
      if (row.is_dense()) {
        *out++ = input.of(row.values[input.feature]);
        continue;
      }
      while (cell < row.size() && row.columns[cell] < input.feature) ++cell;
      const bool is_stored = cell < row.size() && row.columns[cell] == input.feature;
      *out++ = input.of(is_stored ? row.values[cell] : unstored[input.feature]);
    }
  }

  /// Calls `visit(first row, rows, their inputs)` for blocks of the rows of `x`, on several threads. A row takes about
  /// `row_work` nanoseconds.
  template <class = void>
  void for_each_block(const feature_view& x, double row_work, const context& run,
                      function_ref<void(Index, Index, const double*)> visit) const {
    constexpr Index cached_inputs = 1 << 15;
    const Index block = std::clamp<Index>(cached_inputs / (size() + 1), 1, most_rows);
    check_stop(run);
    const loop shape{.count = x.rows(), .work = row_work * static_cast<double>(x.rows())};
    parallel_ranges(run, shape, block, [&](Index begin, Index end, const worker& /*self*/) {
      std::vector<double> inputs((end - begin) * size());
      row_reader reader(x);
      for (Index i = begin; i < end; ++i) read(reader.stored(i), background(x), inputs.data() + (i - begin) * size());
      visit(begin, end - begin, inputs.data());
    });
  }

  [[nodiscard]] auto fields() const { return std::tie(list); }
};

}  // namespace multilabel::detail
