#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/error.hpp>
#include <multilabel/core/feature_view.hpp>
#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/access.hpp>
#include <multilabel/detail/base/engine.hpp>

namespace multilabel {

/// A column of a file as it was written, with a cell for each row.
struct kept_column {
  /// As the file's header has it.
  std::string name = {};
  /// The text of each row.
  std::vector<std::string> cells = {};
};

namespace detail {

/// All of a data set but its features.
struct labelled_rows {
  label_view labels;
  std::string id_name = {};
  std::vector<std::string> ids = {};
  std::vector<Index> left_out = {};
  /// Why the labels cannot be used; empty if they can.
  keyed_text objection = {};
  std::vector<kept_column> kept = {};
};

}  // namespace detail

/// Features and labels of the same rows. One that was read from a file owns its cells. Copies are cheap.
class dataset {
 public:
  /// Throws `invalid_input` unless both have the same number of rows.
  dataset(feature_view features, label_view labels)
      : dataset(detail::labelled_rows{std::move(labels)}, std::move(features)) {}

  /// The number of rows.
  [[nodiscard]] Index rows() const { return features_.rows(); }
  /// The features of all rows.
  [[nodiscard]] const feature_view& features() const { return features_; }

  /// With the unknown cells, weights, groups and times of the file. Throws `invalid_input` if every label cell of the
  /// file says yes or nothing, since a blank then more likely means no than unknown.
  [[nodiscard]] const label_view& labels() const {
    if (!rest_->objection.text.empty()) detail::fail<invalid_input>(rest_->objection);
    return rest_->labels;
  }

  /// The labels alone, for describing a file: an unknown one is absent, and the rows carry nothing. It never throws.
  [[nodiscard]] const label_view& known_labels() const { return known_labels_; }

  /// The names of the labels, also where `labels()` throws.
  [[nodiscard]] const schema& label_schema() const { return known_labels_.schema(); }

  /// The rows in which the value of some label is not known, in increasing order.
  [[nodiscard]] std::vector<Index> rows_with_unknown_labels() const {
    std::vector<Index> found;
    for (Index i = 0; i < rows(); ++i) {
      if (!rest_->labels.unknown(i).empty()) found.push_back(i);
    }
    return found;
  }

  /// The data rows of the file that were left out, as empty or by `drop_unknown`: their places among all its data rows,
  /// in increasing order. A selection of rows has none.
  [[nodiscard]] const std::vector<Index>& rows_left_out() const { return rest_->left_out; }

  /// The place of row `i` among the data rows of the file, which count those that were left out.
  [[nodiscard]] Index place_in_file(Index i) const {
    const std::vector<Index>& left_out = rows_left_out();
    const auto comes_before = [&](const Index& place) { return place - (&place - left_out.data()) <= i; };
    return i + (std::partition_point(left_out.begin(), left_out.end(), comes_before) - left_out.begin());
  }

  /// Whether some row has a weight other than 1.
  [[nodiscard]] bool has_weights() const { return !rest_->labels.weights().empty(); }

  /// The name of the column that `id` chose; empty without one.
  [[nodiscard]] const std::string& id_name() const { return rest_->id_name; }
  /// The cell of that column in each row.
  [[nodiscard]] const std::vector<std::string>& ids() const { return rest_->ids; }

  /// The columns that `keep` named, in that order.
  [[nodiscard]] const std::vector<kept_column>& kept() const { return rest_->kept; }

  /// The chosen rows in that order, repeats allowed.
  [[nodiscard]] dataset select_rows(std::span<const Index> chosen) const { return selected(chosen); }

 private:
  friend detail::access;

  MULTILABEL_ENGINE dataset(detail::labelled_rows rest, feature_view features);

  [[nodiscard]] const detail::labelled_rows& data() const { return *rest_; }

  MULTILABEL_ENGINE [[nodiscard]] dataset selected(std::span<const Index> chosen) const;

  feature_view features_;
  label_view known_labels_;
  std::shared_ptr<const detail::labelled_rows> rest_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/views/dataset_engine.hpp>
#endif
