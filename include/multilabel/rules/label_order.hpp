#pragma once

#include <vector>

#include <multilabel/coupling/label_order.hpp>
#include <multilabel/detail/base/engine.hpp>

namespace multilabel {
namespace detail {

/// For each label a, the standard deviation of the accuracies of a -> b over the labels b that occur with it.
MULTILABEL_ENGINE std::vector<double> accuracy_deviations(const label_view& y);
MULTILABEL_ENGINE std::vector<Index> labels_by_deviation(const label_view& y);

}  // namespace detail

/// Highest standard deviation first: that of the accuracies (h + 1) / (m + 2) with which a label implies each label
/// that it occurs with. A tie goes to the earlier label.
class hsdf_order {
 public:
  /// Each label of `y` once, the earliest first.
  template <class = void>
  [[nodiscard]] static std::vector<Index> order(const label_view& y) {
    return detail::labels_by_deviation(y);
  }
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/rules/label_order_engine.hpp>
#endif
