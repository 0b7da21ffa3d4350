#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/trees/tree_booster.hpp>
#include <multilabel/detail/views/held_together.hpp>
#include <multilabel/trees/boosted_trees.hpp>

namespace multilabel::detail {

/// The groups in the order of their first rows' rarest labels, then of their label sets, and else at random. Dealt out
/// in this order, they give each part its share of every rare label.
MULTILABEL_ENGINE std::vector<Index> by_label_set(const row_groups& groups, const label_view& y, std::uint64_t seed) {
  const label_totals totals(y);
  std::vector<std::tuple<double, int, std::uint64_t, std::uint64_t>> keys(groups.size());
  for (Index group = 0; group < groups.size(); ++group) {
    std::pair rarest(2 * totals.rows, 0);
    std::uint64_t set = 0;
    for (const int j : y.relevant(groups.members(group)[0])) {
      rarest = std::min(rarest, {totals.with[j], j});
      set = derive_seed(set, j);
    }
    keys[group] = {-rarest.first, rarest.second, set, derive_seed(seed, group)};
  }
  return by_decreasing(keys);
}

/// The rows that each booster holds out. That is a fifth, or down to a tenth where rows are so few that each is missed
/// and boosters are cheap. Where they are many, `enough` of them tell when to stop as well as all would, so only as
/// many boosters run as hold out that many.
MULTILABEL_ENGINE std::vector<std::vector<Index>> held_out_parts(const feature_view& x, const label_view& y,
                                                                 std::uint64_t seed, const context& run) {
  constexpr Index enough = 10'000;
  const row_groups groups = held_together(used_columns::of(x).view(x), y, run);
  if (groups.size() < 2) return {{}};
  const Index wanted = std::max(std::clamp<Index>(3 * enough / x.rows(), 5, 10), x.rows() / enough);
  const Index count = std::min(groups.size(), wanted);
  std::vector<std::vector<Index>> parts(count);
  for (Index k = 0; const Index group : by_label_set(groups, y, seed)) {
    std::vector<Index>& part = parts[k++ % count];
    part.insert(part.end(), groups.members(group).begin(), groups.members(group).end());
  }
  // A lone booster never learns from its part. If large groups make that much more than a fifth, others must.
  const Index fewest_boosters = 4 * std::ssize(parts[0]) > x.rows() ? 2 : 1;
  parts.resize(std::clamp(groups_of(enough * count, x.rows()), fewest_boosters, count));
  for (std::vector<Index>& rows : parts) std::sort(rows.begin(), rows.end());
  return parts;
}

/// Advances the boosters together, and returns the round after which their held-out rows had the least log loss.
MULTILABEL_ENGINE Index boost_until_no_gain(std::vector<tree_booster<>>& boosters, const boosted_trees_options& options,
                                            const label_view& y, const context& run) {
  constexpr Index rounds_per_check = 4;
  constexpr Index patience = 16;          // rounds without a real gain
  constexpr double real_gain = 1 - 1e-3;  // of the least loss so far
  const Index count = std::ssize(boosters);
  const double round_bytes = area(count << options.depth, y.cols() * Index{sizeof(float)} + 32);
  std::vector<double> losses(count);
  double least_loss = 0;
  for (const tree_booster<>& booster : boosters) least_loss += booster.held_out_loss();
  Index best = 0;
  for (Index done = 0, last_gain = 0; done < options.rounds && done < last_gain + patience;) {
    const Index rounds = std::min(rounds_per_check, options.rounds - done);
    done += rounds;
    require_for_model(run, round_bytes * static_cast<double>(done), "the boosted trees", "lower 'rounds' or 'depth'");
    parallel_for(run, {.count = count, .work = 30 * area(count * rounds, y.rows())}, [&](Index b, const worker& self) {
      for (Index round = 0; round < rounds; ++round) boosters[b].add_tree(self.run);
      losses[b] = boosters[b].held_out_loss();
    });
    const double loss = std::accumulate(losses.begin(), losses.end(), 0.0);
    if (loss < real_gain * least_loss) last_gain = done;
    if (loss < least_loss) std::tie(least_loss, best) = std::pair(loss, done);
    report_progress(run, "boosting", done, options.rounds);
  }
  report_progress(run, "boosting", options.rounds, options.rounds);
  return best;
}

/// The mean of `boosters` after `rounds` rounds. `take(tree)` copies or moves one of their trees.
MULTILABEL_ENGINE fitted_boosting mean_of_boosters(std::span<tree_booster<>> boosters, Index rounds,
                                                   const binned_columns<>& table,
                                                   function_ref<boosted_tree(boosted_tree&)> take) {
  const float share = 1 / static_cast<float>(boosters.size());
  fitted_boosting mean{.start = std::vector<float>(boosters[0].start().size()), .rounds = rounds};
  std::vector<double> gains(table.size());
  mean.trees.reserve(boosters.size() * rounds);
  std::vector<decision_tree*> shapes;
  for (tree_booster<>& booster : boosters) {
    for (std::size_t j = 0; j < mean.start.size(); ++j) mean.start[j] += share * booster.start()[j];
    const float* gain = booster.gains().data();
    for (boosted_tree& grown : std::span(booster.trees()).first(rounds)) {
      boosted_tree& tree = mean.trees.emplace_back(take(grown));
      for (float& step : tree.steps) step *= share;
      for (const tree_node& node : tree.shape.nodes) gains[node.input] += *gain++;
      shapes.push_back(&tree.shape);
    }
  }
  mean.inputs = table.keep_used_inputs(shapes, gains);
  return mean;
}

/// Each held-out row's probabilities by the booster that left it out.
MULTILABEL_ENGINE held_out_scores score_held_out(std::span<tree_booster<>> boosters, Index rounds,
                                                 const binned_columns<>& table, const feature_view& x,
                                                 const context& run) {
  const Index labels = std::ssize(boosters[0].start());
  held_out_scores all;
  for (const tree_booster<>& booster : boosters) {
    all.rows.insert(all.rows.end(), booster.held_out().begin(), booster.held_out().end());
  }
  require_prediction(run, std::ssize(all.rows), labels);
  all.scores.resize(std::ssize(all.rows), labels);
  for (Index b = 0, first = 0; b < std::ssize(boosters); ++b) {
    const Eigen::MatrixXd own = mean_of_boosters(boosters.subspan(b, 1), rounds, table, [](boosted_tree& tree) {
                                  return tree;
                                }).probabilities(x.select_rows(boosters[b].held_out()), run);
    for (Index j = 0; j < labels; ++j) std::copy_n(own.col(j).data(), own.rows(), all.scores.col(j).data() + first);
    first += own.rows();
  }
  return all;
}

MULTILABEL_ENGINE held_out_fit<boosted_trees_model> fit_boosted_trees(const boosted_trees_options& options,
                                                                      const feature_view& all_x,
                                                                      const label_view& all_y, bool scores_held_out,
                                                                      const context& caller) {
  constexpr Index rows_per_bin = 16;
  const context run = with_pool(caller);
  const auto [x, y] = telling_rows(all_x, all_y, run);
  signature columns = training_signature(x, y, run);
  std::vector<std::vector<Index>> parts = held_out_parts(x, y, options.seed, run);
  const Index bins = options.bins.value_or(std::clamp(x.rows() / rows_per_bin, few_tree_bins, most_tree_bins));
  const binned_columns<> table(x, bins, y.weights().empty() ? static_cast<Index>(options.min_leaf) : 1, run);
  const context inner = reserve(holding(run, table.bytes(), "the binned features"),
                                static_cast<double>(parts.size()) * tree_booster<>::bytes(table, y.cols(), options),
                                "boosting's odds for each row and label", "use fewer rows, features or labels");
  std::vector<tree_booster<>> boosters;
  boosters.reserve(parts.size());
  for (Index b = 0; b < std::ssize(parts); ++b) {
    boosted_trees_options own = options;
    own.seed = derive_seed(options.seed, b);
    boosters.emplace_back(table, y, std::move(parts[b]), own, inner);
  }
  const Index rounds = boost_until_no_gain(boosters, options, y, inner);
  held_out_scores held_out;
  if (scores_held_out) held_out = among_all_rows(score_held_out(boosters, rounds, table, x, inner), all_y);
  fitted_boosting mean = mean_of_boosters(boosters, rounds, table, [](boosted_tree& tree) { return std::move(tree); });
  return {access::make<boosted_trees_model>(std::move(columns), opaque(std::move(mean))), std::move(held_out)};
}

MULTILABEL_ENGINE void check_boosting(const fitted_boosting& fitted, const signature& columns) {
  fitted.check(columns.features.size(), columns.labels.size());
}

MULTILABEL_ENGINE Eigen::MatrixXd boosting_scores(const fitted_boosting& fitted, const feature_view& x,
                                                  const context& run) {
  return fitted.probabilities(x, reserve_prediction(run, x.rows(), std::ssize(fitted.start)));
}

MULTILABEL_ENGINE tree_summary summary_of(const fitted_boosting& fitted, Index features) {
  return {
      .trees = std::ssize(fitted.trees), .rounds = fitted.rounds, .importances = fitted.inputs.importances(features)};
}

MULTILABEL_INSTANTIATE(struct codec<opaque<fitted_boosting>>);

}  // namespace multilabel::detail
