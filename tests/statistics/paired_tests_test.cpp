#include <cmath>
#include <limits>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/core/error.hpp>
#include <multilabel/statistics/paired_tests.hpp>

namespace multilabel::testing::paired {

TEST(CorrectedT, WidensTheIntervalByTheShareOfTestRows) {
  // The mean is 3 and the variance 2.5. SciPy has t(0.975, 4) = 2.776445, and the p-value.
  const corrected_t_test test(std::vector<double>{1, 2, 3, 4, 5}, 0.25);
  EXPECT_DOUBLE_EQ(test.mean(), 3);
  EXPECT_DOUBLE_EQ(test.standard_error(), std::sqrt(2.5 * 0.45));
  EXPECT_NEAR(test.half_width(), 2.776445 * std::sqrt(2.5 * 0.45), 1e-6);
  EXPECT_NEAR(test.p_value(), 0.04742066, 1e-8);
  EXPECT_EQ(corrected_t_test(std::vector<double>{0, 0}, 1).p_value(), 1);
  EXPECT_THROW(corrected_t_test(std::vector<double>{1}, 1), invalid_input);
  EXPECT_THROW(corrected_t_test(std::vector<double>{1, NAN}, 1), invalid_input);
}

TEST(Wilcoxon, IsExactWithTiesAndZeros) {
  // Of the 256 choices of signs, 10 give the negative ones a sum of at most 5. SciPy's permutation test agrees.
  const wilcoxon_test test(std::vector<double>{2, -1, 3, 3, 0, 5, -3, 4, std::numeric_limits<double>::infinity()});
  EXPECT_EQ(test.negative_ranks(), 5);
  EXPECT_EQ(test.positive_ranks(), 31);
  EXPECT_DOUBLE_EQ(test.p_value(), 0.078125);
  EXPECT_DOUBLE_EQ(wilcoxon_test(std::vector<double>{-1, -2, -3, -4, -5, -6}).p_value(), 2.0 / 64);
  EXPECT_EQ(wilcoxon_test(std::vector<double>{0, 0}).p_value(), 1);
  EXPECT_THROW(wilcoxon_test(std::vector<double>{NAN}), invalid_input);
}

TEST(Holm, MultipliesByTheTestsLeftAndKeepsTheOrder) {
  EXPECT_EQ(holm_adjusted({0.125, 0.75, 0.03125, 0.15625}), (std::vector{0.375, 0.75, 0.125, 0.375}));
  EXPECT_EQ(holm_adjusted({0.75, 0.625}), (std::vector{1.0, 1.0}));
  EXPECT_THROW(holm_adjusted({1.5}), invalid_input);
}

}  // namespace multilabel::testing::paired
