#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <multilabel/core/error.hpp>
#include <multilabel/core/schema.hpp>
#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/views/background.hpp>
#include <multilabel/detail/views/eigen_objects.hpp>
#include <multilabel/detail/views/row_source.hpp>
#include <multilabel/detail/views/sparse_objects.hpp>

namespace multilabel {
namespace detail {

struct feature_data {
  std::shared_ptr<const row_source> source = {};
  multilabel::schema schema = {};
  Index rows = 0;
  /// About how many cells are stored, for estimates of work and memory.
  double stored = 0;
  /// The value of the cells that a row does not store, per column; null for dense rows.
  shared_background background = {};
  /// False only if no cell is missing.
  bool may_have_missing = false;
  /// A scaler has made these features, so a method leaves them as they are.
  bool is_scaled = false;
  /// A cell of a text column is a position in this list.
  std::shared_ptr<const std::vector<std::string>> texts = {};

  /// The text that `cell` stands for; empty if it is missing.
  [[nodiscard]] std::string_view text_at(double cell) const {
    return std::isnan(cell) || !texts ? std::string_view() : (*texts)[static_cast<std::size_t>(cell)];
  }
};

/// For whatever takes cells as numbers: throws if some are texts.
inline void refuse_text(const schema& columns) {
  for (Index j = 0; columns.has_text() && j < columns.size(); ++j) {
    if (!columns.is_text(j)) continue;
    fail<invalid_input>("features: the column '", columns.name(j), "' holds text, where numbers are needed; encode it ",
                        "first, as in pipeline(text_encoder(), learner)");
  }
}

/// A view of the cells of `x` where they are. `owner` keeps them alive, unless they are borrowed.
template <readable_in_place Matrix>
feature_data in_place(const Matrix& x, const std::shared_ptr<const void>& owner) {
  using scalar = typename Matrix::Scalar;
  feature_data data{.schema = schema(x.cols()), .rows = x.rows()};
  if constexpr (sparse_object<Matrix>) {
    const int* const starts = x.outerIndexPtr();  // of a map, they need not begin at 0
    const Index stored = x.rows() == 0 ? 0 : starts[x.rows()] - starts[0];
    data.source = std::make_shared<sparse_source<scalar, int>>(starts, x.innerIndexPtr(), x.valuePtr(), owner);
    data.stored = static_cast<double>(stored);
    data.background = zero_background(x.cols());
    data.may_have_missing =
        stored > 0 && !known_finite(Eigen::Map<const Eigen::ArrayX<scalar>>(x.valuePtr() + starts[0], stored));
  } else {
    data.source = std::make_shared<dense_source<scalar>>(x.data(), x.cols(), x.rowStride(), x.colStride(), owner);
    data.stored = static_cast<double>(x.size());
    data.may_have_missing = !known_finite(x);
  }
  return data;
}

/// The cells of `x`: borrowed where that is safe, else moved or copied.
template <eigen_object Matrix>
feature_data wrap(Matrix&& x) {
  using plain = std::remove_cvref_t<Matrix>;
  if constexpr (sparse_object<plain>) {
    using rows = sparse_rows<stored_scalar<plain>>;
    if constexpr (can_be_borrowed<Matrix>) {
      if (x.isCompressed() && has_sorted_indices(x, "features")) return in_place(x, nullptr);
    }
    const auto owned = std::make_shared<rows>();
    if constexpr (std::same_as<Matrix, rows>) {
      if (has_sorted_indices(x, "features")) {
        owned->swap(x);  // Eigen 3.4 copies on move
        owned->makeCompressed();
        return in_place(*owned, owned);
      }
    }
    copy_sparse(x, *owned, "features");
    return in_place(*owned, owned);
  } else if constexpr (can_be_borrowed<Matrix>) {
    return in_place(x, nullptr);
  } else {
    const auto owned = own_dense(std::forward<Matrix>(x));
    return in_place(*owned, owned);
  }
}

/// Throws at the first cell of row `i` that `columns` does not allow, and tells whether a cell is missing (NaN).
inline bool check_row(Index i, const feature_row& row, const schema& columns, bool allow_missing) {
  bool missing = false;
  row.for_each([&](Index j, double value) {
    const auto categories = static_cast<double>(columns.categories(j).size());
    if (std::isnan(value) && allow_missing) {
      missing = true;
    } else if (!std::isfinite(value)) {
      fail<invalid_input>("features: row ", i, ", column ", j, " is ", std::isnan(value) ? "NaN" : "infinite",
                          "; cells must be finite (with a schema, as in feature_view{x, schema}, NaN is missing)");
    } else if (categories > 0 && (value < 0 || value >= categories || value != std::floor(value))) {
      fail<invalid_input>("features: row ", i, ", column ", j, " ('", columns.name(j), "') is ", value,
                          "; a nominal cell holds the position of its category, here 0 to ", categories - 1);
    }
  });
  return missing;
}

/// The same for all rows.
inline bool check_cells(const feature_data& data, const schema& columns, bool allow_missing) {
  bool missing = false;
  row_buffer buffer;
  for (Index i = 0; i < data.rows; ++i) {
    missing = check_row(i, data.source->read(i, buffer), columns, allow_missing) || missing;
  }
  return missing;
}

/// Throws unless every cell of the text columns is missing, as it must be in a matrix.
template <class = void>
void check_no_texts(const feature_data& data, const schema& columns) {
  row_buffer buffer;
  for (Index i = 0; i < data.rows; ++i) {
    data.source->read(i, buffer).for_each([&](Index j, double value) {
      if (!columns.is_text(j) || std::isnan(value)) return;
      fail<invalid_input>("features: a matrix cannot hold the text '", columns.name(j), "'; add that by with_text");
    });
  }
}

}  // namespace detail

/// The features of some rows: numbers, categories, texts and missing cells, dense or sparse, with their schema.
/// Made from a float or double map, or a named matrix or block, it borrows the cells, which must outlive it and any
/// view made from it. It owns the cells of anything else: a temporary, an unnamed block, an expression, and whatever it
/// had to convert or sort. Copies are cheap and share the cells.
class feature_view {
 public:
  /// Numeric features. Every cell must be finite.
  template <detail::eigen_object Matrix>
  feature_view(Matrix&& x)  // NOLINT(*-explicit-*, *-forwarding-reference-overload): a matrix can be passed for a view
      : data_(detail::wrap(std::forward<Matrix>(x))) {
    if (data_.may_have_missing) data_.may_have_missing = detail::check_cells(data_, data_.schema, false);
  }

  /// Features that `columns` describes. NaN is a missing cell, and a nominal cell is the position of its category.
  template <detail::eigen_object Matrix>
  feature_view(Matrix&& x, multilabel::schema columns) : data_(detail::wrap(std::forward<Matrix>(x))) {
    if (columns.size() != cols()) {
      detail::fail<invalid_input>("features: the matrix has ", cols(), " columns but the schema has ", columns.size());
    }
    if (columns.has_text()) detail::check_no_texts(data_, columns);
    data_.schema = std::move(columns);
    data_.may_have_missing = detail::check_cells(data_, data_.schema, true);
  }

  /// The number of rows.
  [[nodiscard]] Index rows() const { return data_.rows; }
  /// The number of features.
  [[nodiscard]] Index cols() const { return data_.schema.size(); }
  /// The names and kinds of the features.
  [[nodiscard]] const multilabel::schema& schema() const { return data_.schema; }
  /// Whether a row stores only some of its cells.
  [[nodiscard]] bool is_sparse() const { return data_.background != nullptr; }

  /// The chosen rows in that order, repeats allowed. No cell is copied.
  [[nodiscard]] feature_view select_rows(std::span<const Index> chosen) const {
    detail::check_positions(chosen, rows(), "row");
    detail::feature_data subset = data_;
    subset.source = std::make_shared<detail::row_subset>(data_.source, chosen);
    subset.rows = std::ssize(chosen);
    subset.stored *= static_cast<double>(subset.rows) / static_cast<double>(std::max<Index>(1, rows()));
    return feature_view(std::move(subset));
  }

  /// The text in row `i` of the text column `j`; empty if it is missing. It lives as long as the view or a copy does.
  template <class = void>
  [[nodiscard]] std::string_view text(Index i, Index j) const;

  /// Calls `visit(row, column, value)` for each cell that is not zero, row by row. A missing cell is NaN.
  /// A text is no number, and is visited only if it is missing.
  template <std::invocable<Index, Index, double> Visit>
  void for_each_nonzero(Visit visit) const;

  /// A copy of all cells, with NaN for the missing ones. Like the next, it throws if a column holds text.
  template <std::floating_point Scalar = double>
  [[nodiscard]] Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic> to_dense() const;

  /// A copy of the cells that are not zero. A scaler that moves zero, as the standard one does, makes that all cells.
  template <std::floating_point Scalar = double>
  [[nodiscard]] Eigen::SparseMatrix<Scalar, Eigen::RowMajor> to_sparse() const;

 private:
  friend detail::access;

  explicit feature_view(detail::feature_data data) : data_(std::move(data)) {}
  [[nodiscard]] const detail::feature_data& data() const { return data_; }

  detail::feature_data data_;
};

namespace detail {

inline const feature_data& data_of(const feature_view& x) { return access::data(x); }

/// The value of the cells that sparse rows do not store, per column (the column's offset); empty for a dense view.
inline std::span<const double> background(const feature_view& x) {
  return x.is_sparse() ? std::span<const double>(*data_of(x).background) : std::span<const double>();
}

/// Reads the rows of a view, which must outlive it; one per thread. A row is valid until the next is read.
class row_reader {
 public:
  explicit row_reader(const feature_view& x) : source_(data_of(x).source.get()), background_(background(x)) {}

  /// The stored cells of row `i`.
  feature_row stored(Index i) { return source_->read(i, buffer_); }

  /// All the cells of row `i`.
  std::span<const double> dense(Index i) {
    const feature_row row = stored(i);
    if (row.is_dense()) return row.values;
    full_.assign(background_.begin(), background_.end());
    row.for_each([&](Index j, double value) { full_[j] = value; });
    return full_;
  }

 private:
  const row_source* source_;
  std::span<const double> background_;
  row_buffer buffer_;
  std::vector<double> full_;
};

/// The data of `x` seen through `map`, whose results `columns` describes.
template <row_map Map>
feature_data mapped(feature_data x, std::shared_ptr<const Map> map, schema columns) {
  if (x.background) {
    row_buffer buffer;
    const std::span<const double> cells = map->apply(feature_row{*x.background}, buffer).values;
    x.background = std::make_shared<const background_values>(cells.begin(), cells.end());
  } else {
    x.stored = static_cast<double>(x.rows) * static_cast<double>(columns.size());
  }
  x.source = std::make_shared<mapped_source<Map>>(std::move(x.source), std::move(map));
  x.schema = std::move(columns);
  return x;
}

}  // namespace detail

template <class>
std::string_view feature_view::text(Index i, Index j) const {
  detail::check_positions({&i, 1}, rows(), "row");
  detail::check_positions({&j, 1}, cols(), "column");
  if (!schema().is_text(j)) detail::fail<invalid_input>("features: the column '", schema().name(j), "' holds no text");
  return data_.text_at(detail::row_reader(*this).dense(i)[j]);
}

template <std::floating_point Scalar>
Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic> feature_view::to_dense() const {
  detail::refuse_text(schema());
  Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic> matrix(rows(), cols());
  detail::row_reader reader(*this);
  for (Index i = 0; i < rows(); ++i) {
    const std::span<const double> row = reader.dense(i);
    for (Index j = 0; j < cols(); ++j) matrix(i, j) = static_cast<Scalar>(row[j]);
  }
  return matrix;
}

template <std::invocable<Index, Index, double> Visit>
void feature_view::for_each_nonzero(Visit visit) const {
  const std::span<const double> unstored = detail::background(*this);
  const bool stored_suffice = std::all_of(unstored.begin(), unstored.end(), [](double value) { return value == 0; });
  detail::row_reader reader(*this);
  for (Index i = 0; i < rows(); ++i) {
    const detail::feature_row row = stored_suffice ? reader.stored(i) : detail::feature_row{reader.dense(i)};
    row.for_each([&](Index j, double value) {
      if (value != 0 && (!schema().has_text() || !schema().is_text(j) || std::isnan(value))) visit(i, j, value);
    });
  }
}

template <std::floating_point Scalar>
Eigen::SparseMatrix<Scalar, Eigen::RowMajor> feature_view::to_sparse() const {
  detail::refuse_text(schema());
  Eigen::SparseMatrix<Scalar, Eigen::RowMajor> matrix(rows(), cols());
  Index started = 0;
  for_each_nonzero([&](Index i, Index j, double value) {
    while (started <= i) matrix.startVec(started++);
    matrix.insertBack(i, j) = static_cast<Scalar>(value);
  });
  matrix.finalize();
  return matrix;
}

}  // namespace multilabel
