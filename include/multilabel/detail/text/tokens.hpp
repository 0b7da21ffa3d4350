#pragma once

#include <algorithm>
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
    // Folding makes three bytes of two at most.
    room_.resize(std::max(room_.size(), text.size() + text.size() / 2 + 2), ' ');
    char* const begin = room_.data();
    while (!text.empty()) {
      char* end = begin + 1;
      const character_class kind = take_character(text, end);
      if (kind == character_class::separator) continue;
      while (kind == character_class::letter && !text.empty() && continues_word(text)) take_character(text, end);
      *end++ = ' ';
      visit(token{{begin, end}, kind});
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

  /// Moves the first character of `text` to the `end` of the token, folded.
  [[gnu::always_inline]] static character_class take_character(std::string_view& text, char*& end) {
    const auto first = static_cast<unsigned char>(text.front());
    if (first >= ascii.size()) return take_wide_character(text, end);
    text.remove_prefix(1);
    *end++ = ascii[first].folded;
    return ascii[first].kind;
  }

  static character_class take_wide_character(std::string_view& text, char*& end) {
    const char32_t code = take_code(text);
    const character_class kind = class_of(code);
    std::string bytes;
    append_utf8(bytes, kind == character_class::ideograph ? code : folded(code));
    end = std::copy(bytes.begin(), bytes.end(), end);
    return kind;
  }

  std::string room_;  // for one token, after a space
};

}  // namespace multilabel::detail
