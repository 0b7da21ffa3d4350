// Measures the resident memory of every method in a child process, under rising budgets. It needs glibc, and stands
// among the tests that do not run under the sanitizers.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/registry.hpp>
#include <multilabel/validation/cross_validate.hpp>
#include <multilabel/validation/synthetic.hpp>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace multilabel::testing::peak_memory {

constexpr double megabyte = 1e6;

struct outcome {
  bool is_refused = false;
  double peak_bytes = 0;
  double ranking_loss = 0;
};

/// A size from /proc/self/status.
double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != key;) {
  }
  double kibibytes = 0;
  status >> kibibytes;
  return 1024 * kibibytes;
}

outcome validate(const any_learner& learner, const dataset& data, const context& run) {
  // Freed memory goes back to the system, so that what is resident is what is allocated.
  mallopt(M_MMAP_THRESHOLD, 1 << 16);
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
  const double before = status_bytes("VmRSS:") - status_bytes("RssFile:");
  outcome result;
  try {
    const folds splits = random_folds(data.rows(), {.count = 3});
    result.ranking_loss = cross_validate(learner, data, splits, run).mean()[measure::ranking_loss];
  } catch (const budget_exceeded&) {
    result.is_refused = true;
  }
  result.peak_bytes = status_bytes("VmHWM:") - status_bytes("RssFile:") - before;
  return result;
}

outcome validate_in_child(const any_learner& learner, const dataset& data, const context& run) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  outcome result;
  const pid_t child = fork();
  if (child == 0) {
    try {
      result = validate(learner, data, run);
      std::_Exit(write(ends[1], &result, sizeof result) > 0 ? 0 : 1);
    } catch (...) {
      std::_Exit(1);
    }
  }
  close(ends[1]);
  EXPECT_EQ(read(ends[0], &result, sizeof result), static_cast<ssize_t>(sizeof result)) << "the child failed";
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return result;
}

/// Raises the budget until the job is let through, and checks the peak at every step.
void check_budgets(const any_learner& learner, const dataset& data, const outcome& alone, int threads) {
  constexpr double allowance = 2 * megabyte;  // for the threads' stacks and the allocator
  for (double budget = std::max(megabyte, alone.peak_bytes / 3);; budget *= 1.5) {
    const outcome bounded =
        validate_in_child(learner, data, {.threads = threads, .memory_budget = static_cast<std::size_t>(budget)});
    EXPECT_LE(bounded.peak_bytes, 1.25 * budget + allowance) << "under a budget of " << budget;
    if (!bounded.is_refused) {
      EXPECT_EQ(bounded.ranking_loss, alone.ranking_loss);
      return;
    }
    ASSERT_LE(budget, 2 * alone.peak_bytes + allowance) << "a job with a peak of " << alone.peak_bytes << " is refused";
  }
}

/// Settings that save time and leave the memory as it is.
method_settings brief(const method_info& method) {
  const method_settings few{
      {"max-iterations", "6"}, {"epochs", "1"}, {"rules", "3"}, {"search-positions", "2"}, {"trees", "10"}};
  method_settings settings;
  for (const option_info& option : method.options()) {
    if (const auto found = few.find(option.key()); found != few.end()) settings.insert(*found);
  }
  return settings;
}

TEST(PeakMemory, StaysWithinTheBudgetForEveryMethod) {
  const dataset wide = synthetic_dataset({.rows = 48, .features = 30'000, .labels = 3, .stored_per_row = 30});
  for (const method_info& method : all_methods()) {
    SCOPED_TRACE(method.name());
    const any_learner learner = make_learner(method.name(), brief(method));
    const outcome alone = validate_in_child(learner, wide, {.threads = 1});
    ASSERT_FALSE(alone.is_refused);
    for (const int threads : {1, 8}) check_budgets(learner, wide, alone, threads);
  }
}

/// The peak memory of the program, which must succeed.
double peak_of_program(const std::filesystem::path& program, const std::string& arguments) {
  const std::string command = "exec \"$0\" " + arguments + " >/dev/null";
  const pid_t child = fork();
  if (child == 0) std::_Exit(execl("/bin/sh", "sh", "-c", command.c_str(), program.c_str(), nullptr));
  int status = -1;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  EXPECT_EQ(status, 0) << arguments;
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

TEST(PeakMemory, TheProgramSharesItsBudgetAmongItsThreads) {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("multilabel");
  if (!std::filesystem::exists(program)) GTEST_SKIP() << "the program is not built";
  std::ofstream file("wide.svm");
  for (int i = 0; i < 400; ++i) {
    file << i % 8 << ' ' << 1 + i % 8 << ":1";
    for (int k = 0; k < 300; ++k) file << ' ' << 9 + 400 * k + i << ":1";
    file << '\n';
  }
  file.close();
  const std::string call = "evaluate wide.svm --method br --folds 8 --threads 8 --quiet --max-memory ";
  constexpr double bound = (1.25 * 120 + 20) * megabyte;
  EXPECT_GT(peak_of_program(program, call + "4000"), bound);
  EXPECT_LE(peak_of_program(program, call + "120"), bound);
}

}  // namespace multilabel::testing::peak_memory
#endif
