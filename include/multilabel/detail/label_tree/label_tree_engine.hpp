#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <multilabel/detail/columns/used_columns.hpp>
#include <multilabel/detail/label_tree/held_out_ranking.hpp>
#include <multilabel/detail/label_tree/label_halving.hpp>
#include <multilabel/detail/views/held_together.hpp>
#include <multilabel/detail/views/label_totals.hpp>
#include <multilabel/label_sets/label_tree.hpp>

namespace multilabel::detail {

/// Adds each row of `names` that has terms to the training rows.
MULTILABEL_ENGINE void add_names(const float_rows& names, tree_rows& data) {
  data.x.cells.reserve(data.x.cells.size() + names.cells.size());
  for (int label = 0; label < names.rows(); ++label) {
    if (names[label].empty()) continue;
    data.x.add_row(names[label]);
    data.named.push_back(label);
  }
}

/// The part of a decision that needs no held-out rows: all but its calibration and its threshold.
MULTILABEL_ENGINE tree_decision first_decision(const tree_rows& data, Index beam) {
  constexpr Index fewest_candidates = 20;
  const label_view& y = data.y;
  const label_totals totals(y);
  const auto candidates = std::max(fewest_candidates, static_cast<Index>(std::ceil(3 * totals.cardinality() - 1e-9)));
  tree_decision rule{.beam = beam, .candidates = std::min(y.cols(), candidates), .label_rows = totals.with};
  std::vector<Index> not_lacking = y.counts();
  for (Index i = 0; i < y.rows(); ++i) {
    for (const int label : y.unknown(i)) ++not_lacking[label];
  }
  for (Index j = 0; j < y.cols(); ++j) {
    const label_state if_seen = not_lacking[j] == y.rows() ? label_state::always : label_state::varies;
    rule.states.push_back(totals.with[j] > 0 ? if_seen : label_state::never);
  }
  for (const int label : data.named) {
    if (rule.states[label] == label_state::never) rule.states[label] = label_state::varies;
  }
  return rule;
}

/// One node for few labels. For many, each tree halves them by its own random draws.
MULTILABEL_ENGINE std::vector<tree_shape> tree_shapes(const label_tree_options& options, const tree_rows& data,
                                                      const context& run) {
  const Index labels = data.y.cols();
  Index halvings = 0;
  while (labels > options.flat_labels && groups_of(labels, Index{1} << halvings) > options.leaf_labels) ++halvings;
  tree_shape shape{tree_shape::widths_for(labels, halvings), std::vector<int>(labels)};
  std::iota(shape.labels.begin(), shape.labels.end(), 0);
  if (halvings == 0) return {shape};
  const label_halving<> halving(data, run);
  std::vector<tree_shape> shapes(options.trees, shape);
  for (int k = 0; k < options.trees; ++k) shapes[k].labels = halving.order(halvings, derive_seed(options.seed, 1 + k));
  return shapes;
}

/// What is learned at one cost.
struct tree_trial {
  std::vector<node_tree<>> trees = {};
  held_out_ranking<> held_out = {};

  [[nodiscard]] double heap_bytes() const { return footprint(trees) + held_out.heap_bytes(); }
};

/// What the trials share.
struct tree_problem {
  tree_rows data;
  float_rows names;
  bool has_text;
  tree_decision rule = {};
  std::vector<held_out_split> splits = {};
  std::vector<tree_shape> shapes = {};
};

MULTILABEL_ENGINE node_settings settings_at(double c, const label_tree_options& options, const tree_problem& problem) {
  // Rows of text are nearly orthogonal, and need few passes. A small problem can afford all that dense rows may need.
  constexpr double free_cells = 4e6;
  const double cells = area(std::ssize(problem.data.x.cells) + 1, groups_of(problem.data.y.cols(), 16));
  const auto passes = static_cast<int>(std::clamp(free_cells / cells, problem.has_text ? 4.0 : 8.0, 50.0));
  return {.c = c,
          .prune = static_cast<float>(options.prune.value_or(problem.shapes[0].depth() == 1 ? 0.03 : 0.07)),
          .limits = {options.passes.value_or(passes), options.tolerance},
          .seed = options.seed};
}

/// Fits the trees at the cost `c` for each split, and keeps those of the last, which have seen all rows.
MULTILABEL_ENGINE tree_trial try_cost(double c, const label_tree_options& options, const tree_problem& problem,
                                      const context& run) {
  node_settings settings = settings_at(c, options, problem);
  const auto fits = static_cast<double>(problem.splits.size() * problem.shapes.size());
  double done = 0;
  tree_trial trial;
  for (const held_out_split& split : problem.splits) {
    std::vector<node_tree<>> without_held;
    trial.trees.clear();
    const auto beside_trees = [&] { return holding(run, trial.heap_bytes() + footprint(without_held), "the model"); };
    for (const tree_shape& shape : problem.shapes) {
      settings.seed = derive_seed(settings.seed, 0);
      auto [without, with] = node_trainer<>(problem.data, split, shape, settings)
                                 .fit(progress_between(beside_trees(), "fitting", done / fits, (done + 1) / fits));
      ++done;
      without_held.push_back(std::move(without));
      trial.trees.push_back(std::move(with));
    }
    trial.held_out.add(without_held, problem.data, split, problem.rule, problem.names, beside_trees());
  }
  return trial;
}

MULTILABEL_ENGINE label_tree_model fit_label_tree(const label_tree_options& options, const feature_view& all_x,
                                                  const label_view& all_y, const context& caller) {
  context run = with_pool(caller);
  const auto [x, y] = telling_rows(all_x, all_y, run);
  signature columns = training_signature(x, y, run);
  if (x.rows() + y.cols() > std::numeric_limits<int>::max()) fail<invalid_input>("label_tree: there are 2^31 rows");
  float_rows encoded;
  node_inputs<> inputs(x, y, options.scaler, options.character_grams, encoded, run);
  const schema named = options.label_names && x.schema().has_text() ? y.schema() : schema();
  tree_problem problem{
      {std::move(encoded), inputs.columns(), y}, inputs.rows_of_names(named, run), x.schema().has_text()};
  add_names(problem.names, problem.data);
  run = reserve_for_model(run, footprint(inputs) + area(y.cols(), 32), "the inputs of the label tree",
                          "use fewer features");
  run = holding(run, problem.data.x.bytes() + area(x.rows(), 32), "the tree's copy of the rows");
  problem.rule = first_decision(problem.data, options.beam);
  problem.splits =
      held_out_splits(held_together(used_columns::of(x).view(x), y, run), problem.data.rows(), options.seed);
  problem.shapes = tree_shapes(options, problem.data, run);

  // The nodes of a tree have fewer rows than a single one, and gain from a higher cost.
  tree_trial best = try_cost(options.c.value_or(problem.shapes[0].depth() == 1 ? 0.25 : 0.4), options, problem, run);
  // Where the rows are easy, less regularisation often ranks better still.
  if (!options.c && best.held_out.precision_at_1() >= 0.8) {
    tree_trial other = try_cost(1, options, problem, without_progress(holding(run, best.heap_bytes(), "the model")));
    if (other.held_out.ndcg_at_5() > best.held_out.ndcg_at_5()) best = std::move(other);
  }
  best.held_out.calibrate(problem.rule, run);
  require_for_model(run, footprint(best.trees), "the label tree", "raise 'prune'");
  return access::make<label_tree_model>(
      std::move(columns),
      opaque(label_tree_parts(std::move(inputs), std::move(best.trees), std::move(problem.rule), named)));
}

}  // namespace multilabel::detail
