// This test replaces malloc and its kin, through which Eigen and every form of operator new allocate. So it needs
// glibc, and stands among the tests that do not run under the sanitizers.

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <functional>
#include <memory>
#include <new>

#include <gtest/gtest.h>

#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/row_predictor.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/validation/synthetic.hpp>

#include "deploy/cases.hpp"

#ifdef __GLIBC__
namespace multilabel::testing::allocation {

// Volatile, since a compiler assumes that malloc changes no variable.
thread_local volatile Index allocations = 0;

/// The value of `allocations` at which this thread gets no memory.
thread_local volatile Index failing_allocation = -1;

void* counted(void* cells) {
  allocations = allocations + 1;
  if (allocations != failing_allocation) return cells;
  std::free(cells);
  errno = ENOMEM;  // on which glibc relies when it starts a thread
  return nullptr;
}

[[gnu::noinline]] Index allocations_of(const std::function<void()>& work) {
  const Index before = allocations;
  work();
  return allocations - before;
}

TEST(Allocations, AreSeenWhoeverMakesThem) {
  struct alignas(256) aligned {};
  const void* volatile used = nullptr;  // or the compiler would drop the allocation
  EXPECT_EQ(allocations_of([&] { used = std::make_unique<int>().get(); }), 1);
  EXPECT_EQ(allocations_of([&] { used = std::make_unique<aligned>().get(); }), 1);
  Eigen::VectorXd cells;
  EXPECT_EQ(allocations_of([&] { cells.setZero(100); }), 1);
  EXPECT_GE(allocations_of([&] { cells.conservativeResize(1000); }), 1);
  EXPECT_NE(used, nullptr);
}

TEST(RowPredictor, AllocatesNothing) {
  const dataset data = synthetic_dataset({.rows = 60, .features = 30, .labels = 5, .stored_per_row = 9});
  const Eigen::MatrixXd dense = data.features().to_dense();
  const detail::sparse_rows<double> sparse = data.features().to_sparse();
  row_predictor predictor(pcc_fs({.position = 0, .feedback = chain_feedback::label}).fit(dense, data.labels()));
  prediction out{Eigen::MatrixXd(1, 5), Eigen::MatrixXi(1, 5)};
  for (Index i = 0; i < dense.rows(); ++i) {
    EXPECT_EQ(allocations_of([&] { predictor.predict_into(dense.row(i), out); }), 0);
    EXPECT_EQ(allocations_of([&] { predictor.predict_into(sparse.row(i), out); }), 0);
  }
}

TEST(RowPredictor, AllocatesNothingForRulesTreesEnsemblesAndDecisions) {
  const feature_view x = deploy::mixed_rows(50, 2).features();
  const Eigen::MatrixXd dense = x.to_dense();
  const detail::sparse_rows<double> sparse = x.to_sparse();
  std::vector<deploy::named_model> models = deploy::exportable();
  const dataset data = deploy::mixed_rows(60, 1);
  models.push_back({"rakel", make_learner("rakel").fit(data.features(), data.labels())});
  for (const deploy::named_model& each : models) {
    row_predictor predictor(each.model);
    prediction out{Eigen::MatrixXd(1, 5), Eigen::MatrixXi(1, 5)};
    const auto each_row = [&] {
      for (Index i = 0; i < x.rows(); ++i) {
        predictor.predict_into(dense.row(i), out);
        predictor.predict_into(sparse.row(i), out);
      }
    };
    EXPECT_EQ(allocations_of(each_row), 0) << each.name;
  }
}

TEST(ParallelLoop, SurvivesALackOfMemoryWhileItsThreadsStart) {
  Index finished_loops = 0;
  for (Index failing = 1; failing <= 12; ++failing) {
    std::atomic<Index> steps = 0;
    failing_allocation = allocations + failing;
    try {
      detail::parallel_for({.threads = 4}, {.count = 20}, [&](Index /*step*/, const detail::worker&) { ++steps; });
      finished_loops += steps == 20 ? 1 : 0;
    } catch (const std::bad_alloc&) {
      EXPECT_EQ(steps, 0);
    }
    failing_allocation = -1;
  }
  EXPECT_GE(finished_loops, 10);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name): glibc's names
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* cells, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept { return counted(__libc_malloc(size)); }
void* calloc(std::size_t count, std::size_t size) noexcept { return counted(__libc_calloc(count, size)); }
void* realloc(void* cells, std::size_t size) noexcept { return counted(__libc_realloc(cells, size)); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return counted(__libc_memalign(alignment, size));
}
int posix_memalign(void** cells, std::size_t alignment, std::size_t size) noexcept {
  *cells = counted(__libc_memalign(alignment, size));
  return *cells ? 0 : ENOMEM;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

}  // namespace multilabel::testing::allocation
#endif
