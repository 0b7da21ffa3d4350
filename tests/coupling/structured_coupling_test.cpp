#include <algorithm>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/coupling/label_order.hpp>
#include <multilabel/coupling/structured_coupling.hpp>
#include <multilabel/detail/base/indices.hpp>

#include "support/expect.hpp"
#include "support/random_problem.hpp"
#include "support/uneven_rows.hpp"

namespace multilabel::testing::label_graphs {

using lists = std::vector<std::vector<Index>>;

static_assert(coupling_policy<chow_liu_coupling> && label_order_policy<chow_liu_coupling> &&
              coupling_policy<trellis_coupling> && label_order_policy<trellis_coupling>);

lists parents_of(const coupling_matrix& coupling) {
  lists all;
  for (Index j = 0; j < coupling.size(); ++j) all.emplace_back(coupling.inputs(j).begin(), coupling.inputs(j).end());
  return all;
}

/// H(a) + H(b) - H(a, b), over the rows that know both.
double information(const label_view& y, Index a, Index b) {
  Eigen::Array22d joint = Eigen::Array22d::Zero();
  for (Index i = 0; i < y.rows(); ++i) {
    if (y.is_known(i, a) && y.is_known(i, b)) joint(y(i, a) ? 1 : 0, y(i, b) ? 1 : 0) += y.weight(i);
  }
  joint /= joint.sum();
  const auto h = [](double p) { return p > 0 ? -p * std::log(p) : 0; };
  double sum = 0;
  for (Index k = 0; k < 2; ++k) {
    sum += h(joint(k, 0) + joint(k, 1)) + h(joint(0, k) + joint(1, k)) - h(joint(k, 0)) - h(joint(k, 1));
  }
  return sum;
}

TEST(ChowLiu, HasTheGreatestInformationOfAllTrees) {
  const label_view plain = random_problem(60, 4, 5, 2).y;
  for (const label_view& y : {plain, partly_unknown(plain).with_weights(whole_weights(60).weights)}) {
    Eigen::MatrixXd table(5, 5);
    for (Index k = 0; k < 25; ++k) table(k) = information(y, k % 5, k / 5);
    // Each tree is, in some order of the labels, one in which each joins its best earlier label.
    double most = 0;
    std::vector<Index> order = detail::indices(5);
    do {  // NOLINT(*-avoid-do-while)
      double sum = 0;
      for (Index k = 1; k < 5; ++k) {
        double best = 0;
        for (Index earlier = 0; earlier < k; ++earlier) best = std::max(best, table(order[k], order[earlier]));
        sum += best;
      }
      most = std::max(most, sum);
    } while (std::next_permutation(order.begin(), order.end()));

    const chow_liu_coupling policy({.root = 3});
    const coupling_matrix tree = policy.fit(y);
    order = policy.order(y);
    EXPECT_EQ(order[0], 3);
    ASSERT_EQ(tree.count(), 4);
    double sum = 0;
    for (auto label = order.begin() + 1; label != order.end(); ++label) {
      ASSERT_EQ(tree.inputs(*label).size(), 1U);
      EXPECT_NE(std::find(order.begin(), label, tree.inputs(*label)[0]), label);
      sum += table(*label, tree.inputs(*label)[0]);
    }
    EXPECT_NEAR(sum, most, 1e-9);
  }
}

TEST(Trellis, GivesEachPlaceTheLabelThatSaysMostAboutItsNeighbours) {
  const label_view y = random_problem(60, 5, 7, 3).y;
  const trellis_coupling policy({.width = 3});
  const std::vector<Index> order = policy.order(y);
  const lists parents = parents_of(policy.fit(y));
  const lists places = {{}, {0}, {1}, {0}, {1, 3}, {2, 4}, {3}};
  for (Index place = 0; place < 7; ++place) {
    std::vector<Index> expected;
    for (const Index other : places[place]) expected.push_back(order[other]);
    std::sort(expected.begin(), expected.end());
    EXPECT_EQ(parents[order[place]], expected);
    for (Index later = place + 1; later < 7; ++later) {
      double lead = 0;
      for (const Index k : expected) lead += information(y, order[place], k) - information(y, order[later], k);
      EXPECT_GE(lead, -1e-9);
    }
  }
}

TEST(StructuredCoupling, GivesATieToTheLowerLabelAndRefusesAStrayRoot) {
  const label_view y = Eigen::MatrixXi{{1, 1, 1, 1}, {0, 0, 0, 0}, {0, 0, 0, 0}};
  EXPECT_EQ(parents_of(chow_liu_coupling{}.fit(y)), (lists{{}, {0}, {0}, {0}}));
  EXPECT_EQ(parents_of(trellis_coupling{}.fit(y)), (lists{{}, {0}, {0}, {1, 2}}));
  EXPECT_TRUE(throws<invalid_option>([&] { return trellis_coupling({.root = 4}).fit(y); }, {"root", "4 labels"}));
}

TEST(EntropyOrder, PutsTheSurestLabelFirst) {
  Eigen::MatrixXi y = Eigen::MatrixXi::Zero(10, 4);  // with the frequencies .5, .9, .2 and .8
  for (const auto& [label, rows] : {std::pair(0, 5), {1, 9}, {2, 2}, {3, 8}}) y.col(label).head(rows).setOnes();
  EXPECT_EQ(entropy_order::order(y), (std::vector<Index>{1, 2, 3, 0}));
  const label_view weighted = label_view(y).with_weights({1, 1, 1, 1, 1, 1, 1, 1, 1, 9});  // 5, 9, 2 and 8 of 18
  EXPECT_EQ(entropy_order::order(weighted), (std::vector<Index>{2, 0, 3, 1}));
}

}  // namespace multilabel::testing::label_graphs
