#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/label_tree/tree_parts.hpp>
#include <multilabel/label_sets/label_tree_model.hpp>

namespace multilabel {
namespace detail {

MULTILABEL_ENGINE void codec<opaque<label_tree_parts>>::write(writer& out, const opaque<label_tree_parts>& parts) {
  out.need_version(4);
  detail::write(out, *parts);
}

MULTILABEL_ENGINE opaque<label_tree_parts> codec<opaque<label_tree_parts>>::read(reader& in) {
  return opaque(detail::read<label_tree_parts>(in));
}

/// The rows that one step of a prediction takes.
inline constexpr Index ranked_rows = 64;

/// Calls `use(row, its ranked labels)`, on several threads.
MULTILABEL_ENGINE void rank_rows(const label_tree_parts& parts, const feature_view& x, Index count, const context& run,
                                 function_ref<void(Index, std::span<const scored_label>)> use) {
  const node_inputs<>::bound rows(parts.inputs, x, run);
  const Index reached = std::min<Index>(std::ssize(parts.decision.states), 2000);
  parallel_ranges(run, {.count = x.rows(), .work = area(x.rows(), 500 + 20 * reached)}, ranked_rows,
                  [&](Index begin, Index end, const worker& self) {
                    tree_ranker<> ranker(parts, rows);
                    for (Index i = begin; i < end; ++i) use(i, ranker.rank(i, count, self.run));
                  });
}

MULTILABEL_ENGINE prediction tree_prediction(const label_tree_parts& parts, const feature_view& x, const context& run) {
  const Index labels = std::ssize(parts.decision.states);
  const context inner = reserve(run, prediction_cell_bytes * area(x.rows(), labels), "the prediction",
                                "ask for the best labels only, or predict fewer rows at a time");
  prediction all{Eigen::MatrixXd::Zero(x.rows(), labels), Eigen::MatrixXi::Zero(x.rows(), labels)};
  rank_rows(parts, x, labels, inner, [&](Index i, std::span<const scored_label> found) {
    for (const auto& [label, score] : found) {
      all.scores(i, label) = score;
      all.labels(i, label) = score >= parts.decision.threshold ? 1 : 0;
    }
  });
  return all;
}

MULTILABEL_ENGINE ranked_labels tree_ranking(const label_tree_parts& parts, const feature_view& x, Index k,
                                             const context& run) {
  const context inner = reserve_ranking(run, x.rows(), k, std::ssize(parts.decision.states));
  std::vector<ranked_labels> steps(groups_of(x.rows(), ranked_rows));
  rank_rows(parts, x, k, inner, [&](Index i, std::span<const scored_label> found) {
    std::vector<int> label_set;
    for (const auto& [label, score] : found) {
      if (score >= parts.decision.threshold) label_set.push_back(label);
    }
    std::sort(label_set.begin(), label_set.end());
    steps[i / ranked_rows].add_row(found.first(std::min(k, std::ssize(found))), label_set);
  });
  ranked_labels all;
  for (ranked_labels& step : steps) all.append(std::exchange(step, {}));
  return all;
}

/// Calls `visit(label, column, weight)` for the weights of the last nodes, which count for their share of the trees.
/// Unless `only` is negative, just the node of that label is visited.
MULTILABEL_ENGINE void for_each_label_weight(const label_tree_parts& parts, Index only,
                                             function_ref<void(int, int, double)> visit) {
  for (const node_tree<>& tree : parts.trees) {
    const Index level = tree.shape.depth() - 1;
    const Index own = only < 0 ? only : tree.shape.ancestors(level)[only];
    for (Index node = 0; node < tree.shape.widths[level]; ++node) {
      if (own >= 0 && node != own) continue;
      tree.nodes[level][node].for_each_weight([&, first = tree.shape.first_child(level, node)](child_weight each) {
        visit(tree.shape.labels[first + each.child], each.column,
              each.weight / static_cast<double>(parts.trees.size()));
      });
    }
  }
}

/// The `count` columns whose `terms` have the sums farthest from 0, by name.
MULTILABEL_ENGINE std::vector<weighted_feature> largest_sums(std::vector<float_cell> terms, Index count,
                                                             const label_tree_parts& parts, const schema& features) {
  if (count < 0) fail<invalid_option>("label_tree: the count of features is ", count, "; it must be at least 0");
  sort_by_column(terms, parts.inputs.columns());
  std::vector<float_cell> sums;
  for (const float_cell& term : terms) {
    if (sums.empty() || sums.back().column != term.column) sums.push_back({term.column, 0});
    sums.back().value += term.value;
  }
  std::vector<scored_label> order(sums.size());
  for (int k = 0; k < std::ssize(sums); ++k) order[k] = {k, std::abs(sums[k].value)};
  keep_best(order, count);
  std::vector<weighted_feature> named;
  named.reserve(order.size());
  for (const auto& [k, size] : order) named.push_back({parts.inputs.name(features, sums[k].column), sums[k].value});
  return named;
}

}  // namespace detail

MULTILABEL_ENGINE label_tree_model::label_tree_model(detail::signature names,
                                                     detail::opaque<detail::label_tree_parts> parts)
    : model_base(std::move(names)), parts_(std::move(parts)) {
  parts_->expect_fit(columns());
}

MULTILABEL_ENGINE double label_tree_model::threshold() const { return parts_->decision.threshold; }

MULTILABEL_ENGINE std::vector<Index> label_tree_model::level_sizes() const { return parts_->trees[0].shape.widths; }

MULTILABEL_ENGINE std::vector<std::vector<weighted_feature>> label_tree_model::strongest_features(Index count) const {
  std::vector<std::vector<detail::float_cell>> weights(label_count());
  detail::for_each_label_weight(*parts_, -1, [&](int label, int column, double weight) {
    if (weight > 0) weights[label].push_back({column, static_cast<float>(weight)});
  });
  std::vector<std::vector<weighted_feature>> strongest;
  strongest.reserve(weights.size());
  for (auto& own : weights) strongest.push_back(detail::largest_sums(std::move(own), count, *parts_, feature_schema()));
  return strongest;
}

MULTILABEL_ENGINE std::vector<weighted_feature> label_tree_model::contributions(const feature_view& x, Index row,
                                                                                Index label, Index count,
                                                                                const context& run) const {
  detail::check_positions({&label, 1}, label_count(), "label");
  const detail::node_inputs<>::bound rows(parts_->inputs,
                                          detail::conform(x.select_rows({&row, 1}), feature_schema(), run), run);
  detail::row_buffer buffer;
  std::vector<detail::float_cell> cells;
  rows.read(0, buffer, cells, run);
  std::vector<float> values(parts_->inputs.columns());
  for (const detail::float_cell& cell : cells) values[cell.column] = cell.value;
  std::vector<detail::float_cell> terms;
  detail::for_each_label_weight(*parts_, label, [&](int of, int column, double weight) {
    if (of == label && values[column] != 0) terms.push_back({column, static_cast<float>(weight * values[column])});
  });
  return detail::largest_sums(std::move(terms), count, *parts_, feature_schema());
}

}  // namespace multilabel
