#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/kernels/reference_rows.hpp>
#include <multilabel/detail/views/row_copies.hpp>

namespace multilabel::detail {

/// The training rows and their labels.
template <std::floating_point Scalar>
struct neighbourhood {
  reference_rows<Scalar> rows;
  std::vector<std::vector<int>> labels;

  static neighbourhood of(const feature_view& x, const label_view& y, const context& run) {
    neighbourhood training{.rows = {x, run}, .labels = {}};
    training.labels.reserve(y.rows());
    for (Index i = 0; i < y.rows(); ++i) training.labels.emplace_back(y.relevant(i).begin(), y.relevant(i).end());
    return training;
  }

  /// Throws `file_error` unless each row has an increasing list of labels below `label_count`.
  void check(Index label_count) const {
    expect_consistent(std::ssize(labels) == rows.rows(), "the number of training rows");
    for (const std::vector<int>& set : labels) {
      expect_consistent(all_below(set, label_count) &&
                            std::adjacent_find(set.begin(), set.end(), std::greater_equal<>{}) == set.end(),
                        "the labels of a training row");
    }
  }

  /// For each row of `x` and each of `label_count` labels, how many of its `k` nearest rows have the label. The earlier
  /// row wins a tie. With `copies`, `x` are the rows themselves, and no row of its own group is a neighbour.
  [[nodiscard]] Eigen::MatrixXi count(const feature_view& x, Index k, Index label_count, const row_groups* copies,
                                      const context& run) const {
    Eigen::MatrixXi counts;
    counts.setZero(x.rows(), label_count);
    const auto count_row = [&](Index i, std::span<const Scalar> distances, const worker&) {
      for (const auto& [distance, row] :
           nearest(distances, k, copies != nullptr ? copies->around(i) : std::span<const Index>())) {
        for (const int label : labels[row]) ++counts(i, label);
      }
    };
    if (k > 0) rows.distances().for_each_row(x, run, count_row, copies != nullptr ? "fitting" : "");
    return counts;
  }

  [[nodiscard]] auto fields() const { return std::tie(rows, labels); }

  /// The distances and numbers of the `k` nearest rows, apart from the `excluded` ones, which are increasing. They form
  /// a heap with the farthest on top, which most rows need only be compared with.
  static std::vector<std::pair<double, Index>> nearest(std::span<const Scalar> distances, Index k,
                                                       std::span<const Index> excluded) {
    std::vector<std::pair<double, Index>> heap;
    heap.reserve(k);
    for (Index row = 0; row < std::ssize(distances); ++row) {
      const double distance = coarsened(distances[row]);
      const bool is_full = std::ssize(heap) == k;
      if ((is_full && distance >= heap.front().first) || std::binary_search(excluded.begin(), excluded.end(), row))
        continue;
      if (is_full) {
        std::pop_heap(heap.begin(), heap.end());
        heap.pop_back();
      }
      heap.emplace_back(distance, row);
      std::push_heap(heap.begin(), heap.end());
    }
    return heap;
  }
};

}  // namespace multilabel::detail
