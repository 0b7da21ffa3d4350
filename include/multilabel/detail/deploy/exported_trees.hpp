#pragma once

#include <vector>

#include <multilabel/detail/deploy/exported_part.hpp>
#include <multilabel/detail/deploy/tree_walk.hpp>
#include <multilabel/detail/trees/fitted_boosting.hpp>
#include <multilabel/detail/trees/fitted_forest.hpp>

namespace multilabel::detail {

inline exported_part exported_walk(std::string_view kind, const tree_inputs& inputs, const tree_walk<>& walk) {
  exported_part part{kind};
  std::vector<int> features;
  std::vector<int> categories;
  for (const tree_input& input : inputs.list) {
    features.push_back(input.feature);
    categories.push_back(input.category);
  }
  std::vector<int> tested;
  std::vector<double> thresholds;
  std::vector<int> next;
  for (const tree_walk<>::node& node : walk.nodes) {
    tested.push_back(node.input);
    thresholds.push_back(node.threshold);
    next.push_back(node.next);
  }
  part.size("inputs", inputs.size());
  part.size("trees", std::ssize(walk.roots));
  part.list("input_features", features);
  part.list("input_categories", categories);
  part.list("roots", walk.roots);
  part.list("depths", walk.depths).is_derived = true;
  part.list("node_inputs", tested);
  part.list("node_thresholds", thresholds);
  part.list("node_next", next);
  part.list("node_leaves", walk.leaves);
  return part;
}

inline exported_part exported(const fitted_boosting& fitted) {
  exported_part part = exported_walk("boosted-trees", fitted.inputs, tree_walk<>(fitted.trees));
  joined_lists<float> steps;
  for (const boosted_tree& tree : fitted.trees) steps.add(tree.steps);
  part.list("start", fitted.start);
  part.list("steps", steps.values);
  return part;
}

/// Region k is leaf k, and those of the nodes follow. Each tree's entries are numbered from 0.
inline void add_regions(exported_part& part, const fitted_forest& fitted, const tree_walk<>& walk) {
  std::vector<fitted_forest::region> regions(walk.first_leaves.back());
  for (Index t = 0; t < fitted.trees(); ++t) {
    const auto first_node = static_cast<int>(regions.size());
    const Index nodes = std::ssize(fitted.all_trees()[t].shape.nodes);
    regions.resize(first_node + nodes);
    for (Index k = 0; fitted_forest::region region : fitted.index(t).regions) {
      if (region.parent >= 0) region.parent += first_node;
      regions[k < nodes ? first_node + k : walk.first_leaves[t] + k - nodes] = region;
      ++k;
    }
  }
  std::vector<int> begins;
  std::vector<int> ends;
  std::vector<int> parents;
  std::vector<float> weights;
  for (const fitted_forest::region& region : regions) {
    begins.push_back(region.begin);
    ends.push_back(region.end);
    parents.push_back(region.parent);
    weights.push_back(region.weight);
  }
  part.list("region_begins", begins);
  part.list("region_ends", ends);
  part.list("region_parents", parents);
  part.list("region_weights", weights);
}

inline exported_part exported(const fitted_forest& fitted) {
  const tree_walk<> walk(fitted.all_trees());
  exported_part part = exported_walk("forest", fitted.inputs(), walk);
  add_regions(part, fitted, walk);
  joined_lists<int> entry_sets;
  std::vector<float> entry_weights;
  joined_lists<double> running;
  for (Index t = 0; t < fitted.trees(); ++t) {
    for (const auto [set, weight] : fitted.all_trees()[t].entries) {
      entry_sets.values.push_back(set);
      entry_weights.push_back(weight);
    }
    entry_sets.starts.push_back(std::ssize(entry_weights));
    running.add(fitted.index(t).running_sums);
  }
  const auto [inputs, all_sets, priors, smoothing, trees] = fitted.fields();
  joined_lists<int> sets;
  for (const std::vector<int>& set : all_sets) sets.add(set);
  part.list("entry_starts", entry_sets.starts);
  part.list("entry_sets", entry_sets.values);
  part.list("entry_weights", entry_weights);
  part.list("set_starts", sets.starts);
  part.list("set_columns", sets.values);
  part.list("priors", priors);
  part.number("smoothing", smoothing);
  part.number("least_share", fitted_forest::least_share);
  part.size("width", fitted.width());
  part.size("stride", fitted.stride());
  part.list("running_starts", running.starts).is_derived = true;
  part.list("running_sums", running.values).is_derived = true;
  return part;
}

}  // namespace multilabel::detail
