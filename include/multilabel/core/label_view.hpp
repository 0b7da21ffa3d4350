#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <multilabel/core/error.hpp>
#include <multilabel/core/schema.hpp>
#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/views/eigen_objects.hpp>
#include <multilabel/detail/views/row_details.hpp>
#include <multilabel/detail/views/sparse_objects.hpp>

namespace multilabel {
namespace detail {

/// `details` for that many rows and labels, checked, and without the lists that say nothing.
MULTILABEL_ENGINE std::shared_ptr<const row_details> settled(row_details details, Index rows, Index labels);

MULTILABEL_ENGINE row_details select_details(const row_details& all, std::span<const Index> chosen);

inline schema unnamed_labels(Index count) { return access::make<schema>(count, 'y'); }

inline schema named_labels(std::vector<std::string> names) {
  std::vector<column> columns(names.size());
  for (std::size_t j = 0; j < names.size(); ++j) columns[j].name = std::move(names[j]);
  return schema(std::move(columns));
}

template <eigen_object Matrix>
label_lists list_labels(const Matrix& y) {
  label_lists lists;
  lists.starts.reserve(y.rows() + 1);
  const auto add = [&](Index i, Index j, double value) {
    if (value == 1) {
      lists.labels.push_back(static_cast<int>(j));
    } else if (value != 0) {
      fail<invalid_input>("labels: row ", i, ", label ", j, " is ", value, "; a label must be 0 or 1");
    }
  };
  if constexpr (sparse_object<Matrix>) {
    sparse_rows<double> cells;
    copy_sparse(y, cells, "labels");
    for (Index i = 0; i < cells.rows(); ++i) {
      for (sparse_rows<double>::InnerIterator cell(cells, i); cell; ++cell) add(i, cell.col(), cell.value());
      lists.end_row();
    }
  } else {
    const auto& cells = y.eval();
    for (Index i = 0; i < cells.rows(); ++i) {
      for (Index j = 0; j < cells.cols(); ++j) add(i, j, static_cast<double>(cells(i, j)));
      lists.end_row();
    }
  }
  return lists;
}

}  // namespace detail

/// Which labels each row has, with the labels' names. Some cells may be unknown, and rows may carry a weight, a group
/// and a time. It keeps its own compact copy; copies of it are cheap.
class label_view {
 public:
  /// From a matrix of 0 and 1 with a column per label. The labels are shown as y0, y1, ...
  template <detail::eigen_object Matrix>
  label_view(const Matrix& y)  // NOLINT(*-explicit-*): a matrix of labels can be passed for a view
      : label_view(detail::list_labels(y), detail::unnamed_labels(y.cols())) {}

  /// The same with a name for each label.
  template <detail::eigen_object Matrix>
  label_view(const Matrix& y, std::vector<std::string> names)
      : label_view(detail::list_labels(y), detail::named_labels(std::move(names))) {
    if (cols() != y.cols()) {
      detail::fail<invalid_input>("labels: the matrix has ", y.cols(), " columns but there are ", cols(), " names");
    }
  }

  /// The number of rows.
  [[nodiscard]] Index rows() const { return lists_->rows(); }
  /// The number of labels.
  [[nodiscard]] Index cols() const { return schema_.size(); }
  /// The names of the labels.
  [[nodiscard]] const multilabel::schema& schema() const { return schema_; }

  /// The labels that row `i` is known to have, in increasing order.
  [[nodiscard]] std::span<const int> relevant(Index i) const { return (*lists_)[i]; }

  /// Whether row `i` is known to have label `j`.
  bool operator()(Index i, Index j) const {
    const std::span<const int> labels = relevant(i);
    return std::binary_search(labels.begin(), labels.end(), j);
  }

  /// For each label, the number of rows that are known to have it, whatever their weights.
  [[nodiscard]] std::vector<Index> counts() const {
    std::vector<Index> rows_with(cols());
    for (const int j : lists_->labels) ++rows_with[j];
    return rows_with;
  }

  /// The mean number of labels that a row is known to have, whatever the weights; 0 without rows.
  [[nodiscard]] double cardinality() const {
    return static_cast<double>(lists_->labels.size()) / static_cast<double>(std::max<Index>(1, rows()));
  }

  /// The labels of which it is not known whether row `i` has them, in increasing order.
  [[nodiscard]] std::span<const int> unknown(Index i) const {
    if (!has_unknown()) return {};
    const std::span<const int> labels = details_->unknown[i];
    return labels.empty() || labels[0] != detail::row_details::all_labels ? labels : details_->every_label;
  }

  /// Whether it is known if row `i` has label `j`.
  [[nodiscard]] bool is_known(Index i, Index j) const {
    const std::span<const int> labels = unknown(i);
    return !std::binary_search(labels.begin(), labels.end(), j);
  }

  /// Whether some cell is unknown.
  [[nodiscard]] bool has_unknown() const { return !details_->unknown.labels.empty(); }

  /// The labels of test row `i` that the training data lack, as increasing positions in `unseen_names()`. They are no
  /// columns, so no model predicts them, and the measures count them as missed. `select_labels` drops them.
  [[nodiscard]] std::span<const int> unseen(Index i) const {
    return has_unseen() ? details_->unseen[i] : std::span<const int>();
  }

  /// Whether some row has a label that the training data lack.
  [[nodiscard]] bool has_unseen() const { return !details_->unseen.labels.empty(); }

  /// In the order of their first rows in the file, so that a position means the same in all batches of one file.
  [[nodiscard]] std::span<const std::string> unseen_names() const {
    return details_->unseen_names ? std::span<const std::string>(*details_->unseen_names)
                                  : std::span<const std::string>();
  }

  /// How many times row `i` counts, in fitting and in the measures.
  [[nodiscard]] double weight(Index i) const { return detail::weight_at(weights(), i); }

  /// A weight for each row, or none if all are 1.
  [[nodiscard]] std::span<const double> weights() const { return details_->weights; }

  /// A number for each row, or none. Folds keep the rows of one number together.
  [[nodiscard]] std::span<const Index> groups() const { return details_->groups; }

  /// A time for each row, in any unit, or none. A fold is tested on rows that are later than those it trains on.
  [[nodiscard]] std::span<const double> times() const { return details_->times; }

  /// The same labels, but unknown wherever `cells` has a 1.
  template <class = void>
  [[nodiscard]] label_view with_unknown(const label_view& cells) const {
    return hiding(cells);
  }

  /// The same labels with a weight from 0 to 10^12 for each row, or with none.
  template <class = void>
  [[nodiscard]] label_view with_weights(std::vector<double> of_rows) const {
    return with(&detail::row_details::weights, std::move(of_rows));
  }

  /// The same labels with a group for each row, or with none.
  template <class = void>
  [[nodiscard]] label_view with_groups(std::vector<Index> of_rows) const {
    return with(&detail::row_details::groups, std::move(of_rows));
  }

  /// The same labels with a time for each row, or with none.
  template <class = void>
  [[nodiscard]] label_view with_times(std::vector<double> of_rows) const {
    return with(&detail::row_details::times, std::move(of_rows));
  }

  /// The chosen rows in that order, repeats allowed, with all that they carry.
  [[nodiscard]] label_view select_rows(std::span<const Index> chosen) const { return rows_at(chosen); }

  /// The chosen labels in that order.
  [[nodiscard]] label_view select_labels(std::span<const Index> chosen) const { return labels_at(chosen); }

  /// A matrix of 0 and 1, with NaN for an unknown cell. If `Scalar` has no NaN, such a cell throws `invalid_input`.
  template <detail::number Scalar = int>
  [[nodiscard]] Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic> to_dense() const {
    if (has_unknown() && !std::numeric_limits<Scalar>::has_quiet_NaN) {
      detail::fail<invalid_input>("labels: some are unknown, which integers cannot show; use to_dense<double>()");
    }
    Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic> matrix;
    matrix.setZero(rows(), cols());
    for (Index i = 0; i < rows(); ++i) {
      for (const int j : relevant(i)) matrix(i, j) = 1;
      for (const int j : unknown(i)) matrix(i, j) = std::numeric_limits<Scalar>::quiet_NaN();
    }
    return matrix;
  }

 private:
  friend detail::access;

  label_view(detail::label_lists lists, multilabel::schema names)
      : lists_(std::make_shared<const detail::label_lists>(std::move(lists))), schema_(std::move(names)) {}

  [[nodiscard]] const detail::row_details& data() const { return *details_; }

  template <class = void>
  [[nodiscard]] label_view with(detail::row_details details) const {
    label_view copy = *this;
    copy.details_ = detail::settled(std::move(details), rows(), cols());
    return copy;
  }

  template <class T>
  [[nodiscard]] label_view with(std::vector<T> detail::row_details::* list, std::vector<T> values) const {
    detail::row_details details = *details_;
    details.*list = std::move(values);
    return with(std::move(details));
  }

  MULTILABEL_ENGINE [[nodiscard]] label_view rows_at(std::span<const Index> chosen) const;
  MULTILABEL_ENGINE [[nodiscard]] label_view labels_at(std::span<const Index> chosen) const;
  MULTILABEL_ENGINE [[nodiscard]] label_view hiding(const label_view& cells) const;

  std::shared_ptr<const detail::label_lists> lists_;
  multilabel::schema schema_;
  std::shared_ptr<const detail::row_details> details_ = std::make_shared<const detail::row_details>();
};

namespace detail {

inline const row_details& details_of(const label_view& y) { return access::data(y); }

}  // namespace detail
}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/views/label_view_engine.hpp>
#endif
