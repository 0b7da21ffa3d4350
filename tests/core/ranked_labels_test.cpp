#include <algorithm>
#include <memory>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/compose/any_model.hpp>
#include <multilabel/core/ranked_labels.hpp>

#include "support/expect.hpp"

namespace multilabel::testing::ranked {

/// Its scores are its features. It notes the most rows that it was given at once.
struct echo_model {
  std::shared_ptr<Index> most_rows = std::make_shared<Index>(0);

  [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/) const {
    *most_rows = std::max(*most_rows, x.rows());
    return detail::thresholded(x.to_dense());
  }
};

TEST(PredictTop, RanksByScoreThenPositionAndKeepsWholeLabelSets) {
  const Eigen::MatrixXd x{{0.6, 0.9, 0.6, 0.1}, {0, 0, 0, 0.25}};
  const any_model erased(echo_model{}, schema(4), schema(4));
  EXPECT_FALSE(ranks_natively(erased));
  for (const ranked_labels& best : {predict_top(echo_model{}, x, 2), predict_top(erased, x, 2)}) {
    ASSERT_EQ(best.rows(), 2);
    EXPECT_TRUE(std::ranges::equal(best.top(0), std::vector<scored_label>{{1, 0.9}, {0, 0.6}}));
    EXPECT_TRUE(std::ranges::equal(best.top(1), std::vector<scored_label>{{3, 0.25}, {0, 0}}));
    EXPECT_TRUE(std::ranges::equal(best.predicted(0), std::vector{0, 1, 2}));
    EXPECT_TRUE(best.predicted(1).empty());
  }
  EXPECT_EQ(predict_top(erased, x, 99).top(0).size(), 4U);
  EXPECT_EQ(predict_top(erased, x.topRows(0), 1).rows(), 0);
  EXPECT_TRUE(throws<invalid_option>([&] { return predict_top(erased, x, -1); }, {"k is -1"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return predict_top(erased, x.leftCols(3), 1); }, {"3 columns"}));
}

TEST(PredictTop, TakesAsFewRowsAtATimeAsTheBudgetAsks) {
  const Eigen::MatrixXd x = Eigen::MatrixXd::Identity(100, 100);
  const echo_model model;
  const ranked_labels best = predict_top(model, x, 1, {.memory_budget = 50'000});
  EXPECT_LE(*model.most_rows, 10);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(best.top(i)[0], (scored_label{i, 1}));
}

}  // namespace multilabel::testing::ranked
