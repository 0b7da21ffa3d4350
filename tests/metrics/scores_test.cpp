#include <cmath>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/base/random.hpp>
#include <multilabel/detail/measures/row_tally.hpp>
#include <multilabel/metrics.hpp>
#include <multilabel/metrics/scores.hpp>

#include "support/expect.hpp"

namespace multilabel::testing::score_measures {

/// Scores in tenths, so that many tie.
struct problem {
  Eigen::MatrixXi truth;
  Eigen::MatrixXd scores;

  problem(Index rows, Index labels) : truth(rows, labels), scores(rows, labels) {
    detail::random_stream random(rows);
    for (Index k = 0; k < truth.size(); ++k) {
      scores(k) = static_cast<double>(1 + random.below(9)) / 10;
      truth(k) = random.uniform() < scores(k) * scores(k) ? 1 : 0;
    }
  }
};

void expect_alike(const figures& a, const figures& b) {
  for (const any_measure which : all_figures) EXPECT_NEAR(a[which], b[which], 1e-12) << figure_name(which);
}

TEST(score_measures, equal_those_of_scikit_learn) {
  // roc_auc_score, average_precision_score, and log_loss and brier_score_loss of all cells, in release 1.9.1.
  const Eigen::MatrixXi truth{{1, 0, 0}, {0, 1, 1}, {1, 1, 0}, {0, 0, 0}, {1, 0, 1}};
  const Eigen::MatrixXd scores{{0.9, 0.4, 0.4}, {0.6, 0.4, 0.8}, {0.6, 0.7, 0.1}, {0.2, 0.5, 0.3}, {0.1, 0, 0.2}};
  const figures values = evaluate_scores(truth, detail::thresholded(scores));
  EXPECT_NEAR(values[score_measure::macro_auc], 0.6666666666667, 1e-12);
  EXPECT_NEAR(values[score_measure::micro_auc], 0.7232142857143, 1e-12);
  EXPECT_NEAR(values[score_measure::macro_pr_auc], 0.7518518518519, 1e-12);
  EXPECT_NEAR(values[score_measure::log_loss], 0.6227057695237, 1e-12);
  EXPECT_NEAR(values[score_measure::brier], 0.212, 1e-12);
}

TEST(score_measures, areas_equal_a_count_over_all_pairs) {
  const problem given(40, 1);
  double ordered = 0;
  double precisions = 0;
  double positives = 0;
  for (Index i = 0; i < 40; ++i) {
    if (given.truth(i) == 0) continue;
    double hits = 0;
    double reached = 0;
    for (Index k = 0; k < 40; ++k) {
      if (given.truth(k) == 0 && given.scores(k) <= given.scores(i))
        ordered += given.scores(k) < given.scores(i) ? 1 : 0.5;
      reached += given.scores(k) >= given.scores(i) ? 1 : 0;
      hits += given.scores(k) >= given.scores(i) ? given.truth(k) : 0;
    }
    precisions += hits / reached;
    ++positives;
  }
  const figures values = evaluate_scores(given.truth, detail::thresholded(given.scores));
  EXPECT_NEAR(values[score_measure::macro_auc], ordered / positives / (40 - positives), 1e-12);
  EXPECT_NEAR(values[score_measure::macro_pr_auc], precisions / positives, 1e-12);
}

TEST(score_measures, at_k_equal_a_worked_example) {
  const Eigen::MatrixXi truth{{1, 0, 1, 0, 0}, {0, 1, 0, 1, 1}, {0, 0, 0, 0, 0}};
  const Eigen::MatrixXd scores{{5, 4, 3, 2, 1}, {5, 3, 2, 1, 4}, {1, 2, 3, 4, 5}};
  const ranked_labels ranked = top_labels(detail::thresholded(scores), 3);
  const label_frequencies training(100, {0.5, 0.2, 0.1, 0.05, 0.01});
  EXPECT_DOUBLE_EQ(precision_at(truth, ranked, 1), 0.5);
  EXPECT_DOUBLE_EQ(precision_at(truth, ranked, 3), 2.0 / 3);
  EXPECT_DOUBLE_EQ(precision_at(truth, ranked, 4), 0.5);  // past the end of the lists nothing is hit
  EXPECT_DOUBLE_EQ(recall_at(truth, ranked, 3), 5.0 / 6);
  EXPECT_NEAR(ndcg_at(truth, ranked, 3), 0.7252, 5e-5);
  EXPECT_NEAR(psp_at(truth, ranked, 3, training), 10.9494 / 14.0809, 5e-5);
  EXPECT_TRUE(throws<invalid_option>([&] { return recall_at(truth, ranked, 0); }, {"k is 0"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return recall_at(truth.topRows(2), ranked, 1); }, {"2 x 5"}));
}

TEST(score_measures, those_at_5_are_the_functions_at_k) {
  const problem given(30, 9);
  const prediction predicted = detail::thresholded(given.scores);
  const ranked_labels ranked = top_labels(predicted, 5);
  const figures values = evaluate_scores(given.truth, predicted);
  EXPECT_EQ(values[score_measure::precision_at_3], precision_at(given.truth, ranked, 3));
  EXPECT_EQ(values[score_measure::recall_at_5], recall_at(given.truth, ranked, 5));
  EXPECT_EQ(values[score_measure::ndcg_at_5], ndcg_at(given.truth, ranked, 5));
  EXPECT_EQ(values[score_measure::psp_at_5], psp_at(given.truth, ranked, 5, label_frequencies(given.truth)));
  for (const measure_options& options : {measure_options{}, mulan_conventions, scikit_learn_conventions}) {
    const figures streamed = evaluate_scores(given.truth, predicted, options);
    const measure_values whole = evaluate(given.truth, predicted, options);
    for (const measure which : all_measures) EXPECT_EQ(streamed[which], whole[which]) << measure_name(which);
  }
}

TEST(score_measures, a_weight_is_a_repeat_and_an_unknown_cell_is_not_there) {
  const problem given(12, 7);
  const std::vector<Index> twice{0, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  std::vector<double> weights(12, 1);
  weights[0] = 2;
  weights[1] = 0;
  Eigen::MatrixXi hidden = Eigen::MatrixXi::Zero(12, 7);
  hidden.col(6).setOnes();
  const label_view uneven = label_view(given.truth).with_weights(weights).with_unknown(hidden);
  const Eigen::MatrixXd repeated = feature_view(given.scores).select_rows(twice).to_dense().leftCols(6);
  expect_alike(evaluate_scores(uneven, detail::thresholded(given.scores)),
               evaluate_scores(label_view(given.truth.leftCols(6)).select_rows(twice), detail::thresholded(repeated)));
}

TEST(score_measures, labels_that_a_row_does_not_list_count_as_if_they_scored_0) {
  const problem given(25, 12);
  const label_view truth(given.truth);
  const label_frequencies training(truth);
  const ranked_labels ranked = top_labels(detail::thresholded(given.scores), 5);
  prediction padded{Eigen::MatrixXd::Zero(25, 12), detail::thresholded(given.scores).labels};
  for (Index i = 0; i < 25; ++i) {
    for (const scored_label& listed : ranked.top(i)) padded.scores(i, listed.label) = listed.score;
  }
  detail::row_tally<> of_rows(truth, {});
  detail::score_tally<> of_scores(truth, training, 12, 12);
  detail::visit_rows(ranked, 0, [&](const scored_row& row) {
    of_rows.add(row);
    of_scores.add(row);
  });
  const auto listed = detail::access::make<figures>(of_rows.values(), of_scores.values());
  const figures whole = evaluate_scores(truth, padded);
  EXPECT_TRUE(std::isnan(listed[score_measure::log_loss]));
  for (const any_measure which : all_figures) {
    if (which == any_measure(score_measure::log_loss)) continue;
    EXPECT_NEAR(listed[which], whole[which], 1e-12) << figure_name(which);
  }
}

TEST(score_measures, what_is_undefined_is_nan) {
  const Eigen::MatrixXi truth{{1, 0}, {1, 0}};
  const figures values = evaluate_scores(truth, detail::thresholded(Eigen::MatrixXd{{2, -1}, {3, 0}}));
  for (const score_measure which : {score_measure::macro_auc, score_measure::log_loss, score_measure::brier}) {
    EXPECT_TRUE(std::isnan(values[which])) << figure_name(which);
  }
  EXPECT_EQ(values[score_measure::micro_auc], 1);
  EXPECT_EQ(values[score_measure::macro_pr_auc], 1);
  // Forty sure mistakes would underflow as one product.
  const figures wrong =
      evaluate_scores(Eigen::MatrixXi::Ones(1, 40), detail::thresholded(Eigen::MatrixXd::Zero(1, 40)));
  EXPECT_NEAR(wrong[score_measure::log_loss], 52 * std::log(2), 1e-12);
}

TEST(score_measures, have_names_and_directions) {
  for (const any_measure which : all_figures) EXPECT_EQ(figure_named(figure_name(which)), which);
  EXPECT_TRUE(is_loss(score_measure::brier) && is_loss(measure::coverage) && !is_loss(score_measure::psp_at_5));
  EXPECT_TRUE(throws<invalid_option>([] { return figure_named("auc"); }, {"'auc'", "macro_auc", "hamming_loss"}));
}

TEST(score_measures, macro_means_may_keep_to_the_true_labels) {
  const Eigen::MatrixXi truth{{1, 0, 0}};
  const Eigen::MatrixXi predicted{{1, 1, 0}};
  EXPECT_EQ(macro_f1(truth, predicted), 0.5);
  EXPECT_EQ(macro_f1(truth, predicted, {.absent_labels = absent_label_rule::true_only}), 1);
}

}  // namespace multilabel::testing::score_measures
