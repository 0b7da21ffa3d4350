#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/trees/bin_sums.hpp>
#include <multilabel/detail/trees/binned_columns.hpp>

namespace multilabel::detail {

/// What one tree of boosting is grown on. Sums and limits are in the fixed point of the tiles.
struct tree_task {
  /// The rows that choose the splits, and a tile for every row: seven labels, and a count.
  std::span<const int> rows = {};
  const gradient_tile* tiles = nullptr;
  std::span<const int> columns = {};
  float penalty = 0;
  std::int32_t least_count = 0;
  /// Tries one random cut for each column and node, not all of them.
  bool has_random_cuts = false;
  std::uint64_t seed = 0;
};

/// Grows shallow trees level by level. A node's score is the sum of G² / (H + penalty) over the labels of the tiles,
/// and it takes the split that raises that most.
///
/// When a leaf is split, its larger part keeps its number and its histogram, and the smaller gets new ones. So only the
/// rows of new leaves are summed, and the rest follows by subtraction.
template <class = void>
class tree_grower {
 public:
  /// About how much memory it takes for trees on `drawn` columns.
  static double bytes(const binned_columns<>& table, Index drawn, Index depth) {
    double slots = 0;
    for (Index c = 0; c < table.size(); ++c) slots += static_cast<double>(table[c].slots() + 1);
    const double share = static_cast<double>(drawn) / static_cast<double>(std::max<Index>(1, table.size()));
    return share * slots * area(Index{1} << (depth - 1), sizeof(gradient_tile)) + area(table.rows(), 12);
  }

  tree_grower(const binned_columns<>& table, Index depth)
      : table_(&table),
        depth_(depth),
        histograms_per_column_(Index{1} << (depth - 1)),
        leaf_of_(table.padded_rows()),
        is_searched_(table.rows()),
        expanded_(table.padded_rows()) {}

  /// Appends the gain of each node to `gains`.
  decision_tree grow(const tree_task& task, std::vector<float>& gains, const context& run) {
    start(task);
    decision_tree tree;
    for (Index level = 0; level < depth_ && first_new_ < std::ssize(leaves_); ++level) {
      list_new_rows(task);
      const std::vector<bin_split> splits = search(task, run);
      first_new_ = std::ssize(leaves_);
      for (int leaf = 0; leaf < std::ssize(splits); ++leaf) {
        leaves_[leaf].is_open = splits[leaf].column >= 0;
        if (!leaves_[leaf].is_open) continue;
        gains.push_back(splits[leaf].gain);
        divide(leaf, splits[leaf], task, tree);
      }
    }
    return tree;
  }

  /// The leaf of every row in the last tree, also of those that did not choose its splits.
  [[nodiscard]] const std::uint8_t* leaf_of() const { return leaf_of_.data(); }

 private:
  struct leaf_state {
    gradient_tile total = {};
    /// The node above it, or -1.
    int parent = -1;
    /// The leaf that it was split off from.
    int source = -1;
    /// It came of the last level's splits, and so may be split again.
    bool is_open = true;
  };

  /// A row of a new leaf, with that leaf; for a listed column, with the place in its histograms.
  struct placed_row {
    int row;
    int place;
  };

  /// Puts all rows in one leaf, and lays out the histograms of the task's columns.
  void start(const tree_task& task) {
    std::fill(leaf_of_.begin(), leaf_of_.end(), 0);
    leaves_.assign(1, {});
    first_new_ = 0;
    firsts_.assign(1, 0);
    bool has_listed = false;
    for (const int c : task.columns) {
      firsts_.push_back(firsts_.back() + ((*table_)[c].slots() + 1) * histograms_per_column_);
      has_listed = has_listed || (*table_)[c].is_listed;
    }
    if (std::ssize(sums_) < firsts_.back()) {
      sums_ = std::vector<gradient_tile>();                // never two at once
      sums_.resize(firsts_.back() + firsts_.back() / 16);  // room for a later tree whose columns have more bins
    }
    if (has_listed) {
      std::fill(is_searched_.begin(), is_searched_.end(), 0);
      for (const int i : task.rows) is_searched_[i] = 1;
    }
    simd::fastest().run<std::int32_t>([rows = task.rows, tiles = task.tiles, root = leaves_.data()]<class Pack>(Pack) {
      tile_packs<Pack> total;
      for (const int i : rows) total += tiles[i];
      total.store(root->total);
    });
  }

  /// The searched rows in the leaves that the last level added, which alone must be summed.
  void list_new_rows(const tree_task& task) {
    new_rows_.resize(task.rows.size());
    placed_row* end = new_rows_.data();
    const std::uint8_t* const leaf_of = leaf_of_.data();
    const Index first_new = first_new_;
    for (const int i : task.rows) {
      *end = {i, leaf_of[i]};
      end += leaf_of[i] >= first_new ? 1 : 0;
    }
    new_count_ = end - new_rows_.data();
  }

  /// The best split of each leaf, whose `column` is a place among those of the task.
  std::vector<bin_split> search(const tree_task& task, const context& run) {
    constexpr Index columns_per_step = 4;
    const Index leaves = std::ssize(leaves_);
    const loop shape{.count = std::ssize(task.columns),
                     .work = area(std::ssize(task.columns), new_count_ + 50 * leaves)};
    const Index steps = groups_of(shape.count, columns_per_step);
    std::vector<bin_split> best(std::max<Index>(1, steps) * leaves, {.gain = least_gain * task.penalty});
    parallel_ranges(run, shape, columns_per_step, [&](Index begin, Index end, const worker& self) {
      simd(self.run.instructions)
          .run<std::int32_t>([&, own = &best[begin / columns_per_step * leaves]]<class Pack>(Pack) {
            for (Index k = begin; k < end; ++k) {
              update_histograms<Pack>(task, k);
              for (Index leaf = 0; leaf < leaves; ++leaf) scan<Pack>(task, k, leaf, own[leaf]);
            }
          });
    });
    for (Index k = leaves; k < std::ssize(best); ++k) {
      if (best[k % leaves].is_beaten_by(best[k].gain)) best[k % leaves] = best[k];
    }
    best.resize(leaves);
    return best;
  }

  /// The sums of `leaf` in the `k`-th column of the task: its slots, then its implied bin.
  gradient_tile* histogram(Index k, Index leaf) {
    return sums_.data() + firsts_[k] + leaf * ((firsts_[k + 1] - firsts_[k]) >> (depth_ - 1));
  }

  /// Sums the new leaves in the `k`-th column, and subtracts each from the leaf that it was split off from.
  template <a_pack Pack>
  MULTILABEL_KERNEL void update_histograms(const tree_task& task, Index k) {
    using sums = tile_packs<Pack>;
    const binned_column& column = (*table_)[task.columns[k]];
    const Index size = column.slots() + 1;
    gradient_tile* const all = histogram(k, 0);
    const gradient_tile* const tiles = task.tiles;
    for (Index s = first_new_ * size, end = std::ssize(leaves_) * size; s < end; ++s) sums{}.store(all[s]);
    if (column.is_listed) {
      add_listed<Pack>(column, tiles, all);
    } else {
      const std::uint8_t* const bins = column.bytes.data();
      for (const auto [i, leaf] : std::span(new_rows_).first(new_count_)) {
        sums::loaded(tiles[i]).add_to(all[leaf * size + bins[i]]);
      }
    }
    for (Index leaf = first_new_; leaf < std::ssize(leaves_); ++leaf) {
      gradient_tile* const own = all + leaf * size;
      if (column.is_listed) (sums::loaded(leaves_[leaf].total) - stored_sums<sums>(column, own)).store(own[size - 1]);
      if (leaf == 0) continue;
      gradient_tile* const source = all + leaves_[leaf].source * size;
      for (Index s = 0; s < size; ++s) (sums::loaded(source[s]) - sums::loaded(own[s])).store(source[s]);
    }
  }

  /// The cells of new leaves are picked out first, a block at a time, which takes no branch.
  template <a_pack Pack>
  MULTILABEL_KERNEL void add_listed(const binned_column& column, const gradient_tile* tiles, gradient_tile* all) const {
    constexpr Index block = 256;
    std::array<placed_row, block> picked;  // NOLINT(*-member-init)
    const auto size = static_cast<int>(column.slots() + 1);
    const auto implied = static_cast<int>(column.implied);
    const Index first_new = first_new_;
    for (Index begin = 0; begin < std::ssize(column.cells); begin += block) {
      Index count = 0;
      for (const auto [i, bin] :
           std::span(column.cells).subspan(begin, std::min(block, std::ssize(column.cells) - begin))) {
        picked[count] = {i, leaf_of_[i] * size + bin - (bin > implied ? 1 : 0)};
        count += is_searched_[i] & static_cast<int>(leaf_of_[i] >= first_new);
      }
      for (Index k = 0; k < count; ++k) tile_packs<Pack>::loaded(tiles[picked[k].row]).add_to(all[picked[k].place]);
    }
  }

  /// Replaces `best` by each split of `leaf` in the `k`-th column that beats it.
  template <a_pack Pack>
  MULTILABEL_KERNEL void scan(const tree_task& task, Index k, Index leaf, bin_split& best) {
    using sums = tile_packs<Pack>;
    const sums total = sums::loaded(leaves_[leaf].total);
    const std::int32_t fewest = task.least_count;
    const std::int32_t most = total.count() - fewest;
    if (!leaves_[leaf].is_open || most < fewest) return;
    const binned_column& column = (*table_)[task.columns[k]];
    const gradient_tile* const slots = histogram(k, leaf);
    const bin_sums bins(column, slots, slots[column.slots()]);
    const filled_bins filled = bins.filled();
    if (filled.choices() == 0) return;

    const float penalty = task.penalty;
    const float unsplit = score(total, sums{}, penalty);
    bin_split found = best;
    const auto consider = [&](Index cut, const sums& left, bool missing_goes_right) {
      if (left.count() < fewest || left.count() > most) return;
      const float gain = score(left, total - left, penalty) - unsplit;
      if (!found.is_beaten_by(gain)) return;
      found = {static_cast<int>(k), static_cast<int>(cut < filled.high ? cut : column.bins - 1), missing_goes_right,
               gain};
    };
    Index first = filled.low;
    Index end = filled.low + filled.choices();
    if (task.has_random_cuts) {
      first += random_stream(derive_seed(task.seed, (k * depth_ * 256) + std::ssize(leaves_) * 256 + leaf))
                   .below(end - first);
      end = first + 1;
    }
    bins.for_each_split<sums>(filled.low, end, [&](Index cut, const sums& left) {
      if (cut < first) return;
      consider(cut, left, true);
      if (filled.has_missing) consider(cut, left + sums::loaded(bins.missing()), false);
    });
    best = found;
  }

  /// The scores of two sides together, with one division.
  template <a_pack Pack>
  MULTILABEL_KERNEL static float score(const tile_packs<Pack>& a, const tile_packs<Pack>& b, float penalty) {
    constexpr Index half = tile_packs<Pack>::half;
    const auto part = [&](Index p) {
      const auto h_a = a.floats(half + p) + penalty;
      const auto h_b = b.floats(half + p) + penalty;
      return (a.floats(p) * a.floats(p) * h_b + b.floats(p) * b.floats(p) * h_a) / (h_a * h_b);
    };
    if constexpr (half == 1) {
      return sum_of_lanes(part(0));
    } else {
      return sum_of_lanes(part(0) + part(1));
    }
  }

  /// Puts a node in the place of `leaf`, and moves the rows of its smaller side to a new leaf.
  void divide(int leaf, bin_split split, const tree_task& task, decision_tree& tree) {
    const gradient_tile* const slots = histogram(split.column, leaf);
    split.column = task.columns[split.column];
    const binned_column& column = (*table_)[split.column];
    const bin_sums bins(column, slots, slots[column.slots()]);
    gradient_tile left = split.missing_goes_right ? gradient_tile{} : bins.missing();
    for (Index bin = 0; bin <= split.cut; ++bin) left += bins[bin];
    const gradient_tile right = leaves_[leaf].total - left;
    const bool keeps_right = right.h[last_lane] > left.h[last_lane];
    if (bins.missing().h[last_lane] == 0) split.missing_goes_right = keeps_right;

    const auto node = static_cast<int>(tree.nodes.size());
    const auto added = static_cast<int>(leaves_.size());
    if (const int parent = leaves_[leaf].parent; parent >= 0) {
      (tree.nodes[parent].left == ~leaf ? tree.nodes[parent].left : tree.nodes[parent].right) = node;
    }
    tree.nodes.push_back(column.node(split));
    tree.nodes.back().left = ~(keeps_right ? added : leaf);
    tree.nodes.back().right = ~(keeps_right ? leaf : added);
    leaves_[leaf] = {.total = keeps_right ? right : left, .parent = node};
    leaves_.push_back({.total = keeps_right ? left : right, .parent = node, .source = leaf});
    move_rows(leaf, added, column, keeps_right ? column.right_side(split).others() : column.right_side(split));
  }

  /// Moves the rows of leaf `from` whose bins are in `side` to leaf `to`. The bytes wrap round, so one comparison tests
  /// for a range, or for equality.
  void move_rows(int from, int to, const binned_column& column, bin_range side) {
    if (column.is_listed) {
      std::fill(expanded_.begin(), expanded_.end(), column.implied);
      for (const auto [i, bin] : column.cells) expanded_[i] = static_cast<std::uint8_t>(bin);
    }
    simd::fastest().run<std::uint8_t>([=, bins = (column.is_listed ? expanded_ : column.bytes).data(),
                                       leaves = leaf_of_.data(), rows = std::ssize(leaf_of_)]<class Pack>(Pack) {
      const auto all = [](int value) { return Pack{} + static_cast<std::uint8_t>(value); };
      const std::array constants{all(side.first), all(side.size), all(from), all(to), all(1)};
      const auto& [first, size, source, target, one] = constants;
      for (Index i = 0; i < rows; i += Pack::size) {
        const auto leaf = load_as<Pack>(leaves + i);
        const Pack moved = if_less(leaf - source, one, target, leaf);
        store(leaves + i, if_less(load_as<Pack>(bins + i) - first, size, moved, leaf));
      }
    });
  }

  /// A gain below this share of the penalty is rounding error.
  static constexpr float least_gain = 1e-6F;

  const binned_columns<>* table_;
  Index depth_;
  Index histograms_per_column_;
  aligned_vector<std::uint8_t> leaf_of_;
  std::vector<std::uint8_t> is_searched_;
  aligned_vector<std::uint8_t> expanded_;  // a listed column as bytes
  std::vector<leaf_state> leaves_;
  Index first_new_ = 0;  // the first leaf that the last level added
  std::vector<placed_row> new_rows_;
  Index new_count_ = 0;
  std::vector<Index> firsts_;  // of each column's histograms in `sums_`
  std::vector<gradient_tile> sums_;
};

}  // namespace multilabel::detail
