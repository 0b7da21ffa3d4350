#pragma once

#include <cmath>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/rules/label_profile.hpp>
#include <multilabel/rules/label_order.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE std::vector<double> accuracy_deviations(const label_view& y) {
  std::vector<std::vector<Index>> rows_with(y.cols());
  for (Index i = 0; i < y.rows(); ++i) {
    for (const int a : y.relevant(i)) rows_with[a].push_back(i);
  }
  std::vector<double> deviations(y.cols());
  std::vector<Index> together(y.cols());
  for (Index a = 0; a < y.cols(); ++a) {
    std::vector<int> partners;
    for (const Index i : rows_with[a]) {
      for (const int b : y.relevant(i)) {
        if (b != a && together[b]++ == 0) partners.push_back(b);
      }
    }
    const auto count = static_cast<double>(partners.size());
    const auto accuracy = [&](int b) { return association_accuracy(together[b], std::ssize(rows_with[a])); };
    double mean = 0;
    double variance = 0;
    for (const int b : partners) mean += accuracy(b) / count;
    for (const int b : partners) variance += (accuracy(b) - mean) * (accuracy(b) - mean) / count;
    for (const int b : partners) together[b] = 0;
    deviations[a] = std::round(std::sqrt(variance) * 1e12) / 1e12;  // so that rounding error breaks no tie
  }
  return deviations;
}

MULTILABEL_ENGINE std::vector<Index> labels_by_deviation(const label_view& y) {
  return by_decreasing(accuracy_deviations(y));
}

}  // namespace multilabel::detail
