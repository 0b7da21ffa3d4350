#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/core/schema.hpp>
#include <multilabel/detail/views/background.hpp>
#include <multilabel/io/read_options.hpp>

/// Reading has three layers: a `line_reader` gives text, the `row_parser` of a format turns it into rows, and a
/// `row_collector` stores them, all at once for a data set or a batch at a time.
namespace multilabel::detail {

inline constexpr double missing_cell = std::numeric_limits<double>::quiet_NaN();

/// What a table gives. With `label_file`, two tables give a part each.
enum class table_part : std::uint8_t { all, features, labels };

/// What to make of a file. Without schemas it defines its own columns; with `features` alone its labels are not read.
struct read_request {
  read_options options = {};
  std::optional<schema> features = {};
  std::optional<schema> labels = {};
  table_part part = table_part::all;
  /// The columns of the table of labels, which the options may name although this file lacks them.
  std::vector<std::string> elsewhere = {};
  /// Whether the caller has named the id. A file may lack one that only the model remembers.
  bool needs_id = false;
  /// `features` as the caller gave them, with three for each date.
  schema given_features = {};

  /// Whether the rows are to be learned from or scored, and so need their weights.
  [[nodiscard]] bool is_labelled() const { return !features || labels; }
  [[nodiscard]] bool wants_labels() const { return is_labelled() && part != table_part::features; }
  [[nodiscard]] bool needs_features() const { return part != table_part::labels && !options.may_lack_features; }
};

/// How much of a row stands in the file. An empty line is a row only if another kind of row comes after it.
enum class row_content : std::uint8_t { values, empty_cells, empty_line };

struct parsed_row {
  std::vector<double> values;
  /// In a sparse file, the column of each value, increasing.
  std::vector<int> columns;
  /// In any order, repeats allowed.
  std::vector<int> labels;
  /// The labels whose values are not known, likewise. `row_details::all_labels` stands for all.
  std::vector<int> unknown;
  /// The names of its labels that the training data lack.
  std::vector<std::string> unseen;
  /// The texts, each with its column. Their cells in `values` wait for the collector to number them.
  std::vector<std::pair<int, std::string>> texts;
  /// The cells of the columns that `keep` names; none in an empty row.
  std::vector<std::string> kept;
  Index line = 0;
  double weight = 1;
  /// If the file has such columns.
  std::optional<std::string> id;
  std::optional<Index> group;
  std::optional<double> time;
  row_content content = row_content::values;

  void start(Index line_number, row_content written = row_content::values) {
    content = written;
    values.clear();
    columns.clear();
    labels.clear();
    line = line_number;
    unknown.clear();
    unseen.clear();
    texts.clear();
    kept.clear();
    if (id) id->clear();
    weight = 1;
  }

  /// Notes whether `label` applies, or that this is unknown.
  void note(int label, std::optional<bool> applies) {
    if (applies != false) (applies ? labels : unknown).push_back(label);
  }

  /// Notes the `text` of a feature, and returns what its cell holds for now.
  double note_text(int feature, std::string_view text) {
    if (text.empty()) return missing_cell;
    texts.emplace_back(feature, text);
    return 0;
  }

  /// For an empty row of a table: each of its `features` is missing, and its labels are unknown if they are wanted.
  void leave_empty(const read_request& request, Index features, bool is_sparse) {
    if (request.is_labelled()) {
      unknown.push_back(row_details::all_labels);
      return;
    }
    values.assign(features, missing_cell);
    columns.resize(is_sparse ? features : 0);
    std::iota(columns.begin(), columns.end(), 0);
  }
};

/// The meaning of the rows that a parser has given.
struct file_columns {
  schema features = {};
  schema labels = {};
  /// The value of the cells that a row omits; null if the rows are dense.
  shared_background background = {};
  /// The final position of each label that the rows have named; empty if that is its number already.
  /// `row_details::all_labels` marks a word that has turned out to say that a row's labels are unknown.
  std::vector<int> label_positions = {};
  /// Empty if the file has no id.
  std::string id_name = {};
  /// The features that are dates, as days since 1970.
  std::vector<std::string> dates = {};
  /// As given, or as the dates have shown it.
  multilabel::date_order date_order = multilabel::date_order::detect;
  /// Whether each label has a column, in which a blank is taken for unknown.
  bool has_label_columns = false;
  /// The columns that `keep` names.
  std::vector<std::string> kept = {};
};

class row_parser {
 public:
  virtual ~row_parser() = default;
  /// Reads a row. At the end of the file it makes the checks that need all rows, and returns false.
  virtual bool next(parsed_row& row) = 0;
  /// Warns of the categories that the training data lack, after a batch that may or may not be the last.
  virtual void report_unseen(bool /*is_at_end*/) {}

  /// The names of all columns of a table.
  [[nodiscard]] virtual std::vector<std::string> column_names() const { return {}; }

  /// Final after the last row, or from the first row on if the request has schemas.
  virtual file_columns columns() = 0;
};

}  // namespace multilabel::detail
