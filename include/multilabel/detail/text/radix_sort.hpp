#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <numeric>
#include <vector>

#include <multilabel/detail/views/float_rows.hpp>

namespace multilabel::detail {

/// How many bits hold the numbers up to `count`; at least 1.
constexpr unsigned bits_for(Index count) {
  return static_cast<unsigned>(std::bit_width(static_cast<std::uint32_t>(count) | 1U));
}

/// A stable radix sort by keys of so many `bits`. Unlike a sort by comparisons, it has no branch to mispredict.
template <class T, std::invocable<const T&> Key>
void sort_by_bits(std::vector<T>& items, unsigned bits, const Key& key) {
  // A pass takes a step for each item and for each value of its digit.
  const unsigned widest = std::clamp(bits_for(std::ssize(items)), 5U, 11U);
  const unsigned passes = (bits + widest - 1) / widest;
  const unsigned width = (bits + passes - 1) / passes;
  const std::uint32_t mask = (1U << width) - 1;
  std::vector<T> sorted(items.size());
  std::vector<std::size_t> starts;
  for (unsigned shift = 0; shift < bits; shift += width) {
    starts.assign(mask + 2, 0);
    for (const T& item : items) ++starts[((key(item) >> shift) & mask) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const T& item : items) sorted[starts[(key(item) >> shift) & mask]++] = item;
    items.swap(sorted);
  }
}

template <class = void>
void sort_by_column(std::vector<float_cell>& cells, Index columns) {
  sort_by_bits(cells, bits_for(columns),
               [](const float_cell& cell) { return static_cast<std::uint32_t>(cell.column); });
}

}  // namespace multilabel::detail
