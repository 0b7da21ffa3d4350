#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/trees/forest_rows.hpp>

namespace multilabel::detail {

/// The sums of one node's rows in the listed columns. Its work goes with the rows' stored cells, however many columns
/// there are. A split of sparse features mostly takes a few rows off a node, and those are then subtracted.
template <class = void>
class listed_histogram {
 public:
  explicit listed_histogram(const forest_rows<>& data)
      : data_(&data), sums_(data.listed.slots()), is_touched_(data.listed_columns.size()) {
    touched_.resize(data.listed_columns.size() + 1);
  }

  /// Starts anew with `rows`.
  void assign(std::span<const int> rows, const gradient_tile* tiles) {
    if (sums_.empty()) return;
    for (const int k : std::span(touched_).first(touched_count_)) {
      std::fill(sums_.data() + data_->listed.first_slot(k), sums_.data() + data_->listed.first_slot(k + 1),
                gradient_tile{});
      is_touched_[k] = 0;
    }
    Index count = 0;
    for (const int i : rows) {
      for (const std::uint32_t slot : data_->slots_of(i)) {
        const int k = touched_[count] = data_->owner_of_slot[slot];
        count += 1 - std::exchange(is_touched_[k], 1);
      }
    }
    candidate_count_ = touched_count_ = count;
    add(rows, tiles, 1);
  }

  void remove(std::span<const int> rows, const gradient_tile* tiles) {
    if (!sums_.empty()) add(rows, tiles, -1);
  }

  /// The columns that may vary among the rows, as places in `listed_columns`. The caller may reorder them.
  [[nodiscard]] std::span<int> candidates() { return std::span(touched_).first(candidate_count_); }

  /// Candidate `place` does not vary, and so will not among fewer rows. The last takes its place.
  void drop(Index place) { std::swap(touched_[place], touched_[--candidate_count_]); }

  [[nodiscard]] const gradient_tile* slots(int k) const { return sums_.data() + data_->listed.first_slot(k); }

 private:
  void add(std::span<const int> rows, const gradient_tile* tiles, std::int32_t sign) {
    simd::fastest().run<std::int32_t>([=, data = data_, sums = sums_.data()]<class Pack>(Pack) {
      for (const int i : rows) (tile_packs<Pack>::loaded(tiles[i]) * sign).add_to(sums, data->slots_of(i));
    });
  }

  const forest_rows<>* data_;
  std::vector<gradient_tile> sums_;
  std::vector<int> is_touched_;
  std::vector<int> touched_;  // the columns that had a cell at `assign`, the candidates first
  Index touched_count_ = 0;
  Index candidate_count_ = 0;
};

}  // namespace multilabel::detail
