#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/io/input_columns.hpp>
#include <multilabel/io/read_dataset.hpp>
#include <multilabel/metrics/scores.hpp>
#include <multilabel/validation/assessment.hpp>
#include <multilabel/validation/cross_validate.hpp>
#include <multilabel/validation/diagnosis.hpp>
#include <multilabel/validation/importance.hpp>
#include <multilabel/validation/label_prior.hpp>

#include "support/echo.hpp"
#include "support/expect.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::assessments {

/// The first label is found, the second is twice mistaken for the first, and no row has the third.
dataset six_rows() {
  return {Eigen::MatrixXd{{0.9, 0.1, 0}, {0.8, 0.2, 0}, {0.7, 0.3, 0}, {0.6, 0.05, 0}, {0.2, 0.4, 0}, {0.1, 0.6, 0}},
          Eigen::MatrixXi{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}}};
}

TEST(label_prior, scores_each_label_by_its_weighted_share_of_the_known_rows) {
  const Eigen::MatrixXd x = Eigen::MatrixXd::Zero(3, 1);
  const label_view y = label_view(Eigen::MatrixXi{{1, 0, 0}, {0, 1, 0}, {0, 0, 0}})
                           .with_weights({1, 3, 4})
                           .with_unknown(Eigen::MatrixXi{{0, 0, 0}, {0, 0, 0}, {0, 1, 0}});
  const label_prior_model model = round_trip(label_prior{}.fit(x, y));
  EXPECT_TRUE(near(model.predict(x).scores.row(2), Eigen::MatrixXd{{0.125, 0.75, 0}}));
  EXPECT_EQ(model.predict(x).labels.row(2), (Eigen::MatrixXi{{0, 1, 0}}));
  EXPECT_EQ(model.predict_top(x, 1).top(2)[0], (scored_label{1, 0.75}));
  EXPECT_TRUE(throws<invalid_input>([] { return label_frequencies(1, {1.5}); }, {"share"}));
}

TEST(assess, has_the_figures_of_each_fold_beside_those_of_the_prior) {
  const dataset data = six_rows();
  const folds splits = given_folds({0, 1, 0, 1, 0, 1});
  const assessment result = assess(echo_scores{}, data, splits);
  const assessment prior = assess(label_prior{}, data, splits);
  const validation_report plain = cross_validate(echo_scores{}, data, splits);
  for (const measure which : all_measures) EXPECT_EQ(result.mean()[which], plain.mean()[which]) << measure_name(which);
  for (const any_measure which : all_figures) EXPECT_EQ(result.baseline()[which], prior.mean()[which]);
  // The second label's AUC is 1/2 in both folds, and the first label's is 1.
  EXPECT_EQ(result.folds()[1][score_measure::macro_auc], 0.75);
  const double first = (0.01 + 0.01 + 0.49 + 0.49 + 0.04 + 0.16) / 9;
  const double second = (0.04 + 0.04 + 0.36 + 0.9025 + 0.01 + 0.16) / 9;
  EXPECT_NEAR(result.mean()[score_measure::brier], (first + second) / 2, 1e-12);
  EXPECT_NEAR(result.deviation()[score_measure::brier], (second - first) / std::sqrt(2), 1e-12);
  ASSERT_EQ(result.rows().size(), 6U);
  EXPECT_EQ(result.rows()[3].fold, 1);
  EXPECT_EQ(result.rows()[3].scores, (std::vector{0.6, 0.05, 0.0}));
  EXPECT_EQ(result.labels_present(), 2);
  EXPECT_EQ(result.labels_never_found(), 0);
}

TEST(assess, counts_a_label_that_training_never_saw_as_missed) {
  std::istringstream known("p,q,tags\n1,0,a\n0,1,b\n");
  std::istringstream later("p,q,tags\n1,0,a;new\n0,1,b\n0,1,b\n");
  const read_options options{.label_list = "tags"};
  const dataset training = read_dataset(known, options);
  const dataset test = read_test_set(later, training.features().schema(), training.label_schema(), options);
  const assessment result = assess(echo_scores{}, training, test);
  EXPECT_EQ(result.unseen_share(), 0.25);
  EXPECT_EQ(result.mean()[measure::micro_recall], 0.75);
  EXPECT_NEAR(result.mean()[score_measure::recall_at_5], 2.5 / 3, 1e-12);
  EXPECT_EQ(result.labels_never_found(), 1);
  EXPECT_TRUE(surest_errors(result).empty());
  EXPECT_EQ(result.truth().schema().name(per_label(result)[0].label), "new");
  EXPECT_EQ(train_and_test(echo_scores{}, training, test).mean().micro_recall(), 0.75);
  EXPECT_FALSE(assess_model(echo_scores{2}, test).knows_training());
  EXPECT_TRUE(throws<invalid_input>(
      [&] { return assess_model(echo_scores{2}, test, {}, {.training = label_frequencies(1, {1})}); }, {"1 labels"}));
}

TEST(assess, holds_nothing_of_rows_times_labels) {
  // The scores alone would take 40 MB.
  constexpr Index rows = 250;
  constexpr Index labels = 20'000;
  Eigen::SparseMatrix<int, Eigen::RowMajor> y(rows, labels);
  for (Index i = 0; i < rows; ++i) y.insert(i, i % 2 == 0 ? 7 : 10 + i) = 1;
  const dataset data{Eigen::MatrixXd(Eigen::MatrixXd::Zero(rows, 1)), y};
  const context small{.threads = 1, .memory_budget = 10'000'000};
  const assessment result = assess(label_prior{}, data, data, small);
  EXPECT_EQ(result.top_scores(), 100);
  EXPECT_FALSE(result.has_all_scores());
  EXPECT_EQ(result.rows()[0].scores.size(), 100U);
  EXPECT_EQ(result.mean()[score_measure::precision_at_1], 0.5);
  EXPECT_EQ(train_and_test(label_prior{}, data, data, small).mean().one_error(), 0.5);
}

TEST(assess, keeps_the_measures_of_rows_exact_when_only_top_scores_are_kept) {
  const Eigen::MatrixXd x{{0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3}, {0.9, 0.8, 0.7, 0.6, 0.5, 0.2, 0.3}};
  const dataset data{x, Eigen::MatrixXi{{0, 0, 0, 0, 0, 1, 0}, {1, 0, 0, 0, 0, 0, 0}}};
  const assessment all = assess_model(echo_scores{7}, data);
  const assessment top = assess_model(echo_scores{7}, data, {}, {.top_scores = 5});
  EXPECT_EQ(top.mean()[measure::coverage], 2.5);
  EXPECT_EQ(top.mean()[score_measure::log_loss], all.mean()[score_measure::log_loss]);
  EXPECT_EQ(all.mean()[score_measure::macro_auc], 0.75);
  EXPECT_EQ(top.mean()[score_measure::macro_auc], 0.5);
  EXPECT_TRUE(top.has_all_scores());
}

TEST(diagnosis, lists_the_labels_worst_first) {
  const std::vector<label_result> labels = per_label(assess_model(echo_scores{3}, six_rows()));
  ASSERT_EQ(labels.size(), 3U);
  const auto figures_of = [](const label_result& a) {
    return Eigen::MatrixXd{{static_cast<double>(a.label), a.positives, a.predicted, a.precision, a.recall, a.f1, a.auc,
                            a.pr_auc, a.brier}};
  };
  const double nan = std::nan("");
  EXPECT_TRUE(
      near(figures_of(labels[0]), Eigen::MatrixXd{{1, 3, 1, 1, 1.0 / 3, 0.5, 5.0 / 9, 13.0 / 18, 1.7625 / 6}}, 1e-12));
  EXPECT_TRUE(near(figures_of(labels[1]), Eigen::MatrixXd{{0, 2, 4, 0.5, 1, 2.0 / 3, 1, 1, 0.95 / 6}}, 1e-12));
  EXPECT_TRUE(near(figures_of(labels[2]), Eigen::MatrixXd{{2, 0, 0, nan, nan, nan, nan, nan, 0}}));
  const assessment without = assess_model(echo_scores{3}, six_rows(), {}, {.keep_rows = false});
  EXPECT_TRUE(throws<invalid_input>([&] { return per_label(without); }, {"keep_rows"}));
}

TEST(diagnosis, has_curves_confusions_and_the_surest_errors) {
  const assessment result = assess_model(echo_scores{3}, six_rows());
  const std::vector<curve_point> curve = precision_recall_curve(result, 1);
  ASSERT_EQ(curve.size(), 3U);
  EXPECT_EQ(curve[1].threshold, 0.3);
  EXPECT_DOUBLE_EQ(curve[1].precision, 2.0 / 3);
  EXPECT_DOUBLE_EQ(curve[1].recall, 2.0 / 3);
  const calibration_bin lowest = calibration_curve(result).front();
  EXPECT_EQ(lowest.cells, 7);
  EXPECT_DOUBLE_EQ(lowest.mean_score, 0.05 / 7);
  EXPECT_DOUBLE_EQ(lowest.true_share, 1.0 / 7);
  const std::vector<label_confusion> pairs = confusions(result);
  ASSERT_EQ(pairs.size(), 1U);
  EXPECT_TRUE(pairs[0].missed == 1 && pairs[0].instead == 0 && pairs[0].rows == 2);
  const std::vector<wrong_cell> errors = surest_errors(result);
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_TRUE(errors[0].row == 3 && errors[0].label == 1 && errors[0].is_true && errors[1].row == 2);
}

TEST(permutation_importance, finds_the_columns_that_a_model_reads) {
  Eigen::MatrixXd x(40, 3);
  Eigen::MatrixXi y(40, 2);
  for (Index i = 0; i < 40; ++i) {
    y.row(i) << static_cast<int>(i % 2), static_cast<int>(i / 20);
    x.row(i) << y(i, 0), y(i, 1), static_cast<double>(i);
  }
  const importance_options options{.measure = measure::hamming_loss, .label = 1, .repeats = 30};
  const importance_report dense = permutation_importance(echo_scores{2}, {x, y}, options, {.threads = 1});
  EXPECT_EQ(dense.unshuffled, 0);
  EXPECT_EQ(dense.columns[0].column, "x1");
  EXPECT_NEAR(dense.columns[0].mean, 0.5, 0.05);  // a shuffle changes half of the cells
  EXPECT_EQ(dense.columns[1].mean, 0);
  const Eigen::SparseMatrix<double, Eigen::RowMajor> cells = x.sparseView();
  EXPECT_EQ(permutation_importance(echo_scores{2}, {cells, y}, options, {.threads = 3}).columns[0].mean,
            dense.columns[0].mean);
  const importance_report both = permutation_importance(echo_scores{2}, {x, y}, {.rows = 30});
  EXPECT_EQ(both.rows, 30);
  EXPECT_GT(both.columns[1].mean, 0.1);
  EXPECT_EQ(both.columns[2].column, "x2");
  const dataset unlabelled{x, Eigen::MatrixXi::Zero(40, 2)};
  EXPECT_TRUE(throws<invalid_input>([&] { return permutation_importance(echo_scores{2}, unlabelled); }, {"undefined"}));
}

TEST(permutation_importance, takes_a_date_as_one_column) {
  std::istringstream file("p,day,kind,a\n1,2024-01-05,u,1\n0,2024-06-07,v,0\n");
  const dataset data = read_dataset(file, {.labels = "a", .missing = {"-"}, .date = {"day"}});
  const std::vector<input_column> columns = input_columns(data.features().schema());
  ASSERT_EQ(columns.size(), 3U);
  EXPECT_TRUE(columns[1].kind == input_kind::date && columns[1].features == 3);
  EXPECT_TRUE(columns[2].kind == input_kind::category && columns[2].first == 4);
  EXPECT_EQ(remembered_options(data.features().schema()).missing, std::vector<std::string>{"-"});
  EXPECT_EQ(permutation_importance(echo_scores{1}, data).columns[1].column, "day");
}

}  // namespace multilabel::testing::assessments
