#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/statistics/friedman.hpp>
#include <multilabel/statistics/post_hoc.hpp>

#include "published_study.hpp"
#include "support/expect.hpp"

namespace multilabel::testing::published {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// `sets` data sets that all rank `count` methods in their order.
inline rank_table unanimous(Index sets, Index count) {
  Eigen::MatrixXd table(sets, count);
  for (Index j = 0; j < count; ++j) table.col(j).setConstant(static_cast<double>(j));
  return {table, better::lower};
}

TEST(RankTable, SharesTiedRanksAndPutsAFailureLast) {
  const Eigen::MatrixXd losses{{0.3, 0.1, 0.3, 0.2}, {infinity, 5, infinity, 5}};
  const Eigen::MatrixXd expected{{3.5, 1, 3.5, 2}, {3.5, 1.5, 3.5, 1.5}};
  EXPECT_TRUE(near(rank_table(losses, better::lower).ranks(), expected));
  EXPECT_TRUE(near(rank_table(-losses, better::higher).ranks(), expected));
}

TEST(RankTable, GivesThePapersRankSums) {
  const Eigen::MatrixXd sums{{42, 47, 26, 53, 44, 31, 24, 33, 15},
                             {48, 56, 33, 51, 34, 19, 23, 38, 13},
                             {49, 57, 30, 46, 36, 23, 25, 38, 11},
                             {51, 57, 34, 45, 39, 17, 23, 36, 13},
                             {50, 55, 32, 48, 39, 18, 21, 43, 9}};
  for (const measure by : measures) {
    const rank_table table = ranks(by);
    for (Index j = 0; j < methods; ++j) EXPECT_DOUBLE_EQ(table.mean_rank(j), sums(by, j) / 7);
    EXPECT_NEAR(table.standard_error(), 1.463850, 1e-6);
  }
}

TEST(RankTable, RefusesWhatCannotBeRanked) {
  const Eigen::MatrixXd gap{{1, 2}, {3, std::nan("")}};
  EXPECT_TRUE(throws<invalid_input>([&] { return rank_table(gap, better::lower); }, {"data set 1, method 1", "NaN"}));
  EXPECT_TRUE(throws<invalid_input>([] { return unanimous(3, 1); }, {"3 x 1", "two methods"}));
  EXPECT_TRUE(throws<invalid_input>([] { return friedman_test(unanimous(1, 3)); }, {"one data set"}));
  EXPECT_TRUE(throws<invalid_input>([] { return bonferroni_dunn_test(unanimous(2, 3), 3); }, {"method 3"}));
  EXPECT_TRUE(throws<invalid_option>([] { return nemenyi_test(unanimous(2, 3), 5); }, {"'alpha' is 5"}));
}

TEST(Friedman, GivesTable9FromThePrintedRanks) {
  constexpr std::array chi_square{23.238095, 33.485714, 31.771429, 34.476190, 38.933333};
  constexpr std::array table9{4.2558, 8.9239, 7.8679, 9.6106, 13.6875};
  for (const measure by : measures) {
    const friedman_test test(printed_ranks(by));
    EXPECT_NEAR(test.chi_square(), chi_square[by], 1e-6);
    EXPECT_NEAR(test.f(), table9[by], 5e-5);
    EXPECT_NEAR(test.critical_f(), 2.138229, 1e-6);
  }
}

TEST(Friedman, GivesTheStatisticsOfThePapersFigures) {
  constexpr std::array chi_square{23.238095, 33.6, 31.542857, 34.476190, 38.933333};
  constexpr std::array f{4.255814, 9.0, 7.738318, 9.610619, 13.6875};
  constexpr std::array p{6.4195e-04, 1.9281e-07, 1.3316e-06, 7.9529e-08, 4.2716e-10};
  for (const measure by : measures) {
    const friedman_test test(ranks(by));
    EXPECT_NEAR(test.chi_square(), chi_square[by], 1e-6);
    EXPECT_NEAR(test.f(), f[by], 1e-6);
    EXPECT_NEAR(test.f_p_value() / p[by], 1, 1e-4);
  }
}

TEST(Friedman, MakesNoCorrectionForTies) {
  const friedman_test test({Eigen::MatrixXd{{1, 2, 3}, {1, 2, 3}, {1.5, 1.5, 3}, {2, 1, 3}}, better::lower});
  EXPECT_DOUBLE_EQ(test.chi_square(), 6.125);
  EXPECT_DOUBLE_EQ(test.f(), 9.8);
  EXPECT_NEAR(test.chi_square_p_value(), std::exp(-6.125 / 2), 1e-12);  // the tail with two degrees of freedom
}

TEST(Friedman, CopesWithFullAgreementAndWithNoDifference) {
  const friedman_test agreed(unanimous(7, 23));
  EXPECT_EQ(agreed.f(), infinity);
  EXPECT_EQ(agreed.f_p_value(), 0);
  const friedman_test tied({Eigen::MatrixXd::Ones(3, 4), better::lower});
  EXPECT_EQ(tied.chi_square_p_value(), 1);
  EXPECT_EQ(tied.f_p_value(), 1);
}

TEST(PostHoc, ComputesTheCriticalValues) {
  constexpr std::array nemenyi{1.9600, 2.3437, 2.5690, 2.7278, 2.8497, 2.9483, 3.0309, 3.1017, 3.1637};
  constexpr std::array dunn{1.9600, 2.2414, 2.3940, 2.4977, 2.5758, 2.6383, 2.6901, 2.7344, 2.7729};
  for (Index k = 2; k <= 10; ++k) {
    EXPECT_NEAR(nemenyi_test(unanimous(2, k)).q(), nemenyi[k - 2], 5e-5);
    EXPECT_NEAR(bonferroni_dunn_test(unanimous(2, k), 0).q(), dunn[k - 2], 5e-5);
  }
  EXPECT_NEAR(nemenyi_test(unanimous(2, 2), 0.1).q(), 1.644854, 1e-6);  // two groups: the normal quantile
  EXPECT_NEAR(nemenyi_test(ranks(hamming)).critical_difference(), 4.540468, 1e-6);
  EXPECT_NEAR(bonferroni_dunn_test(ranks(hamming), pcc_fs).critical_difference(), 4.002706, 1e-6);
}

TEST(PostHoc, FindsTheMethodsThatAreWorseThanPccFs) {
  using list = std::vector<Index>;
  const list three{homer, lp, rank_svm};
  const std::array by_nemenyi{list{lp, rank_svm}, three, three, three, list{homer, lp, rank_svm, llsf_dl}};
  const std::array by_dunn{list{lp, rank_svm, bp_mll}, three, three, three, list{homer, lp, rank_svm, bp_mll, llsf_dl}};
  for (const measure by : measures) {
    for (const rank_table& table : {ranks(by), printed_ranks(by)}) {
      const nemenyi_test nemenyi(table);
      const bonferroni_dunn_test dunn(table, pcc_fs);
      list nemenyi_finds;
      list dunn_finds;
      for (Index j = 0; j < methods; ++j) {
        if (nemenyi.differ(j, pcc_fs)) nemenyi_finds.push_back(j);
        if (dunn.differs(j)) dunn_finds.push_back(j);
      }
      EXPECT_EQ(nemenyi_finds, by_nemenyi[by]);
      EXPECT_EQ(dunn_finds, by_dunn[by]);
    }
  }
}

TEST(Friedman, CorrectsForTiesOnRequest) {
  // Three pairs tie, so the correction is 1 - 3 · 6 / (4 · 24) = 13 / 16. SciPy gives 2 too.
  const rank_table tied(Eigen::MatrixXd{{1, 1, 2}, {1, 2, 3}, {2, 2, 1}, {1, 3, 3}}, better::lower);
  EXPECT_DOUBLE_EQ(friedman_test(tied).chi_square(), 13.0 / 8);
  EXPECT_DOUBLE_EQ(friedman_test(tied, {.tie_correction = true}).chi_square(), 2);
  EXPECT_EQ(friedman_test(rank_table(Eigen::MatrixXd::Ones(3, 2), better::lower), {.tie_correction = true}).f_p_value(),
            1);
}

TEST(PostHoc, GroupsTheMethodsThatDoNotDiffer) {
  // CD is 31.8 in rank sums: 15 reaches 44, and 24 reaches the last, 53.
  const std::vector<std::vector<Index>> expected{{pcc_fs, cce, rakel, cc, llsf_dl, homer, bp_mll},
                                                 {cce, rakel, cc, llsf_dl, homer, bp_mll, lp, rank_svm}};
  EXPECT_EQ(nemenyi_test(ranks(hamming)).groups(), expected);
  EXPECT_TRUE(nemenyi_test(unanimous(100, 3)).groups().empty());
}

TEST(RankIntervals, OfTheOtherChainsAllContainZero) {
  for (const measure by : measures) {
    const rank_intervals intervals(ranks(by), pcc_fs);
    EXPECT_NEAR(intervals.half_width(), 2.869093, 1e-6);
    EXPECT_LT(intervals.difference(cc), intervals.half_width());
    EXPECT_LT(intervals.difference(cce), intervals.half_width());
  }
  EXPECT_DOUBLE_EQ(rank_intervals(ranks(hamming), pcc_fs).difference(cc), 16.0 / 7);
}

}  // namespace multilabel::testing::published
