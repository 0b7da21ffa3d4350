#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/decide/threshold_sweep.hpp>
#include <multilabel/detail/label_tree/node_trainer.hpp>
#include <multilabel/detail/label_tree/tree_parts.hpp>
#include <multilabel/detail/views/row_groups.hpp>

namespace multilabel::detail {

/// Holds out a random fifth of the groups, or as many as have 5,000 rows. With few rows, further fifths take their turn
/// until 1,000 have been held out. A single group gives one split that holds out nothing.
template <class = void>
std::vector<held_out_split> held_out_splits(const row_groups& groups, Index all_rows, std::uint64_t seed) {
  constexpr Index parts = 5;
  constexpr Index most_rows = 5000;
  constexpr Index enough_rows = 1000;
  random_stream random(seed);
  const std::vector<Index> order = random_permutation(groups.size(), random);
  const Index turns = std::min(parts, groups.size());
  std::vector<held_out_split> splits;
  for (Index turn = 0, held = 0; turn < turns && held < enough_rows; ++turn) {
    held_out_split& split = splits.emplace_back(held_out_split{{}, std::vector<bool>(all_rows)});
    const Index end = turns > 1 ? part_start(turn + 1, turns, groups.size()) : 0;
    for (Index k = part_start(turn, turns, groups.size()); k < end && held < most_rows; ++k) {
      for (const Index i : groups.members(order[k])) split.is_held[i] = true;
      held += std::ssize(groups.members(order[k]));
    }
    for (const bool is_held : {false, true}) {
      for (int i = 0; i < all_rows; ++i) {
        if (split.is_held[i] == is_held) split.order.push_back(i);
      }
    }
  }
  return splits;
}

/// How trees rank the rows that they were not fitted on. All sums are weighted.
template <class = void>
class held_out_ranking {
 public:
  /// Adds the held-out rows of `split`.
  void add(std::span<const node_tree<>> trees, const tree_rows& data, const held_out_split& split,
           const tree_decision& rule, const float_rows& names, const context& run) {
    constexpr Index step_rows = 64;
    std::vector<Index> rows;
    std::vector<double> label_rows = rule.label_rows;  // as these trees saw them
    for (Index i = 0; i < data.y.rows(); ++i) {
      if (!split.is_held[i]) continue;
      rows.push_back(i);
      for (const int label : data.relevant(i)) label_rows[label] = std::max(0.0, label_rows[label] - data.weight(i));
    }
    const double candidates = area(std::ssize(rows), rule.candidates);
    require_memory(run, 3 * candidates * sizeof(judged_candidate), "the held-out candidates", "use fewer rows");
    std::vector<held_out_ranking> steps(groups_of(std::ssize(rows), step_rows));
    parallel_ranges(run, {.count = std::ssize(rows), .work = 500 * candidates}, step_rows,
                    [&](Index begin, Index end, const worker&) {
                      tree_search<> search(trees, rule.beam);
                      std::vector<float_cell> cells;
                      std::vector<candidate_facts> inputs;
                      for (const Index i : std::span(rows).subspan(begin, end - begin)) {
                        cells.assign(data.x[i].begin(), data.x[i].end());
                        sort_by_column(cells, data.columns);
                        const std::span<const scored_label> found = search.best(cells, rule.candidates);
                        gather_evidence(found, cells, label_rows, names, inputs);
                        steps[begin / step_rows].add_row(found, inputs, data.y, i, rule.states);
                      }
                    });
    for (const held_out_ranking& step : steps) {
      cases_.insert(cases_.end(), step.cases_.begin(), step.cases_.end());
      positives_ += step.positives_;
      labelled_ += step.labelled_;
      first_hits_ += step.first_hits_;
      ndcg_ += step.ndcg_;
    }
  }

  [[nodiscard]] double precision_at_1() const { return labelled_ > 0 ? first_hits_ / labelled_ : 0; }
  [[nodiscard]] double ndcg_at_5() const { return labelled_ > 0 ? ndcg_ / labelled_ : 0; }
  [[nodiscard]] double heap_bytes() const { return area(std::ssize(cases_), sizeof(judged_candidate)); }

  /// Sets the calibration and the threshold of `rule`.
  ///
  /// Holding out a row lowers the scores of its own labels. With few rows for each label that can outweigh all that the
  /// trees have learned, and the regression would turn their order round. So they must beat chance to be calibrated.
  void calibrate(tree_decision& rule, const context& run) const {
    if (!beats_chance(cases_)) {
      rule.calibration.assign(uncalibrated.begin(), uncalibrated.end());
      rule.threshold = 0.5;
      return;
    }
    const candidate_facts weights = calibration_fit<>::of(cases_, run);
    rule.calibration.assign(weights.begin(), weights.end());
    std::vector<std::pair<double, double>> cells;
    cells.reserve(cases_.size());
    for (const auto& [inputs, weight] : cases_) cells.emplace_back(calibrated(weights, inputs), weight);
    rule.threshold = std::max(1e-9, best_cut(std::move(cells), positives_, 0.5).threshold);
  }

 private:
  void add_row(std::span<const scored_label> found, std::span<const candidate_facts> inputs, const label_view& y,
               Index i, std::span<const label_state> states) {
    constexpr Index depth = 5;
    const double weight = y.weight(i);
    for (const int label : y.relevant(i)) positives_ += states[label] == label_state::varies ? weight : 0;
    const auto discount = [](Index rank) { return 1 / std::log2(static_cast<double>(rank + 2)); };
    double gain = 0;
    Index rank = 0;
    for (std::size_t k = 0; k < found.size(); ++k) {
      const int label = found[k].label;
      if (!y.is_known(i, label)) continue;
      const bool is_hit = y(i, label);
      if (states[label] == label_state::varies) cases_.push_back({inputs[k], is_hit ? weight : -weight});
      if (is_hit && rank == 0) first_hits_ += weight;
      if (is_hit && rank < depth) gain += discount(rank);
      ++rank;
    }
    if (y.relevant(i).empty()) return;
    double best = 0;
    for (Index k = 0; k < std::min(depth, std::ssize(y.relevant(i))); ++k) best += discount(k);
    labelled_ += weight;
    ndcg_ += weight * gain / best;
  }

  std::vector<judged_candidate> cases_;
  double positives_ = 0;   // the relevant cells, also those that are no candidates
  double labelled_ = 0;    // the rows that have a label
  double first_hits_ = 0;  // the rows whose best label is right
  double ndcg_ = 0;        // summed over the rows
};

}  // namespace multilabel::detail
