#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/columns/column_tallies.hpp>
#include <multilabel/transform/discretizers.hpp>

namespace multilabel::detail {

/// Which end of an interval belongs to it, and so where a value goes that equals a cut.
enum class closed_end : std::uint8_t { lower, upper };

/// The bins of one feature, numbered from 0: its categories, or the intervals between its cuts.
template <closed_end End>
struct column_bins {
  std::vector<double> cuts = {};
  /// How many there are. Missing cells go to one more, which has this number.
  Index bins = 0;
  bool is_nominal = false;

  [[nodiscard]] Index bin_of(double value) const {
    if (std::isnan(value)) return bins;
    return is_nominal ? static_cast<Index>(value) : cuts_below(value);
  }

  /// Calls `visit(bin, its tallies, its rows)` for each bin that holds some of the feature's sorted `tallies`.
  template <std::invocable<Index, std::span<const value_tally>, Index> Visit>
  void for_each_filled(std::span<const value_tally> tallies, const Visit& visit) const {
    for (Index first = 0, last = 0; first < std::ssize(tallies); first = last) {
      const Index bin = bin_of(tallies[first].value());
      Index rows = 0;
      for (; last < std::ssize(tallies) && !is_past(bin, tallies[last].value()); ++last) rows += tallies[last].count();
      visit(bin, tallies.subspan(first, last - first), rows);
    }
  }

 private:
  static bool is_below(double cut, double value) { return End == closed_end::lower ? cut <= value : cut < value; }

  [[nodiscard]] bool is_past(Index bin, double value) const {
    return is_nominal ? static_cast<Index>(value) > bin : bin < std::ssize(cuts) && is_below(cuts[bin], value);
  }

  /// A binary search with no branch to mispredict, unlike std::lower_bound.
  [[nodiscard]] Index cuts_below(double value) const {
    if (cuts.empty()) return 0;
    Index first = 0;
    for (Index size = std::ssize(cuts); size > 1; size -= size / 2) {
      first += static_cast<Index>(is_below(cuts[first + size / 2 - 1], value)) * (size / 2);
    }
    return first + static_cast<Index>(is_below(cuts[first], value));
  }
};

/// The cuts of feature `j` by a policy that may be a user's own.
template <class = void>
std::vector<double> checked_cuts(cut_function policy, std::span<const value_tally> tallies, const schema& features,
                                 Index j) {
  if (tallies.empty() || features.is_nominal(j)) return {};
  std::vector<double> cuts = policy(tallies);
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    if (!std::isfinite(cuts[k]) || (k > 0 && cuts[k] <= cuts[k - 1])) {
      fail<invalid_input>("discretizer: cut ", k, " of feature '", features.name(j), "' is ", cuts[k],
                          "; cuts must be finite and increasing");
    }
  }
  return cuts;
}

/// Fits the bins of each feature j of `x`, on several threads, and calls `visit(j, its bins, its tallies)`.
template <closed_end End>
void bin_columns(const feature_view& x, std::span<const int> classes, cut_function policy, const context& run,
                 function_ref<void(Index, column_bins<End>, std::span<const value_tally>)> visit) {
  const schema& features = x.schema();
  refuse_text(features);
  tally_columns(x, classes, run, [&](Index j, std::span<const value_tally> tallies) {
    column_bins<End> own{.cuts = checked_cuts(policy, tallies, features, j), .is_nominal = features.is_nominal(j)};
    own.bins = own.is_nominal ? std::ssize(features.categories(j)) : std::ssize(own.cuts) + 1;
    visit(j, std::move(own), tallies);
  });
}

}  // namespace multilabel::detail
