#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/detail/base/name_index.hpp>
#include <multilabel/detail/read/cell_source.hpp>

namespace multilabel::detail {

/// The named cells of one line.
using named_cells = std::vector<std::pair<std::string, std::string>>;

struct line_format {
  named_cells (*split)(std::string_view line, const line_reader& lines);
  /// The cell that lists the labels, if the format has one.
  std::string_view label_list = {};
  /// Whether an empty line is a row without values, or none.
  bool has_empty_rows = false;
  /// The cell that holds free text, if the format has one.
  std::string_view text = {};
};

/// A table in which each line names its own cells. The columns are the names in the first lines, and a cell that a line
/// does not name is missing.
template <class = void>
class line_cells final : public cell_source {
 public:
  [[gnu::cold]] line_cells(line_reader& lines, const read_request& request, const line_format& format)
      : lines_(&lines),
        request_(&request),
        format_(format),
        head_{.label_list = std::string(format.label_list), .text = std::string(format.text)} {
    lines.mark();
    while (wants_sample(std::ssize(head_.sample), typing_rows, lines) && read_line()) {
      if (text_.empty()) continue;
      fill(true);
      lines.keep(names_.size(), sizeof(std::string));
      head_.sample.push_back({.line = lines.number(), .cells = cells_});
    }
    lines.rewind();
    if (names_.size() == 0) lines.fail_at(0, "the file has no rows");
    head_.names = names_.names();
  }

  [[nodiscard]] const table_head& head() const override { return head_; }

  bool next(parsed_row& row) override {
    if (!read_line()) return false;
    row.start(lines_->number(), text_.empty() ? row_content::empty_line : row_content::values);
    return true;
  }

  std::span<const std::string_view> cells() override {
    fill(false);
    views_.assign(cells_.begin(), cells_.end());
    return views_;
  }

 private:
  static constexpr std::string_view missing = "?";

  bool read_line() {
    std::optional<std::string_view> line = lines_->next();
    while (line && !format_.has_empty_rows && trimmed(*line).empty()) line = lines_->next();
    text_ = trimmed(line.value_or(""));
    return line.has_value();
  }

  void fill(bool takes_new_names) {
    cells_.assign(names_.size(), std::string(missing));
    std::vector<bool> is_named(cells_.size());
    for (const auto& [name, cell] : format_.split(text_, *lines_)) {
      const int j = takes_new_names ? names_.add(name) : names_.find(name);
      if (j == name_index::absent) {
        if (request_->features) continue;
        lines_->fail("the first ", head_.sample.size(), " rows lack the key ", shown(name),
                     "; give it to the first row, if only as null");
      }
      lines_->check_limit(names_.size(), request_->options.max_columns, "columns", "max-columns");
      cells_.resize(names_.size());
      is_named.resize(names_.size());
      if (is_named[j]) lines_->fail("the row has the key ", shown(name), " twice");
      is_named[j] = true;
      cells_[j] = trimmed(cell);
    }
  }

  line_reader* lines_;
  const read_request* request_;
  line_format format_;
  table_head head_;
  name_index names_;
  std::string_view text_;
  std::vector<std::string> cells_;
  std::vector<std::string_view> views_;
};

}  // namespace multilabel::detail
