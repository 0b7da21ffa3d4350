#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/text/text_columns.hpp>

/// Text as the first step of a built-in transformer: the other columns as they are, and then a column for each term.
namespace multilabel::detail {

/// The columns that `text` makes of `features`.
template <class = void>
schema schema_with_terms(const text_columns<>& text, const schema& features, const context& run) {
  require_memory(run, area(text.size(), sizeof(column) + 48), "naming the terms", "use fewer texts");
  std::vector<column> columns;
  for (const Index j : columns_where_text(features, false)) columns.push_back(features.at(j));
  columns.reserve(columns.size() + text.size());
  for (Index term = 0; term < text.size(); ++term) {
    columns.push_back({.name = text.describe(features, term).second, .kind = column_kind::term});
  }
  return schema(std::move(columns));
}

/// Sparse rows that are made of other rows and of terms. The terms are stored, since finding them again takes long.
template <class = void>
class rows_with_terms final : public row_source {
 public:
  /// The cells of `x`, which has the columns that `text` was fitted on.
  static feature_data of(const text_columns<>& text, const feature_view& x, const context& run) {
    const feature_view others = without_text(x);
    const auto rows = std::make_shared<rows_with_terms>();
    rows->others_ = data_of(others).source;
    rows->parts_.resize(groups_of(x.rows(), part_rows));
    const double stored = sampled_terms(text, x, run);
    const context inner = reserve(run, 2 * stored * sizeof(float_cell), "the terms of the texts", "use fewer rows");
    parallel_ranges(inner, {.count = x.rows(), .work = 100 * stored}, part_rows,
                    [&](Index begin, Index end, const worker& self) {
                      float_rows& part = rows->parts_[begin / part_rows];
                      row_reader reader(x);
                      for (Index i = begin; i < end; ++i) {
                        text.encode(x, reader.stored(i), others.cols(), part.cells, self.run);
                        part.end_row();
                      }
                    });
    feature_data data = data_of(others);
    data.source = rows;
    data.schema = schema(others.cols() + text.size());
    data.texts = nullptr;
    for (const float_rows& part : rows->parts_) data.stored += static_cast<double>(part.cells.size());
    background_values unstored(data.schema.size());
    std::copy(background(others).begin(), background(others).end(), unstored.begin());
    data.background = std::make_shared<const background_values>(std::move(unstored));
    return data;
  }

  feature_row read(Index i, row_buffer& buffer) const override {
    const feature_row others = others_->read(i, buffer);
    const std::span<const float_cell> terms = parts_[i / part_rows][i % part_rows];
    double* const values = buffer.values(others.size() + std::ssize(terms));
    int* const columns = buffer.columns(others.size() + std::ssize(terms));
    Index count = 0;
    const auto add = [&](Index j, double value) {
      columns[count] = static_cast<int>(j);
      values[count++] = value;
    };
    others.for_each(add);
    for (const float_cell& cell : terms) add(cell.column, cell.value);
    return {{values, values + count}, columns};
  }

 private:
  static constexpr Index part_rows = 256;

  /// About how many terms all rows have, by a few that are evenly spread.
  static double sampled_terms(const text_columns<>& text, const feature_view& x, const context& run) {
    const Index count = std::min<Index>(x.rows() / 16, 64);
    std::vector<float_cell> cells;
    row_reader reader(x);
    for (Index k = 0; k < count; ++k) text.encode(x, reader.stored(k * x.rows() / count), 0, cells, run);
    return area(std::ssize(cells), x.rows()) / static_cast<double>(std::max<Index>(1, count));
  }

  std::shared_ptr<const row_source> others_;
  std::vector<float_rows> parts_;
};

}  // namespace multilabel::detail
