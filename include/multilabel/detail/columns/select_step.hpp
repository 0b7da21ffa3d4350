#pragma once

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/views/row_source.hpp>

namespace multilabel::detail {

/// Keeps the columns whose flag is not 0.
class select_step {
 public:
  explicit select_step(std::vector<std::uint8_t> keeps) : keeps_(std::move(keeps)) {
    for (Index j = 0; j < std::ssize(keeps_); ++j) {
      places_.push_back(keeps_[j] != 0 ? static_cast<int>(kept_.size()) : -1);
      if (keeps_[j] != 0) kept_.push_back(j);
    }
  }

  [[nodiscard]] const std::vector<Index>& kept() const { return kept_; }

  [[nodiscard]] Index outputs(Index inputs) const {
    expect_consistent(inputs == std::ssize(keeps_), "the width of a selector");
    return std::ssize(kept_);
  }

  feature_row apply(const feature_row& row, row_buffer& buffer) const {
    if (kept_.size() == keeps_.size()) return row;
    double* const values = buffer.values(row.size());
    if (row.is_dense()) {
      double* end = values;
      for (const Index j : kept_) *end++ = row.values[j];
      return {{values, end}};
    }
    int* const columns = buffer.columns(row.size());
    Index count = 0;
    row.for_each([&, places = places_.data()](Index j, double value) {
      const int place = places[j];
      columns[count] = place;
      values[count] = value;
      count += place >= 0 ? 1 : 0;
    });
    return {{values, values + count}, columns};
  }

  [[nodiscard]] auto fields() const { return std::tie(keeps_); }

 private:
  std::vector<std::uint8_t> keeps_;
  std::vector<Index> kept_;
  std::vector<int> places_;
};

}  // namespace multilabel::detail
