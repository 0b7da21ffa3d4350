#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/trees/feature_bins.hpp>

namespace multilabel::detail {

/// For each row, the histogram slots that its cells fall into. The features are split into groups with about 20 cells
/// a row, so that a group's part of a histogram stays in the fastest cache, and threads can take a group each.
template <class = void>
class binned_rows {
 public:
  struct group {
    std::vector<Index> starts = {0};
    std::vector<std::uint32_t> slots = {};  // increasing within a row

    [[nodiscard]] std::span<const std::uint32_t> row(Index i) const {
      return {slots.data() + starts[i], slots.data() + starts[i + 1]};
    }
  };

  /// `features` are in the order of the columns of `x`.
  binned_rows(const feature_view& x, std::vector<feature_bins> features, const context& run, Index cells_per_group = 20)
      : features_(std::move(features)) {
    std::vector<Index> group_cells;
    for (const feature_bins& each : features_) {
      if (group_cells.empty() || group_cells.back() >= cells_per_group * x.rows()) group_cells.push_back(0);
      group_cells.back() += each.stored;
      columns_.emplace_back(each.has_column(x.rows()) ? x.rows() : 0, static_cast<std::uint8_t>(each.implied));
      group_of_.push_back(std::ssize(group_cells) - 1);
      first_slots_.push_back(first_slots_.back() + each.slots());
      cells_per_row_ += static_cast<double>(each.stored) / static_cast<double>(x.rows());
    }
    groups_.resize(group_cells.size());
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      groups_[g].starts.reserve(x.rows() + 1);
      groups_[g].slots.reserve(group_cells[g]);
    }
    read(x, run);
  }

  [[nodiscard]] std::span<const feature_bins> features() const { return features_; }
  [[nodiscard]] std::span<const group> groups() const { return groups_; }
  [[nodiscard]] Index first_slot(Index f) const { return first_slots_[f]; }
  [[nodiscard]] Index slots() const { return first_slots_.back(); }
  [[nodiscard]] double cells_per_row() const { return cells_per_row_; }

  /// The bin of row `i` in the feature at position `f`.
  [[nodiscard]] Index bin(Index i, Index f) const {
    if (!columns_[f].empty()) return columns_[f][i];
    const std::span<const std::uint32_t> slots = groups_[group_of_[f]].row(i);
    const auto first = static_cast<std::uint32_t>(first_slots_[f]);
    // The least offset is the feature's own slot if it has one: those of earlier features wrap around.
    auto offset = static_cast<std::uint32_t>(features_[f].slots());
    for (const std::uint32_t slot : slots) offset = std::min(offset, slot - first);
    if (offset == features_[f].slots()) return features_[f].implied;
    return offset < features_[f].implied ? offset : offset + Index{1};
  }

 private:
  void read(const feature_view& x, const context& run) {
    std::vector<int> place(x.cols(), -1);
    for (int f = 0; f < std::ssize(features_); ++f) place[features_[f].feature] = f;
    row_reader reader(x);
    for (Index i = 0; i < x.rows(); ++i) {
      if (i % 4096 == 0) check_stop(run);
      reader.stored(i).for_each([&](Index j, double value) {
        const int f = place[j];
        if (f < 0) return;
        const Index bin = features_[f].bin_of(value);
        if (bin == features_[f].implied) return;
        if (!columns_[f].empty()) columns_[f][i] = static_cast<std::uint8_t>(bin);
        groups_[group_of_[f]].slots.push_back(static_cast<std::uint32_t>(first_slots_[f] + features_[f].slot_of(bin)));
      });
      for (group& each : groups_) each.starts.push_back(std::ssize(each.slots));
    }
  }

  std::vector<feature_bins> features_;
  std::vector<Index> first_slots_ = {0};
  std::vector<Index> group_of_;
  std::vector<group> groups_;
  std::vector<std::vector<std::uint8_t>> columns_;  // empty unless the feature `has_column`
  double cells_per_row_ = 0;
};

}  // namespace multilabel::detail
