#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/automatic.hpp>
#include <multilabel/core/text_features.hpp>
#include <multilabel/detail/automatic/member_choice.hpp>

#include "registry/cases.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::automatic_choice {

using detail::omission;

const automatic brief({.rounds = 8, .trees = 10});

/// The initials of the members that are fitted.
std::string members_for(const detail::table_shape& table, double budget = 16e9) {
  const detail::member_omissions omissions = detail::choose_members(table, 200, budget);
  std::string initials;
  for (std::size_t k = 0; k < omissions.size(); ++k) {
    if (omissions[k] == omission::none) initials += "kbfl"[k];
  }
  return initials;
}

TEST(Automatic, ChoosesItsMembersByShape) {
  EXPECT_EQ(members_for({.rows = 2000, .columns = 100, .labels = 10}), "kbf");
  EXPECT_EQ(members_for({.rows = 2000, .columns = 100, .labels = 500}), "kb");
  EXPECT_EQ(members_for({.rows = 2000, .columns = 100, .labels = 50, .has_unknown = true}), "bf");
  EXPECT_EQ(members_for({.rows = 2000, .columns = 100, .labels = 10}, 150e6), "bf");
  EXPECT_EQ(members_for({.rows = 2000, .columns = 100, .labels = 10}, 50e6), "b");
  EXPECT_EQ(members_for({.rows = 1'000'000, .columns = 100, .labels = 50}), "b");
  EXPECT_EQ(members_for({.rows = 2000, .columns = 100, .labels = 2000}), "l");
  EXPECT_EQ(members_for({.rows = 2000, .columns = 50'000, .labels = 10, .is_sparse = true}), "l");
}

TEST(Automatic, TellsWhatItChoseAlsoAfterLoading) {
  const auto [x, y] = cases::easy_rows(60, 4, 1);
  std::istringstream file(cases::bytes_of(brief.fit(x, y)));
  const auto model = load<automatic_model>(file);
  Eigen::MatrixXd mean = Eigen::MatrixXd::Zero(60, 1);
  for (const automatic_member& member : model.members()) {
    EXPECT_EQ(member.why_left_out().empty(), member.method() != "label-tree");
    if (member.model() != nullptr) mean += member.weight() * member.model()->predict(x).scores;
  }
  EXPECT_TRUE(near(model.predict(x).scores, mean, 1e-12));
  EXPECT_GT(model.importances()[0], 0.9);
}

TEST(Automatic, WarnsOfAMemberThatTheBudgetCosts) {
  const cases::matrices rows = cases::easy_rows(300, 2, 1);
  const std::vector<std::string> said = warnings_of([&](context run) {
    run.memory_budget = 4'000'000;
    EXPECT_EQ(brief.fit(rows.x, rows.y, run).members()[0].why_left_out(), "too large for the memory budget");
    return 0;
  });
  ASSERT_EQ(said.size(), 1U);
  EXPECT_NE(said[0].find("auto leaves out kernel-chain"), std::string::npos);
}

TEST(Automatic, RanksTheFeaturesOfItsKernelIfFarValuesSqueezeOne) {
  auto [x, y] = cases::easy_rows(60, 2, 1);
  EXPECT_FALSE(detail::has_squeezed_column(x, y, {}));
  x(5, 1) = -999;
  EXPECT_TRUE(detail::has_squeezed_column(x, y, {}));
}

TEST(Automatic, IsTheLabelTreeForText) {
  std::vector<std::string> texts;
  Eigen::MatrixXi y(20, 2);
  for (int i = 0; i < 20; ++i) {
    texts.push_back((i % 2 == 0 ? "warm bread " : "cold soup ") + std::to_string(i));
    y.row(i) << i % 2, 1 - i % 2;
  }
  const feature_view x = text_features(texts);
  const automatic_model model = brief.fit(x, y);
  EXPECT_TRUE(ranks_natively(model));
  EXPECT_EQ(model.members()[0].why_left_out(), "the features have text");
  EXPECT_TRUE(cases::agree(cases::model_from(cases::bytes_of(model)).predict(x), label_tree{}.fit(x, y).predict(x)));
  EXPECT_EQ(predict_top(model, x, 1).top(0)[0].label, 1);
}

}  // namespace multilabel::testing::automatic_choice
