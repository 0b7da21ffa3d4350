#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/label_tree/tree_rows.hpp>
#include <multilabel/detail/label_tree/tree_shape.hpp>

namespace multilabel::detail {

/// Puts labels with similar rows side by side, by balanced spherical 2-means (Prabhu and others, 2018).
template <class = void>
class label_halving {
 public:
  /// A label's vector is the sum of its rows, cut to its largest entries, at length 1.
  label_halving(const tree_rows& data, const context& run)
      : columns_(data.columns), vectors_(data.y.cols()), all_(data.y.cols()) {
    std::iota(all_.begin(), all_.end(), 0);
    std::vector<int> every_row(data.rows());
    std::iota(every_row.begin(), every_row.end(), 0);
    const std::vector<std::vector<int>> rows_with = data.rows_of_groups(every_row, all_, data.y.cols());
    double entries = 0;
    for (const std::vector<int>& rows : rows_with) {
      std::size_t cells = 0;
      for (const int i : rows) cells += data.x[i].size();
      entries += static_cast<double>(std::min({cells, most_entries, static_cast<std::size_t>(columns_)}));
    }
    run_ = reserve(run, entries * sizeof(float_cell) + area(data.y.cols(), 100) + area(columns_, 12),
                   "the vectors of the labels", "use fewer labels");
    const loop shape{.count = data.y.cols(), .work = 10 * entries, .step_bytes = area(columns_, 12)};
    std::vector<std::vector<int>> places(worker_count(run_, shape));
    parallel_for(run_, shape, [&](Index label, const worker& self) {
      places[self.id].resize(columns_);
      vectors_[label] = label_vector(data, rows_with[label], places[self.id]);
    });
  }

  /// The labels in an order in which each of the 2^`halvings` equal parts is one group.
  [[nodiscard]] std::vector<int> order(Index halvings, std::uint64_t seed) const {
    std::vector<int> labels = all_;
    const Index count = std::ssize(labels);
    for (Index parts = 1; parts < Index{1} << halvings; parts *= 2) {
      const loop shape{.count = parts, .work = area(count, 2000), .step_bytes = area(columns_, 8)};
      std::vector<centres> scratch(worker_count(run_, shape));
      parallel_for(run_, shape, [&](Index part, const worker& self) {
        const Index first = part_start(part, parts, count);
        const std::span<int> group = std::span(labels).subspan(first, part_start(part + 1, parts, count) - first);
        random_stream random(derive_seed(seed, parts + part));
        scratch[self.id].resize(columns_);
        halve(group, part_start(2 * part + 1, 2 * parts, count) - first, scratch[self.id], random);
      });
    }
    return labels;
  }

 private:
  static constexpr std::size_t most_entries = 300;
  static constexpr int rounds = 4;

  /// For each column, its entry in two vectors; all 0 between uses.
  using centres = std::vector<std::array<float, 2>>;

  /// `places` has a 0 for each column, and is left so.
  static std::vector<float_cell> label_vector(const tree_rows& data, std::span<const int> rows,
                                              std::vector<int>& places) {
    std::vector<float_cell> sum;
    for (const int i : rows) {
      const auto weight = static_cast<float>(data.weight(i));
      for (const float_cell& cell : data.x[i]) {
        int& place = places[cell.column];
        if (place == 0) {
          sum.push_back({cell.column, 0});
          place = static_cast<int>(sum.size());
        }
        sum[place - 1].value += weight * cell.value;
      }
    }
    for (const float_cell& cell : sum) places[cell.column] = 0;
    const auto is_larger = [](const float_cell& a, const float_cell& b) {
      return std::pair(std::abs(a.value), b.column) > std::pair(std::abs(b.value), a.column);
    };
    const auto end = sum.begin() + static_cast<Index>(std::min(sum.size(), most_entries));
    std::nth_element(sum.begin(), end, sum.end(), is_larger);
    std::vector<float_cell> largest(sum.begin(), end);
    normalise(largest);
    return largest;
  }

  /// Adds the vectors of `labels` to one centre, and returns the inverse of its length.
  float add_up(std::span<const int> labels, std::size_t side, centres& sums) const {
    double square = 1e-30;
    for (const int label : labels) {
      float growth = 0;
      for (const float_cell& cell : vectors_[label]) {
        float& sum = sums[cell.column][side];
        growth += cell.value * (2 * sum + cell.value);
        sum += cell.value;
      }
      square += growth;
    }
    return static_cast<float>(1 / std::sqrt(std::max(square, 1e-30)));
  }

  /// Sorts `group` by the difference of its cosines with two centres: first two of its labels, then its two halves.
  void halve(std::span<int> group, Index middle, centres& sums, random_stream& random) const {
    const Index size = std::ssize(group);
    if (size < 2) return;
    std::swap(group[0], group[random.below(size)]);
    std::swap(group[1], group[1 + random.below(size - 1)]);
    std::vector<std::pair<float, int>> leanings(size);
    for (int round = 0; round < rounds; ++round) {
      const std::span<const int> members = round == 0 ? group.first(2) : group;
      const Index cut = round == 0 ? 1 : middle;
      const float first = add_up(members.first(cut), 0, sums);
      const float second = add_up(members.subspan(cut), 1, sums);
      for (Index k = 0; k < size; ++k) {
        float leaning = 0;
        for (const float_cell& cell : vectors_[group[k]]) {
          leaning += cell.value * (second * sums[cell.column][1] - first * sums[cell.column][0]);
        }
        leanings[k] = {leaning, group[k]};
      }
      for (const int label : members) {
        for (const float_cell& cell : vectors_[label]) sums[cell.column] = {};
      }
      std::sort(leanings.begin(), leanings.end());
      for (Index k = 0; k < size; ++k) group[k] = leanings[k].second;
    }
  }

  Index columns_;
  std::vector<std::vector<float_cell>> vectors_;
  std::vector<int> all_;
  context run_;
};

}  // namespace multilabel::detail
