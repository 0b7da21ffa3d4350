#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/option_search.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/decide/threshold_sweep.hpp>

#include "support/expect.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::decisions {

/// Its scores are the features times a factor, whatever it was trained on.
struct echo_model {
  double factor = 1;

  [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/) const {
    return detail::thresholded(factor * x.to_dense());
  }
  [[nodiscard]] auto fields() const { return std::tie(factor); }
};

struct echo {
  double factor = 1;

  [[nodiscard]] echo_model fit(const feature_view& /*x*/, const label_view& /*y*/, const context& /*run*/) const {
    return {factor};
  }
};

/// Scores 0.9 for the labels of a row that it has been trained on, known by its first feature, and else as `echo`.
struct memoriser {
  struct model {
    Eigen::MatrixXd seen;
    Eigen::MatrixXd truth;
    double factor;

    [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/) const {
      const Eigen::MatrixXd cells = x.to_dense();
      Eigen::MatrixXd scores = factor * cells;
      for (Index i = 0; i < cells.rows(); ++i) {
        for (Index k = 0; k < seen.rows(); ++k) {
          if (seen(k, 0) == cells(i, 0)) scores(i, 0) = 0.9 * truth(k, 0);
        }
      }
      return detail::thresholded(scores);
    }
  };

  double factor = 1;

  [[nodiscard]] model fit(const feature_view& x, const label_view& y, const context& /*run*/) const {
    return {x.to_dense(), y.to_dense<double>(), factor};
  }
};

Eigen::MatrixXi decide(const decision_options& options, const Eigen::MatrixXd& scores, const Eigen::MatrixXi& y) {
  const Eigen::MatrixXd x = Eigen::MatrixXd::Zero(y.rows(), y.cols());
  const prediction result = round_trip(decided(echo{}, options).fit(x, y)).predict(scores);
  EXPECT_TRUE(near(result.scores, scores));
  return result.labels;
}

TEST(decision, fixed_threshold_and_top_k) {
  const Eigen::MatrixXi y{{1, 1, 0}, {0, 1, 1}, {1, 0, 0}};
  const Eigen::MatrixXd scores{{0.3, 0.6, 0.3}, {0.1, 0.2, 0.4}};
  EXPECT_EQ(decide({}, scores, y), (Eigen::MatrixXi{{0, 1, 0}, {0, 0, 0}}));
  EXPECT_EQ(decide({.threshold = 0.3}, scores, y), (Eigen::MatrixXi{{1, 1, 1}, {0, 0, 1}}));
  EXPECT_EQ(decide({.rule = decision_rule::top_k}, scores, y), (Eigen::MatrixXi{{1, 1, 0}, {0, 1, 1}}));
  EXPECT_EQ(decide({.rule = decision_rule::top_k, .k = 1}, scores, y), (Eigen::MatrixXi{{0, 1, 0}, {0, 0, 1}}));
  EXPECT_EQ(decide({.rule = decision_rule::top_k, .k = 9}, scores, y).sum(), 6);
}

TEST(decision, exact_match_gives_a_set_seen_in_training) {
  const Eigen::MatrixXi y{{1, 1, 0}, {0, 0, 1}};
  EXPECT_EQ(decide({.rule = decision_rule::exact_match}, Eigen::MatrixXd{{1.2, 0.4, 0.1}, {0.2, -0.1, 0.3}}, y), y);
}

/// The expected measure of the set with the bits of `chosen`, summed over every possible truth.
double expectation(const Eigen::MatrixXd& p, unsigned chosen, decision_rule rule) {
  double sum = 0;
  for (unsigned truth = 0; truth < 1U << p.size(); ++truth) {
    double chance = 1;
    for (Index j = 0; j < p.size(); ++j) chance *= (truth >> j & 1U) != 0 ? p(j) : 1 - p(j);
    const double both = std::popcount(truth & chosen);
    const double either = std::popcount(truth | chosen);
    const double value = rule == decision_rule::f1 ? 2 * both / (both + either) : both / either;
    sum += chance * (either == 0 ? 1 : value);
  }
  return sum;
}

TEST(decision, no_set_is_better_in_expectation) {
  constexpr Index labels = 5;
  detail::random_stream random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const decision_rule rule = trial % 2 == 0 ? decision_rule::accuracy : decision_rule::f1;
    Eigen::MatrixXd p(1, labels);
    for (Index j = 0; j < labels; ++j) p(j) = random.uniform() / (1 + trial % 3);
    const Eigen::MatrixXi set = decide({.rule = rule}, p, Eigen::MatrixXi::Zero(1, labels));
    unsigned chosen = 0;
    for (Index j = 0; j < labels; ++j) chosen |= static_cast<unsigned>(set(j)) << j;
    const double value = expectation(p, chosen, rule);
    for (unsigned other = 0; other < 1U << labels; ++other) EXPECT_GE(value + 1e-12, expectation(p, other, rule));
  }
}

TEST(decision, expected_sets_among_many_labels) {
  for (const Index likely : {3, 200}) {
    Eigen::MatrixXd p = Eigen::MatrixXd::Constant(1, 1000, 0.002);
    p.rightCols(likely).setConstant(0.45);
    const Eigen::MatrixXi set = decide({.rule = decision_rule::f1}, p, Eigen::MatrixXi::Zero(1, 1000));
    EXPECT_EQ(set.sum(), likely);
    EXPECT_EQ(set.rightCols(likely).sum(), likely);
  }
}

TEST(decision, tuned_thresholds_cut_between_the_classes) {
  const Eigen::MatrixXd x{{0.1, 0.7, 0.0}, {0.3, 0.8, 0.05}, {0.4, 0.9, 0.0}};
  const Eigen::MatrixXi y{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}};
  const decided by_label(echo{}, {.rule = decision_rule::label_thresholds, .threshold = 0.5});
  const std::vector<double> each = by_label.fit(x.replicate(5, 1), y.replicate(5, 1)).thresholds();
  EXPECT_DOUBLE_EQ(each[0], 0.2);
  EXPECT_DOUBLE_EQ(each[1], 0.85);
  EXPECT_EQ(each[2], 0.5);
  // Five cells from 0.3 up hold all three positives: F1 is 6 / 8.
  const auto model = round_trip(decided(echo{}, {.rule = decision_rule::tuned_threshold}).fit(x, y));
  EXPECT_DOUBLE_EQ(model.thresholds()[2], 0.2);
  EXPECT_EQ(model.predict(x).labels, (Eigen::MatrixXi{{0, 1, 0}, {1, 1, 0}, {1, 1, 0}}));
}

TEST(decision, a_label_with_little_evidence_gets_the_shared_threshold) {
  // The first label is plain. The others score 0.01 to 0.02 by the row's number, and their positives score lowest.
  const std::vector<Index> positives{100, 1, 4, 6, 0, 20};
  Eigen::MatrixXd x(200, 6);
  Eigen::MatrixXi y(200, 6);
  for (Index i = 0; i < 200; ++i) {
    for (Index j = 0; j < 6; ++j) y(i, j) = i < positives[j] ? 1 : 0;
    x.row(i).setConstant(0.01 + 0.01 * static_cast<double>(i) / 200);
    x(i, 0) = i < 100 ? 0.9 : 0.5;
  }
  x.col(2).head(4).setConstant(0.1);  // told apart, but by four rows only
  const std::vector<double> each = decided(echo{}, {.rule = decision_rule::label_thresholds}).fit(x, y).thresholds();
  for (const int j : {0, 1, 2, 3, 4}) EXPECT_DOUBLE_EQ(each[j], 0.7) << j;
  EXPECT_DOUBLE_EQ(each[5], 0.01);  // F1 is 40 / 220
}

TEST(decision, a_threshold_never_splits_equal_scores) {
  const Eigen::MatrixXd scores{{0.5}, {0.5}, {0.5}, {0.1}};
  EXPECT_DOUBLE_EQ(detail::best_threshold(scores, Eigen::MatrixXi{{1}, {0}, {0}, {0}}, 0, 1, 9).threshold, 0.3);
  EXPECT_EQ(detail::best_threshold(scores, Eigen::MatrixXi{{1}, {1}, {1}, {1}}, 0, 1, 9).threshold, 0.1);
}

TEST(decision, thresholds_are_tuned_on_held_out_scores) {
  const Eigen::MatrixXd x{{0.1}, {0.3}, {0.4}};
  const decided learner(memoriser{}, {.rule = decision_rule::label_thresholds});
  EXPECT_DOUBLE_EQ(learner.fit(x, Eigen::MatrixXi{{0}, {1}, {1}}).thresholds()[0], 0.2);
  EXPECT_EQ(learner.fit(x.topRows(1), Eigen::MatrixXi::Ones(1, 1)).thresholds()[0], 0.5);
}

TEST(decision, refuses_bad_options_and_scores) {
  EXPECT_TRUE(throws<invalid_option>([] { return decided(echo{}, {.k = 0}); }, {"decision-k", "0"}));
  const Eigen::MatrixXd x = Eigen::MatrixXd::Ones(1, 1);
  const auto model = decided(echo{std::numeric_limits<double>::quiet_NaN()}, {}).fit(x, x);
  EXPECT_TRUE(throws<invalid_input>([&] { return model.predict(x); }, {"NaN", "row 0"}));
}

TEST(option_search, chooses_by_one_measure_or_by_mean_rank) {
  // The factor 1 ranks rightly and predicts nothing, 2 is right in all, 9 predicts all, and -1 ranks wrongly.
  const Eigen::MatrixXd x{{0.4, 0.1}, {0.1, 0.3}, {0.3, 0.2}, {0.2, 0.4}};
  const Eigen::MatrixXi y{{1, 0}, {0, 1}, {1, 0}, {0, 1}};
  const std::vector<echo> candidates{{-1}, {1}, {9}, {2}};
  const auto model = round_trip(option_search(candidates).fit(x, y));
  EXPECT_EQ(model.chosen(), 3);
  EXPECT_EQ(model.predict(x).labels, y);
  EXPECT_EQ(option_search(candidates, {.measures = {measure::ranking_loss}}).fit(x, y).chosen(), 1);
  EXPECT_EQ(option_search(candidates, {.measures = {measure::micro_recall}}).fit(x, y).chosen(), 2);
}

TEST(option_search, measures_on_held_out_rows) {
  // On their training rows both are perfect, and the first would win the tie.
  const option_search search(std::vector<memoriser>{{0}, {1}}, {.measures = {measure::hamming_loss}});
  EXPECT_EQ(search.fit(Eigen::MatrixXd{{0.1}, {0.7}, {0.8}}, Eigen::MatrixXi{{0}, {1}, {1}}).chosen(), 1);
}

TEST(option_search, refuses_bad_options) {
  EXPECT_TRUE(throws<invalid_option>([] { return option_search(std::vector<echo>{}); }, {"no candidates"}));
  EXPECT_TRUE(throws<invalid_option>([] { return option_search(std::vector<echo>(2), {.folds = 1}); }, {"folds"}));
}

}  // namespace multilabel::testing::decisions
