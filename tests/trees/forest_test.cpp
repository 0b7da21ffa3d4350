#include <algorithm>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/trees/random_tree_grower.hpp>
#include <multilabel/trees/forest.hpp>

#include "mixed_table.hpp"
#include "registry/cases.hpp"
#include "support/expect.hpp"
#include "support/instruction_sets.hpp"
#include "support/uneven_rows.hpp"

namespace multilabel::testing::random_forest {

using trees::mixed_table;

/// The sum of the squared distances of the rows' labels from their mean.
double scatter(const Eigen::MatrixXd& y, const std::vector<int>& rows) {
  double total = 0;
  for (Index j = 0; j < y.cols(); ++j) {
    double positives = 0;
    for (const int i : rows) positives += y(i, j);
    total += positives * (1 - positives / static_cast<double>(rows.size()));
  }
  return total;
}

TEST(RandomTree, HasTheGainsOfItsSplitsAndGrowsUntilNothingVaries) {
  const dataset data = mixed_table(200, 6);
  const Eigen::MatrixXd x = data.features().to_dense();
  const Eigen::MatrixXd y = data.labels().to_dense<double>();
  const detail::forest_rows<> rows(data.features(), data.labels(), 255, {});
  ASSERT_TRUE(!rows.byte_columns.empty() && !rows.listed_columns.empty());
  for (const instruction_set instructions : instruction_sets()) {
    detail::random_tree_grower<> grower(rows, detail::simd(instructions));
    for (const int count : {200, 150}) {
      std::vector<float> gains;
      const detail::decision_tree tree = grower.grow(trees::first_rows(count), count, gains).shape;
      const auto below = trees::rows_below(tree, trees::inputs_of(rows.table), x, trees::first_rows(count));
      for (std::size_t k = 0; k < tree.nodes.size(); ++k) {
        const double gain = scatter(y, below[k]) - scatter(y, below[trees::place_of(tree, tree.nodes[k].left)]) -
                            scatter(y, below[trees::place_of(tree, tree.nodes[k].right)]);
        EXPECT_NEAR(gains[k] * static_cast<float>(count), gain, 1e-3) << "node " << k;
      }
      // The first feature tells all rows apart.
      for (int leaf = 0; leaf < tree.leaves(); ++leaf) EXPECT_EQ(scatter(y, below[trees::place_of(tree, ~leaf)]), 0);
    }
  }
}

TEST(FittedForest, GivesEachLeafTheValueOfTheRecursion) {
  const dataset data = mixed_table(200, 18);
  const Eigen::MatrixXd x = data.features().to_dense();
  const Eigen::MatrixXd y = data.labels().to_dense<double>();
  const detail::forest_rows<> rows(data.features(), data.labels(), 255, {});
  std::vector<float> gains;
  const detail::forest_tree tree = detail::random_tree_grower<>(rows, {}).grow(trees::first_rows(200), 1, gains);
  const auto below = trees::rows_below(tree.shape, trees::inputs_of(rows.table), x, trees::first_rows(200));
  // With this much smoothing the root counts in most leaves, so long ranges of entries are summed too.
  for (const double smoothing : {2.0, 500.0}) {
    Eigen::MatrixXd expected = Eigen::RowVectorXd::Map(rows.priors.data(), 18).replicate(200, 1);
    for (const std::vector<int>& reached : below) {  // a parent comes before its children
      for (Index j = 0; j < 18; ++j) {
        double positives = 0;
        for (const int i : reached) positives += y(i, j);
        const double size = static_cast<double>(reached.size()) + smoothing;
        for (const int i : reached) expected(i, j) = (positives + smoothing * expected(i, j)) / size;
      }
    }
    const detail::fitted_forest fitted({trees::inputs_of(rows.table)}, rows.label_sets(), rows.priors, smoothing,
                                       {tree});
    EXPECT_TRUE(near(fitted.probabilities(data.features(), [](Index, Index) { return true; }, {}), expected,
                     smoothing > 2 ? 1e-6 : 1.0 / 256));
  }
}

TEST(FittedForest, TakesTheMeanOverTheRowsThatKnowALabel) {
  // One leaf with 3 rows that have the label, 1 that has not, and 4 that do not know: (3 + 2 · 0.25) / (4 + 2).
  const detail::fitted_forest fitted({}, {{0}, {}, {1}}, {0.25}, 2, {{{}, {3}, {{0, 3}, {1, 1}, {2, 4}}}});
  EXPECT_NEAR(fitted.probabilities(Eigen::MatrixXd::Zero(1, 1), [](Index, Index) { return true; }, {})(0), 3.5 / 6,
              1e-9);
}

TEST(Forest, NumbersHeldOutRowsAmongAllAndLeavesOutThoseThatNoTreeOmits) {
  const auto [x, y] = cases::easy_rows(41, 2, 2);
  std::vector<double> weights(41, 1);
  weights[0] = 0;
  const label_view weighted = label_view(y).with_weights(weights);
  EXPECT_EQ(forest({.trees = 5}).fit_with_held_out(x, weighted).held_out.rows, detail::indices(1, 41));
  EXPECT_EQ(forest({.trees = 2}).fit_with_held_out(x, weighted).held_out.rows.size(), 16U);
}

TEST(Forest, KeepsNoNumberForEachLeafAndLabel) {
  const auto [x, y] = cases::easy_rows(60, 8, 400);
  const forest learner({.trees = 20});
  // 20 trees of some 45 leaves would take 1.4 MB as floats.
  EXPECT_LT(cases::bytes_of(learner.fit(x, y)).size(), 60'000U);
  EXPECT_LT(cases::bytes_of(forest({.trees = 20, .rows_per_tree = 10}).fit(x, y.leftCols(8))).size(),
            cases::bytes_of(learner.fit(x, y.leftCols(8))).size() / 3);
}

}  // namespace multilabel::testing::random_forest
