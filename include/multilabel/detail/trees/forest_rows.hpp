#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/trees/binned_columns.hpp>
#include <multilabel/detail/trees/binned_rows.hpp>
#include <multilabel/detail/trees/gradient_tile.hpp>
#include <multilabel/detail/views/label_totals.hpp>
#include <multilabel/detail/views/row_groups.hpp>

namespace multilabel::detail {

/// The training rows of a forest, in the forms that all its trees share.
template <class = void>
struct forest_rows {
  label_view y;
  binned_columns<> table;
  /// The places of the byte columns and of the listed ones in `table`.
  std::vector<int> byte_columns;
  std::vector<int> listed_columns;
  /// The listed columns again, row by row, and for each slot the place of its column in `listed_columns`.
  binned_rows<> listed;
  std::vector<int> owner_of_slot;
  /// The rows that have the same labels, known and unknown.
  row_groups alike;
  std::vector<double> priors;

  forest_rows(const feature_view& x, label_view labels, Index bins, const context& run)
      : y(std::move(labels)),
        table(x, bins, 1, run, y.weights()),
        listed(list_by_rows(run)),
        alike(group_by_labels(y)) {
    for (int k = 0; k < std::ssize(listed_columns); ++k) owner_of_slot.resize(listed.first_slot(k + 1), k);
    const label_totals totals(y);
    for (Index j = 0; j < y.cols(); ++j) {
      priors.push_back(std::min(1.0, (totals.with[j] + 0.5) / (totals.known[j] + 1)));
    }
  }

  [[nodiscard]] double bytes() const { return 1.5 * table.bytes() + area(y.rows(), 32); }

  [[nodiscard]] std::span<const std::uint32_t> slots_of(Index i) const { return listed.groups()[0].row(i); }

  /// The label sets as `fitted_forest` keeps them, in the order of `alike`.
  [[nodiscard]] std::vector<std::vector<int>> label_sets() const {
    std::vector<std::vector<int>> sets;
    for (Index set = 0; set < alike.size(); ++set) {
      const Index i = alike.members(set)[0];
      sets.emplace_back(y.relevant(i).begin(), y.relevant(i).end());
      for (const int j : y.unknown(i)) sets.back().push_back(static_cast<int>(y.cols()) + j);
    }
    return sets;
  }

  /// Writes the tiles of `rows`. A tile's `last_lane` counts the row, and its other 15 numbers are the row's labels, or
  /// if those are more, their sums under random signs. An unknown label counts as its prior.
  void write_targets(std::span<const int> rows, random_stream& random, gradient_tile* tiles) const {
    constexpr Index lanes = gradient_tile::lanes;
    constexpr Index targets = 2 * lanes - 1;
    std::vector<gradient_tile> directions(y.cols());
    for (Index j = 0; j < y.cols(); ++j) {
      const std::uint64_t signs = random.next();
      for (Index k = 0; k < targets; ++k) {
        const int sign = (signs >> k) % 2 == 0 ? 1 : -1;
        (k < lanes ? directions[j].g : directions[j].h)[k % lanes] =
            y.cols() > targets ? sign : static_cast<int>(j == k);
      }
    }
    double largest_sum = 0;  // of any lane over all rows
    for (const int i : rows)
      largest_sum += y.weight(i) * static_cast<double>(1 + y.relevant(i).size() + y.unknown(i).size());
    const double unit = fixed_point_unit(largest_sum);
    simd::fastest().run<std::int32_t>([&]<class Pack>(Pack) {
      for (const int i : rows) {
        const auto count = static_cast<std::int32_t>(std::max(1.0, y.weight(i) * unit));
        tile_packs<Pack> sum;
        for (const int j : y.relevant(i)) sum += directions[j];
        sum = sum * count;
        for (const int j : y.unknown(i)) {
          sum = sum + tile_packs<Pack>::loaded(directions[j]) * static_cast<std::int32_t>(priors[j] * count);
        }
        sum.store(tiles[i]);
        tiles[i].h[last_lane] = count;
      }
    });
  }

 private:
  binned_rows<> list_by_rows(const context& run) {
    require_memory(run, 1.5 * table.bytes(), "the binned features", "use fewer rows or features");
    std::vector<feature_bins> bins;
    for (int c = 0; c < table.size(); ++c) {
      (table[c].is_listed ? listed_columns : byte_columns).push_back(c);
      if (table[c].is_listed) bins.push_back(static_cast<const feature_bins&>(table[c]));
    }
    return {table.encoded(), std::move(bins), run, table.size() + 1};  // one group
  }

  static row_groups group_by_labels(const label_view& y) {
    std::vector<std::uint64_t> hashes(y.rows());
    for (Index i = 0; i < y.rows(); ++i) {
      for (const int j : y.relevant(i)) hashes[i] = derive_seed(hashes[i], j);
      for (const int j : y.unknown(i)) hashes[i] = derive_seed(hashes[i], y.cols() + j);
    }
    return row_groups::by_key(hashes);
  }
};

}  // namespace multilabel::detail
