#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/compose/any_model.hpp>
#include <multilabel/compose/pipeline.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/core/text_features.hpp>
#include <multilabel/detail/base/random.hpp>
#include <multilabel/io/model_file.hpp>
#include <multilabel/label_sets/label_tree.hpp>
#include <multilabel/transform/text_encoder.hpp>

#include "support/expect.hpp"
#include "support/round_trip.hpp"

namespace multilabel::testing::label_trees {

/// Synthetic texts, in which label j comes with the word wj and one that it shares with three neighbours.
dataset tagged_texts(Index rows, Index labels, std::uint64_t seed = 1) {
  detail::random_stream random(seed);
  std::vector<std::string> texts(rows);
  Eigen::MatrixXi y = Eigen::MatrixXi::Zero(rows, labels);
  for (Index i = 0; i < rows; ++i) {
    for (Index k = 0; k <= i % 2; ++k) {
      const Index j = k == 0 ? i / 2 % labels : random.below(labels);
      y(i, j) = 1;
      texts[i] += detail::concat('w', j, " g", j / 4, ' ');
    }
    texts[i] += detail::concat('n', random.below(5));
  }
  return {text_features(std::move(texts)), y};
}

double share_right(const ranked_labels& ranked, const label_view& y) {
  Index right = 0;
  for (Index i = 0; i < y.rows(); ++i) right += y(i, ranked.top(i)[0].label) ? 1 : 0;
  return static_cast<double>(right) / static_cast<double>(y.rows());
}

constexpr label_tree_options deep{.c = 1, .beam = 3, .flat_labels = 8, .leaf_labels = 8, .passes = 4};

const label_tree_model& deep_model() {
  static const dataset data = tagged_texts(192, 32);
  static const label_tree_model model = label_tree(deep).fit(data.features(), data.labels(), {.threads = 1});
  return model;
}

TEST(LabelTree, FindsTheLabelsOfNewTextsThroughItsNodes) {
  const dataset test = tagged_texts(64, 32, 2);
  EXPECT_EQ(deep_model().level_sizes(), (std::vector<Index>{1, 4, 32}));
  const ranked_labels ranked = predict_top(deep_model(), test.features(), 32);
  EXPECT_GT(share_right(ranked, test.labels()), 0.95);
  EXPECT_EQ(ranked.top(0).size(), 24U);  // what three nodes have
}

TEST(LabelTree, RanksAsItPredictsForAnyKAndAfterLoading) {
  const feature_view x = tagged_texts(12, 32, 3).features();
  const prediction all = deep_model().predict(x);
  EXPECT_EQ(all.labels, (all.scores.array() >= deep_model().threshold()).cast<int>().matrix());
  const any_model loaded = round_trip(deep_model());
  EXPECT_TRUE(ranks_natively(loaded));
  for (const Index k : {0, 3, 22}) {
    const ranked_labels expected = top_labels(all, k);
    const ranked_labels ranked = predict_top(loaded, x, k);
    for (Index i = 0; i < x.rows(); ++i) {
      EXPECT_TRUE(std::ranges::equal(ranked.top(i), expected.top(i))) << k;
      EXPECT_TRUE(std::ranges::equal(ranked.predicted(i), expected.predicted(i))) << k;
    }
  }
}

TEST(LabelTree, HasTheSameBitsOnSeveralThreads) {
  const dataset data = tagged_texts(192, 32);
  EXPECT_TRUE(written(label_tree(deep).fit(data.features(), data.labels(), {.threads = 3})).bytes() ==
              written(deep_model()).bytes());
}

TEST(LabelTree, AveragesSeveralTreesAndRanksBehindATransformer) {
  const dataset data = tagged_texts(72, 12);
  label_tree_options options = deep;
  options.trees = 2;
  const auto model = pipeline(text_encoder(), label_tree(options)).fit(data.features(), data.labels());
  EXPECT_TRUE(ranks_natively(model));
  const dataset test = tagged_texts(24, 12, 2);
  EXPECT_GT(share_right(predict_top(model, test.features(), 1), test.labels()), 0.9);
  EXPECT_EQ(model.stage<1>().strongest_features(1)[5][0].name, "text:w5");
}

TEST(LabelTree, ShowsTheWordsBehindALabel) {
  EXPECT_EQ(deep_model().strongest_features(2)[17][0].name, "text:w17");
  const std::vector<weighted_feature> parts =
      deep_model().contributions(text_features({"", "w17 w18 unseen"}), 1, 17, 5);
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].name, "text:w17");
  EXPECT_GT(parts[0].weight, 0);
  EXPECT_LT(parts[1].weight, 0);
}

TEST(LabelTree, LearnsALabelWithoutRowsFromItsName) {
  const feature_view x = text_features({"red wine", "white wine", "olive bread", "oil and bread", "wine", "bread"});
  const label_view y(Eigen::MatrixXi{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}},
                     {"drink", "food", "olive-oil"});
  const feature_view asked = text_features({"olive oil", "wine"});
  const Eigen::MatrixXd scores = label_tree().fit(x, y).predict(asked).scores;
  EXPECT_GT(scores(0, 2), 2 * scores(1, 2));
  EXPECT_EQ(label_tree({.label_names = false}).fit(x, y).predict(asked).scores(0, 2), 0);
}

TEST(LabelTree, GivesProbabilitiesAndTheThresholdThatF1Needs) {
  // Label 0 is on 30% of the rows that say "maybe", and on no others: a threshold of a half would never predict it.
  std::vector<std::string> texts(400);
  Eigen::MatrixXi y(400, 1);
  for (Index i = 0; i < 400; ++i) {
    texts[i] = i % 2 == 0 ? "maybe" : "no";
    y(i, 0) = i % 2 == 0 && i % 20 < 6 ? 1 : 0;
  }
  const prediction result =
      label_tree({.c = 0.25, .passes = 8}).fit(text_features(texts), y).predict(text_features({"maybe", "no"}));
  EXPECT_TRUE(near(result.scores, Eigen::Vector2d(0.3, 0), 0.08));
  EXPECT_EQ(result.labels, Eigen::MatrixXi(Eigen::Vector2i(1, 0)));
}

TEST(LabelTree, LearnsFromTextBesideNumbersAndCategories) {
  Eigen::MatrixXd cells(48, 2);
  Eigen::MatrixXi y(48, 3);
  std::vector<std::string> texts(48);
  for (int i = 0; i < 48; ++i) {
    y.row(i) << i % 2, i % 3 == 1 ? 1 : 0, i / 24;
    cells.row(i) << 2000 + 10 * (i % 2), i % 3;
    texts[i] = i < 24 ? "early" : "late";
  }
  const feature_view x = with_text({cells, schema({{"year"}, {"colour", {"r", "g", "b"}}})}, texts);
  const label_tree_model model = round_trip(label_tree({.passes = 8}).fit(x, y));
  EXPECT_EQ(model.predict(x).labels, y);
  const auto strongest = model.strongest_features(1);
  EXPECT_EQ(strongest[0][0].name + strongest[1][0].name + strongest[2][0].name, "yearcolour=gtext:late");
}

TEST(LabelTree, KeepsItsOrderWhereHeldOutRowsShareNoWordWithTheOthers) {
  for (const auto& [rows, labels] : {std::pair(2, 2), {4, 4}, {8, 4}, {30, 5}}) {
    std::vector<std::string> texts(rows);
    Eigen::MatrixXi y = Eigen::MatrixXi::Zero(rows, labels);
    for (int i = 0; i < rows; ++i) {
      texts[i] = detail::concat('a', i, " b", i);
      y(i, i % labels) = 1;
    }
    const feature_view x = text_features(texts);
    EXPECT_EQ(share_right(predict_top(label_tree().fit(x, y), x, 1), y), 1) << rows;
  }
}

TEST(LabelTree, ReadsANumberAlikeWhetherOrNotOneOfManyCategoriesIsMissing) {
  // The label follows the number alone.
  Eigen::MatrixXd cells(120, 2);
  Eigen::MatrixXi y(120, 1);
  column shop{"shop"};
  for (int i = 0; i < 120; ++i) {
    cells.row(i) << i, i % 60;
    y(i, 0) = i >= 60 ? 1 : 0;
    if (i < 60) shop.categories.push_back(detail::concat('s', i));
  }
  const schema columns({{"size"}, shop});
  const double missing = std::numeric_limits<double>::quiet_NaN();
  const Eigen::MatrixXd asked{{10, 10}, {10, missing}, {110, 50}, {110, missing}};
  EXPECT_EQ(label_tree().fit({cells, columns}, y).predict({asked, columns}).labels,
            Eigen::MatrixXi(Eigen::Vector4i(0, 0, 1, 1)));
}

TEST(LabelTree, LeavesUnknownLabelsOutOfEveryNode) {
  const dataset data = tagged_texts(144, 12);
  Eigen::MatrixXi hidden = data.labels().to_dense();
  hidden.topRows(48).setZero();
  label_tree_options converged = deep;
  converged.passes = 20;
  converged.tolerance = 0.05;
  const label_tree_model model = label_tree(converged).fit(data.features(), data.labels().with_unknown(hidden));
  const dataset test = tagged_texts(24, 12, 2);
  const Eigen::MatrixXi wrong = model.predict(test.features()).labels - test.labels().to_dense();
  EXPECT_LT(wrong.cwiseAbs().sum(), 8);
  // Taken for absent, the hidden labels would make the true ones unlikely.
  const auto on_true = [&](const label_tree_model& fitted) {
    return fitted.predict(test.features()).scores.cwiseProduct(test.labels().to_dense<double>()).sum();
  };
  const Eigen::MatrixXi shown = data.labels().to_dense() - hidden;
  EXPECT_GT(on_true(model), 1.5 * on_true(label_tree(deep).fit(data.features(), shown)));
}

// A model of text must find the same terms, and so give the same scores, in every later release.
TEST(LabelTree, OfTheFourthFormatPredictsAsRecorded) {
  const auto path = std::filesystem::path(__FILE__).parent_path() / "../fixtures/version-4-text.model";
  if (std::getenv("MULTILABEL_WRITE_FIXTURES") != nullptr && !std::filesystem::exists(path)) {
    const feature_view x =
        text_features({"Crème brûlée", "CRÈME fraîche!", "北京烤鸭", "北京 noodles", "baked noodles", "it’s baked"});
    const label_view y(Eigen::MatrixXi{{1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}},
                       {"crème", "asia", "baked-food"});
    save(label_tree({.flat_labels = 2, .leaf_labels = 2}).fit(x, y), path);
  }
  const feature_view asked = text_features({"ＣＲÈＭＥ", "北京 bakes, it's"});
  const Eigen::MatrixXd recorded{{0.980081, 0.009369, 0.007127}, {0.016460, 0.582197, 0.592605}};
  EXPECT_TRUE(near(load<label_tree_model>(path).predict(asked).scores, recorded, 1e-5));
}

TEST(LabelTree, NeedsNoMemoryForRowsTimesLabels) {
  constexpr Index labels = 1500;
  std::vector<std::string> texts(labels);
  Eigen::SparseMatrix<int> y(labels, labels);
  y.setIdentity();
  for (Index i = 0; i < labels; ++i) texts[i] = detail::concat(i);
  const feature_view x = text_features(texts);
  const context small{.threads = 1, .memory_budget = labels * labels * 4};
  const label_tree_model model = label_tree({.c = 1, .beam = 1, .leaf_labels = 32, .passes = 1}).fit(x, y, small);
  EXPECT_EQ(predict_top(model, x, 1, small).rows(), labels);
  EXPECT_TRUE(throws<budget_exceeded>([&] { return model.predict(x, small); }, {"best labels"}));
}

}  // namespace multilabel::testing::label_trees
