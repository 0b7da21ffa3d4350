#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/trees/bin_sums.hpp>
#include <multilabel/detail/trees/fitted_forest.hpp>
#include <multilabel/detail/trees/listed_histogram.hpp>

namespace multilabel::detail {

/// Grows extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) until the rows of each leaf share their labels
/// or their bins. A node draws columns that vary among its rows, gives each one random cut, and takes the one with the
/// greatest ‖S_left - S m_left / m‖² m / (m_left m_right), where S sums the rows' targets and m counts the rows.
template <class = void>
class random_tree_grower {
 public:
  static double bytes(const forest_rows<>& data) {
    return area(data.y.rows(), sizeof(gradient_tile) + 32) + area(data.listed.slots() + data.y.cols(), 80);
  }

  random_tree_grower(const forest_rows<>& data, simd level)
      : data_(&data),
        level_(level),
        tiles_(data.y.rows() + 1),
        histogram_(data),
        byte_columns_(data.byte_columns),
        bins_(data.y.rows()),
        expanded_(data.y.rows()),
        spare_(data.y.rows()) {}

  /// Appends the gain of each node to `gains`.
  forest_tree grow(std::vector<int> rows, std::uint64_t seed, std::vector<float>& gains) {
    rows_ = std::move(rows);
    random_stream random(seed);
    data_->write_targets(rows_, random, tiles_.data());
    node_state root{.end = static_cast<int>(rows_.size()), .seed = random.next()};
    for (const int i : rows_) root.total += tiles_[i];
    shape_ = {};
    leaf_starts_.clear();
    // The larger side of a split goes on with its parent's histogram, and the smaller waits for its own.
    for (std::vector<node_state> waiting{root}; !waiting.empty();) {
      node_state node = waiting.back();
      waiting.pop_back();
      if (!is_pure(node)) histogram_.assign(rows_of(node), tiles_.data());
      while (!is_pure(node)) {
        const choice best = level_.run<std::int32_t>([&]<class Pack>(Pack) { return choose<Pack>(node); });
        if (best.split.column < 0) break;
        gains.push_back(best.split.gain / static_cast<float>(root.total.h[last_lane]));
        waiting.push_back(divide(node, best));
        histogram_.remove(rows_of(waiting.back()), tiles_.data());
      }
      attach(node, ~node.begin);
      leaf_starts_.push_back(node.begin);
    }
    return with_leaves();
  }

 private:
  struct node_state {
    gradient_tile total = {};
    /// Its part of `rows_`.
    int begin = 0;
    int end = 0;
    int parent = -1;
    bool is_right = false;
    /// Each node has its own, so that no draw depends on the order of the work.
    std::uint64_t seed = 0;
  };

  /// The best split of a node so far, with the sums of its left side.
  struct choice {
    gradient_tile left = {};
    bin_split split = {.gain = -1};
    bool has_missing = false;
    /// The column's place among the listed ones, or -1.
    int listed = -1;
  };

  [[nodiscard]] std::span<int> rows_of(const node_state& node) {
    return std::span(rows_).subspan(node.begin, node.end - node.begin);
  }

  bool is_pure(const node_state& node) {
    const std::span<const int> rows = rows_of(node);
    return std::all_of(rows.begin(), rows.end(),
                       [&](int i) { return data_->alike.group_of(i) == data_->alike.group_of(rows[0]); });
  }

  /// Below `count`, from 24 bits of `bits`, which are used up. No division, and no bias that matters.
  static Index take_below(std::uint64_t& bits, Index count) {
    const auto drawn = static_cast<Index>(((bits & 0xffffffU) * static_cast<std::uint64_t>(count)) >> 24U);
    bits >>= 24U;
    return drawn;
  }

  /// One of the `filled.choices()`. The last parts the known cells from the missing ones, if there are any; at any
  /// other cut those go to a random side.
  static bin_split random_split(int c, const binned_column& column, const filled_bins& filled, std::uint64_t bits) {
    const int cut = filled.low + static_cast<int>(take_below(bits, filled.choices()));
    if (cut == filled.high) return {c, static_cast<int>(column.bins) - 1, true};
    return {c, cut, bits % 2 == 0};
  }

  /// The best of the random splits of `node`; its column is negative if none varies.
  template <a_pack Pack>
  MULTILABEL_KERNEL choice choose(const node_state& node) {
    const std::span<const int> rows = rows_of(node);
    const auto total = tile_packs<Pack>::loaded(node.total);
    random_stream random(node.seed);
    choice best;
    // All splits of two rows are equally good.
    Index wanted = rows.size() == 2 ? 1 : data_->table.usual_draw();
    const auto consider = [&](bin_split split, const tile_packs<Pack>& left, bool has_missing, int listed) {
      --wanted;
      split.gain = gain(left, total);
      // Near 0 a gain is all rounding, which the relative margin of `is_beaten_by` does not cover.
      if (!best.split.is_beaten_by(split.gain - 1e-9F * static_cast<float>(total.count()))) return;
      best.split = split;
      best.has_missing = has_missing;
      best.listed = listed;
      left.store(best.left);
    };
    // Drawn columns move out of the way: byte columns to the end of their list, and listed ones to the front of theirs.
    Index bytes_left = std::ssize(byte_columns_);
    Index listed_drawn = 0;
    swaps_.resize(byte_columns_.size());
    while (wanted > 0) {
      const std::span<int> listed = histogram_.candidates().subspan(listed_drawn);
      if (bytes_left + std::ssize(listed) == 0) break;
      std::uint64_t bits = random.next();
      if (const Index k = take_below(bits, bytes_left + std::ssize(listed)); k < bytes_left) {
        swaps_[--bytes_left] = static_cast<int>(k);
        std::swap(byte_columns_[k], byte_columns_[bytes_left]);
        try_bytes<Pack>(byte_columns_[bytes_left], rows, bits, consider);
      } else if (try_listed<Pack>(listed[k - bytes_left], total, bits, consider)) {
        std::swap(listed[k - bytes_left], listed[0]);
        ++listed_drawn;
      } else {
        histogram_.drop(listed_drawn + k - bytes_left);
      }
    }
    // Undoes the swaps, so that no tree depends on those that this thread grew before it.
    for (Index k = bytes_left; k < std::ssize(byte_columns_); ++k) {
      std::swap(byte_columns_[k], byte_columns_[swaps_[k]]);
    }
    return best;
  }

  /// Passes a random split of byte column `c` to `consider`, unless the column does not vary among `rows`.
  template <a_pack Pack, class Consider>
  MULTILABEL_KERNEL void try_bytes(int c, std::span<const int> rows, std::uint64_t bits, const Consider& consider) {
    const binned_column& column = data_->table[c];
    const std::uint8_t* const bytes = column.bytes.data();
    const auto missing = static_cast<int>(column.bins);
    int low = missing;
    int top = 0;
    for (const int i : rows) {
      low = std::min<int>(low, bytes[i]);
      top = std::max<int>(top, bytes[i]);
    }
    if (low == top) return;
    filled_bins filled{low, top, top == missing};
    if (filled.has_missing) {
      filled.high = low;
      for (const int i : rows) filled.high = std::max(filled.high, bytes[i] * static_cast<int>(bytes[i] != missing));
    }
    const bin_split split = random_split(c, column, filled, bits);
    const bin_range left_side = column.right_side(split).others();
    // The rows of the other side add the last tile, which is zero: there is no branch to mispredict.
    const gradient_tile* const zero = &tiles_.back();
    const Index last = std::ssize(tiles_) - 1;
    tile_packs<Pack> left;
    for (const int i : rows) left += zero[(i - last) & -static_cast<Index>(left_side.has(bytes[i]))];
    consider(split, left, filled.has_missing, -1);
  }

  /// The same for listed column `k`, from the histogram. False if it does not vary.
  template <a_pack Pack, class Consider>
  MULTILABEL_KERNEL bool try_listed(int k, const tile_packs<Pack>& total, std::uint64_t bits,
                                    const Consider& consider) {
    using sums = tile_packs<Pack>;
    const feature_bins& column = data_->listed.features()[k];
    const sums stored = stored_sums<sums>(column, histogram_.slots(k));
    if (stored.count() == 0) return false;
    gradient_tile implied;
    (total - stored).store(implied);
    const bin_sums bins(column, histogram_.slots(k), implied);
    const filled_bins filled = bins.filled();
    if (filled.choices() == 0) return false;
    const int c = data_->listed_columns[k];
    const bin_split split = random_split(c, data_->table[c], filled, bits);
    sums left;
    bins.for_each_split<sums>(filled.low, split.cut + 1, [&](Index /*cut*/, const sums& below) { left = below; });
    if (!split.missing_goes_right) left += bins.missing();
    consider(split, left, filled.has_missing, k);
    return true;
  }

  template <a_pack Pack>
  MULTILABEL_KERNEL static float gain(const tile_packs<Pack>& left, const tile_packs<Pack>& total) {
    const float share = static_cast<float>(left.count()) / static_cast<float>(total.count());
    pack<float, Pack::size> squares{};
#pragma GCC unroll 4
    for (Index p = 0; p < 2 * tile_packs<Pack>::half; ++p) {
      const auto excess = left.floats(p) - total.floats(p) * share;
      squares += excess * excess;
    }
    return sum_of_lanes(squares) / (share * static_cast<float>(total.count() - left.count()));
  }

  /// Writes the bins of `rows` to `bins_`. For a listed column it walks the column's cells or the rows', whichever are
  /// fewer.
  void read_bins(const choice& best, std::span<const int> rows) {
    const binned_column& column = data_->table[best.split.column];
    if (!column.is_listed) {
      for (std::size_t k = 0; k < rows.size(); ++k) bins_[k] = column.bytes[rows[k]];
    } else if (static_cast<double>(column.cells.size()) >
               data_->listed.cells_per_row() * static_cast<double>(rows.size())) {
      for (std::size_t k = 0; k < rows.size(); ++k)
        bins_[k] = static_cast<std::uint8_t>(data_->listed.bin(rows[k], best.listed));
    } else {
      for (const int i : rows) expanded_[i] = static_cast<std::uint8_t>(column.implied);
      for (const auto [i, bin] : column.cells) expanded_[i] = static_cast<std::uint8_t>(bin);
      for (std::size_t k = 0; k < rows.size(); ++k) bins_[k] = expanded_[rows[k]];
    }
  }

  void attach(const node_state& node, int child) {
    if (node.parent >= 0) (node.is_right ? shape_.nodes[node.parent].right : shape_.nodes[node.parent].left) = child;
  }

  /// Splits `node`, which becomes its larger side, and returns the smaller.
  node_state divide(node_state& node, choice best) {
    const binned_column& column = data_->table[best.split.column];
    const std::span<int> rows = rows_of(node);
    read_bins(best, rows);
    const bin_range right_side = column.right_side(best.split);
    std::size_t right_count = 0;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      rows[k - right_count] = spare_[right_count] = rows[k];
      right_count += right_side.has(bins_[k]) ? 1 : 0;
    }
    std::copy_n(spare_.begin(), right_count, rows.last(right_count).begin());

    const auto place = static_cast<int>(shape_.nodes.size());
    const int middle = node.end - static_cast<int>(right_count);
    node_state left{best.left, node.begin, middle, place, false, derive_seed(node.seed, 0)};
    node_state right{node.total - best.left, middle, node.end, place, true, derive_seed(node.seed, 1)};
    const bool is_right_larger = right.total.h[last_lane] > left.total.h[last_lane];
    if (!best.has_missing) best.split.missing_goes_right = is_right_larger;
    attach(node, place);
    shape_.nodes.push_back(column.node(best.split));
    node = is_right_larger ? right : left;
    return is_right_larger ? left : right;
  }

  /// Until now a leaf was known by its first place in `rows_`. This numbers the leaves, and lists their label sets.
  forest_tree with_leaves() {
    std::fill_n(spare_.begin(), rows_.size(), -1);
    for (const int begin : leaf_starts_) spare_[begin] = 0;
    forest_tree tree;
    tree.entries.reserve(leaf_starts_.size());
    const auto set_of = [&](int i) { return static_cast<int>(data_->alike.group_of(i)); };
    for (std::size_t begin = 0, end = 0; begin < rows_.size(); begin = end) {
      spare_[begin] = static_cast<int>(tree.leaf_sizes.size());
      for (++end; end < rows_.size() && spare_[end] < 0;) ++end;
      const std::span<int> rows = std::span(rows_).subspan(begin, end - begin);
      const auto by_set = [&](int a, int b) { return std::pair(set_of(a), a) < std::pair(set_of(b), b); };
      if (!std::is_sorted(rows.begin(), rows.end(), by_set)) std::sort(rows.begin(), rows.end(), by_set);
      int& size = tree.leaf_sizes.emplace_back();
      for (const int i : rows) {
        if (size == 0 || tree.entries.back().set != set_of(i)) {
          tree.entries.push_back({.set = set_of(i)});
          ++size;
        }
        tree.entries.back().weight += static_cast<float>(data_->y.weight(i));
      }
    }
    tree.shape = shape_;
    for (tree_node& node : tree.shape.nodes) {
      for (int* const child : {&node.left, &node.right}) *child = *child < 0 ? ~spare_[~*child] : *child;
    }
    return tree;
  }

  const forest_rows<>* data_;
  simd level_;
  std::vector<gradient_tile> tiles_;  // of each row, and one of zeros
  listed_histogram<> histogram_;
  std::vector<int> byte_columns_;
  std::vector<int> swaps_;              // those of a node's draws, to be undone
  std::vector<int> rows_;               // those of each node stand together
  std::vector<std::uint8_t> bins_;      // of a node's rows, in the column that splits it
  std::vector<std::uint8_t> expanded_;  // a listed column as bytes
  std::vector<int> spare_;              // scratch of `divide` and `with_leaves`
  decision_tree shape_;
  std::vector<int> leaf_starts_;  // in `rows_`
};

}  // namespace multilabel::detail
