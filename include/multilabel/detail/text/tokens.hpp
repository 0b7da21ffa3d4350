#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include <multilabel/detail/base/unicode.hpp>

namespace multilabel::detail {

/// A model file has these numbers. `ideographs` is a pair of them, and a gram is five characters of a word.
enum class term_kind : std::uint8_t { token, pair, ideographs, gram };

/// Finds the terms of texts. A token is a word, one sign or one ideograph. One per thread.
template <class = void>
class term_finder {
 public:
  explicit term_finder(bool finds_grams) : finds_grams_(finds_grams) {}

  /// Calls `visit(kind, spelling)` for each token, each two adjacent ones, and each gram of a word between two spaces.
  template <std::invocable<term_kind, std::string_view> Visit>
  void for_each(std::string_view text, const Visit& visit) {
    previous_ = character_class::separator;
    spelled_.assign(1, ' ');
    start_ = 1;
    while (!text.empty()) {
      const auto first = static_cast<unsigned char>(text.front());
      const character next = first < ascii.size() ? ascii[take_code(text)] : look_up(take_code(text));
      if (next.kind != character_class::letter) end_token(character_class::letter, visit);
      if (next.kind == character_class::separator) continue;
      if (next.code < ascii.size()) {
        spelled_ += static_cast<char>(next.code);
      } else {
        append_utf8(spelled_, next.code);
      }
      if (next.kind != character_class::letter) end_token(next.kind, visit);
    }
    end_token(character_class::letter, visit);
  }

 private:
  struct character {
    char32_t code;
    character_class kind;
  };

  static constexpr character look_up(char32_t code) {
    const character_class kind = class_of(code);
    return {kind == character_class::ideograph ? code : folded(code), kind};
  }

  static constexpr std::array<character, 128> ascii = [] {
    std::array<character, 128> all{};
    for (char32_t code = 0; code < all.size(); ++code) all[code] = look_up(code);
    return all;
  }();

  template <class Visit>
  void end_token(character_class kind, const Visit& visit) {
    const std::size_t end = spelled_.size();
    if (end == start_) return;
    spelled_ += ' ';
    const std::string_view all = spelled_;
    visit(term_kind::token, all.substr(start_, end - start_));
    if (previous_ != character_class::separator) {
      const bool are_ideographs = kind == character_class::ideograph && previous_ == kind;
      visit(are_ideographs ? term_kind::ideographs : term_kind::pair,
            all.substr(previous_start_, end - previous_start_));
    }
    if (finds_grams_ && kind == character_class::letter) visit_grams(all.substr(start_ - 1), visit);
    previous_ = kind;
    previous_start_ = start_;
    start_ = end + 1;
  }

  template <class Visit>
  static void visit_grams(std::string_view word, const Visit& visit) {
    constexpr int gram_length = 5;
    const auto after = [&](std::size_t at) {
      const auto lead = static_cast<unsigned char>(word[at]);
      return at + (lead < 0x80 ? 1 : std::countl_one(lead));
    };
    std::size_t begin = 0;
    std::size_t end = 0;
    for (int characters = 1; end < word.size(); ++characters) {
      end = after(end);
      if (characters < gram_length) continue;
      visit(term_kind::gram, word.substr(begin, end - begin));
      begin = after(begin);
    }
  }

  bool finds_grams_;
  std::string spelled_;  // the folded tokens so far, each between spaces
  std::size_t start_ = 0;
  std::size_t previous_start_ = 0;
  character_class previous_ = character_class::separator;
};

}  // namespace multilabel::detail
