#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include <multilabel/coupling/structured_coupling.hpp>
#include <multilabel/detail/base/indices.hpp>
#include <multilabel/detail/coupling/pairwise_covariance.hpp>

namespace multilabel::detail {

/// I of each pair of labels: the sum, over the four pairs of their values, of p(a, b) ln(p(a, b) / (p(a) p(b))).
MULTILABEL_ENGINE Eigen::MatrixXd mutual_information(const label_view& y, const context& run) {
  return pairwise_table(y, "the mutual information", run, [](double n, double both, double with_j, double with_k) {
    const auto term = [n](double joint, double a, double b) {
      return std::min({joint, a, b}) > 0 ? joint / n * std::log(joint * n / (a * b)) : 0;
    };
    const double sum = term(both, with_j, with_k) + term(with_j - both, with_j, n - with_k) +
                       term(with_k - both, n - with_j, with_k) +
                       term(n - with_j - with_k + both, n - with_j, n - with_k);
    return std::round(sum * 0x1p40) * 0x1p-40;  // so that rounding error breaks no tie
  });
}

/// All labels but `root`.
MULTILABEL_ENGINE std::vector<Index> labels_beside(Index root, Index labels) {
  if (root >= labels) {
    fail<invalid_option>("option ", option_key{"root"}, " is ", root, " but there are ", labels,
                         " labels, which count from 0");
  }
  std::vector<Index> others = indices(labels);
  others.erase(others.begin() + root);
  return others;
}

/// Removes the label of greatest `merit` from `unplaced`, which are increasing, and returns it.
template <std::invocable<Index> Merit>
Index take_best(std::vector<Index>& unplaced, const Merit& merit) {
  const auto best =
      std::max_element(unplaced.begin(), unplaced.end(), [&](Index a, Index b) { return merit(a) < merit(b); });
  const Index label = *best;
  unplaced.erase(best);
  return label;
}

/// The spanning tree of greatest mutual information, by Prim's algorithm. A tie goes to the lower label.
MULTILABEL_ENGINE label_graph grow_tree(const label_view& y, const chow_liu_coupling_options& options,
                                        const context& run) {
  std::vector<Index> unplaced = labels_beside(options.root, y.cols());
  const Eigen::MatrixXd information = mutual_information(y, run);
  std::vector<std::vector<Index>> parents(y.cols());
  std::vector<Index> order = {options.root};
  std::vector<Index> closest(y.cols(), options.root);  // to each unplaced label, among the placed
  std::vector<double> closeness(information.col(options.root).begin(), information.col(options.root).end());
  while (!unplaced.empty()) {
    check_stop(run);
    const Index label = order.emplace_back(take_best(unplaced, [&](Index j) { return closeness[j]; }));
    parents[label] = {closest[label]};
    for (const Index j : unplaced) {
      if (std::pair(information(j, label), -label) < std::pair(closeness[j], -closest[j])) continue;
      closest[j] = label;
      closeness[j] = information(j, label);
    }
  }
  return {coupling_matrix(std::move(parents)), std::move(order)};
}

/// Fills a grid row by row. Each place takes the label that shares most information with those to its left and above,
/// which become its parents.
MULTILABEL_ENGINE label_graph grow_trellis(const label_view& y, const trellis_coupling_options& options,
                                           const context& run) {
  std::vector<Index> unplaced = labels_beside(options.root, y.cols());
  const Eigen::MatrixXd information = mutual_information(y, run);
  const Index width = options.width.value_or(static_cast<Index>(std::sqrt(static_cast<double>(y.cols()))));
  std::vector<std::vector<Index>> parents(y.cols());
  std::vector<Index> order = {options.root};
  for (Index place = 1; place < y.cols(); ++place) {
    check_stop(run);
    std::vector<Index> neighbours;
    if (place % width > 0) neighbours.push_back(order[place - 1]);
    if (place >= width) neighbours.push_back(order[place - width]);
    order.push_back(take_best(unplaced, [&](Index j) {
      double sum = 0;
      for (const Index k : neighbours) sum += information(j, k);
      return sum;
    }));
    parents[order.back()] = std::move(neighbours);
  }
  return {coupling_matrix(std::move(parents)), std::move(order)};
}

}  // namespace multilabel::detail
