#include <cmath>
#include <istream>
#include <memory>
#include <ostream>
#include <sstream>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/compose/blend.hpp>
#include <multilabel/detail/composing/blend_weights.hpp>
#include <multilabel/registry.hpp>

#include "registry/cases.hpp"
#include "support/expect.hpp"

namespace multilabel::testing::blending {

/// A learner of the user's own, which gives every cell one score, and counts its fits.
struct constant_learner {
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  double score;
  std::shared_ptr<int> fits = std::make_shared<int>();

  struct model {
    static constexpr std::string_view tag = "constant";
    double score;

    [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/) const {
      return detail::thresholded(Eigen::MatrixXd::Constant(x.rows(), 1, score));
    }
    void save(std::ostream& out) const { out << score; }
    static model load(std::istream& in) {
      model loaded{};
      in >> loaded.score;
      return loaded;
    }
  };

  [[nodiscard]] model fit(const feature_view& /*x*/, const label_view& /*y*/, const context& /*run*/) const {
    ++*fits;
    return {score};
  }
};

struct self_scoring_learner : constant_learner {
  static constexpr bool gives_held_out_scores = true;
  std::vector<Index> rows = {};

  [[nodiscard]] held_out_fit<model> fit_with_held_out(const feature_view& x, const label_view& y,
                                                      const context& run) const {
    return {fit(x, y, run), {rows, Eigen::MatrixXd::Constant(std::ssize(rows), 1, score)}};
  }
};

const Eigen::MatrixXd ten_rows = Eigen::VectorXd::LinSpaced(10, 0, 9);
const label_view three_in_ten = Eigen::VectorXi{{1, 1, 1, 0, 0, 0, 0, 0, 0, 0}};
const context alone{.threads = 1};

TEST(BlendWeights, AreThoseOfAHandCalculation) {
  const auto weights = [](const Eigen::MatrixXd& products) {
    return Eigen::MatrixXd(Eigen::RowVectorXd::Map(detail::least_error_weights(products).data(), products.rows()));
  };
  // Independent errors: in proportion to 1, 1/2 and 1/4.
  EXPECT_TRUE(near(weights(Eigen::Vector3d(1, 2, 4).asDiagonal()), Eigen::MatrixXd{{4, 2, 1}} / 7, 1e-9));
  // The second has twice the errors of the first, and would get a negative weight.
  EXPECT_TRUE(near(weights(Eigen::MatrixXd{{1, 2, 0}, {2, 4, 0}, {0, 0, 3}}), Eigen::MatrixXd{{0.75, 0, 0.25}}, 1e-9));
  EXPECT_TRUE(near(weights(Eigen::MatrixXd::Zero(2, 2)), Eigen::MatrixXd{{0.5, 0.5}}));
}

TEST(Blend, WeightsOwnLearnersByInnerFoldsOrByTheirOwnScores) {
  // The best constant is the share of positives, 0.3 = 0.75 · 0.1 + 0.25 · 0.9.
  const constant_learner low{0.1};
  const self_scoring_learner high{{0.9}, detail::indices(10)};
  const auto [model, held_out] = blend{low, high}.fit_with_held_out(ten_rows, three_in_ten, alone);
  EXPECT_NEAR(model.weights()[0], 0.75, 1e-9);
  EXPECT_NEAR(model.predict(ten_rows).scores(0), 0.3, 1e-9);
  EXPECT_TRUE(near(held_out.scores, Eigen::MatrixXd::Constant(10, 1, 0.3), 1e-9));
  EXPECT_EQ(*low.fits, 6);
  EXPECT_EQ(*high.fits, 1);
}

TEST(Blend, CountsTheKnownCellsOfTheRowsThatAllMembersScore) {
  const auto score = [](const std::vector<Index>& rows, const label_view& y) {
    const blend learner{constant_learner{-5}, self_scoring_learner{{1}, rows}};  // the first is clipped to 0
    return learner.fit(ten_rows, y, alone).predict(ten_rows).scores(0);
  };
  EXPECT_NEAR(score({9, 0, 1, 2}, three_in_ten), 0.75, 1e-9);
  EXPECT_NEAR(score({9, 0}, three_in_ten.with_weights({4, 1, 1, 1, 1, 1, 1, 1, 1, 1})), 0.8, 1e-9);
  EXPECT_TRUE(throws<invalid_input>([&] { return score({10}, three_in_ten); }, {"held-out row 10"}));
  EXPECT_TRUE(throws<invalid_input>(
      [] { return blend{constant_learner{std::nan("")}}.fit(ten_rows, three_in_ten, alone); }, {"blend", "NaN"}));
}

TEST(Blend, KeepsNoMemberWithoutWeightAndLoadsOwnModels) {
  const auto model = blend{constant_learner{0.5}, constant_learner{0.9}}.fit(ten_rows, three_in_ten, alone);
  EXPECT_EQ(model.weights(), (std::vector{1.0, 0.0}));
  EXPECT_EQ(model.member(1), nullptr);
  EXPECT_THROW(static_cast<void>(model.member(2)), invalid_input);
  std::istringstream file(cases::bytes_of(model));
  const auto loaded = load<blend_model<constant_learner::model, constant_learner::model>>(file);
  EXPECT_EQ(loaded.member(0)->get_if<constant_learner::model>()->score, 0.5);
}

// The labels are noise and each row is there three times. A member that saw a held-out row's copies would know it.
TEST(HeldOutScores, AreNotFlatteredByCopiesOrGroups) {
  const Eigen::MatrixXd copies = cases::easy_rows(40, 12, 1).x.replicate(3, 1);
  const Eigen::MatrixXi y = cases::easy_rows(40, 2, 2, 7).y.replicate(3, 1);
  std::vector<Index> groups(120);
  for (Index i = 0; i < 120; ++i) groups[i] = i % 40;
  const Eigen::MatrixXd alike = copies + 1e-3 * cases::easy_rows(120, 12, 1, 9).x;
  for (const char* name : {"kernel-chain", "boosted-trees", "forest"}) {
    const auto error = [&](const feature_view& x, const label_view& labels) {
      const held_out_scores given = cases::small_learner(name).fit_with_held_out(x, labels).held_out;
      EXPECT_EQ(given.rows.size(), 120U);
      return hamming_loss(labels.select_rows(given.rows), detail::thresholded(given.scores).labels);
    };
    EXPECT_GT(error(copies, y), 0.3) << name;
    EXPECT_GT(error(alike, label_view(y).with_groups(groups)), 0.3) << name;
    EXPECT_LT(error(alike, y), 0.3) << name;  // nothing tells that these belong together
  }
}

}  // namespace multilabel::testing::blending
