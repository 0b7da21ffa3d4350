#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/text_features.hpp>

namespace multilabel::detail {

/// Rows with one more cell, which counts up from `first`.
class numbered_rows final : public row_source {
 public:
  numbered_rows(std::shared_ptr<const row_source> input, Index column, Index first)
      : input_(std::move(input)), column_(static_cast<int>(column)), first_(first) {}

  feature_row read(Index i, row_buffer& buffer) const override {
    const feature_row row = input_->read(i, buffer);
    double* const values = buffer.values(row.size() + 1);
    *std::copy(row.values.begin(), row.values.end(), values) = static_cast<double>(first_ + i);
    int* const columns = row.is_dense() ? nullptr : buffer.columns(row.size() + 1);
    if (columns != nullptr) *std::copy_n(row.columns, row.size(), columns) = column_;
    return {{values, row.values.size() + 1}, columns};
  }

 private:
  std::shared_ptr<const row_source> input_;
  int column_;
  Index first_;
};

MULTILABEL_ENGINE feature_view append_text(const feature_view& x, std::vector<std::string> texts, std::string name) {
  if (std::ssize(texts) != x.rows()) {
    fail<invalid_input>("features: there are ", x.rows(), " rows but ", texts.size(), " texts");
  }
  feature_data data = data_of(x);
  std::vector<column> columns;
  columns.reserve(x.cols() + 1);
  for (Index j = 0; j < x.cols(); ++j) columns.push_back(x.schema().at(j));
  columns.push_back({.name = std::move(name), .kind = column_kind::text});
  data.schema = schema(std::move(columns));
  if (data.texts) texts.insert(texts.begin(), data.texts->begin(), data.texts->end());
  data.source = std::make_shared<numbered_rows>(data.source, x.cols(), std::ssize(texts) - x.rows());
  data.texts = std::make_shared<const std::vector<std::string>>(std::move(texts));
  data.stored += static_cast<double>(x.rows());
  if (data.background) {
    background_values unstored(data.schema.size());
    std::copy(data.background->begin(), data.background->end(), unstored.begin());
    data.background = std::make_shared<const background_values>(std::move(unstored));
  }
  return access::make<feature_view>(std::move(data));
}

}  // namespace multilabel::detail
