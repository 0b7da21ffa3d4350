#pragma once

#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <multilabel/core/index.hpp>

namespace multilabel::detail {

/// Some labels for each row, increasing, one row after another.
struct label_lists {
  std::vector<Index> starts = {0};
  std::vector<int> labels = {};

  [[nodiscard]] Index rows() const { return std::ssize(starts) - 1; }

  std::span<const int> operator[](Index i) const { return {labels.data() + starts[i], labels.data() + starts[i + 1]}; }

  void end_row() { starts.push_back(std::ssize(labels)); }

  /// The chosen rows in that order.
  [[nodiscard]] label_lists select(std::span<const Index> chosen) const {
    label_lists subset;
    for (const Index i : chosen) {
      for (const int j : (*this)[i]) subset.labels.push_back(j);
      subset.end_row();
    }
    return subset;
  }
};

/// The chosen ones of `values`, which has one for each row or none.
template <class T>
std::vector<T> select_values(const std::vector<T>& values, std::span<const Index> chosen) {
  std::vector<T> subset(values.empty() ? 0 : chosen.size());
  for (std::size_t k = 0; k < subset.size(); ++k) subset[k] = values[chosen[k]];
  return subset;
}

/// The weight of row `i`, where no weights mean that each is 1.
constexpr double weight_at(std::span<const double> weights, Index i) { return weights.empty() ? 1 : weights[i]; }

/// What rows carry besides the labels that they have. Each list has an entry for every row, or is empty.
struct row_details {
  /// A row whose only unknown label is this knows none, which thus takes no memory for each label.
  static constexpr int all_labels = std::numeric_limits<int>::max();
  /// Sums of greater weights would overflow the solvers' floats.
  static constexpr double greatest_weight = 1e12;

  label_lists unknown = {};
  std::vector<double> weights = {};
  std::vector<Index> groups = {};
  std::vector<double> times = {};
  /// Where the rows were read, for messages.
  std::vector<Index> lines = {};
  std::string file = {};
  /// 0, 1, 2, ..., if some row has `all_labels`.
  std::vector<int> every_label = {};
  /// The labels of test rows that training never saw, as positions among their names.
  label_lists unseen = {};
  std::shared_ptr<const std::vector<std::string>> unseen_names = {};

  /// Whether groups or times decide which rows are held out together.
  [[nodiscard]] bool steer_folds() const { return !groups.empty() || !times.empty(); }
};

}  // namespace multilabel::detail
