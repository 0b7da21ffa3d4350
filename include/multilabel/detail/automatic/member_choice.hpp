#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <multilabel/detail/automatic/omission.hpp>
#include <multilabel/learners/kernel_ridge_options.hpp>
#include <multilabel/transform/scalers.hpp>
#include <multilabel/trees/forest.hpp>

/// Which members suit a table, by its shape alone. The limits keep a fit within minutes on one core.
namespace multilabel::detail {

/// All that the choice looks at.
struct table_shape {
  Index rows = 0;
  /// With one for each category.
  Index columns = 0;
  Index labels = 0;
  double stored_cells = 0;
  bool is_sparse = false;
  bool has_text = false;
  bool has_unknown = false;

  template <class = void>
  static table_shape of(const feature_view& x, const label_view& y) {
    Index columns = x.cols();
    for (Index j = 0; x.schema().has_names() && j < x.cols(); ++j) {
      if (const Index categories = std::ssize(x.schema().categories(j)); categories > 2) columns += categories - 1;
    }
    return {x.rows(), columns, y.cols(), data_of(x).stored, x.is_sparse(), x.schema().has_text(), y.has_unknown()};
  }

  /// The option `landmarks` of the kernel chain. Beside the trees, it can do with fewer than it takes alone.
  [[nodiscard]] int landmarks() const {
    const int exact = kernel_ridge_options{}.landmarks;
    if (rows <= exact) return exact;
    // A fit takes about rows × landmarks² steps. This many keep those at half of the largest exact fit's.
    const double same_time = exact * std::sqrt(exact / (2.0 * static_cast<double>(rows)));
    return static_cast<int>(std::max(500.0, std::min(25 * std::sqrt(area(columns, labels)), same_time)));
  }
};

/// Whether the middle half of some column's cells spans less than a hundredth of its range. Outliers, codes such as
/// -999 and long tails do that, and then scaling by the range leaves little of the column.
template <class = void>
bool has_squeezed_column(const feature_view& x, const label_view& y, const context& run) {
  training_signature(x, y, run);  // so that wrong input is refused as any member would refuse it
  const fitted_columns scaled = rank_scaler{}.fit(x, y, run);
  for (Index j = 0; j < scaled.output_schema().size(); ++j) {
    const rank_points curve = scaled.ranks(j);
    if (curve.to.empty()) continue;
    const auto quantile = [&](double share) {
      return curve.from[std::lower_bound(curve.to.begin(), curve.to.end() - 1, share) - curve.to.begin()];
    };
    const double middle = quantile(0.75) - quantile(0.25);
    if (middle > 0 && 100 * middle < curve.from.back() - curve.from.front()) return true;
  }
  return false;
}

/// The place of each member in `automatic_parts`, and in every list of the members.
struct member_place {
  static constexpr std::size_t kernel_chain = 0;
  static constexpr std::size_t boosting = 1;
  static constexpr std::size_t forest = 2;
  static constexpr std::size_t label_tree = 3;
  static constexpr std::size_t count = 4;
};

/// For each member, why it is left out.
using member_omissions = std::array<omission, member_place::count>;

/// `trees` are those of the forest, and `budget` is in bytes. A member may take a quarter of it, which leaves room for
/// the others and for the data.
template <class = void>
member_omissions choose_members(const table_shape& table, int trees, double budget) {
  constexpr Index most_labels = 1024;
  constexpr Index most_sparse_columns = 10'000;
  constexpr Index most_rows = 50'000;        // with more, boosting alone is as good
  constexpr double most_kernel_work = 3e10;  // rows × landmarks², for each label that has its own rows
  constexpr Index most_forest_labels = 256;  // fifteen projections tell too little of more
  const auto fits = [&](double bytes) { return bytes <= budget / 4; };
  const double cells = area(table.rows, table.labels);

  // Whatever rules out boosting rules out the whole blend. Of several reasons, the last is told.
  omission for_blend = omission::none;
  // Each booster keeps a float for every row and label. Few rows have up to ten boosters, and many rows have one.
  const Index boosted_rows = std::max<Index>(table.rows, std::min<Index>(10 * table.rows, 50'000));
  if (!fits(sizeof(float) * area(boosted_rows, table.labels))) for_blend = omission::memory;
  if (table.is_sparse && table.columns > most_sparse_columns) for_blend = omission::features;
  if (table.labels > most_labels) for_blend = omission::labels;
  if (table.has_text) for_blend = omission::text;
  if (for_blend != omission::none) return {for_blend, for_blend, for_blend, omission::none};
  if (table.rows > most_rows) return {omission::rows, omission::none, omission::rows, omission::not_needed};

  member_omissions chosen{omission::none, omission::none, omission::none, omission::not_needed};
  omission& for_kernel = chosen[member_place::kernel_chain];
  omission& for_forest = chosen[member_place::forest];
  const Index centres = std::min<Index>(table.rows, table.landmarks());
  if (!fits(16 * area(centres, centres) + 40 * cells + 24 * table.stored_cells)) for_kernel = omission::memory;
  if (table.has_unknown && cells * area(centres, centres) > most_kernel_work) for_kernel = omission::unknown_labels;
  if (!fits(forest_bytes({.trees = trees}, table.rows) + 12 * cells)) for_forest = omission::memory;
  if (table.labels > most_forest_labels) for_forest = omission::labels;
  return chosen;
}

}  // namespace multilabel::detail
