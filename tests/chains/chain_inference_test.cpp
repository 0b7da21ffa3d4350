#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/chains/classifier_chain.hpp>
#include <multilabel/compose/row_predictor.hpp>
#include <multilabel/detail/methods/f1_maximiser.hpp>
#include <multilabel/io/model_file.hpp>
#include <multilabel/learners/kernel_ridge.hpp>

#include "support/expect.hpp"
#include "support/instruction_sets.hpp"
#include "support/random_problem.hpp"
#include "support/round_trip.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::likeliest_sets {

using enum chain_inference;

/// Whatever the features, P(a) = .6, P(b | a) = .55 and P(b | not a) = .1.
struct two_coins {
  using scalar = double;

  struct model {
    [[nodiscard]] static Eigen::VectorXd probabilities(const Eigen::Ref<const Eigen::MatrixXd>& x) {
      if (x.cols() == 1) return Eigen::VectorXd::Constant(x.rows(), 0.6);
      return 0.1 + 0.45 * x.col(1).array();
    }
  };

  [[nodiscard]] static model fit(const Eigen::Ref<const Eigen::MatrixXd>& /*x*/, const Eigen::VectorXd& /*y*/) {
    return {};
  }
};

prediction toss(const classifier_chain_options& options, Index rows = 1) {
  const auto model =
      classifier_chain(two_coins{}, options).fit(Eigen::VectorXd{{0, 1}}, Eigen::MatrixXi{{0, 1}, {1, 0}});
  return model.predict(Eigen::VectorXd::LinSpaced(rows, 0, 1));
}

// The sets have the probabilities {a, b} .33, {a} .27, {b} .04 and {} .36.
TEST(ChainInference, GivesTheHandWorkedSets) {
  const Eigen::MatrixXi both{{1, 1}};
  const Eigen::MatrixXi none{{0, 0}};
  EXPECT_EQ(toss({}).labels, both);
  EXPECT_EQ(toss({.inference = beam, .width = 1}).labels, both);
  EXPECT_EQ(toss({.inference = beam, .width = 2}).labels, none);
  EXPECT_TRUE(near(toss({.inference = beam, .width = 2}).scores, Eigen::MatrixXd{{33.0 / 69, 33.0 / 69}}, 1e-12));
  EXPECT_TRUE(near(toss({.inference = beam}).scores, Eigen::MatrixXd{{0.6, 0.37}}, 1e-12));
  EXPECT_EQ(toss({.inference = exact}).labels, none);
  EXPECT_TRUE(near(toss({.inference = exact}).scores, Eigen::MatrixXd{{0.6, 0.1}}, 1e-12));
  EXPECT_EQ(toss({.inference = beam_f1}).labels, both);
}

TEST(ChainInference, GivesATieToTheValueOne) {
  // Without a feature that varies, each link has the probability 1/2.
  const Eigen::MatrixXi y{{0, 0}, {0, 1}, {1, 0}, {1, 1}};
  const Eigen::VectorXd x = Eigen::VectorXd::Zero(4);
  for (const chain_inference inference : {greedy, beam, exact, monte_carlo}) {
    EXPECT_EQ(classifier_chain({.inference = inference}).fit(x, y).predict(x).labels.sum(), 8);
  }
  const prediction found = classifier_chain({.inference = beam, .width = 3}).fit(x, y).predict(x);
  EXPECT_TRUE(near(found.scores, Eigen::MatrixXd::Constant(4, 2, 2.0 / 3), 1e-12));  // {} is the one that drops out
}

/// Is sure that each label is as in the first training row.
struct first_row {
  using scalar = double;

  struct model {
    double value;

    [[nodiscard]] Eigen::VectorXd probabilities(const Eigen::Ref<const Eigen::MatrixXd>& x) const {
      return Eigen::VectorXd::Constant(x.rows(), value);
    }
  };

  [[nodiscard]] static model fit(const Eigen::Ref<const Eigen::MatrixXd>& /*x*/, const Eigen::VectorXd& y) {
    return {y[0]};
  }
};

TEST(ChainInference, ImpossibleSetsInTheBeamWeighNothing) {
  const Eigen::MatrixXi y{{0, 1, 0, 0, 1}, {1, 0, 1, 1, 0}};
  const auto model = classifier_chain(first_row{}, {.inference = beam}).fit(Eigen::VectorXd{{0, 1}}, y);
  const prediction found = model.predict(Eigen::VectorXd::LinSpaced(5, 0, 1));
  EXPECT_EQ(found.labels, y.row(0).replicate(5, 1));
  EXPECT_EQ(found.scores, found.labels.cast<double>());
}

TEST(ChainInference, OneDrawFindsTheLikelierSetAsOftenAsItIsLikely) {
  const Eigen::MatrixXi labels = toss({.inference = monte_carlo, .draws = 1}, 1000).labels;
  EXPECT_EQ(labels.col(0), labels.col(1));
  EXPECT_NEAR(labels.col(0).sum(), 640, 60);  // four deviations
  EXPECT_NE(toss({.seed = 1, .inference = monte_carlo, .draws = 1}, 1000).labels, labels);
}

struct scored_set {
  double probability;
  std::vector<int> values;  // of the labels
};

/// The `width` likeliest prefixes at each label, each worked out from the weights; all sets if it is wide enough.
std::vector<scored_set> naive_beam(const classifier_chain_model<>& model, const Eigen::VectorXd& row, Index width) {
  const link_network& links = model.links();
  std::vector<Index> label_of(links.size());
  for (Index j = 0; j < links.size(); ++j) label_of[links.outputs()[j]] = j;
  std::vector<scored_set> sets = {{1, std::vector<int>(links.size())}};
  for (const Index j : model.order()) {
    const Index link = links.outputs()[j];
    const double alone = links.intercept(link) + links.weights(link).dot(row);
    const Eigen::VectorXd weights = links.input_weights(link);
    const std::span<const Index> inputs = links.inputs(link);
    std::vector<scored_set> longer;
    for (scored_set set : sets) {
      double margin = alone;
      for (Index e = 0; e < weights.size(); ++e) margin += weights.data()[e] * set.values[label_of[inputs[e]]];
      for (const int value : {1, 0}) {
        set.values[j] = value;
        longer.push_back({set.probability / (1 + std::exp(value == 1 ? -margin : margin)), set.values});
      }
    }
    std::sort(longer.begin(), longer.end(), [](const auto& a, const auto& b) { return a.probability > b.probability; });
    longer.resize(std::min(width, std::ssize(longer)));
    sets = longer;
  }
  return sets;
}

std::vector<int> set_in(const prediction& found, Index i) {
  return {found.labels.row(i).begin(), found.labels.row(i).end()};
}

classifier_chain_model<> fitted(Index labels, classifier_chain_options options) {
  const random_problem data(40, 3, labels);
  options.shuffle = true;
  options.scaler = scaling::none;
  return classifier_chain(options).fit(data.x, data.y);
}

void expect_beam(const classifier_chain_model<>& model, Index width, const Eigen::MatrixXd& x) {
  std::vector<prediction> all;
  for (const instruction_set instructions : instruction_sets())
    all.push_back(model.predict(x, {.instructions = instructions}));
  for (Index i = 0; i < x.rows(); ++i) {
    const std::vector<scored_set> sets = naive_beam(model, x.row(i), width);
    Eigen::MatrixXd shares = Eigen::MatrixXd::Zero(1, model.links().size());
    double total = 0;
    for (const scored_set& set : sets) {
      total += set.probability;
      for (Index j = 0; j < shares.size(); ++j) shares.data()[j] += set.probability * set.values[j];
    }
    for (const prediction& found : all) {
      EXPECT_EQ(set_in(found, i), sets[0].values);
      EXPECT_TRUE(near(found.scores.row(i), shares / total, 1e-9));
    }
  }
}

TEST(ChainInference, TheBeamEqualsANaiveOne) {
  const Eigen::MatrixXd x = random_problem(37, 3, 1, 1).x;
  for (const Index width : {1, 3, 10}) expect_beam(fitted(7, {.inference = beam, .width = width}), width, x);
  expect_beam(fitted(7, {.inference = beam, .width = 40}), 40, x.topRows(5));
  expect_beam(fitted(7, {.inference = beam, .width = 1000}), 1000, x.topRows(2));
  expect_beam(fitted(70, {.inference = beam, .width = 3, .structure = chain_structure::trellis}), 3, x.topRows(3));
  EXPECT_EQ(fitted(7, {.inference = beam, .width = 1}).predict(x).labels, fitted(7, {}).predict(x).labels);
}

TEST(ChainInference, ExactEqualsEnumerationAndSoDoManyDraws) {
  const Eigen::MatrixXd x = random_problem(25, 3, 1, 1).x;
  for (const chain_structure structure : {chain_structure::full, chain_structure::tree}) {
    const auto model = fitted(6, {.inference = exact, .max_prefixes = 63, .structure = structure});
    prediction found;
    EXPECT_TRUE(warnings_of([&](const context& run) { return found = model.predict(x, run); }).empty());
    for (Index i = 0; i < x.rows(); ++i) EXPECT_EQ(set_in(found, i), naive_beam(model, x.row(i), 64)[0].values);
    EXPECT_NE(found.labels, fitted(6, {.structure = structure}).predict(x).labels);
    const prediction drawn = fitted(6, {.inference = monte_carlo, .draws = 200, .structure = structure}).predict(x);
    EXPECT_EQ(drawn.labels, found.labels);
    EXPECT_TRUE(near(drawn.scores, found.scores, 1e-12));
  }
}

TEST(ChainInference, AgreesWithItselfOnLinksThatAreNotLinear) {
  const random_problem data(30, 3, 4);
  const Eigen::MatrixXd x = random_problem(35, 3, 1, 1).x;
  const auto sets = [&](const classifier_chain_options& options) {
    return classifier_chain(kernel_ridge{}, options).fit(data.x, data.y).predict(x).labels;
  };
  EXPECT_EQ(sets({.inference = beam, .width = 1}), sets({}));
  EXPECT_EQ(sets({.inference = beam, .width = 16}), sets({.inference = exact}));
}

TEST(ChainInference, ExactSaysWhenItsBudgetEndsTheSearch) {
  const Eigen::MatrixXd x = random_problem(25, 3, 1, 1).x;
  prediction found;
  const std::vector<std::string> said = warnings_of(
      [&](const context& run) { return found = fitted(6, {.inference = exact, .max_prefixes = 1}).predict(x, run); });
  ASSERT_EQ(said.size(), 1U);
  EXPECT_NE(said[0].find("of 25 rows, which get the likeliest set found so far; raise max-prefixes"),
            std::string::npos);
  EXPECT_EQ(found.labels, fitted(6, {}).predict(x).labels);
}

TEST(ChainInference, TheF1MaximiserEqualsEnumeration) {
  const Eigen::MatrixXd x = random_problem(12, 3, 1, 1).x;
  const auto model = fitted(5, {.inference = beam_f1, .width = 6});
  const prediction found = model.predict(x);
  for (Index i = 0; i < x.rows(); ++i) {
    const std::vector<scored_set> truths = naive_beam(model, x.row(i), 6);
    const auto expected_f1 = [&](const std::vector<int>& answer) {
      double sum = 0;
      for (const scored_set& truth : truths) {
        int shared = 0;
        int sizes = 0;
        for (Index j = 0; j < 5; ++j) {
          shared += answer[j] * truth.values[j];
          sizes += answer[j] + truth.values[j];
        }
        sum += truth.probability * (sizes == 0 ? 1 : 2.0 * shared / sizes);
      }
      return sum;
    };
    double most = 0;
    for (const scored_set& any : naive_beam(model, x.row(i), 32)) most = std::max(most, expected_f1(any.values));
    EXPECT_NEAR(expected_f1(set_in(found, i)), most, 1e-12);
  }
  EXPECT_TRUE(detail::best_f1_set(std::vector<detail::weighted_set>{{{}, 0.5}, {{2}, 0.5}}).empty());
}

TEST(ChainInference, DependsOnNeitherBatchesNorThreadsNorStorageNorSaving) {
  const random_problem data(40, 3, 6);
  const random_problem rows(150, 3, 1, 1);
  for (const chain_inference inference : {beam, exact, monte_carlo, beam_f1}) {
    const auto model =
        classifier_chain({.scaler = scaling::standard, .inference = inference, .draws = 2}).fit(data.x, data.y);
    const prediction all = model.predict(rows.x, {.threads = 1});
    EXPECT_EQ(round_trip(model).predict(rows.x, {.threads = 3}).scores, all.scores);
    EXPECT_EQ(model.predict(rows.sparse()).labels, all.labels);
    EXPECT_EQ(model.predict(rows.x.bottomRows(7)).labels, all.labels.bottomRows(7));
    EXPECT_EQ(model.predict(rows.x.topRows(0)).labels.cols(), 6);
    EXPECT_TRUE(throws<cancelled>([&] { return model.predict(rows.x, {.stop_requested = [] { return true; }}); }, {}));
  }
  EXPECT_TRUE(throws<budget_exceeded>(
      [&] { return fitted(20, {.inference = beam, .width = 1024}).predict(rows.x, {.memory_budget = 100'000}); },
      {"narrower beam"}));
}

TEST(ChainInference, ARowPredictorNeverGivesTheGreedySetForAnother) {
  const Eigen::VectorXd row{{0.5}};
  const auto model =
      classifier_chain(two_coins{}, {.inference = exact}).fit(Eigen::VectorXd{{0, 1}}, Eigen::MatrixXi{{0, 1}, {1, 0}});
  prediction found;
  row_predictor(model).predict_into(row, found);
  EXPECT_EQ(found.labels, (Eigen::MatrixXi{{0, 0}}));
  const Eigen::MatrixXd x = random_problem(1, 3, 1, 1).x;
  const auto linear = fitted(4, {.inference = beam});
  row_predictor(linear).predict_into(x.row(0), found);
  EXPECT_TRUE(near(found.scores, linear.predict(x).scores, 1e-12));
}

TEST(ChainInference, OnlyAnotherInferenceNeedsTheFourthVersionWhoseFixtureLoads) {
  EXPECT_EQ(written(fitted(3, {.width = 5})).version(), 1U);
  EXPECT_EQ(written(fitted(3, {.inference = beam})).version(), 4U);
  const std::string path = (std::filesystem::path(__FILE__).parent_path() / "../fixtures/version-4-cc.model").string();
  if (std::getenv("MULTILABEL_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(path)) {
    save(fitted(4, {.inference = beam, .width = 3}), path);
  }
  const auto model = load<classifier_chain_model<>>(path);
  const Eigen::MatrixXd x = random_problem(5, 3, 1, 1).x;
  EXPECT_EQ(model.inference(), beam);
  expect_beam(model, 3, x);
  EXPECT_TRUE(near(model.predict(x).scores, fitted(4, {.inference = beam, .width = 3}).predict(x).scores, 1e-3));
}

}  // namespace multilabel::testing::likeliest_sets
