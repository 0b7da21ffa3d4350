#pragma once

#include <cmath>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <multilabel/io/read_dataset.hpp>

#include "support/expect.hpp"

/// What the tests of files share.
namespace multilabel::testing::reading {

using words = std::initializer_list<std::string_view>;

inline dataset read_text(const std::string& text, const read_options& options = {}, const context& run = {}) {
  return read_dataset(std::istringstream(text), options, run);
}

/// The cells of each row, with categories by name, <texts> and ? where missing: "1.5 jazz; ? rock".
inline std::string cells(const feature_view& x) {
  std::vector<std::string> rows;
  detail::row_reader reader(x);
  for (Index i = 0; i < x.rows(); ++i) {
    std::vector<std::string> row;
    for (const double value : reader.dense(i)) {
      const std::span<const std::string> categories = x.schema().categories(std::ssize(row));
      if (std::isnan(value)) {
        row.emplace_back("?");
      } else if (x.schema().is_text(std::ssize(row))) {
        row.push_back(detail::concat('<', x.text(i, std::ssize(row)), '>'));
      } else {
        row.push_back(categories.empty() ? detail::concat(value) : categories[static_cast<std::size_t>(value)]);
      }
    }
    rows.push_back(detail::join(row, " "));
  }
  return detail::join(rows, "; ");
}

/// The labels of each row by name: "calm+sad; ; sad".
inline std::string label_sets(const dataset& data) {
  std::vector<std::string> rows;
  for (Index i = 0; i < data.rows(); ++i) {
    std::vector<std::string> row;
    for (const int j : data.labels().relevant(i)) row.push_back(data.label_schema().name(j));
    rows.push_back(detail::join(row, "+"));
  }
  return detail::join(rows, "; ");
}

/// All of a data set: "features | labels | cells | label sets".
inline std::string summary(const dataset& data) {
  return detail::concat(detail::join(data.features().schema().names(), " "), " | ",
                        detail::join(data.label_schema().names(), " "), " | ", cells(data.features()), " | ",
                        label_sets(data));
}

template <class Error = file_error>
::testing::AssertionResult refuses(const std::string& text, const read_options& options, words message) {
  return throws<Error>([&] { return read_text(text, options); }, message);
}

/// Keeps the warnings of a run.
struct warning_log {
  std::vector<std::string> messages;

  [[nodiscard]] context run() {
    return {.on_warning = [this](const warning& note) { messages.push_back(note.message()); }};
  }

  /// Succeeds if there is exactly one warning, and it has each of `message`.
  [[nodiscard]] ::testing::AssertionResult is_one_with(words message) const {
    if (messages.size() != 1)
      return ::testing::AssertionFailure() << messages.size() << " warnings: " << detail::join(messages);
    return throws<error>([&] { throw error(messages.front()); }, message);
  }
};

inline warning_log warnings_of(const std::string& text, const read_options& options = {}) {
  warning_log log;
  read_text(text, options, log.run());
  return log;
}

/// A folder for the running test, removed at the end.
class test_folder {
 public:
  test_folder() {
    for (int k = 0;
         !std::filesystem::create_directory(path_ = detail::concat(::testing::TempDir(), "multilabel-io-", k)); ++k) {
    }
  }
  test_folder(const test_folder&) = delete;
  test_folder& operator=(const test_folder&) = delete;
  ~test_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] std::string operator/(std::string_view name) const { return (path_ / name).string(); }
  [[nodiscard]] Index entries() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

  /// Writes a file and returns its path.
  std::string write(std::string_view name, std::string_view bytes) const {  // NOLINT(*-nodiscard)
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return *this / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace multilabel::testing::reading
