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
#include <multilabel/detail/text/term_counter.hpp>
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
    const term_counter<> counter(rows, text_of, has_grams, encoded, run);
    const std::vector<int> places = keep_terms(counter);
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
    if (terms_.is_pair(term)) {
      const auto [first, second] = token_pair::tokens_of(terms_.spelling(term));
      return concat(terms_.spelling(first), terms_.kind(term) == term_kind::pair ? " " : "", terms_.spelling(second));
    }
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
    const auto note = [&](term_kind kind, std::string_view spelling) {
      const int term = terms_.find(kind, spelling);
      if (term != absent) found.push_back(term);
      return term;
    };
    pair_maker pairs;
    tokeniser<>().for_each(text, [&](const token& next) {
      pairs.follow(note(term_kind::token, next.spelling()), next.kind, note);
      if (has_grams_) next.for_each_gram([&](std::string_view gram) { note(term_kind::gram, gram); });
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

  vocabulary(bool has_grams, Index rows, Index terms) : has_grams_(has_grams), rows_(rows), terms_(terms) {}

  /// Returns the new number of each counted term, or `absent`.
  std::vector<int> keep_terms(const term_counter<>& counter) {
    const term_table<>& all = counter.terms();
    std::vector<int> places(all.size(), absent);
    int kept = 0;
    for (int term = 0; term < all.size(); ++term) {
      if (counter.rows_with(term) > 1 || all.kind(term) == term_kind::token) places[term] = kept++;
    }
    terms_ = term_table<>(kept);
    for (int term = 0; term < all.size(); ++term) {
      if (places[term] == absent) continue;
      if (all.is_pair(term)) {
        const auto [first, second] = token_pair::tokens_of(all.spelling(term));
        add(all.kind(term), token_pair(places[first], places[second]).spelling(), counter.rows_with(term));
      } else {
        add(all.kind(term), all.spelling(term), counter.rows_with(term));
      }
    }
    return places;
  }

  /// Whether a term from a file is no pair, or one of earlier tokens.
  [[nodiscard]] bool is_sound(Index term) const {
    if (!terms_.is_pair(term)) return true;
    return terms_.spelling(term).size() == token_pair::length &&
           all_below(token_pair::tokens_of(terms_.spelling(term)), term);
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
      expect_consistent(all.size() == term + 1 && all.is_sound(term), "a term of a vocabulary");
    }
    return all;
  }
};

}  // namespace multilabel::detail
