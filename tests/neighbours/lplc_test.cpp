#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/neighbours/lplc.hpp>

#include "support/expect.hpp"
#include "support/random_problem.hpp"
#include "support/round_trip.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::local_pairs {

/// The method as it is defined, with a pass over the neighbours for each share.
struct naive_lplc {
  Eigen::MatrixXd x;
  Eigen::MatrixXi y;
  Index k;

  [[nodiscard]] std::vector<Index> nearest(const Eigen::RowVectorXd& row, Index left_out) const {
    std::vector<std::pair<double, Index>> all;
    for (Index i = 0; i < x.rows(); ++i) {
      if (i != left_out) all.emplace_back((x.row(i) - row).squaredNorm(), i);
    }
    std::sort(all.begin(), all.end());
    std::vector<Index> rows(k);
    for (Index n = 0; n < k; ++n) rows[n] = all[n].second;
    return rows;
  }

  /// Of the `rows` in which `other` has `value`, or of all if it is -1.
  [[nodiscard]] double share(const std::vector<Index>& rows, Index label, Index other, int value) const {
    double part = 0;
    double whole = 0;
    for (const Index i : rows) {
      if (other >= 0 && y(i, other) != value) continue;
      ++whole;
      part += y(i, label);
    }
    return whole > 0 ? part / whole : 0;
  }

  [[nodiscard]] Index partner(Index i, Index label, int value) const {
    if (y(i, label) == 0) return -1;
    const std::vector<Index> rows = nearest(x.row(i), i);
    Index best = -1;
    for (Index m = 0; m < y.cols(); ++m) {
      if (m == label || y(i, m) != value) continue;
      if (share(rows, label, m, value) > (best < 0 ? 0 : share(rows, label, best, value))) best = m;
    }
    return best;
  }

  [[nodiscard]] double score(const Eigen::RowVectorXd& row, Index label, double alpha) const {
    const std::vector<Index> rows = nearest(row, -1);
    double sum = 0;
    for (const Index i : rows) {
      sum += alpha * share(rows, label, partner(i, label, 1), 1) +
             (1 - alpha) * share(rows, label, partner(i, label, 0), 0);
    }
    return sum / static_cast<double>(k);
  }
};

TEST(Lplc, GivesTheHandWorkedScores) {
  const Eigen::MatrixXi y{{1, 1, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 1}};
  const auto model = lplc{{.neighbours = 3}}.fit(Eigen::VectorXd{{0, 1, 2, 3}}, y);
  const prediction found = round_trip(model).predict(Eigen::VectorXd{{2.4}});
  EXPECT_TRUE(near(found.scores, Eigen::MatrixXd{{29.0 / 36, 11.0 / 18, 1.0 / 3}}, 1e-12));
  EXPECT_EQ(found.labels, (Eigen::MatrixXi{{1, 1, 0}}));
}

TEST(Lplc, EqualsItsDefinition) {
  const random_problem data(30, 12, 5);
  const Eigen::MatrixXd x_new = random_problem(5, 12, 5, 1).x;
  const naive_lplc oracle{data.x, data.y, 6};
  Eigen::MatrixXd expected(5, 5);
  for (Index k = 0; k < expected.size(); ++k) expected(k) = oracle.score(x_new.row(k % 5), k / 5, 0.6);
  const lplc learner{{.neighbours = 6, .alpha = 0.6, .scaler = scaling::none}};
  EXPECT_TRUE(near(learner.fit(data.x, data.y).predict(x_new).scores, expected, 1e-12));
}

TEST(Lplc, PredictsAHalfAndWarnsOfTooFewRows) {
  const Eigen::VectorXd x{{0, 1, 9}};
  const Eigen::VectorXi y{{1, 0, 0}};
  const prediction found = lplc{}.fit(x, y).predict(Eigen::VectorXd{{0.4}});
  EXPECT_EQ(found.scores(0), 0.5);
  EXPECT_EQ(found.labels(0), 1);
  EXPECT_EQ(warnings_of([&](const context& run) { return lplc{}.fit(x, y, run); }),
            std::vector<std::string>{"lplc: 3 training rows are too few for 10 neighbours; it uses 2"});
}

}  // namespace multilabel::testing::local_pairs
