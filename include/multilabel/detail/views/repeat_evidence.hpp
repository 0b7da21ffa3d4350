#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include <multilabel/core/feature_view.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/views/row_groups.hpp>

/// The statistics of equal rows by which row_copies.hpp judges them.
namespace multilabel::detail {

/// The bits of a cell, the same for all missing cells and for both zeros.
inline std::uint64_t cell_bits(double value) {
  return std::isnan(value) ? ~std::uint64_t{0} : std::bit_cast<std::uint64_t>(value + 0.0);
}

/// FNV-1a, which unlike `std::hash` is the same everywhere.
inline std::uint64_t text_bits(std::string_view text) {
  std::uint64_t bits = 0xcbf29ce484222325U;
  for (const char c : text) bits = (bits ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return bits;
}

/// For each row, a 64-bit hash of its cells in the columns before `end`. It is a sum over the cells, so the difference
/// of two such hashes is a hash of the columns between their ends.
template <class = void>
std::vector<std::uint64_t> row_hashes(const feature_view& x, Index end) {
  // Number j of the stream from 0, without a table for millions of columns.
  const auto salt = [](Index j) { return random_stream(static_cast<std::uint64_t>(j) * 0x9e3779b97f4a7c15U).next(); };
  const std::span<const double> unstored = background(x);
  std::vector<std::uint64_t> hashes(x.rows());
  row_reader reader(x);
  for (Index i = 0; i < x.rows(); ++i) {
    std::uint64_t sum = 0;
    reader.stored(i).for_each([&](Index j, double value) {
      if (j >= end) return;
      // A sparse row may or may not store a cell that equals the background. A text's cell is only its place in a list.
      const bool is_text = x.schema().is_text(j);
      if (!is_text && !unstored.empty() && value == unstored[j]) return;
      const std::uint64_t bits = is_text ? text_bits(data_of(x).text_at(value)) : cell_bits(value);
      sum += random_stream(salt(j) ^ bits).next();
    });
    hashes[i] = sum;
  }
  return hashes;
}

/// The column before which lie about half of the cells that differ from those of the first row.
template <class = void>
Index middle_column(const feature_view& x) {
  row_reader reader(x);
  std::vector<std::uint64_t> first;
  for (const double value : reader.dense(0)) first.push_back(cell_bits(value));
  std::vector<Index> differing(x.cols());
  std::vector<Index> unstored(x.cols(), x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    reader.stored(i).for_each([&](Index j, double value) {
      differing[j] += cell_bits(value) != first[j] ? 1 : 0;
      --unstored[j];
    });
  }
  for (Index j = 0; j < x.cols(); ++j) {
    if (unstored[j] > 0 && cell_bits(background(x)[j]) != first[j]) differing[j] += unstored[j];
  }
  Index left = std::accumulate(differing.begin(), differing.end(), Index{0}) / 2;
  Index middle = 0;
  while (middle < x.cols() && differing[middle] < 2 * left) left -= differing[middle++];
  return middle;
}

/// How many times more rows have an equal than chance explains. If a other rows share the left half of a row's cells
/// and b its right half, then a b / (n - 1) share both by chance, and at least one does with the probability
/// 1 - exp(-a b / (n - 1)). Taking halves, not single columns, allows for related columns such as one-hot ones.
template <class = void>
double excess_over_chance(const feature_view& x, std::vector<std::uint64_t> hashes, const row_groups& equal) {
  const std::vector<std::uint64_t> left_hashes = row_hashes(x, middle_column(x));
  for (Index i = 0; i < x.rows(); ++i) hashes[i] -= left_hashes[i];
  const row_groups left = row_groups::by_key(left_hashes);
  const row_groups right = row_groups::by_key(hashes);
  double observed = 0;
  double expected = 0;
  for (Index i = 0; i < x.rows(); ++i) {
    const auto others = [i](const row_groups& groups) { return static_cast<double>(groups.around(i).size() - 1); };
    observed += others(equal) > 0 ? 1 : 0;
    expected += 1 - std::exp(-others(left) * others(right) / static_cast<double>(x.rows() - 1));
  }
  return observed / expected;
}

/// The share of the repeated rows that are in groups whose rows all have the same labels, as copies do.
inline double unanimous_share(const row_groups& equal, const row_groups& equal_with_labels) {
  Index repeats = 0;
  for (Index group = 0; group < equal.size(); ++group) {
    const std::span<const Index> rows = equal.members(group);
    if (equal_with_labels.around(rows[0]).size() == rows.size()) repeats += std::ssize(rows) - 1;
  }
  return static_cast<double>(repeats) / static_cast<double>(equal.repeats());
}

/// Whether groups of one size are too common for rows that were drawn independently, as when a table is there twice.
/// With f(k) groups of k rows, such draws from any distribution have about f(k)² ≤ (1 + 1/k) f(k - 1) f(k + 1).
template <class = void>
bool has_favoured_size(const row_groups& groups) {
  constexpr double margin = 6;  // for the noise in small counts
  std::vector<double> count(groups.repeats() + 3);
  for (Index group = 0; group < groups.size(); ++group) ++count[groups.members(group).size()];
  for (std::size_t k = 2; k + 1 < count.size(); ++k) {
    if (count[k] * count[k] > margin * (count[k - 1] + 3) * (count[k + 1] + 3)) return true;
  }
  return false;
}

/// Whether distinct rows differ as measurements or texts do, in ways too many for two of them to agree by nature: in
/// many cells, or in two numeric columns that hardly ever agree. One such column may only number the categories.
template <class = void>
bool are_detailed(const feature_view& x, const row_groups& equal) {
  constexpr Index most_pairs = 200;
  constexpr Index many_cells = 12;
  constexpr double nearly_all = 0.98;
  const Index pairs = std::min(most_pairs, equal.size() / 2);
  std::vector<Index> differing(x.cols());
  row_reader one(x);
  row_reader other(x);
  random_stream random(0);
  const std::vector<Index> order = random_permutation(equal.size(), random);
  for (Index k = 0; k < pairs; ++k) {
    const std::span<const double> a = one.dense(equal.members(order[2 * k])[0]);
    const std::span<const double> b = other.dense(equal.members(order[2 * k + 1])[0]);
    for (Index j = 0; j < x.cols(); ++j) differing[j] += cell_bits(a[j]) != cell_bits(b[j]) ? 1 : 0;
  }
  Index cells = 0;
  Index measured_columns = 0;
  for (Index j = 0; j < x.cols(); ++j) {
    cells += differing[j];
    const bool seldom_agrees = static_cast<double>(differing[j]) >= nearly_all * static_cast<double>(pairs);
    measured_columns += seldom_agrees && !x.schema().is_nominal(j) ? 1 : 0;
  }
  return cells >= many_cells * pairs || measured_columns >= 2;
}

}  // namespace multilabel::detail
