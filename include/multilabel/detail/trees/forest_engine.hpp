#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/trees/random_tree_grower.hpp>
#include <multilabel/detail/views/held_together.hpp>
#include <multilabel/trees/forest.hpp>

namespace multilabel::detail {

/// Which rows each tree leaves out. Five trees share one shuffle of the groups of rows, dealt into fifths, and leave
/// out one fifth each. So all rows are out of the bag equally often.
template <class = void>
class forest_bags {
 public:
  forest_bags(row_groups groups, const forest_options& options)
      : groups_(std::move(groups)), parts_(std::min<Index>(5, groups_.size())), most_rows_(options.rows_per_tree) {
    for (Index shuffle = 0; shuffle * parts_ < options.trees; ++shuffle) {
      random_stream random(derive_seed(options.seed, ~shuffle));
      std::vector<std::uint8_t>& parts = part_of_.emplace_back(groups_.size());
      for (Index k = 0; k < groups_.size(); ++k) parts[k] = static_cast<std::uint8_t>(k % parts_);
      random.shuffle(parts);
    }
  }

  [[nodiscard]] bool leaves_out(Index tree, Index row) const {
    return parts_ > 1 && part_of_[tree / parts_][groups_.group_of(row)] == tree % parts_;
  }

  /// The rows that `tree` learns from: the others, or a sample of them.
  [[nodiscard]] std::vector<int> rows_of(Index tree, random_stream& random) const {
    std::vector<int> rows;
    for (int i = 0; i < groups_.rows(); ++i) {
      if (!leaves_out(tree, i)) rows.push_back(i);
    }
    if (std::ssize(rows) <= most_rows_) return rows;
    return select_values(rows, random_sample(std::ssize(rows), most_rows_, random));
  }

 private:
  row_groups groups_;
  Index parts_;
  Index most_rows_;
  std::vector<std::vector<std::uint8_t>> part_of_;  // for each shuffle and group
};

MULTILABEL_ENGINE fitted_forest grow_forest(const forest_options& options, const feature_view& x, const label_view& y,
                                            const forest_bags<>& bags, const context& run) {
  const forest_rows<> data(x, y, options.bins, run);
  const context inner = holding(run, data.bytes(), "the binned features");
  const loop shape{.count = options.trees,
                   .work = 20 * area(options.trees * x.rows(), data.table.usual_draw() + 5),
                   .stage = "trees",
                   .step_bytes = random_tree_grower<>::bytes(data)};
  require_memory(inner, shape.step_bytes, "growing a tree", "use fewer rows or features");
  std::vector<std::optional<random_tree_grower<>>> growers(worker_count(inner, shape));
  std::vector<forest_tree> trees(options.trees);
  std::vector<std::vector<float>> node_gains(options.trees);
  parallel_for(inner, shape, [&](Index t, const worker& self) {
    if (!growers[self.id]) growers[self.id].emplace(data, simd(run.instructions));
    random_stream random(derive_seed(options.seed, t));
    const std::uint64_t seed = random.next();
    trees[t] = growers[self.id]->grow(bags.rows_of(t, random), seed, node_gains[t]);
  });
  std::vector<double> gains(data.table.size());
  std::vector<decision_tree*> shapes;
  for (Index t = 0; t < options.trees; ++t) {
    for (Index k = 0; const tree_node& node : trees[t].shape.nodes) gains[node.input] += node_gains[t][k++];
    shapes.push_back(&trees[t].shape);
  }
  tree_inputs inputs = data.table.keep_used_inputs(shapes, gains);
  return {std::move(inputs), data.label_sets(), data.priors, options.smoothing, std::move(trees)};
}

MULTILABEL_ENGINE held_out_scores out_of_bag_scores(const fitted_forest& fitted, const forest_bags<>& bags,
                                                    const feature_view& x, const context& run) {
  held_out_scores all;
  for (Index i = 0; i < x.rows(); ++i) {
    Index tree = 0;
    while (tree < fitted.trees() && !bags.leaves_out(tree, i)) ++tree;
    if (tree < fitted.trees()) all.rows.push_back(i);
  }
  const auto asks = [&](Index tree, Index k) { return bags.leaves_out(tree, all.rows[k]); };
  all.scores = fitted.probabilities(x.select_rows(all.rows), asks, reserve_prediction(run, x.rows(), fitted.labels()));
  return all;
}

MULTILABEL_ENGINE double forest_bytes(const forest_options& options, Index rows) {
  // At worst each row has a leaf of its own.
  const Index leaves = std::min<Index>(rows - rows / 5, options.rows_per_tree);
  return area(options.trees, leaves * fitted_forest::leaf_bytes + rows / 5 + 200);
}

MULTILABEL_ENGINE held_out_fit<forest_model> fit_forest(const forest_options& options, const feature_view& all_x,
                                                        const label_view& all_y, bool scores_held_out,
                                                        const context& caller) {
  const context run = with_pool(caller);
  const auto [x, y] = telling_rows(all_x, all_y, run);
  signature columns = training_signature(x, y, run);
  const context inner =
      reserve_for_model(run, forest_bytes(options, x.rows()), "the forest", "lower 'trees' or 'rows-per-tree'");
  const forest_bags<> bags(held_together(used_columns::of(x).view(x), y, inner), options);
  fitted_forest fitted = grow_forest(options, x, y, bags, inner);
  held_out_scores held_out;
  if (scores_held_out) held_out = among_all_rows(out_of_bag_scores(fitted, bags, x, inner), all_y);
  return {access::make<forest_model>(std::move(columns), opaque(std::move(fitted))), std::move(held_out)};
}

MULTILABEL_ENGINE void check_forest(const fitted_forest& fitted, const signature& columns) {
  expect_consistent(fitted.inputs().fits(columns.features.size()) && fitted.labels() == columns.labels.size(),
                    "a forest does not fit the features and labels");
}

MULTILABEL_ENGINE Eigen::MatrixXd forest_scores(const fitted_forest& fitted, const feature_view& x,
                                                const context& run) {
  return fitted.probabilities(
      x, [](Index /*tree*/, Index /*row*/) { return true; }, reserve_prediction(run, x.rows(), fitted.labels()));
}

MULTILABEL_ENGINE tree_summary summary_of(const fitted_forest& fitted, Index features) {
  return {.trees = fitted.trees(), .importances = fitted.inputs().importances(features)};
}

MULTILABEL_INSTANTIATE(struct codec<opaque<fitted_forest>>);

}  // namespace multilabel::detail
