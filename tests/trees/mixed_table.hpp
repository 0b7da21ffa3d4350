#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/trees/binned_columns.hpp>

namespace multilabel::testing::trees {

/// Synthetic rows with every kind of column: numbers, numbers with missing cells, a rare flag, rare numbers on both
/// sides of zero and with missing cells, and few and many categories. The labels depend on all of them, noisily.
inline dataset mixed_table(Index rows, Index labels) {
  detail::random_stream random(3);
  column many{"many"};
  for (int k = 0; k < 20; ++k) many.categories.push_back(std::to_string(k));
  const auto whole = [&](Index count) { return static_cast<double>(random.below(count)); };
  const auto or_missing = [&](double value) { return random.below(6) == 0 ? std::nan("") : value; };
  Eigen::MatrixXd x(rows, 6);
  Eigen::MatrixXi y(rows, labels);
  for (Index i = 0; i < rows; ++i) {
    x.row(i) << random.normal(), or_missing(whole(9)), whole(7) == 0 ? 1 : 0,
        whole(5) == 0 ? or_missing(whole(7) - 3) : 0, or_missing(whole(3)), or_missing(whole(20));
    for (Index j = 0; j < labels; ++j) {
      const double cell = x(i, j % 6);
      y(i, j) = (std::isnan(cell) || cell > (j % 6 == 5 ? 15 : 0.5)) == (random.below(8) > 0) ? 1 : 0;
    }
  }
  return {{std::move(x), schema({{"real"}, {"holed"}, {"flag"}, {"rare"}, {"few", {"a", "b", "c"}}, many})}, y};
}

/// The rows that reach each node of `tree` and then each leaf, found from their raw cells.
inline std::vector<std::vector<int>> rows_below(const detail::decision_tree& tree,
                                                std::span<const detail::tree_input> inputs, const Eigen::MatrixXd& x,
                                                std::span<const int> rows) {
  const auto nodes = static_cast<int>(tree.nodes.size());
  std::vector<std::vector<int>> reached(2 * nodes + 1);
  for (const int i : rows) {
    int place = 0;
    while (place < nodes) {
      reached[place].push_back(i);
      const detail::tree_node& node = tree.nodes[place];
      const double value = inputs[node.input].of(x(i, inputs[node.input].feature));
      const bool goes_right = std::isnan(value) ? node.missing_goes_right : value > node.threshold;
      const int child = goes_right ? node.right : node.left;
      place = child < 0 ? nodes + ~child : child;
    }
    reached[place].push_back(i);
  }
  return reached;
}

/// The place of `child` in the result of `rows_below`.
inline Index place_of(const detail::decision_tree& tree, int child) {
  return child < 0 ? std::ssize(tree.nodes) + ~child : child;
}

inline std::vector<detail::tree_input> inputs_of(const detail::binned_columns<>& table) {
  std::vector<detail::tree_input> inputs(table.size());
  for (Index c = 0; c < table.size(); ++c) inputs[c] = table[c].input;
  return inputs;
}

inline std::vector<int> first_rows(int count) {
  std::vector<int> rows(count);
  for (int i = 0; i < count; ++i) rows[i] = i;
  return rows;
}

}  // namespace multilabel::testing::trees
