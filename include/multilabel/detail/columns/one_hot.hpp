#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/archive/added_field.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>

namespace multilabel::detail {

/// Column j becomes `widths[j]` columns, with 1 in that of its category; a column of width 1 is kept as it is.
/// A missing cell is missing in all of them, for a later step to fill. But it is 0 in all if the width is above
/// `widest_filled`, where 0 sets no limit.
class one_hot_step {
 public:
  one_hot_step(std::vector<int> widths, int widest_filled)
      : widths_(std::move(widths)), widest_filled_(widest_filled), firsts_{0} {
    for (const int width : widths_) {
      expect_consistent(width > 0 && width <= std::numeric_limits<int>::max() - firsts_.back(),
                        "a number of categories");
      firsts_.push_back(firsts_.back() + width);
    }
  }

  [[nodiscard]] Index outputs(Index inputs) const {
    expect_consistent(inputs == std::ssize(widths_), "the width of an encoder");
    return firsts_.back();
  }

  /// Whether each column that it widens has that many categories, so that a cell is a place among its columns.
  [[nodiscard]] bool fits(const schema& input) const {
    for (Index j = 0; j < std::ssize(widths_); ++j) {
      if (widths_[j] > 1 && (j >= input.size() || widths_[j] != std::ssize(input.categories(j)))) return false;
    }
    return true;
  }

  /// The column of the input that `output` is made of.
  [[nodiscard]] Index source(Index output) const {
    return std::upper_bound(firsts_.begin(), firsts_.end(), output) - firsts_.begin() - 1;
  }

  /// The encoded cells of `x`, which `columns` describes. They are sparse if `x` is, or if nearly all of them are 0.
  template <class = void>
  static feature_data encoded(feature_data x, std::shared_ptr<const one_hot_step> step, schema columns) {
    // A sparse cell costs several times what a dense one does, and a few dense columns cost nothing.
    constexpr Index sparse_from = 8;
    constexpr Index few_columns = 128;
    const bool is_sparse = x.background || columns.size() > std::max(few_columns, sparse_from * x.schema.size());
    auto map = std::make_shared<const encoder>(encoder{std::move(step), x.background, is_sparse});
    if (is_sparse && !x.background) {
      x.background = zero_background(columns.size());
      x.source = std::make_shared<mapped_source<encoder>>(std::move(x.source), std::move(map));
      x.schema = std::move(columns);
    } else {
      x = mapped(std::move(x), std::move(map), std::move(columns));
    }
    if (is_sparse) x.stored = sampled_cells(x);
    return x;
  }

  [[nodiscard]] auto fields() const { return std::tuple_cat(std::tie(widths_), since<2>(widest_filled_)); }

 private:
  struct encoder {
    std::shared_ptr<const one_hot_step> step;
    /// The background of the input; null if that is dense.
    shared_background background;
    bool is_sparse;

    feature_row apply(const feature_row& row, row_buffer& buffer) const {
      // The background of a sparse input passes through as a dense row, and must stay one.
      const bool gives_all = !is_sparse || (background && row.is_dense());
      double* const values = buffer.values(step->firsts_.back());
      int* const columns = gives_all ? nullptr : buffer.columns(step->firsts_.back());
      Index count = 0;
      row.for_each([&](Index j, double value) {
        const auto add = [&](int category) {
          if (columns != nullptr) columns[count] = step->firsts_[j] + category;
          values[count++] = step->cell(j, value, category);
        };
        // Only the columns of this category and of the background's can differ from the background.
        const double unstored = background ? (*background)[j] : value;
        if (gives_all || step->widths_[j] == 1 || step->is_missing(j, value) || step->is_missing(j, unstored)) {
          for (int category = 0; category < step->widths_[j]; ++category) add(category);
          return;
        }
        const double low = std::fmin(value, unstored);
        const double high = std::fmax(value, unstored);
        if (!std::isnan(low)) add(static_cast<int>(low));
        if (high > low) add(static_cast<int>(high));
      });
      return {{values, values + count}, columns};
    }
  };

  /// About how many cells all rows store, by a few that are evenly spread.
  static double sampled_cells(const feature_data& x) {
    const Index count = std::min<Index>(x.rows, 256);
    row_buffer buffer;
    double cells = 0;
    for (Index k = 0; k < count; ++k) cells += area(x.source->read(k * x.rows / count, buffer).size(), x.rows);
    return cells / static_cast<double>(std::max<Index>(1, count));
  }

  [[nodiscard]] bool is_missing(Index j, double value) const {
    return std::isnan(value) && (widest_filled_ == 0 || widths_[j] <= widest_filled_);
  }

  [[nodiscard]] double cell(Index j, double value, int category) const {
    return widths_[j] == 1 || is_missing(j, value) ? value : static_cast<double>(value == category);
  }

  std::vector<int> widths_;
  int widest_filled_;
  std::vector<int> firsts_;
};

}  // namespace multilabel::detail
