#pragma once

#include <concepts>

#include <multilabel/detail/trees/feature_bins.hpp>
#include <multilabel/detail/trees/gradient_tile.hpp>

/// Reading one feature's part of a histogram, for every search of splits. `Sums` is a `gradient_tile`, or in a kernel
/// its `tile_packs`.
namespace multilabel::detail {

/// The sums of all the stored bins, which the implied one makes up to the total.
template <class Sums>
MULTILABEL_KERNEL Sums stored_sums(const feature_bins& bins, const gradient_tile* slots) {
  Sums stored;
  for (Index s = 0, count = bins.slots(); s < count; ++s) stored += slots[s];
  return stored;
}

/// The lowest and the highest bin that hold some of a node's rows, apart from those whose cell is missing.
struct filled_bins {
  int low = 0;
  int high = 0;
  bool has_missing = false;

  /// In how many ways the rows can be split: at each cut between the two bins, or into known and missing.
  [[nodiscard]] int choices() const { return low > high ? 0 : high - low + (has_missing ? 1 : 0); }
};

/// The sums of some rows in each bin of a feature.
class bin_sums {
 public:
  MULTILABEL_KERNEL bin_sums(const feature_bins& bins, const gradient_tile* slots, const gradient_tile& implied)
      : bins_(bins.bins),
        implied_bin_(bins.implied),
        is_nominal_(bins.is_nominal),
        slots_(slots),
        implied_(&implied),
        missing_(bins.has_missing ? &(*this)[bins.bins] : &nothing) {}

  MULTILABEL_KERNEL const gradient_tile& operator[](Index bin) const {
    return bin == implied_bin_ ? *implied_ : slots_[bin - (bin > implied_bin_ ? 1 : 0)];
  }

  [[nodiscard]] MULTILABEL_KERNEL const gradient_tile& missing() const { return *missing_; }

  /// For a tile whose `last_lane` counts the rows.
  [[nodiscard]] MULTILABEL_KERNEL filled_bins filled() const {
    filled_bins found{.high = static_cast<int>(bins_) - 1, .has_missing = missing().h[last_lane] != 0};
    while (found.low < bins_ && (*this)[found.low].h[last_lane] == 0) ++found.low;
    while (found.high > found.low && (*this)[found.high].h[last_lane] == 0) --found.high;
    return found;
  }

  /// Calls `visit(split, sums)` for the splits `begin` to `end` - 1, with the sums of the first side: the bins from
  /// `begin` up to the split, or its one category.
  template <class Sums, std::invocable<Index, const Sums&> Visit>
  MULTILABEL_KERNEL void for_each_split(Index begin, Index end, const Visit& visit) const {
    Sums sums;
    for (Index split = begin; split < end; ++split) {
      if (is_nominal_) sums = {};
      sums += (*this)[split];
      visit(split, sums);
    }
  }

 private:
  static constexpr gradient_tile nothing = {};

  Index bins_;
  Index implied_bin_;
  bool is_nominal_;
  const gradient_tile* slots_;
  const gradient_tile* implied_;
  const gradient_tile* missing_;
};

}  // namespace multilabel::detail
