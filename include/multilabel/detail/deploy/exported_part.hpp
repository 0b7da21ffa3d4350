#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/core/index.hpp>

/// A model as both exporters read it: a tree of parts, each of which has a kind and some named numbers.
/// docs/model-format.md says what each kind computes from them.
namespace multilabel::detail {

enum class number_type : std::uint8_t { whole, single, precise };

/// A number, or a list of them.
struct exported_table {
  std::string_view name;
  number_type type = number_type::whole;
  std::vector<double> values = {};
  bool is_list = true;
  /// It follows from the others, and only spares C some work.
  bool is_derived = false;
};

struct exported_part {
  std::string_view kind = {};
  std::vector<exported_table> tables = {};
  std::vector<exported_part> members = {};

  template <class Number>
  exported_table& list(std::string_view name, const std::vector<Number>& values) {
    constexpr number_type real = sizeof(Number) == 4 ? number_type::single : number_type::precise;
    tables.push_back({name, std::integral<Number> ? number_type::whole : real});
    tables.back().values.reserve(values.size());
    for (const Number value : values) tables.back().values.push_back(static_cast<double>(value));
    return tables.back();
  }

  template <class Number>
  exported_table& number(std::string_view name, Number value) {
    list(name, std::vector<Number>{value}).is_list = false;
    return tables.back();
  }

  /// A length or the like, which a reader of the lists can tell for itself.
  void size(std::string_view name, Index value) { number(name, value).is_derived = true; }
};

/// Lists that stand one after another. List k goes from `starts[k]` up to `starts[k + 1]`.
template <class Number>
struct joined_lists {
  std::vector<Index> starts = {0};
  std::vector<Number> values = {};

  template <class List>
  void add(const List& list) {
    values.insert(values.end(), list.begin(), list.end());
    starts.push_back(std::ssize(values));
  }
};

/// The shortest text that gives back a finite `value` of that type.
inline std::string number_text(double value, number_type type) {
  if (type == number_type::whole) return std::to_string(static_cast<long long>(value));
  std::array<char, 32> text{};
  char* const first = text.data();
  char* const end = type == number_type::single ? std::to_chars(first, first + 32, static_cast<float>(value)).ptr
                                                : std::to_chars(first, first + 32, value).ptr;
  const std::string shortest(first, end);
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

}  // namespace multilabel::detail
