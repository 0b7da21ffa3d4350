#pragma once

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/validation/steered_folds.hpp>
#include <multilabel/validation/stratified_folds.hpp>

namespace multilabel::detail {

class stratifier {
 public:
  stratifier(const label_view& y, int count, random_stream& random)
      : y_(y),
        random_(random),
        unplaced_(y.counts()),
        placed_(y.cols() * count),
        room_(count, y.rows() / count),
        fold_of_row_(y.rows(), none) {
    for (Index k = 0; k < y.rows() % count; ++k) ++room_[k];
  }

  std::vector<int> assign() && {
    const std::vector<Index> order = random_permutation(y_.rows(), random_);
    std::vector<std::vector<Index>> rows_with(y_.cols());
    for (const Index i : order) {
      for (const int j : y_.relevant(i)) rows_with[j].push_back(i);
    }
    for (Index j = 0; j < y_.cols(); ++j) waiting_.emplace(unplaced_[j], j);
    for (Index j = rarest_label(); j != none; j = rarest_label()) {
      for (const Index i : rows_with[j]) place(i, j);
      std::sort(changed_.begin(), changed_.end());
      changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
      for (const int label : changed_) waiting_.emplace(unplaced_[label], label);
      changed_.clear();
    }
    for (const Index i : order) place(i, none);
    return std::move(fold_of_row_);
  }

 private:
  static constexpr int none = -1;

  /// The label with the fewest rows left to place, but some.
  Index rarest_label() {
    for (; !waiting_.empty(); waiting_.pop()) {
      if (const auto [rows, label] = waiting_.top(); rows > 0 && rows == unplaced_[label]) return label;
    }
    return none;
  }

  /// Among the folds with room, the one with the fewest rows of `label`, then the most room, then one at random.
  int neediest_fold(Index label) {
    const auto need = [&](int k) {
      return std::pair{label == none ? 0 : -placed_[label * std::ssize(room_) + k], room_[k]};
    };
    int best = none;
    Index tied = 0;
    for (int k = 0; k < std::ssize(room_); ++k) {
      if (room_[k] == 0 || (best != none && need(k) < need(best))) continue;
      tied = best != none && need(k) == need(best) ? tied + 1 : 1;
      if (random_.below(tied) == 0) best = k;
    }
    return best;
  }

  void place(Index i, Index label) {
    if (fold_of_row_[i] != none) return;
    const int k = fold_of_row_[i] = neediest_fold(label);
    --room_[k];
    for (const int j : y_.relevant(i)) {
      --unplaced_[j];
      changed_.push_back(j);
      ++placed_[j * std::ssize(room_) + k];
    }
  }

  const label_view& y_;
  random_stream& random_;
  std::vector<Index> unplaced_;  // per label
  std::vector<Index> placed_;    // per label and fold
  std::vector<Index> room_;      // per fold
  std::vector<int> fold_of_row_;
  /// Labels after their rows left to place, the fewest on top. An entry is stale once that number has fallen.
  std::priority_queue<std::pair<Index, Index>, std::vector<std::pair<Index, Index>>, std::greater<>> waiting_;
  std::vector<int> changed_;  // the labels that need a new entry
};

MULTILABEL_ENGINE folds folds_in_time(const label_view& y, const fold_options& options, const context& run) {
  checked("fold_options", options);
  if (options.repeats > 1)
    fail<invalid_option>("folds: those that follow a time are always the same, so do not repeat");
  require_memory(run, area(options.count, y.rows()) * sizeof(Index) / 2, "the folds", "ask for fewer folds");
  std::optional<folds> found = options.count < y.rows() ? forward_folds(y, options.count) : std::nullopt;
  if (!found || found->size() < options.count) {
    fail<invalid_input>("folds: ", options.count, " folds need ", options.count + Index{1}, " different times",
                        y.groups().empty() ? "" : ", and before each fold rows of other groups",
                        "; ask for fewer folds");
  }
  return std::move(*found);
}

MULTILABEL_ENGINE folds stratify(const label_view& y, const fold_options& options, const context& run) {
  if (!y.times().empty()) return folds_in_time(y, options, run);
  if (!y.groups().empty()) {
    const row_groups groups = groups_by_number(y.groups());
    if (groups.size() < options.count) {
      fail<invalid_input>("folds: ", groups.size(), " groups cannot fill ", options.count,
                          " folds; ask for fewer folds");
    }
    return repeated_folds(y.rows(), options, run,
                          [&](random_stream& random) { return place_groups(y, groups, options.count, random); });
  }
  return repeated_folds(y.rows(), options, run,
                        [&](random_stream& random) { return stratifier(y, options.count, random).assign(); });
}

}  // namespace multilabel::detail
