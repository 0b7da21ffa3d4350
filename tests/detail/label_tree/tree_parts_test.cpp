#include <algorithm>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/label_tree/calibration.hpp>
#include <multilabel/detail/label_tree/label_halving.hpp>
#include <multilabel/detail/label_tree/node_tree.hpp>

#include "support/expect.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::tree_parts {

using detail::float_cell;

/// A node with random weights from -1 to 1 on a tenth of the cells, which `dense` gets too.
detail::linear_node<> random_node(Eigen::MatrixXd& dense, int width, detail::random_stream& random) {
  std::vector<detail::child_weight> weights;
  for (int child = 0; child < dense.cols(); ++child) {
    for (const Index feature : random_sample(dense.rows(), dense.rows() / 10, random)) {
      weights.push_back({static_cast<int>(feature), child, static_cast<float>(2 * random.uniform() - 1)});
      dense(feature, child) = weights.back().weight;
    }
  }
  return {std::vector<float>(dense.cols(), -0.5F), weights, dense.rows(), width};
}

TEST(LinearNode, KeepsItsWeightsToHalfAUnit) {
  detail::random_stream random(1);
  for (const auto& [columns, children, width] : {std::tuple(3000, 3, 1), {20, 256, 1}, {30, 300, 2}}) {
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(columns, children);
    const detail::linear_node<> node = round_trip(random_node(dense, width, random));
    Eigen::MatrixXd listed = Eigen::MatrixXd::Zero(columns, children);
    node.for_each_weight([&](detail::child_weight each) { listed(each.column, each.child) = each.weight; });
    EXPECT_TRUE(near(listed, dense, width == 1 ? 0.5 / 127 : 0.51 / 32767));
    std::vector<float> scores;
    for (int feature = 0; feature < columns; ++feature) {
      node.score(std::vector<float_cell>{{feature, 2}}, scores);
      for (int child = 0; child < children; ++child) ASSERT_NEAR(scores[child], 2 * listed(feature, child) - 0.5, 1e-6);
    }
  }
}

TEST(LinearNode, ScoresARowOfAnyLengthAsADenseProductDoes) {
  detail::random_stream random(2);
  for (const int width : {1, 2}) {
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(500, 5);
    const detail::linear_node<> node = random_node(dense, width, random);
    node.for_each_weight([&](detail::child_weight each) { dense(each.column, each.child) = each.weight; });
    std::vector<float_cell> row;
    Eigen::RowVectorXd expected = Eigen::RowVectorXd::Constant(dense.cols(), -0.5);
    std::vector<float> scores;
    for (int column = 0; column < dense.rows(); column += 2) {
      node.score(row, scores);
      for (int child = 0; child < dense.cols(); ++child) ASSERT_NEAR(scores[child], expected[child], 1e-4) << column;
      row.push_back({column, static_cast<float>(random.uniform())});
      expected += double{row.back().value} * dense.row(column);
    }
  }
}

TEST(LinearNode, RefusesOrSurvivesAnyDamagedByte) {
  detail::random_stream random(1);
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(20, 3);
  const std::string bytes = written(random_node(dense, 2, random)).bytes();
  Index refused = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string damaged = bytes;
    damaged[at] = '\xFF';
    try {
      detail::reader in(damaged);
      const auto node = detail::read<detail::linear_node<>>(in);
      std::vector<float> scores;
      for (int column = 0; column < 20; ++column) node.score(std::vector<float_cell>{{column, 1}}, scores);
      node.for_each_weight([&](detail::child_weight each) { EXPECT_LT(each.child, node.children()); });
    } catch (const file_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 5);
}

TEST(TreeShape, SpreadsTheHalvingsOverLevelsOfAtMost64Children) {
  EXPECT_EQ(detail::tree_shape::widths_for(700, 0), (std::vector<Index>{1, 700}));
  EXPECT_EQ(detail::tree_shape::widths_for(8000, 6), (std::vector<Index>{1, 64, 8000}));
  EXPECT_EQ(detail::tree_shape::widths_for(16000, 7), (std::vector<Index>{1, 16, 128, 16000}));
  const detail::tree_shape shape{{1, 2, 5}, {4, 2, 0, 1, 3}};
  EXPECT_EQ(shape.ancestors(1), (std::vector{1, 1, 0, 1, 0}));
  EXPECT_EQ(shape.children(1, 1), 3);
}

TEST(NodeTree, SearchesAsScoringEveryPathWould) {
  detail::random_stream random(2);
  detail::node_tree<> tree{{{1, 4, 11}, {3, 1, 4, 10, 5, 9, 2, 6, 8, 7, 0}}, {{}, {}}};
  for (const Index children : {4, 2, 3, 3, 3}) {
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(30, children);
    tree.nodes[children == 4 ? 0 : 1].push_back(random_node(dense, 1, random));
  }
  std::vector<float_cell> row(30);
  for (int column = 0; column < 30; ++column) row[column] = {column, static_cast<float>(random.uniform())};
  const auto scores_at = [&](Index level, Index node) {
    std::vector<float> margins;
    tree.nodes[level][node].score(row, margins);
    std::vector<scored_label> scored;
    scored.reserve(margins.size());
    for (const double margin : margins)
      scored.push_back({static_cast<int>(scored.size()), 1 / (1 + std::exp(-3 * margin - 1.5))});
    std::sort(scored.begin(), scored.end(), detail::ranks_before);
    return scored;
  };
  std::vector<scored_label> expected;
  Index beam = 0;
  for (const scored_label& node : scores_at(0, 0)) {
    for (const auto& [child, score] : scores_at(1, node.label))
      expected.push_back({tree.shape.labels[tree.shape.first_child(1, node.label) + child], node.score * score});
    std::sort(expected.begin(), expected.end(), detail::ranks_before);
    ++beam;
    for (const Index count : {1, 3, 11}) {
      detail::node_tree<>::scratch room;
      std::vector<scored_label> found;
      tree.search(row, beam, count, room, found);
      ASSERT_EQ(std::ssize(found), std::min(count, std::ssize(expected)));
      for (std::size_t k = 0; k < found.size(); ++k) {
        EXPECT_EQ(found[k].label, expected[k].label);
        EXPECT_NEAR(found[k].score, expected[k].score, 1e-12);
      }
    }
  }
}

TEST(LabelHalving, PutsLabelsWithSimilarRowsTogether) {
  detail::tree_rows data{{}, 16, Eigen::MatrixXi::Identity(16, 16)};
  detail::random_stream random(1);
  // Labels of equal parity share a column, and those equal modulo 4 another.
  for (int label = 0; label < 16; ++label)
    data.x.add_row(
        std::vector<float_cell>{{label % 2, 2}, {2 + label % 4, static_cast<float>(1 + random.uniform() / 4)}});
  const std::vector<int> order = detail::label_halving<>(data, {}).order(2, 0);
  for (int place = 0; place < 16; ++place) EXPECT_EQ(order[place] % 4, order[place - place % 4] % 4);
}

TEST(Calibration, GathersTheEvidenceOfAHandCalculation) {
  const detail::float_rows names{{0, 2, 3}, {{1, 0.6F}, {5, 0.8F}, {2, 1}}};
  std::vector<detail::candidate_facts> found;
  detail::gather_evidence(std::vector<scored_label>{{1, 0.8}, {0, 0.1}}, std::vector<float_cell>{{1, 1}, {2, 1}},
                          std::vector{3.0, 0.0}, names, found);
  const std::vector<detail::candidate_facts> expected{
      {1, std::log(4), std::log(4), std::log(4), std::log(0.9), 0, 0, 1, 1},
      {1, -std::log(9), 0, std::log(4), std::log(0.9), std::log(2), std::log(4), 0.36, 0}};
  for (std::size_t k = 0; k < 18; ++k) EXPECT_NEAR(found.at(k / 9)[k % 9], expected[k / 9][k % 9], 1e-6) << k;
}

TEST(Calibration, NeedsScoresTwoStandardDeviationsAboveChance) {
  // With the weight w at z = 1 and at z = -1, the relevant sum is w, and its standard deviation is √(w / 2).
  const auto beats_chance = [](double weight) {
    return detail::beats_chance(std::vector<detail::judged_candidate>{{{1, 1}, weight}, {{1, -1}, -weight}});
  };
  EXPECT_TRUE(beats_chance(2.1));
  EXPECT_FALSE(beats_chance(1.9));
  EXPECT_FALSE(beats_chance(-100));
  EXPECT_FALSE(detail::beats_chance({}));
}

TEST(Calibration, EndsWhereItsObjectiveIsFlat) {
  detail::random_stream random(3);
  std::vector<detail::judged_candidate> cases(100);
  for (auto& [inputs, weight] : cases) {
    for (double& input : inputs) input = 4 * random.normal();
    weight = (inputs[2] - inputs[1] + random.normal() > 0 ? 1 : -1) * (1 + random.uniform());
  }
  const detail::candidate_facts weights = detail::calibration_fit<>::of(cases, {});
  for (std::size_t k = 0; k < weights.size(); ++k) {
    double slope = weights[k] - detail::uncalibrated[k];
    for (const auto& [inputs, weight] : cases)
      slope += std::abs(weight) * (detail::calibrated(weights, inputs) - (weight > 0 ? 1 : 0)) * inputs[k];
    EXPECT_NEAR(slope, 0, 0.1);
  }
}

}  // namespace multilabel::testing::tree_parts
