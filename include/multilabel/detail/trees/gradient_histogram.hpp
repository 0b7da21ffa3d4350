#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/trees/binned_rows.hpp>
#include <multilabel/detail/trees/gradient_tile.hpp>

namespace multilabel::detail {

/// The sums of some rows, in all and for each slot of a `binned_rows`.
template <class = void>
class gradient_histogram {
 public:
  void clear(Index slots, Index tiles) {
    slots_ = slots;
    if (std::cmp_less(sums_.capacity(), slots * tiles)) sums_ = std::vector<gradient_tile>();  // never two at once
    sums_.assign(slots * tiles, {});
    totals_.assign(tiles, {});
  }

  [[nodiscard]] Index tiles() const { return std::ssize(totals_); }
  [[nodiscard]] const gradient_tile& total(Index tile) const { return totals_[tile]; }
  [[nodiscard]] const gradient_tile* slots(Index tile) const { return sums_.data() + tile * slots_; }

  /// Adds `value(tile, k)` for row `rows[k]`, in `count` tiles from `first_tile` on.
  template <std::invocable<Index, Index> Value>
  void add(const binned_rows<>& table, std::span<const int> rows, Index first_tile, Index count, const Value& value,
           const context& run) {
    // A task takes a few tiles through a block of rows in turn, so that the rows' slots come from memory only once.
    constexpr Index tiles_per_task = 4;
    constexpr Index block = 128;
    const Index groups = std::ssize(table.groups());
    const double work = static_cast<double>(std::ssize(rows) * count) * (table.cells_per_row() + 5);
    const loop shape{.count = groups_of(count, tiles_per_task) * groups, .work = work};
    parallel_for(run, shape, [&](Index task, const worker& /*self*/) {
      const Index low = first_tile + task / groups * tiles_per_task;
      const Index high = std::min(low + tiles_per_task, first_tile + count);
      const auto& group = table.groups()[task % groups];
      std::array<gradient_tile, block> values;
      for (Index begin = 0; begin < std::ssize(rows); begin += block) {
        const Index size = std::min(block, std::ssize(rows) - begin);
        for (Index tile = low; tile < high; ++tile) {
          // Gathering first lets the cache misses overlap.
          for (Index k = 0; k < size; ++k) values[k] = value(tile, begin + k);
          add_rows(group, rows.subspan(begin, size), values.data(), sums_.data() + tile * slots_);
          for (Index k = 0; k < size && task % groups == 0; ++k) totals_[tile] += values[k];
        }
      }
    });
  }

 private:
  /// Adds `values[k]` to the slots of `rows[k]`. The sums are integers, so any instructions give the same.
  static void add_rows(const binned_rows<>::group& group, std::span<const int> rows, const gradient_tile* values,
                       gradient_tile* sums) {
    simd::fastest().run<std::int32_t>([=, starts = group.starts.data(), slots = group.slots.data()]<class Pack>(Pack) {
      for (Index k = 0; k < std::ssize(rows); ++k) {
        if (k + 8 < std::ssize(rows)) prefetch(slots + starts[rows[k + 8]]);
        tile_packs<Pack>::loaded(values[k]).add_to(sums, {slots + starts[rows[k]], slots + starts[rows[k] + 1]});
      }
    });
  }

  Index slots_ = 0;
  std::vector<gradient_tile> sums_;  // tile after tile
  std::vector<gradient_tile> totals_;
};

}  // namespace multilabel::detail
