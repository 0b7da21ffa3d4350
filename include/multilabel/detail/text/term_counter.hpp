#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/text/term_table.hpp>
#include <multilabel/detail/text/tokens.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// Refuses a text whose longest word and list of terms may not fit. Both grow by doubling.
inline void require_text(std::string_view text, const context& run) {
  constexpr std::size_t short_text = 1U << 14U;
  if (text.size() > short_text) require_memory(run, 40 * static_cast<double>(text.size()), "a long text", "shorten it");
}

/// Makes pairs of the adjacent tokens of a text. Most pairs are rare, and so not in the cache. They are therefore asked
/// of the table at once, but passed to `visit(kind, spelling)` only some tokens later.
template <std::invocable<term_kind, std::string_view> Visit>
class pair_maker {
 public:
  /// Both must outlive it.
  pair_maker(const term_table<>& table, const Visit& visit) : table_(&table), visit_(&visit) {}

  /// Takes the next token, by a number that is negative if it is unknown.
  void follow(int term, character_class kind) {
    const bool is_ideograph = kind == character_class::ideograph;
    if (previous_ >= 0 && term >= 0) {
      const auto& [own_kind, pair] = waiting_[count_++] = {
          is_ideograph && was_ideograph_ ? term_kind::ideographs : term_kind::pair, {previous_, term}};
      table_->expect(own_kind, pair.spelling());
      if (count_ == waiting_.size()) flush();
    }
    previous_ = term;
    was_ideograph_ = is_ideograph;
  }

  /// Passes on those that still wait, as must be done after the last token.
  void flush() {
    for (const auto& [kind, pair] : std::span(waiting_).first(std::exchange(count_, 0)))
      (*visit_)(kind, pair.spelling());
  }

 private:
  const term_table<>* table_;
  const Visit* visit_;
  std::array<std::pair<term_kind, token_pair>, 32> waiting_{};
  std::size_t count_ = 0;
  int previous_ = -1;
  bool was_ideograph_ = false;
};

/// All the terms of some texts. The grams of a word are looked up only once.
template <class = void>
class term_counter {
 public:
  /// Gives `counts` a cell for each term of each row, with how often the row has it.
  term_counter(Index rows, function_ref<std::string_view(Index)> text_of, bool has_grams, float_rows& counts,
               const context& run)
      : has_grams_(has_grams), counts_(&counts), run_(&run) {
    const auto count_pair = [this](term_kind kind, std::string_view spelling) { count(number_of(kind, spelling)); };
    tokeniser<> tokens;
    for (Index i = 0; i < rows; ++i) {
      const std::string_view text = text_of(i);
      require_text(text, run);
      row_mark_ = derive_seed(0, i);
      pair_maker pairs(terms_, count_pair);
      tokens.for_each(text, [&](const token& next) { pairs.follow(count_token(next), next.kind); });
      pairs.flush();
      counts.end_row();
      if (counts.cells.size() >= next_check_) check();
    }
    find_twins();
  }

  [[nodiscard]] const term_table<>& terms() const { return terms_; }
  [[nodiscard]] int rows_with(int term) const { return uses_[term].rows; }

  /// For a gram of several rows, the first token or gram that each row has as often, if that is another; else -1.
  [[nodiscard]] int earlier_twin(int term) const { return twins_[term]; }

 private:
  static constexpr std::size_t between_checks = 1U << 13U;

  struct term_use {
    /// Its cell in the last row that has it.
    Index cell = -1;
    /// The sum of a random number for its row, over all its occurrences. Twins have the same sum, and others almost
    /// never do.
    std::uint64_t marks = 0;
    int rows = 0;
    /// For a token, where its list starts in `grams_`.
    unsigned first_gram = 0;
  };

  int number_of(term_kind kind, std::string_view spelling) {
    const int term = terms_.add(kind, spelling);
    if (term < std::ssize(uses_)) return term;
    uses_.emplace_back();
    if (uses_.size() % between_checks == 0) check();
    return term;
  }

  void count(int term) {
    term_use& use = uses_[term];
    use.marks += row_mark_;
    if (use.cell >= counts_->starts.back()) {
      ++counts_->cells[use.cell].value;
      return;
    }
    use.cell = std::ssize(counts_->cells);
    ++use.rows;
    counts_->cells.push_back({term, 1});
  }

  /// Counts `next` and its grams, and returns its number.
  int count_token(const token& next) {
    const int term = number_of(term_kind::token, next.spelling());
    if (has_grams_ && uses_[term].rows == 0) {
      uses_[term].first_gram = static_cast<unsigned>(grams_.size());
      next.for_each_gram([&](std::string_view gram) { grams_.push_back(number_of(term_kind::gram, gram)); });
      grams_.push_back(-1);
    }
    count(term);
    for (std::size_t k = uses_[term].first_gram; grams_[k] >= 0; ++k) count(grams_[k]);
    return term;
  }

  /// Sorting by the marks puts twins side by side, the earliest first.
  void find_twins() {
    twins_.assign(uses_.size(), -1);
    if (!has_grams_) return;
    std::vector<std::pair<std::uint64_t, int>> marked;
    for (int term = 0; term < terms_.size(); ++term) {
      if (uses_[term].rows > 1 && !terms_.is_pair(term)) marked.emplace_back(uses_[term].marks, term);
    }
    std::sort(marked.begin(), marked.end());
    for (std::size_t first = 0, k = 1; k < marked.size(); ++k) {
      if (marked[k].first != marked[first].first) {
        first = k;
      } else if (terms_.kind(marked[k].second) == term_kind::gram) {
        twins_[marked[k].second] = marked[first].second;
      }
    }
  }

  /// Throws if the run is stopped, or the terms outgrow their numbers or the memory budget.
  void check() {
    constexpr std::string_view mend = "use fewer or shorter texts";
    check_stop(*run_);
    if (terms_.size() >= token_pair::most_terms || !std::in_range<int>(grams_.size())) {
      fail<budget_exceeded>("the texts have too many different terms; ", mend);
    }
    // Each array may be about to double.
    const double own = area(terms_.size(), sizeof(term_use)) + area(std::ssize(grams_), sizeof(int));
    require_memory(*run_, 2 * (counts_->bytes() + terms_.heap_bytes() + own), "the terms of the texts", mend);
    next_check_ = counts_->cells.size() + between_checks;
  }

  bool has_grams_;
  float_rows* counts_;
  const context* run_;
  term_table<> terms_;
  std::vector<term_use> uses_;
  std::vector<int> grams_ = {-1};  // lists that end with -1
  std::vector<int> twins_;
  std::uint64_t row_mark_ = 0;
  std::size_t next_check_ = between_checks;
};

}  // namespace multilabel::detail
