#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <concepts>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <multilabel/detail/trees/bin_sums.hpp>
#include <multilabel/detail/trees/gradient_histogram.hpp>

namespace multilabel::detail {

/// What makes a condition good. Gains are in the fixed-point units of the histogram.
struct split_criterion {
  Index labels = 0;
  /// A rule's gain is the sum of this many of the largest label gains G^2 / (H + penalty).
  Index labels_per_rule = 0;
  double penalty = 0;
  Index min_cover = 0;
  /// 1e-12 in those units.
  double least_gain = 0;

  [[nodiscard]] double gain(const gradient_tile& sums, Index lane) const {
    const double g = sums.g[lane];
    return g * g / (sums.h[lane] + penalty);
  }

  /// Rounding must not decide between conditions of equal gain.
  [[nodiscard]] bool beats(double gain, double best) const { return gain > best * (1 + 1e-9) + least_gain; }
};

struct split_choice {
  /// The position of the feature in its `binned_rows`; negative if no condition beat the gain asked for.
  Index feature = -1;
  Index split = 0;
  bool is_complement = false;
  double gain = 0;
};

/// Scans the conditions of one feature after another. Finding the largest label gains of each would be slow, but for
/// any t the k largest sum to at most k t + sum of max(gain - t, 0). That bound takes a few vector instructions, and
/// leaves few conditions to be worked out in full.
template <std::floating_point Real = float>
class split_scanner {
 public:
  split_scanner(const binned_rows<>& table, const gradient_histogram<>& histogram, const split_criterion& criterion)
      : table_(table), histogram_(histogram), criterion_(criterion), present_(histogram.tiles()) {}

  /// Replaces `best` by each condition of feature `f` that beats it, but for those that fall well short of `rival`.
  void scan(Index f, double rival, split_choice& best) {
    const feature_bins& bins = table_.features()[f];
    const Index splits = bins.splits();
    if (std::ssize(excess_) < 2 * splits) {
      excess_.resize(2 * splits);
      sides_.resize(splits * histogram_.tiles());
    }
    const Index last = histogram_.tiles() - 1;
    const double goal = std::max(rival, best.gain);
    const auto threshold = static_cast<Real>(goal / static_cast<double>(3 * criterion_.labels_per_rule));
    std::fill_n(excess_.begin(), 2 * splits, floats::Zero());
    for (Index tile = last; tile >= 0; --tile) {
      if (!sum_sides(f, tile, threshold)) return;
    }

    const Index count_lane = criterion_.labels % gradient_tile::lanes;
    const Index covered = histogram_.total(last).h[count_lane];
    const double base = static_cast<double>(criterion_.labels_per_rule) * threshold;
    for (Index k = 0; k < 2 * splits; ++k) {
      // The margin is far wider than the rounding error of floats.
      if ((base + excess_[k].sum()) * (1 + 1e-4) < std::max(rival, best.gain)) continue;
      const Index split = k / 2;
      const bool is_complement = k % 2 == 1;
      const Index rows = side(splits, last, split, is_complement).h[count_lane];
      if (rows < criterion_.min_cover || rows == covered) continue;
      const double gain = exact_gain(splits, split, is_complement);
      if (criterion_.beats(gain, best.gain)) best = {f, split, is_complement, gain};
    }
  }

 private:
  using floats = Eigen::Array<Real, gradient_tile::lanes, 1>;

  static floats to_floats(const std::array<std::int32_t, gradient_tile::lanes>& numbers) {
    floats result;
    for (Index l = 0; l < gradient_tile::lanes; ++l) result.data()[l] = static_cast<Real>(numbers[l]);
    return result;
  }

  /// Fills in one tile of `sides_` and `present_`, and adds to `excess_`. False if the covered rows are all in the
  /// implied bin, which is common in sparse data, and shows in the last tile.
  bool sum_sides(Index f, Index tile, Real threshold) {
    const feature_bins& bins = table_.features()[f];
    const gradient_tile* const slots = histogram_.slots(tile) + table_.first_slot(f);
    const auto stored = stored_sums<gradient_tile>(bins, slots);
    if (tile + 1 == histogram_.tiles() && stored.h[criterion_.labels % gradient_tile::lanes] == 0) return false;
    const gradient_tile implied = histogram_.total(tile) - stored;
    const bin_sums sums(bins, slots, implied);
    const gradient_tile present = histogram_.total(tile) - sums.missing();
    present_[tile] = present;

    const auto penalty = static_cast<Real>(criterion_.penalty);
    const auto excess = [&](const gradient_tile& part) -> floats {
      return (to_floats(part.g).square() / (to_floats(part.h) + penalty) - threshold).max(Real{0});
    };
    const Index splits = bins.splits();
    gradient_tile* const sides = sides_.data() + tile * splits;
    floats* const excesses = excess_.data();
    sums.for_each_split<gradient_tile>(0, splits, [&](Index s, const gradient_tile& first) {
      sides[s] = first;
      excesses[2 * s] += excess(first);
      excesses[2 * s + 1] += excess(present - first);
    });
    return true;
  }

  [[nodiscard]] gradient_tile side(Index splits, Index tile, Index split, bool is_complement) const {
    const gradient_tile& sums = sides_[tile * splits + split];
    return is_complement ? present_[tile] - sums : sums;
  }

  double exact_gain(Index splits, Index split, bool is_complement) {
    largest_.assign(criterion_.labels_per_rule, 0.0);
    for (Index tile = 0; tile < histogram_.tiles(); ++tile) {
      const gradient_tile sums = side(splits, tile, split, is_complement);
      for (Index lane = 0; lane < gradient_tile::lanes; ++lane) {
        double gain = criterion_.gain(sums, lane);
        if (gain <= largest_.back()) continue;
        for (double& kept : largest_) gain = std::min(gain, std::exchange(kept, std::max(kept, gain)));
      }
    }
    double sum = 0;
    for (const double gain : largest_) sum += gain;
    return sum;
  }

  const binned_rows<>& table_;
  const gradient_histogram<>& histogram_;
  const split_criterion& criterion_;
  std::vector<gradient_tile> present_;  // the rows whose cell is not missing, by tile
  std::vector<gradient_tile> sides_;    // the rows on the first side, by tile and split
  std::vector<floats> excess_;          // by split and side
  std::vector<double> largest_;         // decreasing
};

/// The condition with the highest gain above `gain` among those that shrink the cover and leave the minimum. A tie
/// goes to the earlier feature, then the earlier split, then the first side.
template <class = void>
split_choice best_split(const binned_rows<>& table, const gradient_histogram<>& histogram,
                        const split_criterion& criterion, double gain, const context& run) {
  constexpr Index features_per_task = 64;
  const loop shape{.count = std::ssize(table.features()),
                   .work = 8.0 * static_cast<double>(table.slots() * histogram.tiles())};
  std::vector<split_choice> winners(groups_of(shape.count, features_per_task), {.gain = gain});
  // What other tasks have found only spares work: a condition well below it cannot win.
  std::atomic<double> rival = gain;
  parallel_ranges(run, shape, features_per_task, [&](Index begin, Index end, const worker& /*self*/) {
    split_scanner<> scanner(table, histogram, criterion);
    split_choice best{.gain = gain};
    for (Index f = begin; f < end; ++f) scanner.scan(f, rival.load(std::memory_order_relaxed), best);
    if (best.gain > rival.load(std::memory_order_relaxed)) rival.store(best.gain, std::memory_order_relaxed);
    winners[begin / features_per_task] = best;
  });
  split_choice best{.gain = gain};
  for (const split_choice& winner : winners) {
    if (criterion.beats(winner.gain, best.gain)) best = winner;
  }
  return best;
}

}  // namespace multilabel::detail
