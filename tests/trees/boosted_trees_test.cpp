#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/detail/trees/tree_booster.hpp>
#include <multilabel/metrics.hpp>
#include <multilabel/trees/boosted_trees.hpp>

#include "mixed_table.hpp"
#include "registry/cases.hpp"
#include "support/expect.hpp"
#include "support/instruction_sets.hpp"
#include "support/uneven_rows.hpp"

namespace multilabel::testing::boosting {

using detail::gradient_tile;
using trees::mixed_table;

constexpr float penalty = 300;
constexpr int least_rows = 4;

double naive_score(const std::vector<gradient_tile>& tiles, const std::vector<int>& rows) {
  double score = 0;
  for (Index l = 0; l < detail::last_lane; ++l) {
    double g = 0;
    double h = penalty;
    for (const int i : rows) g += tiles[i].g[l];
    for (const int i : rows) h += tiles[i].h[l];
    score += g * g / h;
  }
  return score;
}

/// Tries every threshold of every column on the raw cells, with missing cells on both sides.
double naive_best_gain(const detail::binned_columns<>& table, const Eigen::MatrixXd& x,
                       const std::vector<gradient_tile>& tiles, const std::vector<int>& rows) {
  double best = 0;
  for (Index c = 0; c < table.size(); ++c) {
    std::vector<double> thresholds = table[c].cuts;
    thresholds.push_back(std::numeric_limits<double>::infinity());
    for (std::size_t k = 0; k < 2 * thresholds.size(); ++k) {
      std::array<std::vector<int>, 2> sides;
      for (const int i : rows) {
        const double value = table[c].input.of(x(i, table[c].input.feature));
        const bool is_right = std::isnan(value) ? k % 2 == 1 && !table[c].hides_missing : value > thresholds[k / 2];
        sides.at(is_right ? 1 : 0).push_back(i);
      }
      if (std::min(sides[0].size(), sides[1].size()) < least_rows) continue;
      best = std::max(best, naive_score(tiles, sides[0]) + naive_score(tiles, sides[1]) - naive_score(tiles, rows));
    }
  }
  return best;
}

TEST(TreeGrower, TakesTheSplitsOfANaiveSearch) {
  const dataset data = mixed_table(150, 7);
  const Eigen::MatrixXd x = data.features().to_dense();
  const detail::binned_columns<> table(data.features(), 12, 1, {});
  EXPECT_TRUE(!table[1].is_listed && table[2].is_listed && table[3].is_listed && table[3].has_missing);
  std::vector<gradient_tile> tiles(150);
  for (Index i = 0; i < 150; ++i) {
    for (Index l = 0; l < 7; ++l) tiles[i].g[l] = data.labels()(i, l) ? 600 : -400;
    tiles[i].h = {240, 240, 240, 240, 240, 240, 240, 1};
  }
  const std::vector<int> searched = trees::first_rows(120);
  const std::vector<int> columns = trees::first_rows(static_cast<int>(table.size()));
  for (const instruction_set instructions : instruction_sets()) {
    for (const bool has_random_cuts : {false, true}) {
      detail::tree_grower<> grower(table, 4);
      std::vector<float> gains;
      const detail::decision_tree tree =
          grower.grow({searched, tiles.data(), columns, penalty, least_rows, has_random_cuts}, gains,
                      {.instructions = instructions});
      ASSERT_GT(tree.nodes.size(), 7U);  // so it has all four levels
      const auto below = trees::rows_below(tree, trees::inputs_of(table), x, searched);
      for (std::size_t k = 0; k < tree.nodes.size(); ++k) {
        const double gain = naive_score(tiles, below[trees::place_of(tree, tree.nodes[k].left)]) +
                            naive_score(tiles, below[trees::place_of(tree, tree.nodes[k].right)]) -
                            naive_score(tiles, below[k]);
        EXPECT_NEAR(gains[k], gain, 1e-3 * gain);
        if (has_random_cuts || instructions != instruction_sets().back()) continue;
        EXPECT_NEAR(gain, naive_best_gain(table, x, tiles, below[k]), 1e-3 * gain) << "node " << k;
      }
      const auto all = trees::rows_below(tree, trees::inputs_of(table), x, trees::first_rows(150));
      for (int leaf = 0; leaf < tree.leaves(); ++leaf) {
        for (const int i : all[trees::place_of(tree, ~leaf)]) EXPECT_EQ(grower.leaf_of()[i], leaf);
      }
    }
  }
}

TEST(LabelOdds, GiveTheResidualsAndTheLossOfTheirLogOdds) {
  const label_view y = partly_unknown(mixed_table(20, 11).labels());
  const std::vector<float> start{-3, -1, 0, 1, 2, 0.5, -0.5, 4, -2, 0.25, 1.5};
  const std::vector<float> weights(20, 2);
  const std::vector<std::uint8_t> leaf_of(20);
  for (const instruction_set instructions : instruction_sets()) {
    detail::label_odds<> odds(y, start, detail::simd(instructions));
    odds.shift(1, leaf_of.data(), std::vector<float>(8, 0.75));
    std::vector<gradient_tile> tiles(20);
    odds.write_gradients(std::vector<Index>{9, 2}, trees::first_rows(20), weights.data(), 1e6, tiles.data());
    double loss = 0;
    for (Index j = 0; j < 11; ++j) {
      const double p = 1 / (1 + std::exp(-start[j] - (j < 8 ? 0 : 0.75)));
      double g = 0;
      double h = 0;
      for (const Index i : rows_that_know(y, j)) {
        const double residual = (y(i, j) ? 1 : 0) - p;
        g += 2 * residual;
        h += 2 * p * (1 - p);
        loss -= std::log(1 - std::abs(residual));
        EXPECT_TRUE(j != 9 || std::abs(tiles[i].g[0] - 2e6 * residual) < 10);
      }
      const auto sums = odds.leaf_sums(j / 8, leaf_of.data(), 1, weights.data())[0];
      EXPECT_NEAR(sums.g[j % 8], g, 1e-4);
      EXPECT_NEAR(sums.h[j % 8], h, 1e-4);
    }
    EXPECT_NEAR(odds.log_loss(detail::indices(20), y), loss, 1e-3);
  }
}

TEST(TreeBooster, TakesTheStepOfAHandCalculation) {
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(20, 1);
  x.topRows(10).setOnes();
  const label_view y = x;
  const detail::binned_columns<> table(x, 16, 1, {});
  detail::tree_booster<> booster(table, y, {}, {}, {});
  booster.add_tree({});
  // p = 0.5, so a side has G = ±5 and H = 2.5: 0.2 (5 - √2.5 / 2) / 4.5.
  const detail::boosted_tree& tree = booster.trees()[0];
  ASSERT_EQ(tree.shape.nodes.size(), 1U);
  EXPECT_EQ(tree.shape.nodes[0].threshold, 0.5);
  EXPECT_NEAR(tree.steps[~tree.shape.nodes[0].right], 0.187086, 1e-6);
  EXPECT_NEAR(tree.steps[~tree.shape.nodes[0].left], -0.187086, 1e-6);
  EXPECT_NEAR(booster.gains()[0], 2 * 25 / 4.5, 1e-3);
}

TEST(TreeCuts, GiveTheCommonestValueOneInterval) {
  std::vector<value_tally> tallies{{0, 0, 80}};
  for (int value = 1; value <= 9; ++value) tallies.emplace_back(value, 0, 1);
  EXPECT_EQ(detail::tree_cuts(tallies, 4, 89), (std::vector{0.5, 3.5, 6.5}));
}

TEST(BoostedTrees, StopEarlyOnNoiseAndCreditTheFeatureThatMatters) {
  const auto [x, y] = cases::easy_rows(100, 4, 1);
  const boosted_trees_model model = boosted_trees{}.fit(x, y);
  EXPECT_GE(model.rounds(), 12);
  EXPECT_EQ(model.trees(), 10 * model.rounds());
  const std::vector<double> shares = model.importances();
  EXPECT_GT(shares[0], 0.75);  // of four
  EXPECT_NEAR(std::accumulate(shares.begin(), shares.end(), 0.0), 1, 1e-9);
  EXPECT_LE(boosted_trees{}.fit(x, cases::easy_rows(100, 4, 1, 2).y).rounds(), 4);
}

TEST(BoostedTrees, HoldOutOnlyAPartOfManyRowsAndSearchASample) {
  const auto [x, y] = cases::easy_rows(80'000, 1, 1);
  const auto [model, held_out] = boosted_trees({.rounds = 3, .rate = 1, .depth = 1}).fit_with_held_out(x, y);
  EXPECT_EQ(model.trees(), 3);
  EXPECT_EQ(held_out.rows.size(), 10'000U);
  // One label in thirty is flipped.
  EXPECT_NEAR(hamming_loss(label_view(y).select_rows(held_out.rows), detail::thresholded(held_out.scores).labels),
              1.0 / 30, 0.005);
}

TEST(BoostedTrees, LearnFromEachOfAFewLargeGroups) {
  // Each of two sites has a label of its own, which is on where the site's feature is.
  constexpr Index rows = 20'000;
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(rows, 2);
  std::vector<Index> sites(rows);
  for (Index i = 0; i < rows; ++i) {
    sites[i] = i % 2;
    x(i, sites[i]) = i % 4 < 2 ? 1 : 0;
  }
  const Eigen::MatrixXi y = x.cast<int>();
  const auto model = boosted_trees({.rounds = 4, .depth = 2}).fit(x, label_view(y).with_groups(sites));
  const Eigen::MatrixXd scores = model.predict(x.topRows(2)).scores;
  // The sites mirror each other, and so must the scores.
  EXPECT_NEAR(scores(0, 0), scores(1, 1), 1e-6);
  EXPECT_NEAR(scores(0, 1), scores(1, 0), 1e-6);
}

TEST(BoostedTrees, ServeAsTheLinksOfPccFs) {
  // The label is on where exactly one of two features is, which no linear link can learn.
  auto [x, y] = cases::easy_rows(120, 2, 2);
  y.col(1) = (y.col(0) - y.col(1)).cwiseAbs();
  const label_view weighted = label_view(y).with_weights(std::vector(120, 2.0));
  const auto model = pcc_fs(boosted_trees({.rounds = 12}), {.position = 0.5, .rounds = 1}).fit(x, weighted);
  EXPECT_LT(hamming_loss(y.col(1), model.predict(x).labels.col(1)), 0.12);
  EXPECT_TRUE(cases::agree(cases::model_from(cases::bytes_of(model)).predict(x), model.predict(x)));
}

TEST(DecisionTree, RefusesANodeThatLeadsBackOrOutside) {
  EXPECT_NO_THROW((detail::decision_tree{{{.left = ~0, .right = ~1}}}.check(1)));
  for (const detail::tree_node& node :
       {detail::tree_node{.left = 0, .right = ~1}, {.left = ~0, .right = ~2}, {.input = 1, .left = ~0, .right = ~1}}) {
    EXPECT_THROW(detail::decision_tree{{node}}.check(1), file_error);
  }
}

}  // namespace multilabel::testing::boosting
