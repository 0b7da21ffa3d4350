#include <cmath>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/core/text_features.hpp>
#include <multilabel/detail/text/vocabulary.hpp>
#include <multilabel/transform/text_encoder.hpp>

#include "support/expect.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::text_encoding {

fitted_columns encoder_of(const feature_view& x, bool grams = false) {
  return text_encoder({.character_grams = grams}).fit(x, Eigen::MatrixXi::Ones(x.rows(), 1));
}

std::string names_of(const fitted_columns& fitted) { return detail::join(fitted.output_schema().names(), "|"); }

TEST(TextEncoder, GivesTheValuesOfAHandCalculation) {
  const fitted_columns fitted = encoder_of(text_features({"a b a", "A B", "c"}, "t"));
  EXPECT_EQ(names_of(fitted), "t:a|t:b|t:a b|t:c");  // one row has "b a"
  const double in_two = 1 + std::log(4.0 / 3);
  const double in_one = 1 + std::log(4.0 / 2);
  const Eigen::RowVector4d first((1 + std::log(2)) * in_two, in_two, in_two / 2, 0);
  const Eigen::RowVector4d apart(in_two, in_two, 0, in_one);
  Eigen::MatrixXd expected(3, 4);
  expected << first.normalized(), apart.normalized(), Eigen::RowVector4d::Zero();
  const feature_view texts = text_features({"a b a", "a unknown b c", ""}, "t");
  EXPECT_TRUE(near(fitted.transform(texts).to_dense(), expected, 1e-6));
  EXPECT_TRUE(near(round_trip(fitted).transform(texts).to_dense(), expected, 1e-6));
  EXPECT_EQ(written(fitted).version(), 4U);
}

TEST(TextEncoder, KeepsGramsOfTwoRowsAndWeighsIdeographPairsFully) {
  EXPECT_EQ(names_of(encoder_of(text_features({"baked", "bakes"}), true)), "text:baked|text:[_bake]|text:bakes");
  const feature_view x = text_features({"北京", "北京"});
  EXPECT_EQ(names_of(encoder_of(x)), "text:北|text:京|text:北京");
  EXPECT_TRUE(near(encoder_of(x).transform(x).to_dense(), Eigen::MatrixXd::Constant(2, 3, 1 / std::sqrt(3)), 1e-6));
}

TEST(TextEncoder, GivesTwinsOneColumn) {
  // The token and its three grams stand in the same rows. "bakery" has two of the four.
  const fitted_columns fitted = round_trip(encoder_of(text_features({"baker", "baker", "x"}), true));
  EXPECT_EQ(names_of(fitted), "text:baker|text:x");
  const double twin = 1 + std::log(4.0 / 3);
  const double single = 1 + std::log(4.0 / 2);
  const Eigen::MatrixXd expected{{2 * twin / std::hypot(2 * twin, single), single / std::hypot(2 * twin, single)},
                                 {2 / std::sqrt(2) / std::sqrt(4), 0}};
  EXPECT_TRUE(near(fitted.transform(text_features({"x baker", "bakery"})).to_dense(), expected, 1e-6));
}

TEST(TextEncoder, EncodesTrainingRowsAsItDoesNewOnes) {
  const std::vector<std::string> texts{"hello hello, yellow", "Hello, fellow fellows", "", "mellow yellow 北京 北京"};
  detail::float_rows counted;
  const detail::vocabulary<> terms(4, [&](Index i) { return std::string_view(texts[i]); }, true, counted, {});
  for (Index i = 0; i < 4; ++i) {
    std::vector<detail::float_cell> cells;
    terms.encode(texts[i], 0, cells, {});
    Eigen::VectorXd difference = Eigen::VectorXd::Zero(terms.size());
    for (const auto [column, value] : cells) difference[column] += value;
    for (const auto [column, value] : counted[i]) difference[column] -= value;
    EXPECT_TRUE(near(difference, Eigen::VectorXd::Zero(terms.size()), 1e-6));
  }
}

TEST(TextEncoder, LearnsOnlyFromTheRowsThatItIsGiven) {
  const feature_view x = text_features({"one", "two", "three"});
  EXPECT_EQ(names_of(encoder_of(x.select_rows(std::vector<Index>{2, 0}))), "text:three|text:one");
}

feature_view mixed_rows() {
  const Eigen::MatrixXd cells{{10, 0}, {std::nan(""), 1}, {30, 2}};
  const feature_view others(cells.eval() * 1, schema({{"size"}, {"colour", {"r", "g", "b"}}}));
  return with_text(with_text(others, {"x y", "x", ""}, "title"), {"x", "", "x"}, "body");
}

TEST(TextEncoder, LeavesOtherColumnsAndScalersLeaveItsTerms) {
  const feature_view x = mixed_rows();
  const feature_view encoded = encoder_of(x).transform(x);
  EXPECT_EQ(names_of(encoder_of(x)), "size|colour|title:x|title:y|body:x");
  EXPECT_TRUE(encoded.schema().is_nominal(1));
  EXPECT_TRUE(near(encoded.to_dense().col(0), Eigen::Vector3d(10, std::nan(""), 30)));
  const Eigen::MatrixXi y = Eigen::MatrixXi::Ones(3, 1);
  for (const scaling kind : {scaling::min_max, scaling::standard, scaling::rank}) {
    const fitted_columns direct = round_trip(scaler(kind).fit(x, y));
    const Eigen::MatrixXd scaled = direct.transform(x).to_dense();
    EXPECT_TRUE(near(scaled.rightCols(3), encoded.to_dense().rightCols(3), 1e-12));
    EXPECT_TRUE(near(scaler(kind).fit(encoded, y).transform(encoded).to_dense(), scaled, 1e-12));
    EXPECT_LT(scaled(2, 0), 2);
    EXPECT_EQ((std::vector{direct.source(3), direct.source(5), direct.source(6)}), (std::vector<Index>{1, 2, 3}));
  }
}

TEST(TextFeatures, AreLearnedByAMethodThatScalesAndMatchByName) {
  const Eigen::MatrixXd cells{{0}, {2}, {0}, {2}};
  const Eigen::SparseMatrix<double> sparse = cells.sparseView();
  const Eigen::MatrixXi y{{1, 0}, {1, 1}, {0, 0}, {0, 1}};
  for (const feature_view& numbers : {feature_view(cells), feature_view(sparse)}) {
    const feature_view x = with_text(with_text(numbers, {"yes", "yes", "no", "no"}, "a"), {"", "", "", ""}, "b");
    const auto model = binary_relevance{}.fit(x, y);
    EXPECT_EQ(
        model.predict(with_text(with_text(numbers, {"no", "no", "yes", ""}, "b"), {"YES!", "yes", "no", "no"}, "a"))
            .labels,
        y);
  }
}

TEST(TextFeatures, AreNeverTakenForNumbers) {
  const feature_view x = text_features({"a", "b"});
  const Eigen::MatrixXd numbers{{0}, {1}};
  EXPECT_TRUE(throws<invalid_input>([&] { return x.to_dense(); }, {"'text'", "text_encoder"}));
  EXPECT_TRUE(
      throws<invalid_input>([&] { return logistic_regression{}.fit(x, Eigen::Vector2f(0, 1)); }, {"text_encoder"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return feature_view(numbers, x.schema()); }, {"with_text"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return encoder_of(x).transform(numbers); }, {"with_text"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return encoder_of(numbers).transform(x); }, {"holds text"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return encoder_of(x).transform({numbers, schema({column{"text"}})}); },
                                    {"in the model but not here"}));
  EXPECT_TRUE(throws<invalid_input>([&] { return with_text(numbers, {"a"}); }, {"2 rows", "1 texts"}));
}

TEST(TextEncoder, RefusesATextBeyondTheMemoryBudget) {
  const feature_view x = text_features({std::string(100'000, 'a')});
  const context small{.memory_budget = 1'000'000};
  EXPECT_TRUE(throws<budget_exceeded>([&] { return text_encoder().fit(x, Eigen::MatrixXi::Ones(1, 1), small); },
                                      {"a long text"}));
  EXPECT_TRUE(
      throws<budget_exceeded>([&] { return encoder_of(text_features({"a"})).transform(x, small); }, {"a long text"}));
}

}  // namespace multilabel::testing::text_encoding
