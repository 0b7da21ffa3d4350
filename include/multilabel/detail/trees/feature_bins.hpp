#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/columns/binning.hpp>

namespace multilabel::detail {

/// The bins of one feature as a histogram keeps them. One bin is implied: no row stores it, and its sums are what the
/// others leave of the total.
struct feature_bins : column_bins<closed_end::upper> {
  bool has_missing = false;
  Index feature = 0;
  Index implied = 0;
  /// How many rows are in the other bins.
  Index stored = 0;

  /// How many bins are stored.
  [[nodiscard]] Index slots() const { return has_missing ? bins : bins - 1; }
  /// Whether its bins are also kept as a byte for each of the `rows`, which is far quicker to read than their slots.
  [[nodiscard]] bool has_column(Index rows) const { return bins < 256 && 2 * stored >= rows; }

  [[nodiscard]] Index slot_of(Index bin) const { return bin > implied ? bin - 1 : bin; }

  /// Split s gives two conditions: x <= cut s and x > cut s, or x = s and x != s. Two categories need only one.
  [[nodiscard]] Index splits() const { return is_nominal && bins != 2 ? bins : bins - 1; }

  [[nodiscard]] bool passes(Index bin, Index split, bool is_complement) const {
    return bin != bins && (is_nominal ? bin == split : bin <= split) != is_complement;
  }
};

/// The bins of each feature of `x` that tells some rows from others. The implied bin is the commonest, or in a sparse
/// view that of the cells that are not stored.
template <class = void>
std::vector<feature_bins> fit_bins(const feature_view& x, std::span<const int> classes, cut_function policy,
                                   const context& run) {
  const context inner =
      reserve(run, area(x.cols(), sizeof(feature_bins)), "binning the features", "use fewer features");
  std::vector<feature_bins> all(x.cols());
  const auto keep = [&](Index j, column_bins<closed_end::upper> bins, std::span<const value_tally> tallies) {
    feature_bins& own = all[j];
    own = {std::move(bins)};
    own.feature = j;
    std::vector<Index> counts(own.bins + 1);
    counts.back() = x.rows();
    own.for_each_filled(tallies, [&](Index bin, std::span<const value_tally> /*its_tallies*/, Index rows) {
      counts[bin] = rows;
      counts.back() -= rows;
    });
    const Index commonest = std::max_element(counts.begin(), counts.end()) - counts.begin();
    own.implied = x.is_sparse() ? own.bin_of(background(x)[j]) : commonest;
    own.has_missing = counts.back() > 0 || own.implied == own.bins;
    own.stored = counts[commonest] == x.rows() || own.splits() == 0 ? -1 : x.rows() - counts[own.implied];
  };
  bin_columns<closed_end::upper>(x, classes, policy, inner, keep);
  std::erase_if(all, [](const feature_bins& each) { return each.stored < 0; });
  return all;
}

}  // namespace multilabel::detail
