#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/footprint.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/label_tree/node_tree.hpp>
#include <multilabel/detail/label_tree/tree_rows.hpp>
#include <multilabel/detail/solvers/squared_hinge.hpp>

namespace multilabel::detail {

/// Which training rows the first of the two fits leaves out.
struct held_out_split {
  /// All rows, with the held-out ones last.
  std::vector<int> order;
  std::vector<bool> is_held;
};

/// The options of `label_tree` that a node needs, with their defaults settled.
struct node_settings {
  double c;
  float prune;
  hinge_limits limits;
  std::uint64_t seed;
};

/// Fits the nodes of a tree twice in one go: without the held-out rows, and then on from there with all rows, which
/// takes fewer passes.
template <class = void>
class node_trainer {
 public:
  /// The result without the held-out rows, and with them.
  template <class T>
  using both = std::array<T, 2>;

  /// Borrows all its arguments.
  node_trainer(const tree_rows& data, const held_out_split& split, const tree_shape& shape,
               const node_settings& settings)
      : data_(&data), split_(&split), shape_(&shape), settings_(&settings) {}

  both<node_tree<>> fit(const context& run) {
    both<node_tree<>> trees{{{*shape_}, {*shape_}}};
    for (level_ = 0; level_ < shape_->depth(); ++level_) {
      const auto share = [&](Index level) { return static_cast<double>(level) / static_cast<double>(shape_->depth()); };
      const context inner = holding(run, footprint(trees[0]) + footprint(trees[1]), "the model");
      both<std::vector<linear_node<>>> nodes =
          fit_level(progress_between(inner, stage, share(level_), share(level_ + 1)));
      for (const std::size_t k : {0U, 1U}) trees[k].nodes.push_back(std::move(nodes[k]));
    }
    return trees;
  }

 private:
  static constexpr std::string_view stage = "fitting";
  static constexpr std::string_view mend = "use fewer rows, or raise 'prune'";
  static constexpr Index lanes = hinge_solver<>::lanes;

  /// A row that is not simply negative for a child. `share` is 1 if it has a label below the child. Else it is minus
  /// the share of those labels that it is known to lack.
  struct marked_row {
    int row;
    float share;
  };

  /// What the children of one node learn.
  struct node_task {
    hinge_rows x;
    /// How many of the rows are not held out.
    Index first_rows;
    std::vector<double> weights = {};
    /// For each child, by increasing row.
    std::vector<std::vector<marked_row>> marked = {};
  };

  /// The root has all rows, and any other node those with a label below it.
  both<std::vector<linear_node<>>> fit_level(const context& run) {
    const Index count = shape_->widths[level_];
    const std::vector<std::vector<int>> rows =
        level_ == 0 ? std::vector(1, split_->order)
                    : data_->rows_of_groups(split_->order, shape_->ancestors(level_), count);
    child_of_ = shape_->ancestors(level_ + 1);
    loop shape{.count = count, .work = 0, .stage = count > 1 ? stage : ""};
    for (const std::vector<int>& own : rows) {
      double cells = 0;
      for (const int i : own) cells += static_cast<double>(data_->x[i].size());
      shape.work += 20 * cells;
      shape.step_bytes = std::max(shape.step_bytes, cells * sizeof(float_cell) + area(std::ssize(own), 64) +
                                                        solver_bytes(std::ssize(own), cells / 2));
    }
    shape.step_bytes += area(data_->columns, sizeof(int));
    require_memory(run, shape.step_bytes, "a node of the label tree", mend);
    std::vector<std::vector<int>> places(worker_count(run, shape));
    const double work_bytes = shape.step_bytes * static_cast<double>(places.size());
    both<std::vector<linear_node<>>> nodes{std::vector<linear_node<>>(count), std::vector<linear_node<>>(count)};
    std::atomic<std::size_t> model_bytes = 0;
    parallel_for(run, shape, [&](Index node, const worker& self) {
      places[self.id].resize(data_->columns);
      const context inner = holding(self.run, work_bytes + static_cast<double>(model_bytes), "the model");
      both<linear_node<>> fitted = fit_node(node, task_of(node, rows[node], places[self.id]), inner);
      model_bytes += static_cast<std::size_t>(fitted[0].heap_bytes() + fitted[1].heap_bytes());
      for (const std::size_t k : {0U, 1U}) nodes[k][node] = std::move(fitted[k]);
    });
    return nodes;
  }

  [[nodiscard]] double solver_bytes(Index rows, double columns) const {
    return sizeof(float) * lanes * (area(rows, 2) + std::min(columns, static_cast<double>(data_->columns)));
  }

  [[nodiscard]] node_task task_of(Index node, std::span<const int> rows, std::vector<int>& places) const {
    const auto is_fitted = [&](int i) { return !split_->is_held[i]; };
    node_task task{{data_->x, rows, places}, std::partition_point(rows.begin(), rows.end(), is_fitted) - rows.begin()};
    const Index first = shape_->first_child(level_, node);
    task.marked.resize(shape_->children(level_, node));
    // The entry of this row for the child that `label` is below; null if that is no child of this node.
    const auto entry_for = [&](int label, int row) -> marked_row* {
      const Index child = child_of_[label] - first;
      if (child < 0 || child >= std::ssize(task.marked)) return nullptr;
      std::vector<marked_row>& list = task.marked[child];
      if (list.empty() || list.back().row != row) list.push_back({row, -1});
      return &list.back();
    };
    // One label's share of those below a child.
    const auto label_share = static_cast<float>(shape_->widths[level_ + 1]) / static_cast<float>(shape_->widths.back());
    for (int row = 0; row < std::ssize(rows); ++row) {
      task.weights.push_back(data_->weight(rows[row]));
      for (const int label : data_->unknown(rows[row])) {
        if (marked_row* const entry = entry_for(label, row)) entry->share = std::min(0.0F, entry->share + label_share);
      }
      for (const int label : data_->relevant(rows[row])) {
        if (marked_row* const entry = entry_for(label, row)) entry->share = 1;
      }
    }
    return task;
  }

  /// A negative row costs C, and a positive one C max(1, negatives / positives)^(1/4), each times its weight.
  void set_targets(const node_task& task, Index first, Index last, hinge_solver<>& solver) const {
    double total = 0;
    for (Index i = 0; i < task.x.rows(); ++i) {
      total += task.weights[i];
      std::fill_n(solver.targets(i).begin(), last - first,
                  hinge_solver<>::target(false, settings_->c * task.weights[i]));
    }
    for (Index child = first; child < last; ++child) {
      double positives = 0;
      double negatives = total;
      for (const auto [i, share] : task.marked[child]) {
        positives += share > 0 ? task.weights[i] : 0;
        negatives -= task.weights[i] * (share > 0 ? 1 : 1 + share);
      }
      const double boost = positives > 0 ? std::pow(std::max(1.0, negatives / positives), 0.25) : 1;
      for (const auto [i, share] : task.marked[child]) {
        const double cost = settings_->c * task.weights[i] * (share > 0 ? boost : -share);
        solver.targets(i)[child - first] = hinge_solver<>::target(share > 0, cost);
      }
    }
  }

  /// The children are solved in blocks of `lanes`, each block on one thread.
  [[nodiscard]] both<linear_node<>> fit_node(Index node, const node_task& task, const context& run) const {
    const Index children = std::ssize(task.marked);
    const loop shape{.count = groups_of(children, lanes),
                     .work = area(std::ssize(task.x.shared.cells), 2 * children),
                     .stage = shape_->widths[level_] == 1 ? stage : "",
                     .step_bytes = solver_bytes(task.x.rows(), static_cast<double>(task.x.originals.size()))};
    std::vector<hinge_solver<>> solvers(worker_count(run, shape));
    both<std::vector<float>> intercepts{std::vector<float>(children), std::vector<float>(children)};
    std::vector<both<std::vector<child_weight>>> blocks(shape.count);
    std::atomic<std::size_t> weight_count = 0;
    parallel_for(run, shape, [&](Index block, const worker& self) {
      hinge_solver<>& solver = solvers[self.id];
      const Index first = block * lanes;
      const Index last = std::min(children, first + lanes);
      solver.start(task.x);
      set_targets(task, first, last, solver);
      random_stream random(derive_seed(derive_seed(settings_->seed, shape_->widths[level_] + node), block));
      for (const std::size_t k : {0U, 1U}) {
        hinge_limits limits = settings_->limits;
        if (k == 1) limits.passes = limits.passes - limits.passes / 4;
        solver.solve(k == 0 ? task.first_rows : task.x.rows(), limits, random, self.run);
        for (Index child = first; child < last; ++child) intercepts[k][child] = solver.intercept(child - first);
        solver.for_each_weight(settings_->prune,
                               [&list = blocks[block][k], first](int column, Index lane, float weight) {
                                 list.push_back({column, static_cast<int>(first + lane), weight});
                               });
        // Each weight stands in its block, and twice more while it is sorted.
        const std::size_t so_far = weight_count += blocks[block][k].size();
        require_memory(self.run, 2.0 * sizeof(child_weight) * static_cast<double>(so_far),
                       "the weights of the label tree", mend);
      }
    });
    solvers.clear();
    both<linear_node<>> fitted;
    for (const std::size_t k : {0U, 1U}) {
      std::vector<child_weight> weights;
      for (both<std::vector<child_weight>>& block : blocks) {
        weights.insert(weights.end(), block[k].begin(), block[k].end());
        block[k] = std::vector<child_weight>();
      }
      const int width = shape_->depth() == 1 ? 2 : 1;  // only a lone node can have more than 256 children
      fitted[k] = {std::move(intercepts[k]), std::move(weights), data_->columns, width};
    }
    return fitted;
  }

  const tree_rows* data_;
  const held_out_split* split_;
  const tree_shape* shape_;
  const node_settings* settings_;
  Index level_ = 0;
  std::vector<int> child_of_;  // for each label, its node on the next level
};

}  // namespace multilabel::detail
