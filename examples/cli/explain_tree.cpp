#include <span>
#include <string>
#include <vector>

#include <multilabel/label_sets/label_tree_model.hpp>

#include "account.hpp"
#include "layout.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// The labels whose reasons are shown for a row: the one that is asked for, else its best.
std::vector<Index> labels_of_row(const label_tree_model& model, const feature_view& row, const account& result) {
  constexpr Index usual_labels = 5;
  if (result.label) return {*result.label};
  const ranked_labels best = model.predict_top(row, result.top.value_or(usual_labels), result.run);
  std::vector<Index> labels;
  for (const scored_label& each : best.top(0)) labels.push_back(each.label);
  return labels;
}

}  // namespace

bool explain_tree(const any_model& model, account& result) {
  const auto* const tree = model.get_if<label_tree_model>();
  if (tree == nullptr) return false;
  constexpr Index usual_terms = 5;
  const Index count = result.top.value_or(usual_terms);
  json all = json::array();
  table rows;
  const auto add = [&](Index label, std::span<const weighted_feature> features) {
    json largest = json::array();
    std::vector<std::string> parts;
    for (const auto& [name, weight] : features) {
      largest.push_back({{"feature", name}, {"value", weight}});
      parts.push_back(name + " " + with_sign(weight));
    }
    all.push_back({{"label", tree->label_schema().name(label)}, {"largest", largest}});
    rows.push_back({tree->label_schema().name(label), join(parts)});
  };
  if (result.row) {
    for (const Index j : labels_of_row(*tree, *result.row, result))
      add(j, tree->contributions(*result.row, 0, j, count, result.run));
  } else {
    const std::vector<std::vector<weighted_feature>> strongest = tree->strongest_features(count);
    for (Index j = 0; j < std::ssize(strongest); ++j) {
      if (result.is_about(j)) add(j, strongest[j]);
    }
  }
  std::vector<std::string> sizes;
  for (const Index size : tree->level_sizes()) sizes.push_back(concat(size));
  result.text += concat("\nNodes on each level of the tree: ", join(sizes), ". Its own threshold is ",
                        decimals(tree->threshold(), 3), ".\n",
                        result.row ? "\nThe largest terms of a label's margin in its node: weight times feature\n"
                                   : "\nThe largest weights of each label in its node\n",
                        aligned(rows));
  result.facts["level_sizes"] = tree->level_sizes();
  result.facts["own_threshold"] = tree->threshold();
  result.facts[result.row ? "contributions" : "weights"] = std::move(all);
  return true;
}

}  // namespace multilabel::cli
