#include <concepts>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/chains/classifier_chain.hpp>
#include <multilabel/chains/pcc_fs.hpp>

#include "support/expect.hpp"
#include "support/random_problem.hpp"
#include "support/round_trip.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::chain_policies {

using labels = std::vector<Index>;
using base = logistic_regression<>;

/// A coupling and an order, whatever the labels.
struct given {
  std::vector<labels> parents = {};
  labels sequence = {};

  [[nodiscard]] coupling_matrix fit(const label_view& /*y*/) const { return coupling_matrix(parents); }
  [[nodiscard]] labels order(const label_view& /*y*/) const { return sequence; }
};

class ChainPolicies : public ::testing::Test {
 protected:
  template <class Learner>
  [[nodiscard]] Eigen::MatrixXd scores(const Learner& learner) const {
    return learner.fit(data_.x, data_.y).predict(data_.x).scores;
  }

  template <class Learner>
  [[nodiscard]] std::string warning_of(const Learner& learner) const {
    return detail::join(warnings_of([&](const context& run) { return learner.fit(data_.x, data_.y, run); }));
  }

  random_problem data_{50, 5, 4};
  given backwards_{.parents = {{1}, {3}, {}, {}}, .sequence = {3, 2, 1, 0}};
};

// Empty braces are still the options.
static_assert(std::same_as<decltype(classifier_chain(base{}, {})), classifier_chain<>> &&
              std::same_as<decltype(partial_chain(base{}, covariance_coupling{}, {})), partial_chain<>> &&
              std::same_as<decltype(pcc_fs(base{}, {})), pcc_fs<>>);

TEST_F(ChainPolicies, AClassifierChainReadsJustItsParentsAndPutsThemFirst) {
  const auto model = classifier_chain(base{}, backwards_).fit(data_.x, data_.y);
  EXPECT_EQ(model.order(), (labels{3, 1, 0, 2}));
  const Eigen::MatrixXd found = model.predict(data_.x).scores;
  const label_view pair = label_view(data_.y).select_labels(labels{3, 1});
  EXPECT_TRUE(near(found.col(1), classifier_chain{}.fit(data_.x, pair).predict(data_.x).scores.col(1), 1e-3));
  const link_network& links = model.links();
  EXPECT_EQ(labels(links.inputs(links.outputs()[0]).begin(), links.inputs(links.outputs()[0]).end()),
            labels{links.outputs()[1]});
  EXPECT_TRUE(links.inputs(links.outputs()[2]).empty());
  EXPECT_EQ(warning_of(classifier_chain(base{}, backwards_)), "");
  EXPECT_TRUE(warning_of(classifier_chain(base{}, backwards_, {.order = {3, 0, 1, 2}}))
                  .starts_with("label 'y0' can never read its parent 'y1', which is not predicted before it (1 of 2 "));
  EXPECT_NE(warning_of(classifier_chain(base{}, given{.parents = {{1}, {2}, {0}, {}}})).find("(1 of 3 "),
            std::string::npos);
}

TEST_F(ChainPolicies, TheOptionsNameTheSamePolicies) {
  EXPECT_EQ(scores(classifier_chain(base{}, full_coupling{})), scores(classifier_chain{}));
  EXPECT_EQ(scores(classifier_chain(base{}, full_coupling{}, backwards_)),
            scores(classifier_chain({.order = {3, 2, 1, 0}})));
  EXPECT_EQ(scores(classifier_chain(base{}, chow_liu_coupling{})),
            scores(classifier_chain({.structure = chain_structure::tree})));
  const Index root = entropy_order::order(data_.y)[0];
  EXPECT_EQ(scores(classifier_chain(base{}, trellis_coupling({.root = root}), entropy_order{})),
            scores(classifier_chain({.structure = chain_structure::trellis, .ordering = chain_ordering::entropy})));
}

TEST_F(ChainPolicies, TwoChoicesOfOneThingAreRefused) {
  EXPECT_TRUE(
      throws<invalid_option>([&] { return classifier_chain(base{}, backwards_, {.structure = chain_structure::tree}); },
                             {"structure", "policy"}));
  EXPECT_TRUE(throws<invalid_option>(
      [] { return classifier_chain({.shuffle = true, .ordering = chain_ordering::entropy}); }, {"order", "shuffle"}));
  EXPECT_TRUE(throws<invalid_option>(
      [&] { return scores(partial_chain(base{}, backwards_, backwards_, {.shuffle = true})); }, {"twice", "shuffle"}));
  EXPECT_TRUE(
      throws<invalid_input>([&] { return scores(partial_chain(base{}, backwards_, given{.sequence = {0, 1, 1, 2}})); },
                            {"(0, 1, 1, 2)", "once"}));
  EXPECT_TRUE(throws<invalid_option>(
      [&] { return pcc_fs(base{}, covariance_selector{}, backwards_, {.position = 0.5}); }, {"position"}));
  EXPECT_TRUE(throws<invalid_option>(
      [&] { return pcc_fs(base{}, covariance_selector({.sigmas = 2}), backwards_, {.sigmas = 3}); }, {"sigmas"}));
}

TEST_F(ChainPolicies, APartialChainWarnsOfAParentThatItNeverReads) {
  EXPECT_NE(warning_of(partial_chain(base{}, backwards_, {.rounds = 1})).find("(2 of 2 "), std::string::npos);
  EXPECT_EQ(warning_of(partial_chain(base{}, backwards_, {.rounds = 2})), "");
  EXPECT_EQ(warning_of(partial_chain(base{}, backwards_, backwards_, {.rounds = 1})), "");
  EXPECT_NE(
      warning_of(partial_chain(base{}, backwards_, backwards_, {.rounds = 1, .update = chain_update::simultaneous})),
      "");
  EXPECT_EQ(warning_of(partial_chain({.rounds = 1})), "");
  EXPECT_EQ(scores(partial_chain(base{}, backwards_, backwards_)),
            scores(partial_chain(base{}, backwards_, {.order = {3, 2, 1, 0}})));
}

/// The paper's coupling, as a user would write it.
struct by_covariance {
  double position = 0;

  [[nodiscard]] static by_covariance with_position(double other) { return {other}; }
  [[nodiscard]] coupling_matrix fit(const label_view& y) const {
    const coupling_matrix graph = covariance_coupling({.position = position}).fit(y);
    std::vector<labels> inputs(y.cols());
    for (Index j = 0; j < y.cols(); ++j) inputs[j].assign(graph.inputs(j).begin(), graph.inputs(j).end());
    return coupling_matrix(inputs);
  }
};

TEST_F(ChainPolicies, PccFsSearchesAnyPolicyWithAPosition) {
  const pcc_fs_options options{.rounds = 1, .search = {.positions = 5, .margin = 0}};
  std::set<double> positions;
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    const auto [x, y] = random_problem(40, 5, 4, seed);
    const pcc_fs_model<> model = pcc_fs(base{}, covariance_selector{}, by_covariance{}, options).fit(x, y);
    EXPECT_EQ(written(model).bytes(), written(pcc_fs(options).fit(x, y)).bytes());
    positions.insert(model.position());
  }
  EXPECT_GT(positions.size(), 1U);
  EXPECT_EQ(pcc_fs(base{}, covariance_selector{}, by_covariance{}, {.position = 0.3}).fit(data_.x, data_.y).position(),
            0.3);
}

struct first_two_features {
  struct fitted {
    [[nodiscard]] static feature_view transform(const feature_view& x, const context& /*run*/) {
      return Eigen::MatrixXd(x.to_dense().leftCols(2));
    }
  };

  [[nodiscard]] static fitted fit(const feature_view& /*x*/, const label_view& /*y*/, const context& /*run*/) {
    return {};
  }
};

TEST_F(ChainPolicies, PccFsTakesAnySelectorAndACouplingWithoutAPosition) {
  const Eigen::MatrixXd two = data_.x.leftCols(2);
  EXPECT_TRUE(near(scores(pcc_fs(base{}, first_two_features{}, backwards_)),
                   partial_chain(base{}, backwards_).fit(two, data_.y).predict(two).scores, 1e-5));
  const pcc_fs_model<> model =
      round_trip(pcc_fs(base{}, covariance_selector({.sigmas = 0}), backwards_).fit(data_.x, data_.y));
  EXPECT_EQ(model.selection().kept(), pcc_fs({.position = 1, .sigmas = 0}).fit(data_.x, data_.y).selection().kept());
  EXPECT_LT(model.selection().kept().size(), 5U);
  EXPECT_TRUE(throws<invalid_input>([&] { return model.position(); }, {"no position"}));
}

}  // namespace multilabel::testing::chain_policies
