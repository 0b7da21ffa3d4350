#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <multilabel/io/read_dataset.hpp>

/// The first line of a test that reads the public data sets. Only its user needs GoogleTest.
#define MULTILABEL_SKIP_WITHOUT_DATA() \
  if (!::multilabel::testing::has_real_data()) GTEST_SKIP() << ::multilabel::testing::why_no_real_data

/// The public data sets in the folder that MULTILABEL_DATA_DIR names, for tests and benchmarks. Not thread-safe.
namespace multilabel::testing {

inline constexpr const char* why_no_real_data =
    "skipped: MULTILABEL_DATA_DIR does not name a folder with the public data sets, which 'make data' downloads";

inline std::filesystem::path data_directory() {
  const char* const folder = std::getenv("MULTILABEL_DATA_DIR");
  return folder == nullptr ? "" : folder;
}

inline bool has_real_data() { return std::filesystem::is_directory(data_directory()); }

/// The file NAME.arff, which may also stand in the folder `tables`.
inline std::filesystem::path real_file(const std::string& name) {
  const std::filesystem::path table = data_directory() / "tables" / (name + ".arff");
  return std::filesystem::exists(table) ? table : data_directory() / (name + ".arff");
}

/// That set, read once.
inline const dataset& real_data(const std::string& name) {
  static std::map<std::string, dataset> cache;
  if (!cache.contains(name)) cache.emplace(name, read_dataset(real_file(name)));
  return cache.at(name);
}

/// For each of the set's `rows`, the fixed fold in which it is tested.
inline std::vector<int> real_folds(const std::string& name, Index rows) {
  const std::filesystem::path path = data_directory() / "folds" / (name + ".txt");
  std::ifstream file(path);
  std::vector<int> folds;
  for (int fold = 0; file >> fold;) folds.push_back(fold);
  if (std::ssize(folds) != rows) {
    detail::fail<file_error>(path.string(), ": a fold number is expected for each of ", rows, " rows");
  }
  return folds;
}

inline std::vector<int> real_folds(const std::string& name) { return real_folds(name, real_data(name).rows()); }

}  // namespace multilabel::testing
