#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <multilabel/detail/base/unicode_tables.hpp>
#include <multilabel/detail/base/words.hpp>

/// What characters are, by tables of one version of Unicode and whatever the locale.
namespace multilabel::detail {

/// Letters include marks and numbers, signs are punctuation and symbols, and ideographs include kana.
enum class character_class : std::uint8_t { separator, letter, sign, ideograph };

/// Removes the first character of `text`, which is not empty. A byte that starts no valid UTF-8 is taken for a space.
constexpr char32_t take_code(std::string_view& text) {
  constexpr std::array<char32_t, 4> lowest{0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto followers = static_cast<unsigned>(std::countl_one(lead) - 1);
  if (followers < 1 || followers > 3 || text.size() < followers) return ' ';
  char32_t code = lead & (0x3FU >> followers);
  for (const char c : text.substr(0, followers)) {
    if ((static_cast<unsigned char>(c) & 0xC0U) != 0x80) return ' ';
    code = (code << 6U) | (static_cast<unsigned char>(c) & 0x3FU);
  }
  if (code < lowest[followers] || code > 0x10FFFF || is_surrogate(code)) return ' ';
  text.remove_prefix(followers);
  return code;
}

constexpr character_class class_of(char32_t code) {
  return static_cast<character_class>(*(std::upper_bound(class_runs.begin(), class_runs.end(), 4 * code + 3) - 1) % 4);
}

constexpr char32_t translated(char32_t code, std::span<const char32_t> from, std::span<const char32_t> to) {
  const auto found = std::lower_bound(from.begin(), from.end(), code);
  return found != from.end() && *found == code ? to[found - from.begin()] : code;
}

/// Full-width ASCII and the curly apostrophe as ASCII, and then case folded one to one.
constexpr char32_t folded(char32_t code) { return translated(code, folded_from, folded_to); }

/// `name` folded, without its accents, and with every character at its usual width.
template <class = void>
std::string plain_spelling(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    const char32_t code = take_code(name);
    const bool is_accent = code >= 0x300 && code < 0x370;
    if (!is_accent) append_utf8(plain, folded(translated(code, plain_from, plain_to)));
  }
  return plain;
}

}  // namespace multilabel::detail
