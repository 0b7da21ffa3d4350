#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/solvers/squared_hinge.hpp>

#include "support/instruction_sets.hpp"

namespace multilabel::testing::squared_hinge {

using solver = detail::hinge_solver<>;

std::vector<double> weights_of(const solver& solved, Index lane, Index columns) {
  std::vector<double> weights(columns);
  solved.for_each_weight(0, [&](int column, Index of, float weight) { weights[column] += of == lane ? weight : 0; });
  weights.push_back(solved.intercept(lane));
  return weights;
}

// With x = (2, 1) and c = 1/2, the slope w - (1 - w·x) x is 0 at w = x / 6.
TEST(SquaredHinge, SolvesOneRowAsByHand) {
  const detail::float_rows x{{0, 1}, {{0, 2}}};
  std::vector<int> places(1);
  const detail::hinge_rows rows(x, std::vector{0}, places);
  solver solved;
  solved.start(rows);
  solved.targets(0)[3] = solver::target(true, 0.5);
  detail::random_stream random(0);
  solved.solve(1, {10, 1e-6}, random, {});
  EXPECT_NEAR(weights_of(solved, 3, 1)[0], 2.0 / 6, 1e-6);
  EXPECT_NEAR(weights_of(solved, 3, 1)[1], 1.0 / 6, 1e-6);
  EXPECT_EQ(weights_of(solved, 4, 1), std::vector<double>(2));
}

constexpr int row_count = 40;
constexpr int column_count = 6 + row_count;

/// The greatest entry of the objective's gradient. The objective is 1-strongly convex, so the optimum is about as near.
double slope_at(const std::vector<double>& weights, const detail::float_rows& x, Index rows,
                const std::vector<double>& signed_costs) {
  std::vector<double> gradient = weights;
  for (Index i = 0; i < rows; ++i) {
    double margin = weights.back();
    for (const auto [column, value] : x[i]) margin += weights[column] * value;
    const double pull = 2 * signed_costs[i] * std::max(0.0, 1 - (signed_costs[i] > 0 ? margin : -margin));
    for (const auto [column, value] : x[i]) gradient[column] -= pull * value;
    gradient.back() -= pull;
  }
  double greatest = 0;
  for (const double entry : gradient) greatest = std::max(greatest, std::abs(entry));
  return greatest;
}

TEST(SquaredHinge, ReachesTheOptimumInEveryLaneAndAgainWithMoreRows) {
  detail::random_stream random(1);
  detail::float_rows x;
  std::vector<std::vector<double>> costs(solver::lanes);
  for (int i = 0; i < row_count; ++i) {
    for (const Index column : random_sample(6, 1 + i % 4, random))
      x.cells.push_back({static_cast<int>(column), static_cast<float>(2 * random.normal())});
    if (i % 2 == 0) x.cells.push_back({6 + i, static_cast<float>(random.normal())});  // in this row alone
    x.end_row();
    for (Index lane = 0; lane < solver::lanes; ++lane) {
      const bool is_positive = x[i][0].value > 0.1 * static_cast<double>(lane);
      costs[lane].push_back(random.below(8) == 0 ? 0 : (is_positive ? 1 : -1) * (0.1 + random.uniform() / 2));
    }
  }
  std::vector<int> all(row_count);
  std::iota(all.begin(), all.end(), 0);
  std::vector<int> places(column_count);
  const detail::hinge_rows rows(x, all, places);
  EXPECT_EQ(places, std::vector<int>(column_count));
  for (const instruction_set instructions : instruction_sets()) {
    solver solved;
    solved.start(rows);
    for (Index k = 0; k < row_count * solver::lanes; ++k) {
      const double cost = costs[k / row_count][k % row_count];
      solved.targets(k % row_count)[k / row_count] = solver::target(cost > 0, std::abs(cost));
    }
    for (const Index count : {30, row_count}) {
      solved.solve(count, {2000, 1e-5}, random, {.instructions = instructions});
      for (Index lane = 0; lane < solver::lanes; ++lane)
        EXPECT_LT(slope_at(weights_of(solved, lane, column_count), x, count, costs[lane]), 5e-4) << lane;
    }
  }
}

}  // namespace multilabel::testing::squared_hinge
