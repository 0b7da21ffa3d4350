#pragma once

#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/concepts.hpp>
#include <multilabel/core/jobs.hpp>
#include <multilabel/core/schema.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/footprint.hpp>
#include <multilabel/detail/models/accepted_rows.hpp>
#include <multilabel/detail/views/conform.hpp>

namespace multilabel::detail {

/// The columns that a model takes and gives.
struct signature {
  schema features;
  schema labels;

  [[nodiscard]] auto fields() const { return std::tie(features, labels); }
};

/// The first line of every `fit`: checks that the rows can be learned from, and notes their columns.
inline signature training_signature(const feature_view& x, const label_view& y, const context& run) {
  if (x.rows() != y.rows()) {
    fail<invalid_input>("fit: the features have ", x.rows(), " rows but the labels have ", y.rows());
  }
  if (x.rows() == 0) fail<invalid_input>("fit: there are no rows to learn from");
  if (y.cols() == 0) fail<invalid_input>("fit: there are no labels to learn");
  check_stop(run);
  return {x.schema(), y.schema()};
}

/// The same for a `method` that needs every label known, and every row to count once.
inline signature plain_signature(std::string_view method, const feature_view& x, const label_view& y,
                                 const context& run) {
  check_rows(method, y);
  return training_signature(x, y, run);
}

/// The same for a multiclass `fit`; returns the rows of each class.
inline std::vector<Index> checked_class_sizes(std::span<const int> classes, Index rows) {
  if (std::ssize(classes) != rows) {
    fail<invalid_input>("fit: the features have ", rows, " rows but the classes have ", classes.size());
  }
  if (rows == 0) fail<invalid_input>("fit: there are no rows to learn from");
  constexpr std::string_view mend = "; number the classes from 0, without gaps";
  std::vector<Index> sizes;
  for (Index i = 0; i < rows; ++i) {
    if (classes[i] < 0 || classes[i] >= rows) fail<invalid_input>("classes: row ", i, " is ", classes[i], mend);
    if (classes[i] >= std::ssize(sizes)) sizes.resize(classes[i] + 1);
    ++sizes[classes[i]];
  }
  for (Index k = 0; k < std::ssize(sizes); ++k) {
    if (sizes[k] == 0) fail<invalid_input>("classes: no row has class ", k, mend);
  }
  return sizes;
}

/// About how many nanoseconds `fits` fits of an unknown learner take.
inline double fitting_work(const feature_view& x, const label_view& y, Index fits) {
  return 10 * data_of(x).stored * static_cast<double>(y.cols() * fits);
}

/// What all built-in multi-label models have in common.
class model_base {
 public:
  /// The features that the model was trained on.
  [[nodiscard]] const schema& feature_schema() const { return signature_.features; }
  /// The labels, in the order of a prediction's columns.
  [[nodiscard]] const schema& label_schema() const { return signature_.labels; }

 protected:
  explicit model_base(signature columns) : signature_(std::move(columns)) {}

  [[nodiscard]] const signature& columns() const { return signature_; }
  [[nodiscard]] Index label_count() const { return signature_.labels.size(); }

 private:
  friend access;

  signature signature_;
};

/// A model that knows its columns, as all built-in ones do.
template <class Model>
concept has_schemas = requires(const Model& model) {
  { model.feature_schema() } -> std::convertible_to<schema>;
  { model.label_schema() } -> std::convertible_to<schema>;
};

/// The context for work beside a fitted `model`, within a call that made it.
template <class Model>
[[nodiscard]] context with_model(context run, const Model& model) {
  run.account.hold(footprint(model) * run.account.models, "the model");
  return run;
}

/// The prediction of a model that may be a user's own, checked for its shape.
template <multilabel_model Model>
prediction checked_prediction(const Model& model, const feature_view& x, Index labels, const context& run) {
  prediction result = model.predict(x, run);
  if (result.scores.rows() != x.rows() || result.scores.cols() != labels || result.labels.rows() != x.rows() ||
      result.labels.cols() != labels) {
    fail<invalid_input>("predict: a model gave ", result.scores.rows(), " x ", result.scores.cols(), " scores and ",
                        result.labels.rows(), " x ", result.labels.cols(), " labels; both must be ", x.rows(), " x ",
                        labels);
  }
  return result;
}

}  // namespace multilabel::detail
