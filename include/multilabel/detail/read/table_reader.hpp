#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/read/arff_parser.hpp>
#include <multilabel/detail/read/cell_parser.hpp>
#include <multilabel/detail/read/csv_cells.hpp>
#include <multilabel/detail/read/detect_format.hpp>
#include <multilabel/detail/read/libsvm_parser.hpp>
#include <multilabel/detail/read/line_reader.hpp>
#include <multilabel/detail/read/row_collector.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

/// The rows of a file of any format. It cannot move, since its parts refer to each other.
template <class = void>
class table_reader {
 public:
  table_reader(input_file file, read_request request, const context& run)
      : request_(validated(std::move(request))),
        lines_(std::move(file), request_.options, run),
        parser_(make_parser()) {}

  table_reader(const table_reader&) = delete;
  table_reader& operator=(const table_reader&) = delete;

  [[nodiscard]] std::vector<std::string> column_names() const { return parser_->column_names(); }

  /// The next rows, until there are `most_rows` or they take `most_bytes`.
  dataset read(Index most_rows = std::numeric_limits<Index>::max(),
               std::size_t most_bytes = std::numeric_limits<std::size_t>::max()) {
    row_collector<> collector(lines_, request_, unseen_);
    std::vector<Index> skipped;
    while (!at_end_ && collector.rows() < most_rows && collector.bytes() < most_bytes) {
      parsed_row* const row = next_row();
      at_end_ = row == nullptr;
      if (at_end_) break;
      const Index before = collector.rows();
      if (is_usable(*row)) {
        if (row->content != row_content::values && request_.part != table_part::labels) warn_of_empty(*row);
        collector.add(*row);
      } else if (!is_padding(*row) && left_empty_++ == 0) {
        first_left_line_ = row->line;
      }
      if (collector.rows() == before) skipped.push_back(before + std::ssize(skipped));
    }
    if (const Index count = std::exchange(left_empty_, 0); count > 0) {
      lines_.warn_at(0, "left out ", count, count == 1 ? " empty row" : " empty rows", ", the first on line ",
                     first_left_line_);
    }
    parser_->report_unseen(at_end_);
    return std::move(collector).finish(parser_->columns(), std::move(skipped));
  }

 private:
  /// Nothing is learned from an empty row. It is predicted, and it is scored if the format tells its labels.
  [[nodiscard]] bool is_usable(const parsed_row& row) const {
    if (row.content == row_content::values) return true;
    return request_.part == table_part::labels ? !row.id : request_.features && row.unknown.empty();
  }

  /// Of the rows that are not usable, those of a training table: spreadsheets write them, and no result misses them.
  [[nodiscard]] bool is_padding(const parsed_row& row) const { return !request_.features && !row.unknown.empty(); }

  void warn_of_empty(const parsed_row& row) {
    if (std::exchange(has_warned_, true)) return;
    lines_.warn_at(row.line, "this empty ", row.content == row_content::empty_line ? "line" : "row",
                   " counts as a row without values, as does any later one; remove them if they are not meant");
  }

  /// Null at the end. Empty lines wait until a later row shows that they are not the end of the file.
  parsed_row* next_row() {
    while (!std::exchange(has_row_, true)) {
      if (!parser_->next(row_)) return nullptr;
      if (row_.content != row_content::empty_line) break;
      if (waiting_lines_++ == 0) empty_line_ = row_;
      has_row_ = false;
    }
    if (waiting_lines_ == 0) {
      has_row_ = false;
      return &row_;
    }
    --waiting_lines_;
    return &empty_line_;
  }

  static read_request validated(read_request request) {
    request = recalled(std::move(request));
    request.options = checked("read_options", std::move(request.options));
    if (const std::string& given = request.options.label_separator; given.size() > 1 && given != "space") {
      fail<invalid_option>("read_options: option ", option_key{"label-separator"}, " is ", shown(given),
                           "; it must be one ASCII character, or space");
    }
    for (const std::string& word : request.options.yes) {
      if (has_name(request.options.no, word)) {
        fail<invalid_option>("read_options: ", shown(word), " stands in both ", option_key{"yes"}, " and ",
                             option_key{"no"});
      }
    }
    if (!request.options.labels.empty() && !request.options.label_list.empty()) {
      fail<invalid_option>("read_options: ", option_key{"labels"}, " and ", option_key{"label-list"},
                           " are both set; a file has its labels in one form");
    }
    return request;
  }

  std::unique_ptr<row_parser> make_parser() {
    const file_format given = request_.options.file_format;
    const file_format format = given == file_format::detect ? detect_format(lines_, request_.options) : given;
    if (format == file_format::arff) return std::make_unique<arff_parser<>>(lines_, request_);
    if (format == file_format::libsvm) return std::make_unique<libsvm_parser<>>(lines_, request_);
    return std::make_unique<cell_parser<>>(lines_, request_, make_source(format));
  }

  std::unique_ptr<cell_source> make_source(file_format format) {
    if (format == file_format::csv) return std::make_unique<csv_cells<>>(lines_, request_);
    if (format == file_format::fasttext)
      return std::make_unique<line_cells<>>(lines_, request_,
                                            line_format{split_fasttext_line<>, "labels", true, "text"});
    if (request_.options.decimal == decimal_mark::detect) request_.options.decimal = decimal_mark::point;
    return std::make_unique<line_cells<>>(lines_, request_, line_format{split_json_line<>});
  }

  read_request request_;
  line_reader lines_;
  std::unique_ptr<row_parser> parser_;
  name_index unseen_;
  parsed_row row_;
  bool has_row_ = false;  // whether `row_` is read but not yet given
  parsed_row empty_line_;
  Index waiting_lines_ = 0;
  bool has_warned_ = false;
  Index left_empty_ = 0;
  Index first_left_line_ = 0;
  bool at_end_ = false;
};

}  // namespace multilabel::detail
