#pragma once

#include <cmath>
#include <span>
#include <vector>

#include <multilabel/core/index.hpp>

namespace multilabel::detail {

struct float_cell {
  int column;
  float value;
};

/// Sparse rows in single precision, one after another. The cells of a row are in any order.
struct float_rows {
  std::vector<Index> starts = {0};
  std::vector<float_cell> cells = {};

  [[nodiscard]] Index rows() const { return std::ssize(starts) - 1; }
  [[nodiscard]] double bytes() const { return 8 * static_cast<double>(starts.capacity() + cells.capacity()); }

  std::span<const float_cell> operator[](Index i) const {
    return {cells.data() + starts[i], cells.data() + starts[i + 1]};
  }

  void end_row() { starts.push_back(std::ssize(cells)); }

  void add_row(std::span<const float_cell> row) {
    cells.insert(cells.end(), row.begin(), row.end());
    end_row();
  }
};

inline double squared_length(std::span<const float_cell> row) {
  double sum = 0;
  for (const float_cell& cell : row) sum += double{cell.value} * cell.value;
  return sum;
}

/// Scales `row` to length 1, unless it has none.
inline void normalise(std::span<float_cell> row) {
  const double length = std::sqrt(squared_length(row));
  for (float_cell& cell : row) cell.value = length > 0 ? static_cast<float>(cell.value / length) : 0;
}

}  // namespace multilabel::detail
