#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/text/radix_sort.hpp>
#include <multilabel/detail/text/term_counter.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// The terms of one column of training texts. A term's value in a text is
///
///     weight (1 + ln count) (1 + ln((1 + rows) / (1 + rows with the term))),
///
/// where the weight is a half for a pair, unless of ideographs, and else 1. A text's values are scaled to length 1.
///
/// Many grams are twins of a token or of another gram: each training row has both equally often. A linear model would
/// give m twins one weight, so they share a column, which holds the sum of their values over √m. No product of a text
/// with a training row changes by that.
template <class = void>
class vocabulary {
 public:
  /// Keeps every token, and the pairs and grams that two rows have. `encoded` gets the rows' values.
  vocabulary(Index rows, function_ref<std::string_view(Index)> text_of, bool has_grams, float_rows& encoded,
             const context& run)
      : has_grams_(has_grams), rows_(rows) {
    const std::vector<float_cell> of_terms = keep_terms(term_counter<>(rows, text_of, has_grams, encoded, run));
    float_cell* const cells = encoded.cells.data();
    Index end = 0;
    for (Index i = 0; i < rows; ++i) {
      const Index begin = end;
      for (const auto [term, count] : encoded[i]) {
        cells[end] = {of_terms[term].column, of_terms[term].value * damped(count)};
        end += cells[end].column == absent ? 0 : 1;
      }
      normalise({cells + begin, cells + end});
      encoded.starts[i] = begin;
    }
    encoded.starts.back() = end;
    encoded.cells.resize(end);
  }

  /// The number of columns.
  [[nodiscard]] Index size() const { return std::ssize(columns_); }

  /// The first term of a column: a token or a pair as it is, and a gram in brackets with _ for the end of a word.
  [[nodiscard]] std::string shown_term(Index column) const {
    const int term = columns_[column].first_term;
    if (terms_.is_pair(term)) {
      const auto [first, second] = token_pair::tokens_of(terms_.spelling(term));
      return concat(terms_.spelling(first), terms_.kind(term) == term_kind::pair ? " " : "", terms_.spelling(second));
    }
    std::string text(terms_.spelling(term));
    if (terms_.kind(term) != term_kind::gram) return text;
    std::replace(text.begin(), text.end(), ' ', '_');
    return concat('[', text, ']');
  }

  /// Appends the values of the known terms of `text` by increasing column, where the first is `first_column`.
  void encode(std::string_view text, int first_column, std::vector<float_cell>& cells, const context& run) const {
    require_text(text, run);
    std::vector<int> found = known_terms(text);
    // Two rounds that only ask for memory, so that all terms wait for it together.
    for (const int term : found) prefetch(&column_of_[term]);
    for (const int term : found) prefetch(&columns_[column_of_[term]]);
    sort_by_bits(found, bits_for(terms_.size()), [](int term) { return static_cast<std::uint32_t>(term); });
    // The values of the distinct terms, and then those of twins together.
    std::vector<float_cell> values;
    values.reserve(std::min<std::size_t>(found.size(), terms_.size()));
    double square = 0;
    for (std::size_t first = 0, last = 0; first < found.size(); first = last) {
      while (last < found.size() && found[last] == found[first]) ++last;
      const int column = column_of_[found[first]];
      const float value = columns_[column].factor * damped(static_cast<float>(last - first));
      square += double{value} * value;
      values.push_back({column, value / std::sqrt(columns_[column].twins)});
    }
    sort_by_column(values, size());
    const std::size_t begin = cells.size();
    for (const auto [column, value] : values) {
      if (cells.size() == begin || cells.back().column != first_column + column)
        cells.push_back({first_column + column, 0});
      cells.back().value += value;
    }
    for (float_cell& cell : std::span(cells).subspan(begin)) cell.value /= static_cast<float>(std::sqrt(square));
  }

  [[nodiscard]] double heap_bytes() const {
    return terms_.heap_bytes() + area(terms_.size(), sizeof(int)) + area(size(), sizeof(term_column));
  }

 private:
  friend codec<vocabulary>;

  static constexpr int absent = term_table<>::absent;

  struct term_column {
    int first_term;
    int rows_with;
    /// The weight times the idf of each of its terms, and how many they are.
    float factor;
    float twins;
  };

  vocabulary(bool has_grams, Index rows, Index terms) : has_grams_(has_grams), rows_(rows), terms_(terms) {}

  static float damped(float count) { return count == 1 ? 1 : 1 + std::log(count); }

  /// Each as often as `text` has it.
  [[nodiscard]] std::vector<int> known_terms(std::string_view text) const {
    std::vector<int> found;
    found.reserve(std::min<std::size_t>(2 * text.size(), 1U << 13U));
    const auto note = [&](term_kind kind, std::string_view spelling) {
      const int term = terms_.find(kind, spelling);
      if (term != absent) found.push_back(term);
      return term;
    };
    pair_maker pairs(terms_, note);
    tokeniser<>().for_each(text, [&](const token& next) {
      pairs.follow(note(term_kind::token, next.spelling()), next.kind);
      if (has_grams_) next.for_each_gram([&](std::string_view gram) { note(term_kind::gram, gram); });
    });
    pairs.flush();
    return found;
  }

  /// Returns for each counted term the cell of a training row that has it once. The first of some twins stands for all.
  std::vector<float_cell> keep_terms(const term_counter<>& counter) {
    const term_table<>& all = counter.terms();
    std::vector<int> places(all.size(), absent);
    int kept = 0;
    for (int term = 0; term < all.size(); ++term) {
      if (counter.rows_with(term) > 1 || all.kind(term) == term_kind::token) places[term] = kept++;
    }
    terms_ = term_table<>(kept);
    for (int term = 0; term < all.size(); ++term) {
      if (places[term] == absent) continue;
      if (const int twin = counter.earlier_twin(term); twin != absent) {
        add_twin(all.spelling(term), column_of_[places[twin]]);
      } else if (all.is_pair(term)) {
        const auto [first, second] = token_pair::tokens_of(all.spelling(term));
        add(all.kind(term), token_pair(places[first], places[second]).spelling(), counter.rows_with(term));
      } else {
        add(all.kind(term), all.spelling(term), counter.rows_with(term));
      }
    }
    std::vector<float_cell> cells(all.size(), {absent, 0});
    for (int term = 0; term < all.size(); ++term) {
      if (places[term] == absent) continue;
      const int column = column_of_[places[term]];
      const term_column& own = columns_[column];
      if (own.first_term == places[term]) cells[term] = {column, own.factor * std::sqrt(own.twins)};
    }
    return cells;
  }

  /// Whether a term from a file is no pair, or one of earlier terms.
  [[nodiscard]] bool is_sound(Index term) const {
    if (!terms_.is_pair(term)) return true;
    return terms_.spelling(term).size() == token_pair::length &&
           all_below(token_pair::tokens_of(terms_.spelling(term)), term);
  }

  void add(term_kind kind, std::string_view spelling, int rows_with) {
    const double rarity = 1 + std::log((1 + static_cast<double>(rows_)) / (1.0 + rows_with));
    column_of_.push_back(static_cast<int>(size()));
    columns_.push_back(
        {terms_.add(kind, spelling), rows_with, static_cast<float>(kind == term_kind::pair ? rarity / 2 : rarity), 1});
  }

  void add_twin(std::string_view gram, int column) {
    terms_.add(term_kind::gram, gram);
    column_of_.push_back(column);
    ++columns_[column].twins;
  }

  bool has_grams_;
  Index rows_;
  term_table<> terms_;
  std::vector<int> column_of_;
  std::vector<term_column> columns_;
};

/// Each term is a count and its spelling. The count is 8 (rows with it) + its kind, or for a later twin 4 + 8 (the
/// columns that have begun since its own).
template <class Lazy>
struct codec<vocabulary<Lazy>> {
  static constexpr std::uint64_t twin = 4;

  static void write(writer& out, const vocabulary<Lazy>& all) {
    detail::write(out, all.has_grams_);
    detail::write(out, all.rows_);
    out.count(all.terms_.size());
    std::uint64_t newest = 0;
    for (Index term = 0; term < all.terms_.size(); ++term) {
      const auto column = static_cast<std::uint64_t>(all.column_of_[term]);
      const auto rows = static_cast<std::uint64_t>(all.columns_[column].rows_with);
      const bool is_first = all.columns_[column].first_term == term;
      newest = std::max(newest, column);
      out.count(is_first ? 8 * rows + static_cast<std::uint64_t>(all.terms_.kind(term)) : twin + 8 * (newest - column));
      out.text(all.terms_.spelling(term));
    }
  }

  static vocabulary<Lazy> read(reader& in) {
    const bool has_grams = detail::read<bool>(in);
    const auto rows = detail::read<Index>(in);
    const Index terms = in.size();
    expect_consistent(rows >= 0 && std::in_range<int>(rows) && terms <= token_pair::most_terms,
                      "the size of a vocabulary");
    require_memory(in.run(), area(terms, 100), "the vocabulary", "train on fewer texts");
    vocabulary<Lazy> all(has_grams, rows, terms);
    for (Index term = 0; term < terms; ++term) {
      const std::uint64_t code = in.count();
      const bool is_twin = code % 8 >= twin;
      expect_consistent(std::cmp_less_equal(code / 8, is_twin ? all.size() - 1 : rows), "the count of a term");
      const auto number = static_cast<int>(code / 8);
      if (is_twin) {
        all.add_twin(in.text(), static_cast<int>(all.size()) - 1 - number);
      } else {
        all.add(static_cast<term_kind>(code % 8), in.text(), number);
      }
      expect_consistent(all.terms_.size() == term + 1 && all.is_sound(term), "a term of a vocabulary");
    }
    return all;
  }
};

}  // namespace multilabel::detail
