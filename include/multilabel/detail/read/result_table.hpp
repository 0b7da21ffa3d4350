#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <multilabel/detail/read/csv_layout.hpp>

namespace multilabel::detail {

/// The number of the name that `cell` spells, perhaps after the apostrophe that keeps a spreadsheet from running it.
inline int find_written(const name_index& names, std::string_view cell) {
  const int found = names.find(cell);
  return found == name_index::absent && consume(cell, "'") ? names.find(cell) : found;
}

/// A CSV file that is no data set, such as one of predictions. The options of reading are not for it, so its own
/// messages name none. It cannot move, since its parts refer to each other.
template <class = void>
class result_table {
 public:
  /// Unless the header `is_first`, titles may stand above it.
  result_table(const byte_source& source, read_options options, bool is_first, const context& run)
      : options_(with_header(std::move(options), is_first)),
        lines_(open_input(source), options_, run),
        head_(read_head()),
        records_(lines_, head_.delimiter, options_),
        numbers_(decimal_mark::detect, head_.delimiter) {
    for (const sampled_row& row : head_.sample) {
      for (const std::string& cell : row.cells) numbers_.observe(cell);
    }
    // No score or threshold has a separator between its thousands.
    numbers_.observe(head_.delimiter == ';' ? "0,5" : "0.5");
    numbers_.settle();
  }

  result_table(const result_table&) = delete;
  result_table& operator=(const result_table&) = delete;

  [[nodiscard]] const table_head& head() const { return head_; }
  [[nodiscard]] const line_reader& lines() const { return lines_; }

  /// The column with that name, in any case.
  [[nodiscard]] std::optional<Index> column(std::string_view name) const {
    for (Index j = 0; j < std::ssize(head_.names); ++j) {
      if (same_word(head_.names[j], name)) return j;
    }
    return std::nullopt;
  }

  /// Reads the next row that has a value; false at the end.
  bool next() {
    if (!records_.next()) return false;
    if (!records_.fault().empty()) fail(records_.fault());
    std::span<const std::string_view> cells = records_.cells();
    while (cells.size() > head_.names.size() && cells.back().empty()) cells = cells.first(cells.size() - 1);
    if (cells.size() != head_.names.size()) {
      fail("the row has ", cells.size(), cells.size() == 1 ? " cell" : " cells", ", but the header names ",
           head_.names.size(), " columns");
    }
    return true;
  }

  [[nodiscard]] std::string_view cell(Index j) const { return records_.cells()[j]; }

  /// A number, or a word for yes or no as 1 or 0.
  [[nodiscard]] std::optional<double> parsed(std::string_view text) const {
    if (const std::optional<double> value = numbers_.read_plain(text)) return value;
    if (const std::optional<bool> applies = parse_label(text)) return *applies ? 1 : 0;
    return parse_spelled_number(text, numbers_.mark_name() == "comma" ? ',' : '.');
  }

  [[nodiscard]] double number(Index j) const {
    const std::optional<double> value = parsed(cell(j));
    if (!value) {
      fail("the column ", shown(head_.names[j]), " has ", cell(j).empty() ? "an empty cell" : shown(cell(j)),
           " where a number with a decimal ", numbers_.mark_name(), " is needed");
    }
    return *value;
  }

  /// Throws `file_error` about the present row.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    lines_.fail_at(records_.line(), parts...);
  }

 private:
  static read_options with_header(read_options options, bool is_first) {
    if (is_first) options.header_line = 1;
    return options;
  }

  table_head read_head() {
    try {
      return csv_layout<>(lines_, options_).head();
    } catch (const file_error& cause) {
      if (cause.option_keys().empty()) throw;
      const std::string_view message = cause.what();
      detail::fail<file_error>(message.substr(0, message.rfind(';')), "; the first line must name the columns");
    }
  }

  read_options options_;
  line_reader lines_;
  table_head head_;
  csv_records<> records_;
  csv_numbers numbers_;
};

}  // namespace multilabel::detail
