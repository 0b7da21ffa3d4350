#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

/// A row that was read ahead.
struct sampled_row {
  Index line = 0;
  /// The line on which it ends.
  Index last_line = 0;
  std::vector<std::string> cells = {};
  /// What is wrong with its quotes; such a row has no cells.
  std::string_view fault = {};

  [[nodiscard]] std::string_view operator[](Index j) const {
    return j < std::ssize(cells) ? std::string_view(cells[j]) : std::string_view();
  }
};

/// How many rows are read ahead to tell what the columns hold.
inline constexpr Index typing_rows = 1000;

/// Whether to read ahead one more of at most `most` rows. Wide rows are fewer.
inline bool wants_sample(Index sampled, Index most, const line_reader& lines) {
  constexpr Index enough_bytes = Index{1} << 20;
  constexpr Index enough_wide_rows = 8;
  return sampled < most && (sampled < enough_wide_rows || lines.bytes_since_mark() < enough_bytes);
}

/// What a table says of itself before its rows are read.
struct table_head {
  std::vector<std::string> names = {};
  /// The first rows of data.
  std::vector<sampled_row> sample = {};
  /// Columns that are no features unless they are asked for.
  std::vector<Index> padding = {};
  /// The column that lists the labels in this format, if there is one.
  std::string label_list = {};
  /// It hints at the decimal mark.
  char delimiter = ',';
  /// The column that holds free text in this format, if there is one.
  std::string text = {};
};

/// A table whose cells are texts without a type: CSV, JSON Lines or fastText's lines.
class cell_source {
 public:
  virtual ~cell_source() = default;

  [[nodiscard]] virtual const table_head& head() const = 0;

  /// Starts the next row, even an empty one; false at the end of the file.
  virtual bool next(parsed_row& row) = 0;

  /// A trimmed cell for each column, of a row that has values; valid until the next. Throws if the row is malformed.
  virtual std::span<const std::string_view> cells() = 0;
};

}  // namespace multilabel::detail
