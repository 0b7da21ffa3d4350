#pragma once

#include <span>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// What a label tree learns from: the rows of `y`, and after them a row for each label whose name has known terms.
struct tree_rows {
  float_rows x;
  Index columns;
  label_view y;
  /// The label of each further row.
  std::vector<int> named = {};

  [[nodiscard]] Index rows() const { return x.rows(); }
  [[nodiscard]] double weight(Index i) const { return i < y.rows() ? y.weight(i) : 1; }
  [[nodiscard]] std::span<const int> unknown(Index i) const {
    return i < y.rows() ? y.unknown(i) : std::span<const int>();
  }

  [[nodiscard]] std::span<const int> relevant(Index i) const {
    return i < y.rows() ? y.relevant(i) : std::span<const int>(&named[i - y.rows()], 1);
  }

  /// For each of `count` groups of labels, those of `chosen` that have a label in it, in that order.
  [[nodiscard]] std::vector<std::vector<int>> rows_of_groups(std::span<const int> chosen, std::span<const int> group_of,
                                                             Index count) const {
    std::vector<std::vector<int>> lists(count);
    for (const int i : chosen) {
      for (const int label : relevant(i)) {
        std::vector<int>& list = lists[group_of[label]];
        if (list.empty() || list.back() != i) list.push_back(i);
      }
    }
    return lists;
  }
};

}  // namespace multilabel::detail
