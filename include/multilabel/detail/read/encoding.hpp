#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <multilabel/detail/base/unicode.hpp>
#include <multilabel/detail/base/words.hpp>
#include <multilabel/io/read_options.hpp>

/// Tells text from other bytes, and turns it into UTF-8.
namespace multilabel::detail {

constexpr bool all_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits |= c;
  return is_ascii(bits);
}

constexpr bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const bool is_plain = is_ascii(text.front());
    if (take_code(text) == ' ' && !is_plain) return false;
  }
  return true;
}

inline void append_windows1252(std::string& text, std::string_view bytes) {
  // The bytes 80 to 9F; all others are their own code points.
  constexpr std::u16string_view specials =
      u"\u20AC\x81\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\x8D\u017D\x8F"
      u"\x90\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\x9D\u017E\u0178";
  for (const char c : bytes) {
    const char32_t byte = static_cast<unsigned char>(c);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? specials[byte - 0x80] : byte);
  }
}

/// Appends the whole characters of `bytes` and returns how many bytes they took. A lone surrogate becomes U+FFFD.
inline std::size_t append_utf16(std::string& text, std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? (first << 8U) | second : (second << 8U) | first;
  };
  std::size_t at = 0;
  for (; at + 2 <= bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10U == 0xD800 >> 10U) {
      if (at + 4 > bytes.size()) break;
      if (unit(at + 2) >> 10U == 0xDC00 >> 10U) code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at += 2) & 0x3FFU);
    }
    append_utf8(text, is_surrogate(code) ? 0xFFFD : code);
  }
  return at;
}

/// The encoding that a byte order mark or the zero bytes of UTF-16 show; `detect` for other text.
constexpr text_encoding evident_encoding(std::string_view start) {
  if (start.starts_with("\xEF\xBB\xBF")) return text_encoding::utf8;
  if (start.starts_with("\xFF\xFE")) return text_encoding::utf16le;
  if (start.starts_with("\xFE\xFF")) return text_encoding::utf16be;
  start = start.substr(0, 4096);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < start.size(); ++at) zeros[at % 2] += start[at] == '\0' ? 1 : 0;
  if (zeros[1] > start.size() / 8 + 8 * zeros[0]) return text_encoding::utf16le;
  if (zeros[0] > start.size() / 8 + 8 * zeros[1]) return text_encoding::utf16be;
  return text_encoding::detect;
}

/// The first bytes of a model file. Like those of PNG, they are not text and do not survive a change of line ends.
inline constexpr std::string_view model_magic = "\x89MLM\r\n\x1A\n";

/// What a file that starts so is, and what to do about it; empty if it may be a table.
constexpr std::string_view foreign_content(std::string_view start) {
  if (start.starts_with("\x1F\x8B")) return "compressed with gzip; unpack it, or pipe it in from 'gzip -dc'";
  if (start.starts_with("BZh") && start.size() > 10 && start.substr(4).starts_with("1AY&SY")) {
    return "compressed with bzip2; unpack it, or pipe it in from 'bzip2 -dc'";
  }
  if (start.starts_with("\xFD\x37zXZ")) return "compressed with xz; unpack it, or pipe it in from 'xz -dc'";
  if (start.starts_with("\x28\xB5\x2F\xFD")) return "compressed with zstd; unpack it, or pipe it in from 'zstd -dc'";
  if (start.starts_with("PK\x03\x04")) {
    return "a workbook (.xlsx, .ods) or a zip archive; save the sheet as CSV, or unpack the archive";
  }
  if (start.starts_with("\xD0\xCF\x11\xE0")) return "a workbook (.xls); save the sheet as CSV";
  if (start.starts_with("PAR1\x15")) return "a Parquet file; export the table as CSV";
  if (start.starts_with(model_magic)) return "a saved model, where a data file is expected";
  return {};
}

}  // namespace multilabel::detail
