#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include <multilabel/core/version.hpp>  // declares the namespace

namespace multilabel::cli::comparison {

/// The columns of a results file. One that release 1.0 began goes on without the last three, and keeps that release's
/// convention, under which the macro measures leave out no label.
enum class results_columns : std::uint8_t { all, first_release };

/// The names of the columns: those of `study_plan::identity`, then those of `study_plan::outcome`.
std::vector<std::string> results_header(results_columns columns);

/// The columns in which a run continues the file at `path`, which need not exist.
results_columns columns_of(const std::string& path);

/// The CSV file of a run, which grows by a line for each finished cell. No other run can open it meanwhile.
class results_file {
 public:
  /// Creates the file, or opens one with this `header` and drops a last line that a killed run left unfinished.
  results_file(std::string path, const std::vector<std::string>& header);

  /// The fields hold no line ends. Once this returns, the line outlives the process.
  void append(const std::vector<std::string>& fields);

 private:
  struct closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  [[noreturn]] void refuse() const;

  std::string path_;
  std::unique_ptr<std::FILE, closer> file_;
};

}  // namespace multilabel::cli::comparison
