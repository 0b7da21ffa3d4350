#include <cstddef>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/core/jobs.hpp>
#include <multilabel/core/memory.hpp>
#include <multilabel/validation/folds.hpp>

#include "support/expect.hpp"

namespace multilabel::testing::shared_budget {

TEST(Beside, LeavesTheRestOfTheBudget) {
  const context run{.memory_budget = 1'000'000};
  const context held = with_memory_held(run, 990'000, "the cache");
  EXPECT_EQ(memory_left(run), 1'000'000U);
  EXPECT_EQ(memory_left(held), 10'000U);
  EXPECT_EQ(memory_left(with_memory_held(held, 20'000, "more")), 0U);
  EXPECT_EQ(random_folds(5000, {}, run).size(), 10);
  EXPECT_TRUE(throws<budget_exceeded>([&] { return random_folds(5000, {}, held); }, {"0.99 MB for the cache"}));
}

TEST(MemoryOf, CountsCellsLabelsAndFolds) {
  const dataset data(Eigen::MatrixXd::Ones(100, 50), Eigen::MatrixXi::Ones(100, 30));
  EXPECT_EQ(memory_of(data.features()), sizeof(double) * 100 * 50);
  EXPECT_GE(memory_of(data), memory_of(data.features()) + sizeof(int) * 100 * 30);
  EXPECT_GE(memory_of(random_folds(1000, {.repeats = 3})), sizeof(Index) * 3000);
}

TEST(RunJobs, GiveALargerShareToAJobThatIsRefused) {
  const context run{.threads = 4, .memory_budget = 4000};
  EXPECT_EQ(thread_count(run), 4);
  std::vector<std::size_t> shares(4);
  run_jobs(4, [&](Index k, const context& share) { shares[k] = memory_left(share); }, run);
  EXPECT_EQ(shares, std::vector<std::size_t>(4, 1000));
  const auto needs_all = [&](Index k, const context& share) {
    if (memory_left(share) < 4000) throw budget_exceeded("too little");
    shares[k] = memory_left(share);
  };
  run_jobs(4, needs_all, run);
  EXPECT_EQ(shares, std::vector<std::size_t>(4, 4000));
  EXPECT_THROW(run_jobs(4, needs_all, with_memory_held(run, 1, "a byte")), budget_exceeded);
}

TEST(ForEachNonzero, VisitsDenseAndSparseRowsAlike) {
  using cells = std::vector<std::tuple<Index, Index, double>>;
  const Eigen::MatrixXd dense{{0, 0}, {2, 3}, {0, 0}, {0, -1}, {0, 0}};
  for (const feature_view& x : {feature_view(dense), feature_view(dense.sparseView())}) {
    cells seen;
    x.for_each_nonzero([&](Index i, Index j, double value) { seen.emplace_back(i, j, value); });
    EXPECT_EQ(seen, (cells{{1, 0, 2}, {1, 1, 3}, {3, 1, -1}}));
    EXPECT_TRUE(near(Eigen::MatrixXd(x.to_sparse()), dense));
  }
}

}  // namespace multilabel::testing::shared_budget
