#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/text/term_table.hpp>
#include <multilabel/detail/text/tokens.hpp>
#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// Refuses a text whose longest word and list of terms may not fit. Both grow by doubling.
inline void require_text(std::string_view text, const context& run) {
  constexpr std::size_t short_text = 1U << 14U;
  if (text.size() > short_text) require_memory(run, 20 * static_cast<double>(text.size()), "a long text", "shorten it");
}

/// Makes pairs of the adjacent tokens of one text.
class pair_maker {
 public:
  /// Takes the next token, by a number that is negative if it is unknown. Calls `visit(kind, spelling)` if that gives a
  /// pair of known ones.
  template <class Visit>
  void follow(int term, character_class kind, const Visit& visit) {
    const bool is_ideograph = kind == character_class::ideograph;
    if (previous_ >= 0 && term >= 0) {
      visit(is_ideograph && was_ideograph_ ? term_kind::ideographs : term_kind::pair,
            token_pair(previous_, term).spelling());
    }
    previous_ = term;
    was_ideograph_ = is_ideograph;
  }

 private:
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
    tokeniser<> tokens;
    for (Index i = 0; i < rows; ++i) {
      const std::string_view text = text_of(i);
      require_text(text, run);
      pair_maker pairs;
      tokens.for_each(text, [&](const token& next) {
        pairs.follow(count_token(next), next.kind,
                     [&](term_kind kind, std::string_view spelling) { count(number_of(kind, spelling)); });
      });
      counts.end_row();
      if (counts.cells.size() >= next_check_) check();
    }
  }

  [[nodiscard]] const term_table<>& terms() const { return terms_; }
  [[nodiscard]] int rows_with(int term) const { return uses_[term].rows; }

 private:
  static constexpr std::size_t between_checks = 1U << 13U;

  struct term_use {
    /// Its cell in the last row that has it.
    Index cell = -1;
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
  std::size_t next_check_ = between_checks;
};

}  // namespace multilabel::detail
