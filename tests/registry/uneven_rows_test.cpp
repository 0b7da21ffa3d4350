#include "support/uneven_rows.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <multilabel/validation/cross_validate.hpp>

#include "cases.hpp"
#include "support/random_problem.hpp"
#include "support/warning_log.hpp"

/// What every method does with unknown labels, weights, groups and times.
namespace multilabel::testing::uneven_rows {

bool takes_any_rows(const std::string& name) {
  return detail::concat(", ", detail::methods_for_any_rows, ",").find(", " + name + ",") != std::string::npos;
}

class UnevenRows : public ::testing::TestWithParam<std::string> {};

TEST_P(UnevenRows, UnknownLabelsAreLeftOutOrRefused) {
  const auto [x, y] = cases::easy_rows(120, 3, 3);
  // Two in three positives are hidden. Taken for absent, they would outvote the rest.
  Eigen::MatrixXi hidden = y;
  for (Index k = 0; k < hidden.size(); ++k) hidden(k) *= k % 120 % 3 == k / 120 ? 0 : 1;
  const label_view partial = label_view(y).with_unknown(hidden);
  const any_learner learner = cases::small_learner(GetParam(), {{"c", "100"}});
  if (!takes_any_rows(GetParam())) {
    EXPECT_TRUE(throws<invalid_input>([&] { return learner.fit(x, partial); },
                                      {"'" + GetParam() + "'", "kernel-chain", "'drop-unknown'"}));
    return;
  }
  EXPECT_GT(micro_f1(y, learner.fit(x, partial).predict(x).labels), 0.85);
  EXPECT_LT(micro_f1(y, learner.fit(x, Eigen::MatrixXi(y - hidden)).predict(x).labels), 0.7);
}

TEST_P(UnevenRows, WeightsCountRowsOrAreRefused) {
  const dataset data = cases::named_rows(60);
  const feature_view& x = data.features();
  const whole_weights rows(60);
  const std::string& name = GetParam();
  if (!takes_any_rows(name)) {
    EXPECT_TRUE(
        throws<invalid_input>([&] { return make_learner(name).fit(x, data.labels().with_weights(rows.weights)); },
                              {"'" + name + "'", "rule-ensemble", "'ignore-weights'"}));
    return;
  }
  // The repeats of a row are a group, to be held out together. Nothing is sampled, and there is a bin for every value.
  // The chains of an ensemble draw other orders for other numbers of rows, so they get labels that have one order.
  const std::vector<Index> labels = detail::indices(name == "ecc" ? 1 : data.label_schema().size());
  const label_view y = partly_unknown(data.labels()).select_labels(labels).with_groups(detail::indices(60));
  for (const char* scaler : {"min-max", "standard", "rank"}) {
    const any_learner learner = cases::small_learner(
        name, {{"scaler", scaler}, {"position", "0.5"}, {"replacement", "no"}, {"bins", "100"}, {"tolerance", "1e-7"}});
    const any_model weighted = learner.fit(x, y.with_weights(rows.weights));
    const any_model repeated = learner.fit(x.select_rows(rows.repeated), y.select_rows(rows.repeated));
    EXPECT_TRUE(cases::agree(weighted.predict(x), repeated.predict(x), 5e-3)) << scaler;
    EXPECT_FALSE(cases::agree(weighted.predict(x), learner.fit(x, y).predict(x), 5e-2));
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, UnevenRows, ::testing::ValuesIn(cases::learning_method_names()), cases::test_name);

TEST(UnknownLabels, BinaryRelevanceFitsEachLabelOnItsKnownRows) {
  const random_problem data(90, 4, 3);
  const label_view y = partly_unknown(data.y);
  const binary_relevance learner(logistic_regression<double>({.tolerance = 1e-12}), {.scaler = scaling::none});
  for (const feature_view& x : {feature_view(data.x), data.sparse()}) {
    const Eigen::MatrixXd scores = learner.fit(x, y).predict(x).scores;
    for (Index j = 0; j < 3; ++j) {
      const std::vector<Index> rows = rows_that_know(y, j);
      const auto own = learner.fit(x.select_rows(rows), y.select_rows(rows).select_labels({&j, 1}));
      EXPECT_TRUE(near(scores.col(j), own.predict(x).scores, 1e-5));
    }
  }
}

TEST(UnknownLabels, ALabelThatNoRowKnowsIsNotPredicted) {
  const random_problem data(30, 2, 2);
  Eigen::MatrixXi hidden = Eigen::MatrixXi::Zero(30, 2);
  hidden.col(1).setOnes();
  const label_view y = label_view(data.y).with_unknown(hidden);
  EXPECT_EQ(binary_relevance{}.fit(data.x, y).predict(data.x).labels.col(1).sum(), 0);
  EXPECT_EQ(warnings_of([&](const context& run) { return binary_relevance{}.fit(data.x, y, run); }).size(), 1U);
}

/// Keeps what it is given, and says yes where the first feature is above a half.
struct noting_learner {
  static constexpr bool accepts_weights = true;
  std::shared_ptr<std::vector<Eigen::MatrixXd>> seen = std::make_shared<std::vector<Eigen::MatrixXd>>();

  struct model {
    [[nodiscard]] static Eigen::VectorXf probabilities(const Eigen::Ref<const Eigen::MatrixXf>& x) { return x.col(0); }
  };

  [[nodiscard]] model fit(const Eigen::Ref<const Eigen::MatrixXf>& x, const Eigen::VectorXf& y,
                          const Eigen::VectorXf& weights = {}) const {
    Eigen::MatrixXd& all = seen->emplace_back(x.rows(), x.cols() + 2);
    all << x.cast<double>(), y.cast<double>(), weights.cast<double>();
    return {};
  }
};

TEST(UnknownLabels, AChainReadsItsPredictionAndAnOwnLearnerGetsTheKnownRows) {
  const label_view y = label_view(Eigen::MatrixXi{{1, 0}, {0, 1}, {0, 1}, {0, 0}, {0, 1}})
                           .with_unknown(Eigen::MatrixXi{{0, 0}, {1, 0}, {1, 0}, {0, 1}, {0, 0}})
                           .with_weights({1, 2, 3, 4, 0});
  const noting_learner learner;
  static_cast<void>(classifier_chain(learner).fit(Eigen::MatrixXd{{0}, {0.75}, {0.25}, {1}, {9}}, y, {.threads = 1}));
  ASSERT_EQ(learner.seen->size(), 2U);
  EXPECT_TRUE(near((*learner.seen)[0], Eigen::MatrixXd{{0, 1, 1}, {1, 0, 4}}));
  EXPECT_TRUE(near((*learner.seen)[1], Eigen::MatrixXd{{0, 1, 0, 1}, {0.75, 1, 1, 2}, {0.25, 0, 1, 3}}));
}

TEST(UnknownLabels, CovariancesAreOverTheRowsKnownForBoth) {
  const random_problem data(50, 3, 4);
  const label_view y = partly_unknown(data.y);
  const auto covariance = [](const Eigen::VectorXd& a, const Eigen::VectorXd& b) {
    const Eigen::ArrayXd known = (a + b).array().isFinite().cast<double>();
    const Eigen::ArrayXd p = (known > 0).select(a, 0);
    const Eigen::ArrayXd q = (known > 0).select(b, 0);
    return ((p * q).sum() - p.sum() * q.sum() / known.sum()) / (known.sum() - 1);
  };
  const Eigen::MatrixXd cells = y.to_dense<double>();
  Eigen::MatrixXd expected(4, 4);
  for (Index k = 0; k < 16; ++k) expected(k) = covariance(cells.col(k % 4), cells.col(k / 4));
  EXPECT_TRUE(near(label_covariance(y), expected, 1e-12));
  expected.diagonal().setZero();
  const coupling_matrix strongest = strongest_coupling({.inputs = 1}).fit(y);
  const fitted_selection selection = covariance_selector{}.fit(data.sparse(), y);
  for (Index j = 0; j < 3; ++j) {
    EXPECT_EQ(std::abs(expected(j, strongest.inputs(j)[0])), expected.row(j).cwiseAbs().maxCoeff());
    double sum = 0;
    for (Index label = 0; label < 4; ++label) sum += std::abs(covariance(data.x.col(j), cells.col(label)));
    EXPECT_NEAR(selection.scores()[j], sum / 4, 1e-12);
  }
}

/// Its scores are its features. It tells what it was fitted on whenever it predicts.
struct spying_learner {
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  std::function<void(const label_view& training, const feature_view& tested)> on_predict = {};

  struct model {
    label_view y;
    decltype(on_predict) tell;

    [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/) const {
      if (tell) tell(y, x);
      return detail::thresholded(x.to_dense().leftCols(y.cols()));
    }
  };

  [[nodiscard]] model fit(const feature_view& /*x*/, const label_view& y, const context& /*run*/) const {
    return {y, on_predict};
  }
};

TEST(DecisionRules, CountKnownCellsByTheirWeights) {
  const random_problem data(90, 3, 3);
  const feature_view x = data.x;
  const whole_weights rows(90);
  const label_view y = partly_unknown(data.y);
  for (const decision_rule rule : {decision_rule::tuned_threshold, decision_rule::label_thresholds,
                                   decision_rule::top_k, decision_rule::exact_match}) {
    const decided learner(spying_learner{}, {.rule = rule});
    EXPECT_TRUE(cases::agree(learner.fit(x, y.with_weights(rows.weights)).predict(x),
                             learner.fit(x.select_rows(rows.repeated), y.select_rows(rows.repeated)).predict(x)));
  }
  const decided tuned(spying_learner{}, {.rule = decision_rule::label_thresholds});
  const std::vector<Index> known = rows_that_know(y, 0);
  EXPECT_EQ(tuned.fit(x, y).thresholds()[0], tuned.fit(x.select_rows(known), y.select_rows(known)).thresholds()[0]);
}

TEST(InnerFolds, FollowGroupsAndTimes) {
  random_problem data(60, 3, 2);
  std::vector<Index> groups(60);
  for (Index i = 0; i < 60; ++i) data.x(i, 2) = static_cast<double>(groups[i] = i % 10);
  Index calls = 0;
  const spying_learner spy{[&](const label_view& training, const feature_view& tested) {
    ++calls;
    const Eigen::MatrixXd cells = tested.to_dense();
    for (const double own : cells.col(2)) {
      for (const Index group : training.groups()) EXPECT_NE(group, own);
      for (const double time : training.times()) EXPECT_LT(time, own);
    }
  }};
  const label_view plain = data.y;
  for (const label_view& y : {plain.with_groups(groups), plain.with_times({groups.begin(), groups.end()})}) {
    static_cast<void>(decided(spy, {.rule = decision_rule::tuned_threshold}).fit(data.x, y, {.threads = 1}));
    static_cast<void>(option_search(std::vector(2, spy)).fit(data.x, y, {.threads = 1}));
    EXPECT_EQ(warnings_of([&](const context& run) {
                return cross_validate(spying_learner{}, data.x, y, random_folds(60), run);
              }).size(),
              1U);
  }
  EXPECT_EQ(calls, 2 * (3 + 6));
}

struct undeclared_learner : spying_learner {
  static constexpr bool accepts_weights = false;
};

TEST(OwnParts, GetOnlyWhatTheyDeclare) {
  const random_problem data(20, 2, 2);
  const label_view y = label_view(data.y).with_weights(whole_weights(20).weights);
  const undeclared_learner own;
  const auto refused = [](const auto& call) { return throws<invalid_input>(call, {"your own", "accepts_weights"}); };
  EXPECT_TRUE(refused([&] { return cross_validate(own, data.x, y, random_folds(20)); }));
  EXPECT_TRUE(refused([&] { return any_learner(own).fit(data.x, y); }));
  EXPECT_TRUE(refused([&] { return pipeline(min_max_scaler{}, own).fit(data.x, y); }));
  EXPECT_TRUE(refused([&] { return ensemble(own, {}).fit(data.x, y); }));
  EXPECT_TRUE(throws<invalid_input>([&] { return lead{}.fit(data.x, y); }, {"'lead'"}));
}

}  // namespace multilabel::testing::uneven_rows
