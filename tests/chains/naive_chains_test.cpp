// The classifier circle, BR+ and LEAD beside naive oracles.

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/chains/br_plus.hpp>
#include <multilabel/chains/classifier_circle.hpp>
#include <multilabel/chains/lead.hpp>
#include <multilabel/compose/row_predictor.hpp>
#include <multilabel/detail/tuning/inner_folds.hpp>

#include "support/naive.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::naive::chains {

constexpr Index labels = 4;

struct NaiveChains : ::testing::Test {
  problem raw = dependent_labels();
  problem rows = raw.scaled();
  logistic_regression<double> precise{{.tolerance = 1e-12}};
  logistic_regression<float> single{{.tolerance = 1e-7}};
};

Eigen::MatrixXd circle_scores(const problem& rows, const std::vector<Index>& order) {
  Eigen::MatrixXd state = Eigen::MatrixXd::Zero(rows.x.rows(), labels);
  Eigen::MatrixXd scores = Eigen::MatrixXd::Zero(rows.x_new.rows(), labels);
  for (int round = 0; round < 5; ++round) {
    for (const Index j : order) {
      const newton_model link = newton_logistic{}.fit(with_others(rows.x, state, j), rows.y.col(j));
      state.col(j) = decided(link.probabilities(with_others(rows.x, state, j)));
      scores.col(j) = link.probabilities(with_others(rows.x_new, decided(scores), j));
    }
  }
  return scores;
}

TEST_F(NaiveChains, TheCircleOverwritesEachColumnAtOnce) {
  const classifier_circle_options options{.order = {2, 0, 3, 1}, .shuffle = false};
  const Eigen::MatrixXd expected = circle_scores(rows, options.order);
  EXPECT_TRUE(scores_as(classifier_circle(precise, options), raw, expected, 1e-4));
  EXPECT_TRUE(scores_as(classifier_circle(single, options), raw, expected, 1e-3));
  EXPECT_FALSE(near(circle_scores(rows, {0, 1, 2, 3}), expected, 0.01));
  prediction one;
  row_predictor(round_trip(classifier_circle(precise, options).fit(raw.x, raw.y))).predict_into(raw.x_new.row(3), one);
  EXPECT_TRUE(near(one.scores, expected.row(3), 1e-4));
}

/// BR+ row by row; `order_for(p)` is the order for a row with the first probabilities p.
template <class OrderFor>
Eigen::MatrixXd br_plus_scores(const problem& rows, bool updates, const OrderFor& order_for) {
  Eigen::MatrixXd scores(rows.x_new.rows(), labels);
  std::vector<newton_model> second;
  for (Index j = 0; j < labels; ++j) {
    scores.col(j) = newton_logistic{}.fit(rows.x, rows.y.col(j)).probabilities(rows.x_new);
    second.push_back(newton_logistic{}.fit(with_others(rows.x, rows.y, j), rows.y.col(j)));
  }
  for (Index i = 0; i < scores.rows(); ++i) {
    const Eigen::MatrixXd first = scores.row(i);
    for (const Index j : order_for(first)) {
      const Eigen::MatrixXd state = updates ? decided(scores.row(i)) : decided(first);
      scores(i, j) = second[j].probabilities(with_others(rows.x_new.row(i), state, j))[0];
    }
  }
  return scores;
}

template <class Key>
std::vector<Index> sorted_by(const Key& key) {
  std::vector<Index> order = detail::indices(labels);
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return std::pair(key(a), a) < std::pair(key(b), b); });
  return order;
}

TEST_F(NaiveChains, BrPlusFollowsEachStrategy) {
  const auto scores = [&](br_plus_strategy strategy, const std::vector<Index>& order = {}) {
    return round_trip(br_plus(precise, {.strategy = strategy, .order = order}).fit(raw.x, raw.y))
        .predict(raw.x_new)
        .scores;
  };
  const auto given = [](const Eigen::MatrixXd&) { return std::vector<Index>{3, 1, 0, 2}; };
  const auto rarest = [&](const Eigen::MatrixXd&) { return sorted_by([&](Index j) { return rows.y.col(j).sum(); }); };
  const auto doubtful = [](const Eigen::MatrixXd& p) {
    return sorted_by([&](Index j) { return std::max(p(0, j), 1 - p(0, j)); });
  };
  EXPECT_TRUE(near(scores(br_plus_strategy::no_update), br_plus_scores(rows, false, given), 1e-4));
  EXPECT_TRUE(near(scores(br_plus_strategy::ordered, {3, 1, 0, 2}), br_plus_scores(rows, true, given), 1e-4));
  EXPECT_TRUE(near(scores(br_plus_strategy::rarest_first), br_plus_scores(rows, true, rarest), 1e-4));
  const Eigen::MatrixXd dynamic = br_plus_scores(rows, true, doubtful);
  EXPECT_TRUE(near(scores(br_plus_strategy::dynamic), dynamic, 1e-4));
  EXPECT_TRUE(scores_as(br_plus(newton_logistic{}), raw, dynamic, 1e-4));
  EXPECT_TRUE(scores_as(br_plus(single), raw, dynamic, 1e-3));
  EXPECT_FALSE(near(scores(br_plus_strategy::no_update), dynamic, 0.05));
  EXPECT_TRUE(throws<invalid_option>([&] { return scores(br_plus_strategy::dynamic, {0, 1, 2, 3}); }, {"'ordered'"}));
}

/// The parents of each label.
using graph = std::vector<std::vector<Index>>;

/// y - ŷ, where ŷ comes from a fit without the row's fold.
Eigen::MatrixXd held_out_errors(const problem& rows, const folds& splits) {
  Eigen::MatrixXd errors = rows.y;
  for (Index fold = 0; fold < splits.size(); ++fold) {
    const Eigen::MatrixXd x = feature_view(rows.x).select_rows(splits.training_rows(fold)).to_dense();
    const Eigen::MatrixXd y = feature_view(rows.y).select_rows(splits.training_rows(fold)).to_dense();
    for (Index j = 0; j < labels; ++j) {
      const Eigen::MatrixXd decisions = decided(newton_logistic{}.fit(x, y.col(j)).probabilities(rows.x));
      for (const Index i : splits.test_rows(fold)) errors(i, j) -= decisions(i);
    }
  }
  return errors;
}

/// The Bayesian information criterion of the errors of `child`, given those of its `parents`.
double criterion(const Eigen::MatrixXd& errors, Index child, const std::vector<Index>& parents) {
  const auto values_of = [&](Index j) {
    return static_cast<double>(std::set<double>(errors.col(j).begin(), errors.col(j).end()).size());
  };
  double parameters = values_of(child) - 1;
  for (const Index parent : parents) parameters *= values_of(parent);
  double log_likelihood = 0;
  for (Index i = 0; i < errors.rows(); ++i) {
    double same_parents = 0;
    double same_child_too = 0;
    for (Index k = 0; k < errors.rows(); ++k) {
      if (std::any_of(parents.begin(), parents.end(), [&](Index j) { return errors(k, j) != errors(i, j); })) continue;
      ++same_parents;
      same_child_too += errors(k, child) == errors(i, child) ? 1 : 0;
    }
    log_likelihood += std::log(same_child_too / same_parents);
  }
  return log_likelihood - parameters * std::log(static_cast<double>(errors.rows())) / 2;
}

bool is_or_descends_from(const graph& parents, Index label, Index ancestor) {
  return label == ancestor || std::any_of(parents[label].begin(), parents[label].end(),
                                          [&](Index parent) { return is_or_descends_from(parents, parent, ancestor); });
}

/// Adds the edge that raises the criterion most and closes no cycle, until none does. The first of equals wins.
graph greedy_graph(const Eigen::MatrixXd& errors) {
  for (graph parents(labels);;) {
    graph best = parents;
    double best_gain = 0;
    for (Index child = 0; child < labels; ++child) {
      for (Index parent = 0; parent < labels; ++parent) {
        graph trial = parents;
        trial[child].push_back(parent);
        const double gain = criterion(errors, child, trial[child]) - criterion(errors, child, parents[child]);
        if (gain < best_gain + 1e-6 || is_or_descends_from(parents, parent, child)) continue;
        best = trial;
        best_gain = gain;
      }
    }
    if (best == parents) return parents;
    parents = best;
  }
}

/// Each label's probability, as a sum over all label sets of the product of the links' probabilities.
Eigen::MatrixXd marginals(const problem& rows, const graph& parents) {
  const auto inputs = [&](const Eigen::MatrixXd& x, const Eigen::MatrixXd& y, Index j) {
    Eigen::MatrixXd all = x;
    for (const Index parent : parents[j]) all = side_by_side(all, y.col(parent));
    return all;
  };
  std::vector<newton_model> links(labels);
  for (Index j = 0; j < labels; ++j) links[j] = newton_logistic{}.fit(inputs(rows.x, rows.y, j), rows.y.col(j));
  Eigen::MatrixXd scores = Eigen::MatrixXd::Zero(rows.x_new.rows(), labels);
  for (int bits = 0; bits < 1 << labels; ++bits) {
    Eigen::MatrixXd set(scores.rows(), labels);
    for (Index j = 0; j < labels; ++j) set.col(j).setConstant((bits >> j) & 1);
    Eigen::ArrayXd joint = Eigen::ArrayXd::Ones(scores.rows());
    for (Index j = 0; j < labels; ++j) {
      const Eigen::ArrayXd p = links[j].probabilities(inputs(rows.x_new, set, j));
      joint *= set(0, j) == 1 ? p : Eigen::ArrayXd(1 - p);
    }
    for (Index j = 0; j < labels; ++j) scores.col(j).array() += set(0, j) * joint;
  }
  return scores;
}

TEST_F(NaiveChains, LeadSumsOverTheGraphOfTheHeldOutErrors) {
  const lead_options defaults;
  const folds splits = detail::inner_folds(raw.x, raw.y, defaults.folds, defaults.seed, {});
  const graph parents = greedy_graph(held_out_errors(rows, splits));
  const Eigen::MatrixXd expected = marginals(rows, parents);
  const coupling_matrix found = lead(precise).fit(raw.x, raw.y).coupling();
  EXPECT_GE(found.count(), 2);
  for (Index j = 0; j < labels; ++j) {
    EXPECT_TRUE(
        std::is_permutation(parents[j].begin(), parents[j].end(), found.inputs(j).begin(), found.inputs(j).end()));
  }
  EXPECT_TRUE(scores_as(lead(precise), raw, expected, 1e-5));
  EXPECT_TRUE(scores_as(lead(single), raw, expected, 1e-3));
  EXPECT_FALSE(near(marginals(rows, graph(labels)), expected, 0.005));
}

}  // namespace multilabel::testing::naive::chains
