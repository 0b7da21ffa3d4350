#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include <multilabel/detail/read/cell_source.hpp>
#include <multilabel/detail/read/csv_layout.hpp>
#include <multilabel/detail/read/csv_records.hpp>

namespace multilabel::detail {

/// Delimited text with a row of names.
template <class = void>
class csv_cells final : public cell_source {
 public:
  [[gnu::cold]] csv_cells(line_reader& lines, const read_request& request)
      : lines_(&lines),
        request_(&request),
        head_(csv_layout<>(lines, request.options).head()),
        records_(lines, head_.delimiter, request.options) {
    if (head_.names.size() == 1 && request.wants_labels() && request.needs_features()) {
      lines.fail_at(0, "there is one column only; cells must be separated by commas, semicolons, tabs or bars, ",
                    "so check the file, ", option_key{"delimiter"}, " and ", option_key{"file-format"});
    }
  }

  [[nodiscard]] const table_head& head() const override { return head_; }

  bool next(parsed_row& row) override {
    if (!records_.next_or_empty()) return false;
    row.start(records_.line(), records_.content());
    return true;
  }

  std::span<const std::string_view> cells() override {
    const Index line = records_.line();
    if (!records_.fault().empty()) {
      lines_->fail_at(line, records_.fault(), ". If the file does not quote its cells, set ", option_key{"quotes"},
                      " to none");
    }
    std::span<const std::string_view> all = records_.cells();
    while (all.size() > head_.names.size() && all.back().empty()) all = all.first(all.size() - 1);
    if (all.size() != head_.names.size()) {
      lines_->fail_at(line, "the row has ", all.size(), all.size() == 1 ? " cell" : " cells", ", but the header names ",
                      head_.names.size(), " columns; put quotes around a cell that holds the delimiter, or check ",
                      option_key{"delimiter"}, " and ", option_key{"header-line"},
                      lines_->number() > line ? keyed(", or set ", option_key{"quotes"}, " to none") : keyed(),
                      is_one_of(all.front(), {"total", "totals", "grand total", "sum"})
                          ? ". If the row holds totals, remove it"
                          : "");
    }
    for (const Index j : head_.padding) check_padding(all[j], head_.names[j]);
    if (lines_->number() > line) review_long_row(all);
    return all;
  }

 private:
  void check_padding(std::string_view cell, const std::string& name) const {
    if (cell.empty() || name == csv_layout<>::row_names || request_->features ||
        has_name(request_->options.ignore, name))
      return;
    lines_->fail_at(records_.line(), shown(name), " has no name in the header and was empty so far, but here it has ",
                    shown(cell), "; give it a name, or name it in ", option_key{"ignore"});
  }

  /// Files with tabs often quote nothing. A quote at the start of a cell then swallows the rows up to the next one.
  void review_long_row(std::span<const std::string_view> all) {
    for (const std::string_view cell : all) {
      const Index breaks = std::count(cell.begin(), cell.end(), '\n');
      const bool holds_rows =
          breaks > 0 && std::count(cell.begin(), cell.end(), head_.delimiter) >= breaks * (std::ssize(all) - 1);
      if (!holds_rows || (head_.delimiter != '\t' && head_.delimiter != '|') || std::exchange(has_warned_, true))
        continue;
      lines_->warn_at(records_.line(), "a quote makes one row of the lines up to ", lines_->number(),
                      ", though each looks like a row; if the file does not quote its cells, set ",
                      option_key{"quotes"}, " to none");
    }
  }

  const line_reader* lines_;
  const read_request* request_;
  table_head head_;
  csv_records<> records_;
  bool has_warned_ = false;
};

}  // namespace multilabel::detail
