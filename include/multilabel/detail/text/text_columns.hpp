#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/columns/select_step.hpp>
#include <multilabel/detail/text/vocabulary.hpp>

namespace multilabel::detail {

/// The places of the columns that hold text, or of those that do not.
template <class = void>
std::vector<Index> columns_where_text(const schema& columns, bool is_text) {
  std::vector<Index> found;
  for (Index j = 0; j < columns.size(); ++j) {
    if (columns.is_text(j) == is_text) found.push_back(j);
  }
  return found;
}

/// The other columns of `x`.
template <class = void>
feature_view without_text(const feature_view& x) {
  if (!x.schema().has_text()) return x;
  std::vector<std::uint8_t> keeps(x.cols());
  for (Index j = 0; j < x.cols(); ++j) keeps[j] = x.schema().is_text(j) ? 0 : 1;
  const auto others = std::make_shared<const select_step>(std::move(keeps));
  return access::make<feature_view>(mapped(data_of(x), others, x.schema().select(others->kept())));
}

/// A vocabulary for each text column of some features. Their terms are numbered one column after another.
template <class = void>
class text_columns {
 public:
  /// For features without text.
  text_columns() = default;

  /// `encoded` gets the terms of the rows of `x`, for each text column apart.
  text_columns(const feature_view& x, bool has_grams, std::vector<float_rows>& encoded, context run)
      : places_(columns_where_text(x.schema(), true)) {
    row_reader reader(x);
    for (const Index j : places_) {
      const auto text_of = [&](Index i) { return text_in(x, reader.stored(i), j); };
      vocabularies_.emplace_back(x.rows(), text_of, has_grams, encoded.emplace_back(), run);
      run = holding(run, encoded.back().bytes() + vocabularies_.back().heap_bytes(), "the terms of the texts");
    }
    if (size() + x.cols() > std::numeric_limits<int>::max())
      fail<budget_exceeded>("the texts have 2^31 terms; use fewer");
  }

  [[nodiscard]] bool empty() const { return places_.empty(); }
  [[nodiscard]] const std::vector<vocabulary<>>& vocabularies() const { return vocabularies_; }

  /// The number of terms.
  [[nodiscard]] Index size() const {
    Index terms = 0;
    for (const vocabulary<>& each : vocabularies_) terms += each.size();
    return terms;
  }

  /// For a model's constructor.
  void expect_fit(const schema& features) const {
    expect_consistent(places_.size() == vocabularies_.size() && std::in_range<int>(size() + features.size()) &&
                          (features.has_text() ? places_ == columns_where_text(features, true) : empty()),
                      "the text columns");
  }

  /// The column of the features that `term` comes from, and its name: that of the column, a colon and the term.
  [[nodiscard]] std::pair<Index, std::string> describe(const schema& features, Index term) const {
    std::size_t k = 0;
    for (; term >= vocabularies_[k].size(); ++k) term -= vocabularies_[k].size();
    return {places_[k], concat(features.name(places_[k]), ':', vocabularies_[k].shown_term(term))};
  }

  /// Appends the terms of a `row` of `x`, as the columns from `first` on.
  void encode(const feature_view& x, const feature_row& row, Index first, std::vector<float_cell>& cells,
              const context& run) const {
    for (std::size_t k = 0; k < places_.size(); first += vocabularies_[k++].size()) {
      vocabularies_[k].encode(text_in(x, row, places_[k]), static_cast<int>(first), cells, run);
    }
  }

 private:
  friend access;

  text_columns(std::vector<Index> places, std::vector<vocabulary<>> all)
      : places_(std::move(places)), vocabularies_(std::move(all)) {}

  [[nodiscard]] auto fields() const { return std::tie(places_, vocabularies_); }

  static std::string_view text_in(const feature_view& x, const feature_row& row, Index j) {
    if (row.is_dense()) return data_of(x).text_at(row.values[j]);
    const Index k = std::lower_bound(row.columns, row.columns + row.size(), j) - row.columns;
    return k < row.size() && row.columns[k] == j ? data_of(x).text_at(row.values[k]) : std::string_view();
  }

  std::vector<Index> places_;
  std::vector<vocabulary<>> vocabularies_;
};

}  // namespace multilabel::detail
