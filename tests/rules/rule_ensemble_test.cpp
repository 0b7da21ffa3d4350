#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/rules/merged_rules.hpp>
#include <multilabel/detail/rules/rule_booster.hpp>
#include <multilabel/rules/rule_ensemble.hpp>

#include "support/expect.hpp"
#include "tables.hpp"

namespace multilabel::testing::boosting {

using namespace rule_tables;

/// The algorithm at its defaults in doubles, without histograms: every condition is tried on every row.
class naive_booster {
 public:
  explicit naive_booster(const dataset& data)
      : x_(data.features().to_dense()), y_(data.labels().to_dense<double>()), odds_(y_) {
    for (Index l = 0; l < y_.cols(); ++l) {
      const double with = y_.col(l).sum();
      odds_.col(l).setConstant(std::log((with + 1) / (static_cast<double>(y_.rows()) - with + 1)));
    }
    for (Index j = 0; j < x_.cols(); ++j) {
      const Index categories = std::ssize(data.features().schema().categories(j));
      const bool is_nominal = categories > 0;
      for (int value = is_nominal ? 0 : -3; value < (is_nominal ? categories : 5); ++value) {
        items_.emplace_back(j, is_nominal ? relation::equal : relation::at_most, value);
        items_.emplace_back(j, is_nominal ? relation::not_equal : relation::greater, value);
      }
    }
  }

  void add_rule() {
    p_ = probabilities();
    std::vector<Index> cover = detail::indices(x_.rows());
    double best = 0;
    for (int depth = 0; depth < 3; ++depth) {
      const std::vector<Index> parent = cover;
      for (const condition& item : items_) {
        std::vector<Index> rows = parent;
        std::erase_if(rows, [&](Index i) { return !item.holds(x_(i, item.feature())); });
        if (rows.size() < 5 || rows.size() == parent.size()) continue;
        const std::vector<step> top = best_steps(rows);
        if (const double gain = top[0].gain + top[1].gain + top[2].gain; gain > best * (1 + 1e-9)) {
          best = gain;
          cover = rows;
        }
      }
    }
    for (const step& each : best_steps(cover)) {
      for (const Index i : cover) odds_(i, each.label) += each.weight;
    }
  }

  [[nodiscard]] Eigen::MatrixXd probabilities() const {
    return odds_.unaryExpr([](double odds) { return 1 / (1 + std::exp(-odds)); });
  }

 private:
  struct step {
    double gain;
    double weight;
    Index label;
  };

  [[nodiscard]] std::vector<step> best_steps(const std::vector<Index>& rows) const {
    std::vector<step> steps;
    for (Index l = 0; l < y_.cols(); ++l) {
      const double* const p = &p_(0, l);
      const double* const y = &y_(0, l);
      double g = 0;
      double h = 3;
      for (const Index i : rows) {
        g += y[i] - p[i];
        h += p[i] * (1 - p[i]);
      }
      steps.push_back({g * g / h, std::clamp(0.5 * g / h, -2.0, 2.0), l});
    }
    std::sort(steps.begin(), steps.end(),
              [](const step& a, const step& b) { return std::pair(-a.gain, a.label) < std::pair(-b.gain, b.label); });
    steps.resize(3);
    return steps;
  }

  Eigen::MatrixXd x_;
  Eigen::MatrixXd y_;
  Eigen::MatrixXd odds_;
  Eigen::MatrixXd p_;
  std::vector<condition> items_;
};

rule_ensemble_model two_rules(set_decoder decoder) {
  const rule_ensemble learner{{.rules = 2,
                               .labels_per_rule = 2,
                               .min_cover = 2,
                               .bins = 4,
                               .decoder = decoder,
                               .weighting = rule_weighting::steps}};
  return learner.fit(ten_rows().features(), ten_rows().labels());
}

TEST(RuleEnsemble, FindsTheRulesWorkedOutByHand) {
  const rule_ensemble_model model = two_rules(set_decoder::automatic);
  EXPECT_EQ(statements(model.rules()), (lines{"ALWAYS A +0, B +0.336, C +0.693", "IF x <= 3.5 THEN C -0.273, A +0.2",
                                              "IF x > 3.5 THEN C +0.256, A -0.158"}));
  EXPECT_EQ(model.rules()[2].covered(), 7);
  const feature_view x = coloured(Eigen::MatrixXd{{1.2, 0}, {missing, 0}});
  const auto [scores, labels] = model.predict(x);
  const auto log_odds = [](double p) { return std::log(p / (1 - p)); };
  EXPECT_TRUE(near(scores.unaryExpr(log_odds), Eigen::MatrixXd{{0.2, 0.3365, 0.4204}, {0, 0.3365, 0.6931}}, 1e-4));
  EXPECT_EQ(labels.row(0), (Eigen::MatrixXi{{0, 1, 1}}));
  EXPECT_EQ(two_rules(set_decoder::threshold).predict(x).labels.row(0), (Eigen::MatrixXi{{1, 1, 1}}));
  EXPECT_EQ(statements(model.explain(x, 0).rules())[1], "IF x <= 3.5 THEN C -0.273, A +0.2");
  EXPECT_TRUE(model.explain(x, 1).used_default());
}

TEST(RuleEnsemble, EqualsANaiveSearch) {
  for (const Index labels : {4, 8, 19}) {
    const dataset data = random_rows(90, labels, labels);
    naive_booster oracle(data);
    for (int r = 0; r < 8; ++r) oracle.add_rule();
    const rule_ensemble_model model =
        rule_ensemble{{.rules = 8, .weighting = rule_weighting::steps}}.fit(data.features(), data.labels());
    EXPECT_TRUE(near(model.predict(data.features()).scores, oracle.probabilities(), 1e-5)) << labels;
  }
}

TEST(RuleEnsemble, MergesRulesWithTheSameConditions) {
  const condition low(0, relation::at_most, 1);
  const condition red(1, relation::equal, 0);
  const auto rule = [](std::vector<condition> body, std::vector<int> labels, std::vector<double> weights) {
    return detail::rule_data{rule_kind::additive, std::move(body), std::move(labels), std::move(weights), 10, 7};
  };
  const std::vector<detail::rule_data> merged =
      detail::merged_rules({rule({low, red}, {2, 0}, {0.25, 1}), rule({low}, {1}, {1}),
                            rule({red, low}, {1, 2}, {2, -1}), rule({red}, {1}, {1})});
  ASSERT_EQ(merged.size(), 3U);
  EXPECT_EQ(merged[0].labels, (std::vector{2, 0, 1}));
  EXPECT_EQ(merged[0].weights, (std::vector{-0.75, 1.0, 2.0}));
  EXPECT_EQ(merged[0].correct, 3);  // it now speaks against its first label
  EXPECT_EQ(merged[2].conditions, std::vector{red});
  // One feature with two values allows two rules.
  EXPECT_LE(rule_ensemble{}
                .fit(Eigen::VectorXd{{0, 1}}.replicate(9, 1), Eigen::VectorXi{{0, 1}}.replicate(9, 1))
                .rules()
                .size(),
            3U);
}

// At the optimum, the residuals under each rule sum to lambda times its weight, with one lambda for all.
TEST(RuleEnsemble, RefitsAFewRulesToTheOptimumOfTheirLoss) {
  const dataset data = random_rows(120, 4, 2);
  const Eigen::MatrixXd x = data.features().to_dense();
  const Eigen::MatrixXd y = data.labels().to_dense<double>();
  const rule_ensemble_model model = rule_ensemble{{.rules = 4}}.fit(data.features(), data.labels());
  const Eigen::MatrixXd residuals = y - model.predict(data.features()).scores;
  const std::vector<rule> rules = model.rules();
  ASSERT_EQ(rules.size(), 5U);
  double lambda = 0;
  for (const rule& each : std::span(rules).subspan(1)) {
    std::vector<double> sums(4);
    Index correct = 0;
    for (Index i = 0; i < x.rows(); ++i) {
      const auto holds = [&](const condition& test) { return test.holds(x(i, test.feature())); };
      if (!std::all_of(each.conditions().begin(), each.conditions().end(), holds)) continue;
      for (Index l = 0; l < 4; ++l) sums[l] += residuals(i, l);
      correct += (y(i, each.labels()[0]) == 1) == (each.weights()[0] > 0) ? 1 : 0;
    }
    EXPECT_EQ(each.correct(), correct);
    if (lambda == 0) lambda = sums[each.labels()[0]] / each.weights()[0];
    for (std::size_t k = 0; k < each.labels().size(); ++k)
      EXPECT_NEAR(sums[each.labels()[k]], lambda * each.weights()[k], 0.01);
  }
  // It is 50 × penalty × the mean of p (1 - p), as that was before the last rule.
  const Eigen::ArrayXXd p = y - residuals;
  EXPECT_NEAR(lambda / (150 * (p * (1 - p)).mean()), 1, 0.1);
}

TEST(RuleEnsemble, RefitsOnlyFewRulesAtTheUsualRateUnlessAsked) {
  const auto text = [](const rule_ensemble_options& options) {
    return rule_ensemble(options).fit(ten_rows().features(), ten_rows().labels()).describe();
  };
  EXPECT_EQ(text({.rules = 50}), text({.rules = 50, .weighting = rule_weighting::refit}));
  EXPECT_EQ(text({.rules = 51}), text({.rules = 51, .weighting = rule_weighting::steps}));
  EXPECT_EQ(text({.rules = 5, .rate = 0.1}), text({.rules = 5, .rate = 0.1, .weighting = rule_weighting::steps}));
  EXPECT_NE(text({.rules = 5}), text({.rules = 5, .weighting = rule_weighting::steps}));
}

TEST(RuleEnsemble, UsesTheThresholdWhereMostLabelSetsOccurOnce) {
  for (const Index labels : {3, 19}) {
    const dataset data = random_rows(60, labels, 1);
    EXPECT_EQ(rule_ensemble{{.rules = 1}}.fit(data.features(), data.labels()).predicts_seen_sets(), labels == 3);
  }
}

TEST(RuleEnsemble, ShowsTheSetsThatItChoosesAmong) {
  const dataset data = ten_rows();
  const rule_ensemble_model model = rule_ensemble{{.set_weight = 2}}.fit(data.features(), data.labels());
  std::vector<std::vector<int>> sets;
  std::vector<Index> counts;
  for (const seen_set& set : model.seen_sets()) {
    sets.emplace_back(set.labels().begin(), set.labels().end());
    counts.push_back(set.count());
  }
  EXPECT_EQ(sets, (std::vector<std::vector<int>>{{2}, {1, 2}, {0}, {0, 2}, {0, 1}, {0, 1, 2}}));
  EXPECT_EQ(counts, (std::vector<Index>{2, 3, 1, 1, 2, 1}));
  EXPECT_EQ(model.set_weight(), 2);
  // Three of the ten rows have just B and C; six have B, and seven C.
  EXPECT_NEAR(model.seen_sets().at(1).bonus(), 2 * (std::log(3) - std::log(7.0 / 5) - std::log(8.0 / 4)), 1e-12);

  const rule_ensemble_model plain =
      rule_ensemble{{.decoder = set_decoder::threshold}}.fit(data.features(), data.labels());
  EXPECT_TRUE(plain.seen_sets().empty());
  EXPECT_EQ(plain.set_weight(), 0);
}

TEST(RuleEnsemble, ItsLabelSetsFollowFromItsScoresAndSeenSets) {
  const dataset data = random_rows(90, 5, 3);
  const rule_ensemble_model model =
      rule_ensemble{{.rules = 8, .decoder = set_decoder::seen_sets}}.fit(data.features(), data.labels());
  const prediction result = model.predict(random_rows(60, 5, 4).features());
  const std::vector<seen_set> sets = model.seen_sets();
  Eigen::MatrixXi labels = Eigen::MatrixXi::Zero(60, 5);
  for (Index i = 0; i < labels.rows(); ++i) {
    const auto merit = [&](const seen_set& set) {
      double sum = set.bonus();
      for (const int label : set.labels()) sum += std::log(result.scores(i, label) / (1 - result.scores(i, label)));
      return sum;
    };
    const auto best = std::max_element(sets.begin(), sets.end(),
                                       [&](const seen_set& a, const seen_set& b) { return merit(a) < merit(b); });
    for (const int label : best->labels()) labels(i, label) = 1;
  }
  EXPECT_EQ(labels, result.labels);
  EXPECT_NE(labels, Eigen::MatrixXi((result.scores.array() >= 0.5).cast<int>()));
}

TEST(RuleEnsemble, FindsTheSameSingleConditionsFromAFreshShortlist) {
  const dataset data = random_rows(90, 4, 5);
  const context run;
  const auto bins =
      detail::fit_bins(data.features(), std::vector(90, 0), detail::cuts_by(equal_frequency_discretizer{}), run);
  detail::rule_booster<> whole(data.features(), data.labels(), bins, {.conditions = 1}, run);
  detail::rule_booster<> listed(data.features(), data.labels(), bins,
                                {.conditions = 1, .max_tiles = 12, .rules_per_shortlist = 1}, run);
  for (int r = 0; r < 10; ++r) EXPECT_EQ(listed.next().value().conditions, whole.next().value().conditions);
}

TEST(RuleEnsemble, SearchesASampleButWeighsAllRowsAndTakesMoreOnceItFitsNoise) {
  constexpr Index rows = 2048;
  detail::random_stream random(1);
  Eigen::MatrixXd x(rows, 3);
  Eigen::MatrixXi y(rows, 1);
  for (Index k = 0; k < x.size(); ++k) x(k) = static_cast<double>(random.below(8));
  for (Index i = 0; i < rows; ++i) y(i) = (x(i, 1) > 3) == (random.below(10) > 0) ? 1 : 0;
  const context run;
  const feature_view view(x);
  const auto bins = detail::fit_bins(view, std::vector(rows, 0), detail::cuts_by(equal_frequency_discretizer{}), run);
  detail::rule_booster<> whole(view, y, bins, {.conditions = 1}, run);
  detail::rule_booster<> sampled(view, y, bins, {.conditions = 1, .least_sample = 256}, run);
  EXPECT_NEAR(static_cast<double>(sampled.sample_size()), 256, 4);
  EXPECT_EQ(sampled.baseline().covered, rows);

  const detail::rule_data rule = sampled.next().value();
  ASSERT_EQ(rule.conditions.size(), 1U);
  EXPECT_EQ(rule.conditions[0].feature(), 1);
  const double p = 1 / (1 + std::exp(-whole.baseline().weights[0]));
  double covered = 0;
  double residuals = 0;
  for (Index i = 0; i < rows; ++i) {
    if (!rule.conditions[0].holds(x(i, 1))) continue;
    ++covered;
    residuals += y(i) - p;
  }
  EXPECT_EQ(rule.covered, covered);
  EXPECT_NEAR(rule.weights[0], 0.5 * residuals / (covered * p * (1 - p) + 3), 1e-4);
  EXPECT_LT(sampled.sample_size(), 300);
  for (int r = 0; r < 40; ++r) sampled.next();
  EXPECT_EQ(sampled.sample_size(), rows);
}

TEST(RuleEnsemble, MovesACutToWhereTheCoveredRowsGainMost) {
  // Among the even rows, which another condition is taken to cover, the label applies up to 4; among the odd, to 1.
  Eigen::MatrixXd x(160, 1);
  Eigen::MatrixXi y(160, 1);
  std::vector<int> even;
  for (int i = 0; i < 160; ++i) {
    const int value = i / 2 % 8;
    x(i) = value;
    y(i) = x(i) <= (i % 2 == 0 ? 4 : 1) ? 1 : 0;
    if (i % 2 == 0) even.push_back(i);
  }
  const detail::binned_rows<> table(
      x, detail::fit_bins(x, std::vector(160, 0), detail::cuts_by(equal_frequency_discretizer{}), {}), {});
  const detail::residuals<> state(y, {});
  const detail::split_criterion criterion{.labels = 1, .labels_per_rule = 1, .penalty = state.unit(), .min_cover = 1};
  for (const bool is_complement : {false, true}) {
    EXPECT_EQ(
        detail::moved_cut({.feature = 0, .split = 1, .is_complement = is_complement}, even, table, state, criterion)
            .split,
        4);
  }
}

TEST(RuleEnsemble, KeepsTheSumsOfARareLabelInManyRows) {
  // The unit is 2^-14 here, and p = 2 / (n + 2) is a third of it: rounding to the nearest would make H zero.
  constexpr Index rows = 100000;
  Eigen::MatrixXi y = Eigen::MatrixXi::Zero(rows, 1);
  y(0, 0) = 1;
  const detail::residuals<> state(y, {});
  detail::gradient_tile sum;
  for (Index i = 0; i < rows; ++i) sum += state.at(0, i);
  EXPECT_NEAR(sum.g[0] / state.unit(), -1, 1e-3);
  EXPECT_NEAR(sum.h[0] / state.unit(), 2, 1e-3);
}

TEST(RuleEnsemble, RefusesAJobAboveTheMemoryBudget) {
  const dataset data = random_rows(500, 4, 1);
  const auto fit = [&] { return rule_ensemble{}.fit(data.features(), data.labels(), {.memory_budget = 60000}); };
  EXPECT_TRUE(throws<budget_exceeded>(fit, {"rule_ensemble", "memory budget"}));
  EXPECT_TRUE(throws<invalid_option>([] { return rule_ensemble{{.penalty = 0}}; }, {"penalty"}));
}

}  // namespace multilabel::testing::boosting
