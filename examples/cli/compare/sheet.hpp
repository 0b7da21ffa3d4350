#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <multilabel/core/context.hpp>

namespace multilabel::cli::comparison {

/// The rows of a results file as text: one per data set, method and fold.
struct sheet {
  struct row {
    std::vector<std::string> fields;
    /// 0 for a row of this run.
    Index line = 0;
    /// Its file, if that is an included one.
    std::string file = {};
  };

  /// The file, for messages.
  std::string name;
  std::vector<std::string> header = {};
  std::vector<row> rows = {};

  /// Empty if there is no such column.
  [[nodiscard]] std::string_view field(const row& from, std::string_view column) const;
  /// The file and line of a row, to start a message.
  [[nodiscard]] std::string place(const row& of) const;
  /// The fields that name the row's data set, method and fold.
  [[nodiscard]] std::string cell_of(const row& from) const;
};

/// The name by which a sheet knows a column: "Hamming Loss" and "hamming-loss" are "hamming_loss".
std::string column_name(std::string_view text);

/// `text` as a sheet gives it back: trimmed, on one line and in valid UTF-8.
std::string as_field(std::string_view text);

/// Reads a CSV file with the columns `dataset` and `method` (or `algorithm`).
sheet read_sheet(const std::string& path, const context& run);

/// Throws if two rows disagree on the data or the folds of a data set, the settings of a method, the conventions of the
/// measures or the major release. A row that does not say, as another tool's does not, agrees with any.
void check_unmixed(const sheet& results);

}  // namespace multilabel::cli::comparison
