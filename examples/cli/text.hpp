#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <multilabel/core/version.hpp>  // declares the namespace

/// Putting the program's sentences together, and taking its arguments apart.
namespace multilabel::cli {

/// A file that is to be written into a folder.
struct named_text {
  std::string name;
  std::string text;
};

void append(std::string& text, std::string_view more);
/// With the fewest digits that read back as `value`.
void append(std::string& text, double value);

template <std::integral Whole>
void append(std::string& text, Whole value) {
  if constexpr (std::same_as<Whole, char>) {
    text.push_back(value);
  } else {
    text.append(std::to_string(value));
  }
}

template <class... Pieces>
std::string concat(const Pieces&... pieces) {
  std::string whole;
  (cli::append(whole, pieces), ...);
  return whole;
}

template <std::derived_from<std::exception> Failure, class... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
  throw Failure(cli::concat(pieces...));
}

/// "1 row" or "2 rows".
inline std::string counted(std::integral auto count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string join(std::span<const std::string> items, std::string_view between = ", ");

/// `value` with at most so many significant digits.
std::string rounded(double value, int digits = 4);

/// A user's text for a message: in quotes, on one line, and cut short if it is long.
std::string shown(std::string_view text);
/// The same for the first `most` of `names`.
std::string shown_list(std::span<const std::string> names, std::size_t most = 10);

/// Why the last call of the system failed.
std::string system_reason();

bool has_name(std::span<const std::string> names, std::string_view name);
/// Only ASCII letters change.
std::string lower_case(std::string_view text);
/// Without spaces, no-break spaces and control characters at the ends, as the library gives the cells of a file.
std::string_view trimmed(std::string_view text);
/// What stands before the first `separator`. `rest` keeps what stands after it.
std::string_view take_until(std::string_view& rest, char separator);

/// The whole number that all of `text` spells, or the nearest that the type holds.
std::optional<std::int64_t> parse_integer(std::string_view text);
/// The finite decimal number that all of `text` spells.
std::optional<double> parse_number(std::string_view text);

}  // namespace multilabel::cli
