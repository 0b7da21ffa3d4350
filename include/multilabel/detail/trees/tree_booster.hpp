#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/detail/trees/fitted_boosting.hpp>
#include <multilabel/detail/trees/label_odds.hpp>
#include <multilabel/detail/trees/tree_grower.hpp>
#include <multilabel/detail/views/label_totals.hpp>
#include <multilabel/trees/boosted_trees_options.hpp>

namespace multilabel::detail {

/// Grows one tree after another on the residuals of those before it, without the rows that it holds out.
template <class = void>
class tree_booster {
 public:
  /// A sample of this many rows shows the best splits nearly as well as more. The leaves' steps come from all rows.
  static constexpr Index most_searched_rows = 1 << 16;

  /// About how much memory it takes, apart from its trees.
  static double bytes(const binned_columns<>& table, Index labels, const boosted_trees_options& options) {
    return label_odds<>::bytes(table.rows(), labels) + area(table.rows(), sizeof(gradient_tile) + 24) +
           tree_grower<>::bytes(table, drawn_columns(table), options.depth) + area(table.size(), sizeof(int));
  }

  /// Borrows `table` and `y`. `held_out` is increasing.
  tree_booster(const binned_columns<>& table, const label_view& y, std::vector<Index> held_out,
               const boosted_trees_options& options, const context& run)
      : y_(&y),
        options_(options),
        random_(options.seed),
        held_out_(std::move(held_out)),
        weights_(training_weights(y, held_out_)),
        start_(prior_of(y.with_weights({weights_.begin(), weights_.end()}))),
        odds_(y, start_, simd(run.instructions)),
        grower_(table, options.depth),
        tiles_(y.rows()),
        columns_(table.size()),
        drawn_(drawn_columns(table)) {
    std::iota(columns_.begin(), columns_.end(), 0);
    for (int i = 0; i < y.rows(); ++i) {
      if (weights_[i] > 0) rows_.push_back(i);
    }
    // p (1 - p) at the start
    for (const float log_odds : start_) curvatures_.push_back(1 / (2 + 2 * std::cosh(double{log_odds})));
  }

  /// One round: draws rows, labels and columns, grows a tree on them, and moves the odds of all rows.
  void add_tree(const context& run) {
    const std::span<const int> rows = draw_rows();
    // A row of the sample stands for this many.
    const double stride =
        static_cast<double>(rows_.size()) / static_cast<double>(std::max<std::size_t>(1, rows.size()));
    const double unit = fixed_point_unit(searched_weight_);
    odds_.write_gradients(draw_labels(), rows, weights_.data(), static_cast<float>(unit), tiles_.data());
    for (Index k = 0; k < drawn_; ++k) std::swap(columns_[k], columns_[k + random_.below(std::ssize(columns_) - k)]);
    const tree_task task{
        .rows = rows,
        .tiles = tiles_.data(),
        .columns = std::span(columns_).first(drawn_),
        .penalty = static_cast<float>(std::clamp(options_.penalty * unit / stride, 1.0, 0x1p40)),
        .least_count = static_cast<std::int32_t>(std::clamp(options_.min_leaf * unit / stride, 1.0, 0x1p30)),
        .has_random_cuts = trees_.size() % 2 == 1,
        .seed = random_.next()};
    const std::size_t known_gains = gains_.size();
    trees_.push_back({.shape = grower_.grow(task, gains_, run)});
    for (std::size_t k = known_gains; k < gains_.size(); ++k) gains_[k] *= static_cast<float>(stride / unit);
    take_steps(trees_.back(), run);
  }

  [[nodiscard]] std::span<const Index> held_out() const { return held_out_; }
  [[nodiscard]] double held_out_loss() const { return odds_.log_loss(held_out_, *y_); }
  [[nodiscard]] const std::vector<float>& start() const { return start_; }
  [[nodiscard]] std::vector<boosted_tree>& trees() { return trees_; }
  /// The gain of each node, tree after tree.
  [[nodiscard]] std::span<const float> gains() const { return gains_; }

 private:
  /// A tree searches a fifth of the columns, or the usual draw if that is more.
  static Index drawn_columns(const binned_columns<>& table) {
    return std::max(table.usual_draw(), groups_of(table.size(), 5));
  }

  static std::vector<float> training_weights(const label_view& y, std::span<const Index> held_out) {
    std::vector<float> weights(y.rows());
    for (Index i = 0; i < y.rows(); ++i) weights[i] = static_cast<float>(y.weight(i));
    for (const Index i : held_out) weights[i] = 0;
    return weights;
  }

  /// The log odds of each label, with half a row added to either side to keep them finite.
  static std::vector<float> prior_of(const label_view& y) {
    const label_totals totals(y);
    std::vector<float> log_odds(y.cols());
    for (Index j = 0; j < y.cols(); ++j) {
      const double without = std::max(0.0, totals.known[j] - totals.with[j]);
      log_odds[j] = static_cast<float>(std::log((totals.with[j] + 0.5) / (without + 0.5)));
    }
    return log_odds;
  }

  /// All training rows, or one from each of `most_searched_rows` equal stretches of them.
  std::span<const int> draw_rows() {
    const Index count = std::ssize(rows_);
    const bool takes_all = count <= most_searched_rows;
    if (takes_all && !trees_.empty()) return rows_;
    sample_.resize(takes_all ? 0 : most_searched_rows);
    for (Index k = 0; k < std::ssize(sample_); ++k) {
      const Index first = k * count / most_searched_rows;
      sample_[k] = rows_[first + random_.below((k + 1) * count / most_searched_rows - first)];
    }
    const std::span<const int> rows = takes_all ? rows_ : sample_;
    searched_weight_ = 1e-20;  // keeps the unit of the fixed point within a float
    for (const int i : rows) searched_weight_ += weights_[i];
    return rows;
  }

  /// The labels that choose a tree's splits: all if a tile holds them, else drawn in proportion to their H.
  std::vector<Index> draw_labels() {
    if (y_->cols() <= last_lane) return indices(y_->cols());
    std::vector<double> chances = curvatures_;
    for (double& chance : chances) chance += 1e-12;  // so that seven can always be drawn
    std::vector<Index> labels;
    while (std::ssize(labels) < last_lane) {
      double rest = random_.uniform() * std::accumulate(chances.begin(), chances.end(), 0.0);
      Index chosen = 0;
      for (Index j = 0; j < y_->cols() && rest >= 0; ++j) {
        if (chances[j] > 0) chosen = j;
        rest -= chances[j];
      }
      chances[labels.emplace_back(chosen)] = 0;
    }
    return labels;
  }

  /// A damped Newton step. What G has within half its standard deviation, √H, is taken for noise.
  [[nodiscard]] float step(double g, double h) const {
    constexpr double largest = 4;
    const double sure = std::max(0.0, std::abs(g) - std::sqrt(std::max(0.0, h)) / 2);
    return static_cast<float>(std::copysign(options_.rate * std::min(sure / (h + options_.penalty), largest), g));
  }

  /// Each leaf of `tree` moves all labels.
  void take_steps(boosted_tree& tree, const context& run) {
    constexpr Index lanes = gradient_tile::lanes;
    const Index labels = y_->cols();
    const Index leaves = tree.shape.leaves();
    tree.steps.resize(leaves * labels);
    const loop shape{.count = odds_.tiles(), .work = 3 * area(odds_.tiles(), y_->rows())};
    parallel_for(run, shape, [&](Index tile, const worker& /*self*/) {
      const auto sums = odds_.leaf_sums(tile, grower_.leaf_of(), leaves, weights_.data());
      std::vector<float> steps(leaves * lanes);
      for (Index j = tile * lanes, l = 0; j < labels && l < lanes; ++j, ++l) {
        double curvature = 0;
        for (Index leaf = 0; leaf < leaves; ++leaf) {
          tree.steps[leaf * labels + j] = steps[leaf * lanes + l] = step(sums[leaf].g[l], sums[leaf].h[l]);
          curvature += sums[leaf].h[l];
        }
        curvatures_[j] = curvature;
      }
      odds_.shift(tile, grower_.leaf_of(), steps);
    });
  }

  const label_view* y_;
  boosted_trees_options options_;
  random_stream random_;
  std::vector<Index> held_out_;
  std::vector<float> weights_;  // 0 for the held-out rows
  std::vector<float> start_;
  label_odds<> odds_;
  tree_grower<> grower_;
  std::vector<gradient_tile> tiles_;
  std::vector<int> columns_;  // the drawn ones first
  Index drawn_;
  std::vector<int> rows_;    // those that it learns from
  std::vector<int> sample_;  // of those, if they are too many to search
  double searched_weight_ = 0;
  std::vector<double> curvatures_;  // each label's H at the last tree
  std::vector<boosted_tree> trees_;
  std::vector<float> gains_;
};

}  // namespace multilabel::detail
