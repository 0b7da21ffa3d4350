#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/base/random.hpp>

namespace multilabel::detail {

/// Rows with other cells in some adjacent features.
template <class = void>
class replaced_cells final : public row_source {
 public:
  /// `cells` has `width` values for each row, for the features from `first` on.
  replaced_cells(std::shared_ptr<const row_source> rows, Index first, Index width, std::vector<double> cells)
      : rows_(std::move(rows)), first_(first), width_(width), cells_(std::move(cells)) {}

  feature_row read(Index i, row_buffer& buffer) const override {
    const feature_row row = rows_->read(i, buffer);
    const auto stored_before = [&](Index j) {
      return row.is_dense() ? j : std::lower_bound(row.columns, row.columns + row.size(), j) - row.columns;
    };
    const Index begin = stored_before(first_);
    const Index end = stored_before(first_ + width_);
    const Index size = row.size() - (end - begin) + width_;
    double* const values = buffer.values(size);
    std::copy_n(row.values.data(), begin, values);
    std::copy_n(cells_.data() + i * width_, width_, values + begin);
    std::copy_n(row.values.data() + end, row.size() - end, values + begin + width_);
    if (row.is_dense()) return {{values, values + size}};
    int* const columns = buffer.columns(size);
    std::copy_n(row.columns, begin, columns);
    for (Index k = 0; k < width_; ++k) columns[begin + k] = static_cast<int>(first_ + k);
    std::copy_n(row.columns + end, row.size() - end, columns + begin + width_);
    return {{values, values + size}, columns};
  }

 private:
  std::shared_ptr<const row_source> rows_;
  Index first_;
  Index width_;
  std::vector<double> cells_;
};

/// The `width` features from `first` on, which move between the rows together.
template <class = void>
class shuffled_column {
 public:
  shuffled_column(const feature_view& x, Index first, Index width)
      : x_(x), first_(first), width_(width), cells_(x.rows() * width) {
    row_reader reader(x);
    for (Index i = 0; i < x.rows(); ++i) {
      if (x.is_sparse()) std::copy_n(background(x).data() + first, width, cells_.data() + i * width);
      reader.stored(i).for_each([&](Index j, double value) {
        if (j >= first && j < first + width) cells_[i * width + j - first] = value;
      });
    }
  }

  [[nodiscard]] bool is_constant() const {
    const auto is_same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    return std::equal(cells_.begin() + width_, cells_.end(), cells_.begin(), is_same);
  }

  /// All features, where row i has this column's cells of row `order[i]`.
  [[nodiscard]] feature_view in_order(const std::vector<Index>& order) const {
    std::vector<double> moved(cells_.size());
    for (Index i = 0; i < x_.rows(); ++i) std::copy_n(&cells_[order[i] * width_], width_, &moved[i * width_]);
    feature_data data = data_of(x_);
    data.source = std::make_shared<replaced_cells<>>(data.source, first_, width_, std::move(moved));
    if (x_.is_sparse()) data.stored += area(x_.rows(), width_);
    return access::make<feature_view>(std::move(data));
  }

 private:
  feature_view x_;
  Index first_;
  Index width_;
  std::vector<double> cells_;
};

}  // namespace multilabel::detail
