#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/chains/position_search.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/coupling/coupling_strengths.hpp>
#include <multilabel/detail/tuning/inner_folds.hpp>
#include <multilabel/detail/tuning/mean_rank.hpp>
#include <multilabel/metrics.hpp>

namespace multilabel::detail {

/// The chains of some consecutive candidates, which share the links that they have in common.
struct candidate_group {
  /// Its outputs are the last link of each label, for one candidate after another.
  network_design design = {};
  Index first = 0;
};

struct position_candidates {
  /// From the sparsest graph to the densest, each different from the one before.
  std::vector<double> positions;
  std::vector<candidate_group> groups;
  /// How many numbers all their links read in one pass.
  double cells = 0;

  /// The context for work beside these plans.
  [[nodiscard]] context held_in(const context& run) const {
    double bytes = 0;
    for (const candidate_group& group : groups) {
      const network_design& design = group.design;
      bytes += area(design.plan.input_count() + std::ssize(design.outputs), sizeof(Index)) +
               area(design.plan.size(), sizeof(link_plan::node));
    }
    return holding(run, bytes, "the plans of the search");
  }
};

/// The graphs of all positions. Those of `covariance_coupling` share one table, and can be counted without being built.
template <class = void>
class candidate_graphs {
 public:
  candidate_graphs(const coupling_at* own, const label_view& y, const context& run) : own_(own) {
    if (own == nullptr) strengths_.emplace(y, run);
  }

  [[nodiscard]] Index pairs(double position, const context& run) const {
    return strengths_ ? strengths_->pairs(position) : cut(position, run).count();
  }
  [[nodiscard]] coupling_matrix cut(double position, const context& run) const {
    return strengths_ ? strengths_->cut(position, run) : (*own_)(position, run);
  }
  [[nodiscard]] context held_in(const context& run) const { return strengths_ ? strengths_->held_in(run) : run; }

 private:
  const coupling_at* own_;
  std::optional<coupling_strengths<>> strengths_;
};

/// What stays the same while candidates are planned.
struct candidate_planner {
  const candidate_graphs<>& graphs;
  const partial_chain_options& chain;
  bool uses_starts;
  const feature_view& x;
  double max_cells;
};

/// Plans the chains for `count` positions, up to `most_graphs`, and gives up once they read more than `max_cells`.
MULTILABEL_ENGINE position_candidates plan_candidates(const candidate_planner& planner, int count, Index most_graphs,
                                                      const context& run) {
  constexpr Index group_cells = 16'000'000;  // of the outputs and weights that are held at once
  const feature_view& x = planner.x;
  // An iteration passes over a link's weights some forty times, which tells on wide data.
  const double link_cells = data_of(x).stored + 40 * static_cast<double>(x.cols());
  position_candidates result;
  Index pairs = -1;
  for (int k = count - 1; k >= 0 && result.cells <= planner.max_cells && std::ssize(result.positions) < most_graphs;
       --k) {
    check_stop(run);
    const double position = static_cast<double>(k) / (count - 1);
    const Index sparser = std::exchange(pairs, planner.graphs.pairs(position, run));
    if (pairs == sparser) continue;  // the graphs are nested, so this is the last one again
    // Each pair is an input in every round after the first, and one way in the first if that is sequential. A graph
    // that is too dear by those alone is never built.
    const double rounds = planner.chain.rounds - (planner.chain.update == chain_update::sequential ? 0.5 : 1);
    if (const double cells = rounds * area(pairs, x.rows()); cells > planner.max_cells && sparser >= 0) {
      result.positions.push_back(position);
      result.cells += cells;
      break;
    }
    const coupling_matrix coupling = planner.graphs.cut(position, result.held_in(run));
    static_cast<void>(reserve_coupling(planner.graphs.held_in(result.held_in(run)), coupling, planner.chain.rounds));
    if (result.groups.empty() || result.groups.back().design.plan.size() * (x.rows() + x.cols()) > group_cells) {
      result.groups.push_back({.first = std::ssize(result.positions)});
    }
    network_design& design = result.groups.back().design;
    const Index links = design.plan.size();
    const Index inputs = design.plan.input_count();
    design_partial_chain(design, coupling, planner.chain, planner.uses_starts);
    result.positions.push_back(position);
    result.cells += static_cast<double>(design.plan.size() - links) * link_cells +
                    area(design.plan.input_count() - inputs, x.rows());
  }
  return result;
}

/// The candidates for `wanted` positions. If they cost too much, those for half as many, down to three, and then
/// without the densest graph.
MULTILABEL_ENGINE position_candidates affordable_candidates(const candidate_planner& planner, int wanted,
                                                            const context& run) {
  int count = wanted;
  position_candidates candidates = plan_candidates(planner, count, count, run);
  if (candidates.cells <= planner.max_cells) return candidates;
  while (candidates.cells > planner.max_cells && count > 3) {
    count = std::max(3, count / 2);
    candidates = {};
    candidates = plan_candidates(planner, count, count, run);
  }
  if (candidates.cells > planner.max_cells) {
    const Index graphs = std::max<Index>(1, std::ssize(std::exchange(candidates, {}).positions) - 1);
    candidates = plan_candidates(planner, count, graphs, run);
  }
  warn(run, "to stay affordable, the search tried only ", candidates.positions.size(), " of ", wanted,
       " positions, down to ", rounded(candidates.positions.back(), 2), "; raise search-max-cells to try more");
  return candidates;
}

/// Fits a group of candidates on the training rows of a fold, and writes each one's measures on the test rows.
MULTILABEL_ENGINE void measure_group(const link_learner& learner, const candidate_group& group, const feature_view& x,
                                     const label_view& y, const folds& splits, Index fold, measure_values* values,
                                     const context& run) {
  const std::vector<Index> training = splits.training_rows(fold);
  const std::vector<Index> test = splits.test_rows(fold);
  const Eigen::MatrixXd scores =
      output_scores(fit_network(learner, group.design, x.select_rows(training), y.select_rows(training), run),
                    x.select_rows(test), run);
  const label_view truth = y.select_rows(test);
  const loop candidates{.count = scores.cols() / y.cols(),
                        .work = 20 * static_cast<double>(scores.size()),
                        .step_bytes = prediction_cell_bytes * area(scores.rows(), y.cols())};
  parallel_for(holding(run, area(scores.size(), sizeof(double)), "the scores of the candidates"), candidates,
               [&](Index k, const worker&) {
                 Eigen::MatrixXd own(scores.rows(), y.cols());
                 std::copy_n(&scores(0, k * y.cols()), own.size(), own.data());
                 values[k] = evaluate(truth, thresholded(std::move(own)));
               });
}

MULTILABEL_ENGINE double search_position(const link_learner& learner, const partial_chain_options& chain,
                                         const position_search_options& options, const feature_view& all_x,
                                         const label_view& all_y, const context& run, const coupling_at* own) {
  random_stream random(options.seed);
  const std::vector<Index> sample = random_sample(all_x.rows(), options.max_rows, random);
  const feature_view x = all_x.select_rows(sample);
  const label_view y = all_y.select_rows(sample);
  const position_candidates candidates = affordable_candidates(
      {candidate_graphs<>(own, all_y, run), chain, learner.uses_starts, x, options.max_cells}, options.positions, run);
  const Index count = std::ssize(candidates.positions);
  if (count == 1 || x.rows() < options.folds) return candidates.positions[0];

  const folds splits = inner_folds(x, y, options.folds, random.next(), run);
  std::vector<measure_values> values(splits.size() * count);
  const loop jobs{
      .count = splits.size() * std::ssize(candidates.groups), .work = candidates.cells, .stage = "searching"};
  parallel_jobs(candidates.held_in(run), jobs, [&](Index job, const context& share) {
    const candidate_group& group = candidates.groups[job / splits.size()];
    const Index fold = job % splits.size();
    measure_group(learner, group, x, y, splits, fold, &values[fold * count + group.first], share);
  });

  candidate_ranking ranking(count, paper_measures);
  for (Index k = 0; k < std::ssize(values); ++k) ranking.add(k % count, values[k]);
  return candidates.positions[ranking.best(options.margin)];
}

}  // namespace multilabel::detail
