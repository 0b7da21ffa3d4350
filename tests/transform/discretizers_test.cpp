#include <limits>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/detail/columns/binning.hpp>
#include <multilabel/transform/discretizers.hpp>

#include "support/expect.hpp"

namespace multilabel::testing::discretizing {

using numbers = std::vector<double>;

struct cut_at_zero {
  static numbers cuts(std::span<const value_tally> /*tallies*/) { return {0}; }
};

struct cuts_in_floats {
  static std::vector<float> cuts(std::span<const value_tally> /*tallies*/) { return {0}; }
};

struct cuts_backwards {
  static numbers cuts(std::span<const value_tally> /*tallies*/) { return {2, 1}; }
};

static_assert(discretizer<cut_at_zero> && !discretizer<cuts_in_floats>);

template <discretizer Policy>
numbers cuts_of(const Policy& policy, const feature_view& x, const std::vector<int>& classes) {
  numbers cuts;
  detail::tally_columns(x, classes, {}, [&](Index j, std::span<const value_tally> tallies) {
    cuts = detail::checked_cuts(detail::cuts_by(policy), tallies, x.schema(), j);
  });
  return cuts;
}

feature_view column_of(const numbers& values) {
  return {Eigen::MatrixXd(Eigen::MatrixXd::Map(values.data(), std::ssize(values), 1)), schema(1)};
}

feature_view one_to(int last) {
  numbers values(last);
  std::iota(values.begin(), values.end(), 1);
  return column_of(values);
}

TEST(BayesianDiscretizer, CutsWhereTheLeadersChangeButNotAtTheTop) {
  const bayesian_discretizer policy;
  EXPECT_EQ(cuts_of(policy, column_of({1, 2, 2, 3, 4, 5}), {0, 0, 1, 1, 1, 0}), (numbers{1.5, 2.5}));
  EXPECT_EQ(cuts_of(policy, one_to(10), {0, 0, 0, 2, 2, 2, 2, 2, 2, 2}), (numbers{3.5}));
  EXPECT_EQ(cuts_of(policy, one_to(10), {2, 2, 1, 2, 3, 2, 1, 1, 2, 2}), (numbers{2.5, 3.5, 4.5, 5.5, 6.5, 8.5}));
}

TEST(MdlDiscretizer, CutsOnlyWhereItPays) {
  const mdl_discretizer policy;
  // A clean cut of 4 rows gains 4 bits and costs log2(3) + log2(7) - 2 = 2.39.
  EXPECT_EQ(cuts_of(policy, one_to(4), {0, 0, 1, 1}), (numbers{2.5}));
  // The best cut here gains 2.75 bits and costs log2(5) + log2(7) - 2 + 1.62 = 4.75.
  EXPECT_EQ(cuts_of(policy, one_to(6), {0, 0, 1, 0, 1, 1}), numbers{});
  EXPECT_EQ(cuts_of(policy, one_to(12), {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2}), (numbers{4.5, 8.5}));
  EXPECT_EQ(cuts_of(policy, one_to(3), {1, 1, 1}), numbers{});
}

TEST(EqualFrequencyDiscretizer, CutsAboveTheQuantilesOrBetweenFewValues) {
  const equal_frequency_discretizer policy({.bins = 4});
  EXPECT_EQ(cuts_of(policy, one_to(10), std::vector(10, 0)), (numbers{3.5, 5.5, 8.5}));
  EXPECT_EQ(cuts_of(policy, column_of({0, 0, 0, 0, 0, 0, 1, 2, 3, 4}), std::vector(10, 0)), (numbers{0.5, 2.5}));
  EXPECT_EQ(cuts_of(policy, column_of({0, 0, 0, 0, 0, 0, 0, 1, 2, 3}), std::vector(10, 0)), (numbers{0.5, 1.5, 2.5}));
}

TEST(EqualWidthDiscretizer, SpansTheValuesThatAreNotMissing) {
  constexpr double missing = std::numeric_limits<double>::quiet_NaN();
  const equal_width_discretizer policy({.bins = 4});
  EXPECT_EQ(cuts_of(policy, column_of({8, missing, 0, 1}), {0, 0, 0, 0}), (numbers{2, 4, 6}));
  EXPECT_EQ(cuts_of(policy, column_of({3, 3}), {0, 1}), numbers{});
  EXPECT_EQ(cuts_of(policy, column_of({missing}), {0}), numbers{});
}

TEST(Discretizers, CountTheUnstoredCellsOfASparseColumn) {
  const Eigen::SparseMatrix<double> x = Eigen::MatrixXd{{-2}, {0}, {0}, {0}, {0}, {-2}, {4}, {6}}.sparseView();
  EXPECT_EQ(cuts_of(bayesian_discretizer{}, x, {0, 1, 1, 1, 0, 0, 0, 0}), (numbers{-1, 2}));
}

TEST(Discretizers, RefuseWrongOptionsAndCuts) {
  EXPECT_TRUE(throws<invalid_option>([] { return equal_width_discretizer({.bins = 1}); }, {"bins", "from 2"}));
  EXPECT_TRUE(
      throws<invalid_input>([] { return cuts_of(cuts_backwards{}, one_to(2), {0, 1}); }, {"'x0'", "increasing"}));
}

template <detail::closed_end End>
std::vector<Index> rows_by_bin(const numbers& values) {
  std::vector<Index> rows(3);
  const auto count = [&](Index /*j*/, const detail::column_bins<End>& bins, std::span<const value_tally> tallies) {
    bins.for_each_filled(tallies,
                         [&](Index bin, std::span<const value_tally> /*own*/, Index size) { rows[bin] = size; });
    rows[bins.bin_of(std::numeric_limits<double>::quiet_NaN())] = -1;
  };
  detail::bin_columns<End>(column_of(values), std::vector(values.size(), 0), detail::cuts_by(cut_at_zero{}), {}, count);
  return rows;
}

TEST(Binning, PutsAValueOnACutIntoTheIntervalThatIsClosedThere) {
  EXPECT_EQ(rows_by_bin<detail::closed_end::lower>({-1, 0, 0, 1, 2}), (std::vector<Index>{1, 4, -1}));
  EXPECT_EQ(rows_by_bin<detail::closed_end::upper>({-1, 0, 0, 1, 2}), (std::vector<Index>{3, 2, -1}));
}

}  // namespace multilabel::testing::discretizing
