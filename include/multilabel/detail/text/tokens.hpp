#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <string>
#include <string_view>

#include <multilabel/detail/base/unicode.hpp>

namespace multilabel::detail {

/// A word, one sign or one ideograph, folded.
struct token {
  /// With a space at each end.
  std::string_view padded;
  character_class kind;

  [[nodiscard]] std::string_view spelling() const { return {padded.data() + 1, padded.size() - 2}; }

  /// Calls `visit` with every five adjacent characters of `padded`.
  template <std::invocable<std::string_view> Visit>
  void for_each_gram(const Visit& visit) const {
    constexpr int gram_length = 5;
    const auto after = [this](std::size_t at) {
      const auto lead = static_cast<unsigned char>(padded[at]);
      return at + (lead < 0x80 ? 1 : std::countl_one(lead));
    };
    std::size_t begin = 0;
    std::size_t end = 0;
    for (int characters = 1; end < padded.size(); ++characters) {
      end = after(end);
      if (characters < gram_length) continue;
      visit(padded.substr(begin, end - begin));
      begin = after(begin);
    }
  }
};

/// Cuts texts into tokens. One per thread.
template <class = void>
class tokeniser {
 public:
  /// Calls `visit` with each token, which is valid for that call.
  template <std::invocable<token> Visit>
  void for_each(std::string_view text, const Visit& visit) {
    while (!text.empty()) {
      const character_class kind = take_character(text);
      if (kind == character_class::separator) continue;
      while (kind == character_class::letter && !text.empty() && continues_word(text)) take_character(text);
      spelled_ += ' ';
      visit(token{spelled_, kind});
      spelled_.erase(1);
    }
  }

 private:
  struct ascii_character {
    char folded;
    character_class kind;
  };

  static constexpr std::array<ascii_character, 128> ascii = [] {
    std::array<ascii_character, 128> all{};
    for (char32_t code = 0; code < all.size(); ++code) all[code] = {static_cast<char>(folded(code)), class_of(code)};
    return all;
  }();

  static bool continues_word(std::string_view text) {
    const auto first = static_cast<unsigned char>(text.front());
    return (first < ascii.size() ? ascii[first].kind : class_of(take_code(text))) == character_class::letter;
  }

  /// Moves the first character of `text` to the token, unless it separates.
  [[gnu::always_inline]] character_class take_character(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text.front());
    if (first >= ascii.size()) return take_wide_character(text);
    text.remove_prefix(1);
    if (ascii[first].kind != character_class::separator) spelled_ += ascii[first].folded;
    return ascii[first].kind;
  }

  character_class take_wide_character(std::string_view& text) {
    const char32_t code = take_code(text);
    const character_class kind = class_of(code);
    if (kind != character_class::separator)
      append_utf8(spelled_, kind == character_class::ideograph ? code : folded(code));
    return kind;
  }

  std::string spelled_ = " ";
};

}  // namespace multilabel::detail
