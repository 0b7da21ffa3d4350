#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>

namespace multilabel::detail {

struct weighted_set {
  std::vector<Index> labels = {};
  double weight = 0;
};

/// The general F maximiser (Dembczyński et al., 2011): the labels of greatest expected F1 if the truth is one of
/// `sets`, each in proportion to its weight. With D(j, k) = Σ 2w / (|y| + k) over the sets y that have j, the best set
/// of size k is the k labels of greatest D(·, k), whose sum is its expected F1. A tie goes to the smaller set and the
/// lower label.
template <class = void>
std::vector<Index> best_f1_set(std::span<const weighted_set> sets) {
  std::vector<Index> candidates;  // any other label only lowers the precision
  double best_f1 = 0;
  for (const weighted_set& set : sets) {
    candidates.insert(candidates.end(), set.labels.begin(), set.labels.end());
    if (set.labels.empty()) best_f1 += set.weight;
  }
  std::vector<Index> best;
  if (candidates.empty()) return best;
  std::sort(candidates.begin(), candidates.end());
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());

  std::vector<double> of_label(candidates.back() + 1);
  std::vector<double> gains(candidates.size());
  for (std::size_t size = 1; size <= candidates.size(); ++size) {
    for (const weighted_set& set : sets) {
      for (const Index j : set.labels) of_label[j] += 2 * set.weight / static_cast<double>(set.labels.size() + size);
    }
    for (std::size_t c = 0; c < candidates.size(); ++c) gains[c] = std::exchange(of_label[candidates[c]], 0);
    std::vector<Index> chosen = by_decreasing(gains);
    chosen.resize(size);
    double f1 = 0;
    for (const Index c : chosen) f1 += gains[c];
    if (f1 <= best_f1 * (1 + 1e-12)) continue;  // rounding error breaks no tie
    best_f1 = f1;
    best.clear();
    for (const Index c : chosen) best.push_back(candidates[c]);
  }
  return best;
}

}  // namespace multilabel::detail
