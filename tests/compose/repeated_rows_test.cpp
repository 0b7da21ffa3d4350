#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <Eigen/SparseCore>
#include <gtest/gtest.h>

#include <multilabel/chains/kernel_chain.hpp>
#include <multilabel/core/text_features.hpp>
#include <multilabel/detail/tuning/inner_folds.hpp>
#include <multilabel/detail/views/repeat_evidence.hpp>
#include <multilabel/metrics.hpp>
#include <multilabel/neighbours/ml_knn.hpp>
#include <multilabel/validation/synthetic.hpp>

#include "support/expect.hpp"
#include "support/warning_log.hpp"

namespace multilabel::testing::repeated_rows {

/// All rows, and then the first `count` again, going round if need be.
dataset with_copies(const dataset& data, Index count) {
  std::vector<Index> rows = detail::indices(data.rows());
  for (Index i = 0; i < count; ++i) rows.push_back(i % data.rows());
  return data.select_rows(rows);
}

/// One-hot columns of random categories, and three labels that depend on two of them and are flipped at `noise`.
dataset categories(Index rows, Index columns, Index levels, double noise) {
  detail::random_stream random(7);
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(rows, columns * levels);
  Eigen::MatrixXi y(rows, 3);
  for (Index i = 0; i < rows; ++i) {
    std::vector<Index> codes(columns);
    for (Index c = 0; c < columns; ++c) x(i, c * levels + (codes[c] = random.below(levels))) = 1;
    for (Index j = 0; j < 3; ++j) y(i, j) = ((codes[0] + codes[1] + j) % 3 == 0) != (random.uniform() < noise) ? 1 : 0;
  }
  return {std::move(x), y};
}

Index copies_in(const dataset& data) { return detail::find_copies(data.features(), data.labels(), {}).repeats(); }

std::vector<std::string> doubts_about(const dataset& data) {
  return warnings_of([&](const context& run) { return detail::find_copies(data.features(), data.labels(), run); });
}

TEST(repeated_rows, copies_are_found_in_dense_and_sparse_rows) {
  const dataset dense = synthetic_dataset({.rows = 200, .features = 6, .labels = 3});
  const dataset sparse = synthetic_dataset({.rows = 200, .features = 500, .labels = 3, .stored_per_row = 20});
  for (const dataset& data : {dense, sparse, categories(200, 12, 4, 0.2)}) {
    for (const Index count : {0, 10, 100, 400}) {
      const dataset repeated = with_copies(data, count);
      EXPECT_EQ(copies_in(repeated), count);
      EXPECT_EQ(copies_in({repeated.features().to_sparse(), repeated.labels()}), count);
      EXPECT_TRUE(doubts_about(repeated).empty());
    }
  }
}

TEST(repeated_rows, missing_cells_and_signed_zeros_do_not_hide_a_copy) {
  const dataset data = with_copies(synthetic_dataset({.rows = 20, .features = 6, .labels = 3}), 1);
  Eigen::MatrixXd x = data.features().to_dense();
  x(20, 0) = -(x(0, 0) = std::numeric_limits<double>::quiet_NaN());
  x(20, 1) = -(x(0, 1) = 0);
  EXPECT_EQ(copies_in({feature_view(x, schema(6)), data.labels()}), 1);
}

TEST(repeated_rows, rows_of_a_few_categories_are_equal_by_nature) {
  for (const double noise : {0.0, 0.2}) {
    for (const auto& [columns, levels] : {std::pair{2, 5}, {3, 4}, {5, 3}, {6, 3}, {9, 2}, {2, 30}}) {
      const dataset data = categories(600, columns, levels, noise);
      EXPECT_EQ(copies_in(data), 0) << columns << " x " << levels;
      EXPECT_TRUE(doubts_about(data).empty()) << columns << " x " << levels;
    }
  }
}

TEST(repeated_rows, a_category_and_what_follows_from_it_are_equal_by_nature_but_in_doubt) {
  // A town, its region and its size. No other town tells its label, so holding its rows out together would lose it.
  detail::random_stream random(2);
  Eigen::MatrixXd x = Eigen::MatrixXd::Zero(500, 152);
  Eigen::MatrixXi y(500, 1);
  for (Index i = 0; i < 500; ++i) {
    const Index town = random.below(150);
    x(i, town) = 1;
    x(i, 150) = static_cast<double>(town % 30);
    x(i, 151) = static_cast<double>(town % 7);
    y(i) = static_cast<int>(detail::derive_seed(0, town) % 2);
  }
  EXPECT_EQ(copies_in({x, y}), 0);
  EXPECT_EQ(doubts_about({x, y}).size(), 1);
}

TEST(repeated_rows, equal_features_with_other_labels_are_no_copies) {
  const dataset twice = with_copies(synthetic_dataset({.rows = 100, .features = 6, .labels = 3}), 100);
  const dataset data(twice.features(), synthetic_dataset({.rows = 200, .features = 6, .labels = 12}).labels());
  EXPECT_EQ(copies_in(data), 0);
  EXPECT_TRUE(doubts_about(data).empty());
}

TEST(repeated_rows, a_table_of_categories_that_is_there_twice_gets_one_warning) {
  const dataset data = with_copies(categories(150, 3, 4, 0.2), 150);
  const std::vector<std::string> given =
      warnings_of([&](const context& run) { return kernel_chain{}.fit(data.features(), data.labels(), run); });
  ASSERT_EQ(given.size(), 1);
  EXPECT_NE(given[0].find("copies"), std::string::npos);
}

TEST(repeated_rows, share_the_inner_fold_that_their_row_has_without_them) {
  const dataset data = synthetic_dataset({.rows = 30, .features = 4, .labels = 3});
  const dataset twice = with_copies(data, 30);
  const folds plain = stratified_folds(data.labels(), {.count = 3, .seed = 5});
  EXPECT_EQ(detail::inner_folds(data.features(), data.labels(), 3, 5, {}), plain);
  const folds grouped = detail::inner_folds(twice.features(), twice.labels(), 3, 5, {});
  for (Index k = 0; k < 3; ++k) {
    std::vector<Index> expected = plain.test_rows(k);
    for (const Index i : plain.test_rows(k)) expected.push_back(30 + i);
    EXPECT_EQ(grouped.test_rows(k), expected);
  }
  EXPECT_EQ(detail::inner_folds(twice.features(), twice.labels(), 50, 5, {}).size(), 30);
}

TEST(repeated_rows, leave_one_out_scores_ignore_the_labels_of_all_copies) {
  // A fit is linear in its targets, and rows whose target is their held-out score change nothing.
  for (const auto& [features, landmarks] : {std::pair{4, 100}, {60, 100}, {4, 8}}) {
    const dataset data = with_copies(synthetic_dataset({.rows = 20, .features = features, .labels = 2}), 25);
    for (const kernel_kind kernel : {kernel_kind::gaussian, kernel_kind::linear}) {
      const kernel_ridge learner({.kernel = kernel, .ridge = 0.3, .landmarks = landmarks});
      Eigen::MatrixXi y(45, 2);
      for (Index i = 0; i < 45; ++i) y.row(i).setConstant(i % 20 % 3 == 0 ? 1 : 0);
      const Eigen::MatrixXd held_out = learner.leave_one_out_scores(data.features(), y);
      for (const Index row : {3, 10}) {  // there three times, and twice
        Eigen::MatrixXi both = y;
        for (Index i = row; i < 45; i += 20) both.row(i) << 0, 1;
        const Eigen::MatrixXd fitted = learner.fit(data.features(), both).predict(data.features()).scores;
        EXPECT_NEAR(held_out(row, 0), fitted(row, 0) / (1 - fitted(row, 1) + fitted(row, 0)), 1e-3);
        EXPECT_EQ(held_out(row, 0), held_out(row + 20, 0));
      }
    }
  }
}

TEST(repeated_rows, do_not_ruin_the_kernel_chain) {
  const dataset all = synthetic_dataset({.rows = 500, .features = 8, .labels = 4, .cardinality = 1.5});
  const std::vector<Index> rows = detail::indices(500);
  const dataset once = all.select_rows(std::span(rows).first(80));
  const dataset test = all.select_rows(std::span(rows).subspan(80));
  const auto loss = [&](const dataset& data) {
    return hamming_loss(test.labels(),
                        kernel_chain{}.fit(data.features(), data.labels()).predict(test.features()).labels);
  };
  EXPECT_LT(loss(with_copies(once, 80)), loss(once) + 0.01);
}

TEST(repeated_rows, are_not_the_neighbours_from_which_ml_knn_learns) {
  // Labels alternate along a line, so the nearest other row always has the other label, and only a copy has the same.
  Eigen::MatrixXd x(20, 2);
  Eigen::MatrixXi y(20, 1);
  for (Index i = 0; i < 20; ++i) {
    x.row(i).setConstant(static_cast<double>(i));
    y(i) = static_cast<int>(i % 2);
  }
  const dataset twice = with_copies({x, y}, 20);
  const prediction predicted = ml_knn{{.neighbours = 1}}.fit(twice.features(), twice.labels()).predict(x.topRows(2));
  EXPECT_TRUE(near(predicted.scores, Eigen::MatrixXd{{21. / 22}, {1. / 22}}, 1e-12));
}

TEST(repeated_rows, are_told_by_their_texts_beside_sparse_features) {
  const Eigen::SparseMatrix<double> numbers(3, 2);
  const feature_view x = with_text(numbers, {"same", "same", "other"});
  const std::vector<std::uint64_t> hashes = detail::row_hashes(x, x.cols());
  EXPECT_EQ(hashes[0], hashes[1]);
  EXPECT_NE(hashes[0], hashes[2]);
}

}  // namespace multilabel::testing::repeated_rows
