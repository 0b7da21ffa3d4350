#include <atomic>
#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/compose/any_model.hpp>
#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/thresholds.hpp>
#include <multilabel/detail/base/indices.hpp>
#include <multilabel/validation/label_prior.hpp>

#include "support/echo.hpp"
#include "support/expect.hpp"
#include "support/round_trip.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::targets {

/// Twelve rows that score 12 down to 1 for three labels. Down the rows, the first label's precision is 5/6 at the
/// sixth, 6/7 at the seventh and 7/12 at the last. The second has five hits at 5/9, and the third has only two.
struct twelve_rows {
  Eigen::MatrixXd x = Eigen::VectorXd::LinSpaced(12, 12, 1).replicate(1, 3);
  Eigen::MatrixXi y = Eigen::MatrixXi{{1, 1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 1},
                                      {1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 0},
                                      {1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}
                          .transpose();
};

TEST(decision_target, precision_takes_the_lowest_threshold_that_reaches_it) {
  const twelve_rows rows;
  const decided learner(echo_scores{}, {.rule = decision_rule::precision, .target = 0.8});
  const auto model = learner.fit(rows.x, rows.y);
  EXPECT_EQ(model.thresholds(), (std::vector<double>{6, HUGE_VAL, HUGE_VAL}));
  const std::vector<target_outcome>& outcomes = model.outcomes();
  EXPECT_TRUE(outcomes[0].is_reached() && !outcomes[1].is_reached() && !outcomes[2].is_reached());
  EXPECT_DOUBLE_EQ(outcomes[0].precision(), 6.0 / 7);
  EXPECT_DOUBLE_EQ(outcomes[0].recall(), 6.0 / 7);
  EXPECT_DOUBLE_EQ(outcomes[1].precision(), 5.0 / 9);
  EXPECT_EQ(outcomes[2].positives(), 2);
  EXPECT_EQ(label_view(model.predict(rows.x).labels).counts(), (std::vector<Index>{7, 0, 0}));
  const auto warnings = warnings_of([&](const context& run) { return learner.fit(rows.x, rows.y, run); });
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("2 of 3 labels, which are never predicted: 'y1', 'y2'"), std::string::npos);
}

TEST(decision_target, recall_takes_the_most_precise_threshold_that_reaches_it) {
  const twelve_rows rows;
  // Five of the first label's seven would do, but six come at a better precision.
  const auto model = decided(echo_scores{}, {.rule = decision_rule::recall, .target = 0.7}).fit(rows.x, rows.y);
  EXPECT_EQ(model.thresholds(), (std::vector<double>{6, 6, 11}));
  EXPECT_DOUBLE_EQ(model.outcomes()[1].precision(), 4.0 / 7);
  const label_view weighted = label_view(rows.y).with_weights(std::vector<double>(12, 0.1));
  const decided all(echo_scores{}, {.rule = decision_rule::recall, .target = 1});
  EXPECT_EQ(all.fit(rows.x, weighted).thresholds(), (std::vector<double>{1, 4, 11}));
  EXPECT_FALSE(all.fit(rows.x.topRows(1), rows.y.topRows(1)).outcomes()[0].is_reached());
  EXPECT_TRUE(throws<invalid_option>([] { return decided(echo_scores{}, {.target = 90}); }, {"decision-target"}));
}

TEST(decision_target, is_saved_with_what_it_costs) {
  const twelve_rows rows;
  const auto model = decided(label_prior{}, {.rule = decision_rule::precision, .target = 0.5}).fit(rows.x, rows.y);
  const auto again = round_trip(model);
  EXPECT_EQ(again.thresholds(), model.thresholds());
  EXPECT_EQ(again.outcomes()[0].recall(), model.outcomes()[0].recall());
  EXPECT_FALSE(again.outcomes()[2].is_reached());
}

/// Its held-out scores are twice its others, and it counts its fits.
struct with_own_scores {
  static constexpr bool gives_held_out_scores = true;
  std::atomic<int>* fits;

  [[nodiscard]] echo_scores fit(const feature_view& /*x*/, const label_view& y, const context& /*run*/) const {
    ++*fits;
    return {y.cols()};
  }
  [[nodiscard]] held_out_fit<echo_scores> fit_with_held_out(const feature_view& x, const label_view& y,
                                                            const context& run) const {
    return {fit(x, y, run), {detail::indices(x.rows()), 2 * x.to_dense()}};
  }
};

TEST(decision_target, uses_the_held_out_scores_of_a_learner_unless_rows_have_times) {
  const twelve_rows rows;
  std::atomic<int> fits = 0;
  const decided learner(with_own_scores{&fits}, {.rule = decision_rule::precision, .target = 0.8});
  EXPECT_EQ(learner.fit(rows.x, rows.y).thresholds()[0], 12);
  EXPECT_EQ(fits, 1);
  static_cast<void>(learner.fit(rows.x, label_view(rows.y).with_times({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})));
  EXPECT_EQ(fits, 1 + 3 + 1);
}

TEST(thresholded_model, changes_the_labels_that_have_a_threshold) {
  const schema labels = detail::named_labels({"a", "=b", "c"});
  const any_model model(echo_scores{3}, schema(3), labels);
  const Eigen::MatrixXd x{{0.3, 0.9, 0.6}};
  std::istringstream file("Threshold;label;note\n0,3;a;\nnever;'=b;rare\n");
  const prediction changed = thresholded_model(model, read_thresholds(file, labels)).predict(x);
  EXPECT_EQ(changed.labels, (Eigen::MatrixXi{{1, 0, 1}}));
  EXPECT_EQ(changed.scores, x);
  EXPECT_EQ(thresholded_model(model, 0.7).predict(x).labels, (Eigen::MatrixXi{{0, 1, 0}}));
  EXPECT_TRUE(
      throws<invalid_option>([&] { return thresholded_model(model, label_thresholds(2)); }, {"2 thresholds for 3"}));
}

TEST(read_thresholds, names_the_place_and_the_cause_of_a_fault) {
  const auto refuses = [](const char* text, std::initializer_list<std::string_view> words) {
    std::istringstream file(text);
    return throws<file_error>([&] { return read_thresholds(file, detail::named_labels({"a", "b"})); }, words);
  };
  EXPECT_TRUE(refuses("label,threshold\nc,0.5\n", {"line 2", "no label 'c'", "'a', 'b'"}));
  EXPECT_TRUE(refuses("label,threshold\na,0.5\na,0.4\n", {"line 3", "already"}));
  EXPECT_TRUE(refuses("label,threshold\na,no\n", {"line 2", "'no'"}));
  EXPECT_TRUE(refuses("name,cut\na,0.5\n", {"'label' and 'threshold'"}));
  EXPECT_TRUE(refuses("a,0.5\nb,0.4\n", {"must name the columns"}));
}

}  // namespace multilabel::testing::targets
