#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/aligned_vector.hpp>
#include <multilabel/detail/columns/one_hot.hpp>
#include <multilabel/detail/columns/used_columns.hpp>
#include <multilabel/detail/trees/decision_tree.hpp>
#include <multilabel/detail/trees/feature_bins.hpp>
#include <multilabel/detail/views/row_details.hpp>

/// The training features as trees are grown on them: a column of bins for each number and each category.
namespace multilabel::detail {

/// So many bins, and one more for missing cells, can be numbered by a byte.
inline constexpr Index most_tree_bins = 255;
/// Enough for few rows, or for a column that nearly always has one value.
inline constexpr Index few_tree_bins = 16;

/// Cuts for at most `bins` intervals of about equally many rows. The commonest value counts as one interval's worth at
/// most, or it would use up the others' share. A column that nearly always holds it gets few intervals.
template <class = void>
std::vector<double> tree_cuts(std::span<const value_tally> tallies, Index bins, Index rows) {
  std::vector<value_tally> capped(tallies.begin(), tallies.end());
  value_tally& commonest = *std::max_element(capped.begin(), capped.end(),
                                             [](const auto& a, const auto& b) { return a.count() < b.count(); });
  Index others = -commonest.count();
  for (const value_tally& tally : tallies) others += tally.count();
  if (10 * others < rows) bins = std::min(bins, few_tree_bins);
  commonest = {commonest.value(), 0, static_cast<int>(std::min<Index>(commonest.count(), others / bins + 1))};
  return equal_frequency_cuts(capped, bins);
}

/// The bins from `first` on, `size` of them, counted round from 255 to 0. Each side of a split is such a range.
struct bin_range {
  std::uint8_t first = 0;
  std::uint8_t size = 0;

  [[nodiscard]] bool has(std::uint8_t bin) const { return static_cast<std::uint8_t>(bin - first) < size; }
  [[nodiscard]] bin_range others() const {
    return {static_cast<std::uint8_t>(first + size), static_cast<std::uint8_t>(-size)};
  }
};

/// The bins up to `cut` go left. If those are all bins, it splits the known cells from the missing ones.
struct bin_split {
  /// Negative for no split.
  int column = -1;
  int cut = 0;
  bool missing_goes_right = false;
  float gain = 0;

  /// Rounding must not decide between splits of equal gain, for it differs between instruction sets.
  [[nodiscard]] bool is_beaten_by(float other) const { return other > gain * (1 + 1e-4F); }
};

/// A column has a byte for each row, or if most of its cells are 0, a list of the others.
struct binned_column : feature_bins {
  struct cell {
    int row;
    int bin;
  };

  tree_input input = {};
  /// The trees were grown with 0 for a missing cell, so in prediction it must go left as 0 does.
  bool hides_missing = false;
  /// Whether it has `cells` and not `bytes`.
  bool is_listed = false;
  aligned_vector<std::uint8_t> bytes = {};
  std::vector<cell> cells = {};

  [[nodiscard]] bin_range right_side(const bin_split& split) const {
    return {static_cast<std::uint8_t>(split.cut + 1),
            static_cast<std::uint8_t>(bins - 1 - split.cut + (split.missing_goes_right ? 1 : 0))};
  }

  /// The test of `split` on raw values. Its input is the column, until `keep_used_inputs` renumbers it.
  [[nodiscard]] tree_node node(const bin_split& split) const {
    return {.threshold = split.cut + 1 < bins ? cuts[split.cut] : std::numeric_limits<double>::infinity(),
            .input = split.column,
            .missing_goes_right = split.missing_goes_right && !hides_missing};
  }
};

/// Binned once, and then only read, by all trees and threads.
template <class = void>
class binned_columns {
 public:
  /// Byte columns are padded to whole packs.
  static constexpr Index padding = 32;

  /// Leaves out the columns in which fewer than `fewest_rows` differ from the rest. `weights` are the rows', or none.
  binned_columns(const feature_view& x, Index most_bins, Index fewest_rows, const context& run,
                 std::span<const double> weights = {})
      : used_(used_columns::of(x)), encoded_(used_.view(x)) {
    refuse_text(x.schema());
    const std::optional<one_hot_step> encoder = encode();
    const auto cuts = [&](std::span<const value_tally> tallies) { return tree_cuts(tallies, most_bins, x.rows()); };
    const std::vector<bool> is_rare = rare_columns(weights);
    for (feature_bins& bins : fit_bins(encoded_, std::vector<int>(x.rows()), cuts, run)) {
      if (bins.stored < fewest_rows) continue;
      binned_column& column = columns_.emplace_back(binned_column{std::move(bins)});
      const Index source = used_.original(encoder ? encoder->source(column.feature) : column.feature);
      const Index categories = std::ssize(x.schema().categories(source));
      column.input.feature = static_cast<int>(source);
      if (categories > 2) column.input.category = static_cast<int>(column.feature - first_columns_[source]);
      column.hides_missing = categories > most_categories_with_missing;
      const double zero = encoded_.is_sparse() ? background(encoded_)[column.feature] : 0;
      column.is_listed =
          is_rare[column.feature] && column.bins <= few_tree_bins && column.implied == column.bin_of(zero);
      bytes_ += sizeof(binned_column) + area(column.bins, sizeof(double)) +
                (column.is_listed ? area(column.stored, sizeof(binned_column::cell)) : area(padded_rows(), 1));
    }
    require_memory(run, bytes_, "the binned features", "use fewer rows or features");
    read(run);
  }

  [[nodiscard]] Index size() const { return std::ssize(columns_); }
  [[nodiscard]] Index rows() const { return encoded_.rows(); }
  [[nodiscard]] Index padded_rows() const { return round_up(rows(), padding); }
  [[nodiscard]] double bytes() const { return bytes_; }
  const binned_column& operator[](Index c) const { return columns_[c]; }
  /// The view that the `feature` of a column is a place in.
  [[nodiscard]] const feature_view& encoded() const { return encoded_; }

  /// How many columns a search of splits draws: ⌈2√d⌉ of the d columns, or all.
  [[nodiscard]] Index usual_draw() const {
    return std::min(size(), static_cast<Index>(std::ceil(2 * std::sqrt(static_cast<double>(size())))));
  }

  /// The inputs that `trees` test, which are renumbered to match. `gains` has the sum for each column.
  [[nodiscard]] tree_inputs keep_used_inputs(std::span<decision_tree* const> trees,
                                             std::span<const double> gains) const {
    std::vector<int> places(size(), -1);
    for (const decision_tree* tree : trees) {
      for (const tree_node& node : tree->nodes) places[node.input] = 0;
    }
    tree_inputs inputs;
    for (Index c = 0; c < size(); ++c) {
      if (places[c] < 0) continue;
      places[c] = static_cast<int>(inputs.size());
      inputs.list.emplace_back(columns_[c].input).gain = gains[c];
    }
    for (decision_tree* tree : trees) {
      for (tree_node& node : tree->nodes) node.input = places[node.input];
    }
    return inputs;
  }

 private:
  /// With more, a missing cell would fill too many columns. It is then in no category.
  static constexpr int most_categories_with_missing = 16;

  /// Gives each category its own column of `encoded_`. Two categories need only one.
  std::optional<one_hot_step> encode() {
    if (!has_nominal(encoded_.schema())) return std::nullopt;
    std::vector<int> widths;
    Index width = 0;
    for (Index j = 0; j < encoded_.cols(); ++j) {
      const auto categories = static_cast<int>(encoded_.schema().categories(j).size());
      first_columns_.push_back(width);
      width += widths.emplace_back(categories > 2 ? categories : 1);
    }
    const auto step = std::make_shared<const one_hot_step>(std::move(widths), most_categories_with_missing);
    encoded_ = access::make<feature_view>(one_hot_step::encoded(data_of(encoded_), step, schema(width)));
    return *step;
  }

  /// Whether each encoded column is 0 in three quarters of the rows. The forest's draws depend on it, so it is alike
  /// for dense and sparse features, and for weights and repeated rows.
  [[nodiscard]] std::vector<bool> rare_columns(std::span<const double> weights) const {
    const std::span<const double> unstored = background(encoded_);
    std::vector<double> sums(encoded_.cols());
    double total = 0;
    row_reader reader(encoded_);
    for (Index i = 0; i < rows(); ++i) {
      const double weight = weight_at(weights, i);
      total += weight;
      reader.stored(i).for_each(
          [&](Index j, double value) { sums[j] += value == (unstored.empty() ? 0 : unstored[j]) ? 0 : weight; });
    }
    std::vector<bool> is_rare(sums.size());
    for (std::size_t j = 0; j < sums.size(); ++j) is_rare[j] = 4 * sums[j] < total;
    return is_rare;
  }

  /// Fills the `bytes` or the `cells` of each column.
  void read(const context& run) {
    std::vector<binned_column*> column_of(encoded_.cols());
    for (binned_column& column : columns_) {
      column_of[column.feature] = &column;
      if (column.is_listed) {
        column.cells.reserve(column.stored);
      } else {
        column.bytes.assign(padded_rows(), static_cast<std::uint8_t>(column.implied));
        column.implied = column.slots();  // the last bin, so that each bin is its own slot
      }
    }
    row_reader reader(encoded_);
    for (int i = 0; i < rows(); ++i) {
      if (i % 4096 == 0) check_stop(run);
      reader.stored(i).for_each([&](Index j, double value) {
        if (column_of[j] == nullptr) return;
        binned_column& column = *column_of[j];
        const Index bin = column.bin_of(value);
        if (!column.is_listed) {
          column.bytes[i] = static_cast<std::uint8_t>(bin);
        } else if (bin != column.implied) {
          column.cells.push_back({i, static_cast<int>(bin)});
        }
      });
    }
  }

  used_columns used_;
  feature_view encoded_;
  std::vector<Index> first_columns_;  // of each feature in `encoded_`, if there are categories
  std::vector<binned_column> columns_;
  double bytes_ = 0;
};

}  // namespace multilabel::detail
