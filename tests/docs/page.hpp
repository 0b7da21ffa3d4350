#pragma once

#include <array>
#include <filesystem>
#include <iostream>
#include <string>

#include <gtest/gtest.h>

#include <multilabel/multilabel.hpp>

namespace multilabel::testing::manual {

/// Makes a fresh folder with the sample in it the working directory, for as long as it lives.
class sample_directory {
 public:
  sample_directory() {
    const auto sample = std::filesystem::path(__FILE__).parent_path() / "../../examples/data";
    std::filesystem::remove_all(folder_);
    std::filesystem::create_directory(folder_);
    for (const char* const name : {"songs.arff", "songs.csv", "tickets.csv"})
      std::filesystem::copy(sample / name, folder_);
    std::filesystem::current_path(folder_);
  }
  sample_directory(const sample_directory&) = delete;
  sample_directory& operator=(const sample_directory&) = delete;
  ~sample_directory() {
    std::error_code ignored;
    std::filesystem::current_path(folder_.parent_path(), ignored);
    std::filesystem::remove_all(folder_, ignored);
  }

 private:
  std::filesystem::path folder_ = std::filesystem::absolute(
      std::string("manual_") + ::testing::UnitTest::GetInstance()->current_test_info()->name());
};

/// What the blocks of a page may use without declaring it: the sample, and its rows as matrices, split 3 to 1.
struct page {
  sample_directory directory;
  const dataset data = read_dataset("songs.arff");
  Eigen::MatrixXd x = data.features().to_dense().topRows(300);
  Eigen::MatrixXi y = data.labels().to_dense().topRows(300);
  Eigen::MatrixXd x_new = data.features().to_dense().bottomRows(100);
  Eigen::MatrixXi y_new = data.labels().to_dense().bottomRows(100);

  static void run_program(int (*entry)()) { EXPECT_EQ(entry(), 0); }

  static void run_program(int (*entry)(int, char**)) {
    std::string name = "example";
    std::array<char*, 2> arguments{name.data(), nullptr};
    EXPECT_EQ(entry(1, arguments.data()), 0);
  }
};

}  // namespace multilabel::testing::manual
