#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/text/term_table.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// The terms of one column of training texts. A term's value in a text is
///
///     weight (1 + ln count) (1 + ln((1 + rows) / (1 + rows with the term))),
///
/// where the weight is a half for a pair, unless of ideographs, and else 1. A text's values are scaled to length 1.
template <class = void>
class vocabulary {
 public:
  /// Keeps every token, and the pairs and grams that two rows have. `encoded` gets the rows' values.
  vocabulary(Index rows, function_ref<std::string_view(Index)> text_of, bool has_grams, float_rows& encoded,
             const context& run)
      : has_grams_(has_grams), rows_(rows) {
    term_table<> all;
    const std::vector<term_use> uses = count_terms(text_of, all, encoded, run);
    const auto is_kept = [&](int term) { return uses[term].rows > 1 || all.kind(term) == term_kind::token; };
    std::vector<int> places(all.size(), absent);
    int kept = 0;
    for (int term = 0; term < all.size(); ++term) places[term] = is_kept(term) ? kept++ : absent;
    terms_ = term_table<>(kept);
    for (int term = 0; term < all.size(); ++term) {
      if (places[term] != absent) add(all.kind(term), all.spelling(term), uses[term].rows);
    }
    float_cell* const cells = encoded.cells.data();
    Index end = 0;
    for (Index i = 0; i < rows; ++i) {
      const Index begin = end;
      for (const float_cell cell : encoded[i]) {
        if (const int term = places[cell.column]; term != absent) cells[end++] = valued(term, cell.value);
      }
      normalise({cells + begin, cells + end});
      encoded.starts[i] = begin;
    }
    encoded.starts.back() = end;
    encoded.cells.resize(end);
  }

  [[nodiscard]] Index size() const { return terms_.size(); }

  /// A token or a pair as it is, and a gram in brackets with _ for the end of a word.
  [[nodiscard]] std::string shown_term(Index term) const {
    std::string text(terms_.spelling(term));
    if (terms_.kind(term) != term_kind::gram) return text;
    std::replace(text.begin(), text.end(), ' ', '_');
    return concat('[', text, ']');
  }

  /// Appends the values of the known terms of `text` by increasing column, where the first term's is `first_column`.
  void encode(std::string_view text, int first_column, std::vector<float_cell>& cells, const context& run) const {
    require_text(text, run);
    std::vector<int> found;
    found.reserve(std::min<std::size_t>(2 * text.size(), 1U << 16U));
    term_finder<>(has_grams_).for_each(text, [&](term_kind kind, std::string_view spelling) {
      if (const int term = terms_.find(kind, spelling); term != absent) found.push_back(term);
    });
    std::sort(found.begin(), found.end());
    const std::size_t begin = cells.size();
    for (std::size_t first = 0, last = 0; first < found.size(); first = last) {
      while (last < found.size() && found[last] == found[first]) ++last;
      cells.push_back(valued(found[first], static_cast<float>(last - first)));
      cells.back().column += first_column;
    }
    normalise(std::span(cells).subspan(begin));
  }

  [[nodiscard]] double heap_bytes() const { return terms_.heap_bytes() + area(size(), 8); }

 private:
  friend codec<vocabulary>;

  static constexpr int absent = term_table<>::absent;
  static constexpr std::string_view mend = "use fewer or shorter texts";

  struct term_use {
    int rows = 0;
    /// Its cell in the last row that has it.
    Index cell = -1;
  };

  vocabulary(bool has_grams, Index rows, Index terms) : has_grams_(has_grams), rows_(rows), terms_(terms) {}

  /// The folded copy of a text and the list of its terms, both of which grow by doubling.
  static void require_text(std::string_view text, const context& run) {
    constexpr std::size_t short_text = 1U << 14U;
    if (text.size() > short_text) require_memory(run, 20 * static_cast<double>(text.size()), "a long text", mend);
  }

  /// Gives `counts` a cell for each term of each row, with how often the row has it.
  std::vector<term_use> count_terms(function_ref<std::string_view(Index)> text_of, term_table<>& all,
                                    float_rows& counts, const context& run) const {
    constexpr std::size_t cells_between_checks = 1U << 14U;
    std::vector<term_use> uses;
    const auto check = [&] {
      check_stop(run);
      if (all.size() > std::numeric_limits<int>::max() / 2) fail<budget_exceeded>("the texts have 2^30 terms; ", mend);
      // Each array may be about to double.
      require_memory(run, 2 * (counts.bytes() + all.heap_bytes() + area(all.size(), sizeof(term_use))),
                     "the terms of the texts", mend);
    };
    term_finder<> finder(has_grams_);
    for (Index i = 0; i < rows_; ++i) {
      const std::string_view text = text_of(i);
      require_text(text, run);
      finder.for_each(text, [&](term_kind kind, std::string_view spelling) {
        const int term = all.add(kind, spelling);
        term_use& use = term == std::ssize(uses) ? uses.emplace_back() : uses[term];
        if (use.cell >= counts.starts.back()) {
          ++counts.cells[use.cell].value;
          return;
        }
        use = {use.rows + 1, std::ssize(counts.cells)};
        counts.cells.push_back({term, 1});
        if (counts.cells.size() % cells_between_checks == 0) check();
      });
      counts.end_row();
    }
    return uses;
  }

  void add(term_kind kind, std::string_view spelling, int rows_with) {
    terms_.add(kind, spelling);
    rows_with_.push_back(rows_with);
    const double rarity = 1 + std::log((1 + static_cast<double>(rows_)) / (1.0 + rows_with));
    factors_.push_back(static_cast<float>(kind == term_kind::pair ? rarity / 2 : rarity));
  }

  [[nodiscard]] float_cell valued(int term, float count) const {
    return {term, count == 1 ? factors_[term] : factors_[term] * (1 + std::log(count))};
  }

  bool has_grams_;
  Index rows_;
  term_table<> terms_;
  std::vector<int> rows_with_;
  std::vector<float> factors_;
};

/// Each term is one count, 4 (rows with it) + its kind, and its spelling.
template <class Lazy>
struct codec<vocabulary<Lazy>> {
  static void write(writer& out, const vocabulary<Lazy>& all) {
    detail::write(out, all.has_grams_);
    detail::write(out, all.rows_);
    out.count(all.size());
    for (Index term = 0; term < all.size(); ++term) {
      out.count(4 * static_cast<std::uint64_t>(all.rows_with_[term]) +
                static_cast<std::uint64_t>(all.terms_.kind(term)));
      out.text(all.terms_.spelling(term));
    }
  }

  static vocabulary<Lazy> read(reader& in) {
    const bool has_grams = detail::read<bool>(in);
    const auto rows = detail::read<Index>(in);
    const Index terms = in.size();
    expect_consistent(std::in_range<int>(rows) && std::in_range<int>(terms), "the size of a vocabulary");
    require_memory(in.run(), area(terms, 80), "the vocabulary", "train on fewer texts");
    vocabulary<Lazy> all(has_grams, rows, terms);
    for (Index term = 0; term < terms; ++term) {
      const std::uint64_t code = in.count();
      expect_consistent(std::cmp_less_equal(code / 4, rows), "the rows of a term");
      all.add(static_cast<term_kind>(code % 4), in.text(), static_cast<int>(code / 4));
      expect_consistent(all.size() == term + 1, "a term stands twice");
    }
    return all;
  }
};

}  // namespace multilabel::detail
