#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/bit_set.hpp>
#include <multilabel/detail/views/conform.hpp>

namespace multilabel::detail {

/// The columns of very wide, sparse features in which some training row has a cell, as with hashed words. The others
/// are constant, so no model can learn from them. As a row map, it takes memory for the used columns only.
class used_columns {
 public:
  /// All columns, however many there are.
  used_columns() = default;

  /// Those of `x`, or all if that would not even halve them: finding a cell's new place takes time in every prediction.
  template <class = void>
  static used_columns of(const feature_view& x) {
    constexpr Index few_columns = 4096;
    if (!x.is_sparse() || x.cols() <= few_columns || has_nominal(x.schema()) || x.schema().has_text()) return {};
    bit_set is_used(words_for(x.cols()));
    is_used[0] = bit_at(0);  // always, since a sparse view needs a column
    row_reader reader(x);
    for (Index i = 0; i < x.rows(); ++i) {
      reader.stored(i).for_each([&](Index j, double /*value*/) { is_used[j / word_bits] |= bit_at(j); });
    }
    std::vector<Index> kept;
    for_each_bit(is_used, [&](Index j) { kept.push_back(j); });
    return 2 * std::ssize(kept) < x.cols() ? used_columns(x.cols(), std::move(kept)) : used_columns();
  }

  [[nodiscard]] bool are_all() const { return kept_.empty(); }
  /// How many columns were left out.
  [[nodiscard]] Index unused() const { return width_ - std::ssize(kept_); }
  /// The place of the used column `j` among all.
  [[nodiscard]] Index original(Index j) const { return are_all() ? j : kept_[j]; }

  [[nodiscard]] Index outputs(Index inputs) const {
    expect_consistent(are_all() || inputs == width_, "the width of the used columns");
    return are_all() ? inputs : std::ssize(kept_);
  }

  /// The used columns of `x`, under their names.
  template <class = void>
  [[nodiscard]] feature_view view(const feature_view& x) const {
    if (are_all()) return x;
    return access::make<feature_view>(
        mapped(data_of(x), std::make_shared<const used_columns>(*this), x.schema().select(kept_)));
  }

  feature_row apply(const feature_row& row, row_buffer& buffer) const {
    double* const values = buffer.values(std::ssize(kept_));
    if (row.is_dense()) {
      for (std::size_t k = 0; k < kept_.size(); ++k) values[k] = row.values[kept_[k]];
      return {{values, kept_.size()}};
    }
    int* const columns = buffer.columns(std::ssize(kept_));
    Index count = 0;
    for (Index k = 0; k < row.size(); ++k) {
      const int j = row.columns[k];
      const auto end = kept_.begin() + range_starts_[j / range_ + 1];
      const auto found = std::lower_bound(kept_.begin() + range_starts_[j / range_], end, j);
      if (found == end || *found != j) continue;
      columns[count] = static_cast<int>(found - kept_.begin());
      values[count++] = row.values[k];
    }
    return {{values, values + count}, columns};
  }

 private:
  friend access;

  [[gnu::cold]] used_columns(Index width, std::vector<Index> kept) : width_(width), kept_(std::move(kept)) {
    expect_consistent(std::in_range<int>(width_) && all_below(kept_, width_) && (width_ == 0) == kept_.empty() &&
                          std::adjacent_find(kept_.begin(), kept_.end(), std::greater_equal<>{}) == kept_.end(),
                      "the used columns");
    if (are_all()) return;
    range_ = static_cast<int>(groups_of(width_, std::ssize(kept_)));
    range_starts_.resize(kept_.size() + 1);
    for (const Index j : kept_) ++range_starts_[j / range_ + 1];
    for (std::size_t r = 1; r < range_starts_.size(); ++r) range_starts_[r] += range_starts_[r - 1];
  }

  [[nodiscard]] auto fields() const { return std::tie(width_, kept_); }

  Index width_ = 0;
  std::vector<Index> kept_;
  // All columns are cut into ranges that hold about one used column each, so that a search is short.
  int range_ = 1;
  std::vector<int> range_starts_;  // in `kept_`
};

}  // namespace multilabel::detail
