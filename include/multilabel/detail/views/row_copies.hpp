#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/feature_view.hpp>
#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/views/repeat_evidence.hpp>
#include <multilabel/detail/views/row_groups.hpp>

/// Tells copies of a row from rows that are equal by nature. A held-out row stands in for a new one. New rows will have
/// no copy among the training rows, so copies must be held out together. In a table of a few categories new rows do
/// equal training rows, so there each row must be held out alone.
namespace multilabel::detail {

/// What is known of a table in which some rows are equal; see repeat_evidence.hpp.
struct repeat_evidence {
  double excess_over_chance = 0;
  double unanimous_share = 0;
  bool has_favoured_size = false;
  bool are_detailed = false;
  /// Rows for each distinct one.
  double mean_size = 0;

  /// Copying seldom makes more rows of one than this, whereas a category may well have more.
  static constexpr double small_size = 4;

  [[nodiscard]] bool shows_copies() const {
    if (unanimous_share < 0.5) return false;
    if (has_favoured_size && mean_size <= small_size) return excess_over_chance >= 2;
    return are_detailed && excess_over_chance >= 3;
  }

  /// Whether the figures are well away from those at which the verdict turns.
  [[nodiscard]] bool is_clear() const {
    if (shows_copies()) {
      return are_detailed && excess_over_chance >= 20 && unanimous_share >= 0.9 && mean_size <= small_size;
    }
    return !has_favoured_size && (excess_over_chance < 3 || unanimous_share < 0.25);
  }
};

/// The rows that must be held out together: those with equal features if they are copies, and else each row alone.
/// It warns if many rows repeat and the evidence is unclear.
template <class = void>
row_groups find_copies(const feature_view& x, const label_view& y, const context& run) {
  constexpr Index fewest_groups = 10;   // among fewer, chance explains any repeat
  constexpr double few_repeats = 0.01;  // of the rows: too few to sway what is tuned
  constexpr double many_repeats = 0.1;  // of the rows: a wrong verdict would tell in the results

  constexpr Index bytes_per_row = 64;  // its hashes, and its place in the groups of each
  const auto require = [&](double more) {
    require_memory(run, area(x.rows(), bytes_per_row) + more, "finding copies among the rows", "use fewer rows");
  };
  require(0);
  std::vector<std::uint64_t> hashes = row_hashes(x, x.cols());
  row_groups equal = row_groups::by_key(hashes);
  const double repeated = static_cast<double>(equal.repeats()) / static_cast<double>(std::max<Index>(1, x.rows()));
  if (equal.size() < fewest_groups || repeated < few_repeats) return row_groups(x.rows());

  require(area(x.cols(), 32));
  const double excess = excess_over_chance(x, hashes, equal);
  for (Index i = 0; i < y.rows(); ++i) {
    for (const int label : y.relevant(i)) hashes[i] = derive_seed(hashes[i], label);
  }
  const row_groups equal_with_labels = row_groups::by_key(hashes);
  const repeat_evidence evidence{.excess_over_chance = excess,
                                 .unanimous_share = unanimous_share(equal, equal_with_labels),
                                 .has_favoured_size = has_favoured_size(equal_with_labels),
                                 .are_detailed = are_detailed(x, equal),
                                 .mean_size = 1 / (1 - repeated)};
  const bool are_copies = evidence.shows_copies();
  if (!evidence.is_clear() && repeated >= many_repeats) {
    warn_about(run, "copies", "many training rows are equal, and it is unclear whether they are copies or equal by ",
               are_copies ? "nature; they are taken for copies, and held out together"
                          : "nature; they are taken as equal by nature, and held out one by one",
               "; if they are copies, remove them");
  }
  return are_copies ? equal : row_groups(x.rows());
}

}  // namespace multilabel::detail
