#pragma once

#include <vector>

#include <multilabel/coupling/label_order.hpp>
#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/views/label_totals.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE std::vector<Index> labels_by_share(const label_view& y, double (*key)(double with, double known)) {
  const label_totals totals(y);
  std::vector<double> keys(y.cols());
  for (Index j = 0; j < y.cols(); ++j) keys[j] = totals.known[j] > 0 ? -key(totals.with[j], totals.known[j]) : 0;
  return by_decreasing(keys);
}

}  // namespace multilabel::detail
