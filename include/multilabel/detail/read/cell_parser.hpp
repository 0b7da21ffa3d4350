#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/parse_number.hpp>
#include <multilabel/detail/read/cell_source.hpp>
#include <multilabel/detail/read/column_plan.hpp>
#include <multilabel/detail/read/csv_feature.hpp>
#include <multilabel/detail/read/listed_labels.hpp>
#include <multilabel/detail/read/row_marks.hpp>
#include <multilabel/detail/read/row_parser.hpp>

namespace multilabel::detail {

/// Makes rows of cells that have no type. Labels are columns of 0 and 1, or one column that lists them.
template <class = void>
class cell_parser final : public row_parser {
 public:
  [[gnu::cold]] cell_parser(const line_reader& lines, const read_request& request, std::unique_ptr<cell_source> source)
      : lines_(&lines),
        request_(&request),
        source_(std::move(source)),
        plan_(lines, request, head().names),
        file_{&lines,
              &request.options,
              csv_numbers(request.options.decimal, head().delimiter),
              {lines, request.options.date_order}},
        marks_(lines, request.options, plan_, file_.numbers, file_.dates),
        words_(lines, request.options),
        lists_(lines, request) {
    for (const Index j : head().padding) plan_.ignore(j);
    plan_.decide(head().label_list, [&] { return ask_for_labels(); }, head().text);
    check_label_names();
    prepare_columns();
  }

  bool next(parsed_row& row) override {
    if (!source_->next(row)) {
      review();
      return false;
    }
    if (row.content != row_content::values) {
      read_empty(row);
      return true;
    }
    const std::span<const std::string_view> cells = source_->cells();
    const bool is_total = !starts_with_text() && is_one_of(cells.front(), {"total", "totals", "grand total", "sum"});
    total_line_ = is_total ? row.line : 0;
    try {
      read_cells(cells, row);
    } catch (const file_error& cause) {
      if (!is_total) throw;
      fail<file_error>(access::keyed(cause), ". The row seems to hold totals; if so, remove it");
    }
    return true;
  }

  void report_unseen(bool is_at_end) override {
    for (csv_feature<>& feature : features_) feature.report_unseen(*lines_, is_at_end);
  }

  [[nodiscard]] std::vector<std::string> column_names() const override { return plan_.names(); }

  [[gnu::cold]] file_columns columns() override {
    const bool has_own = !request_->features || request_->part == table_part::labels;
    file_columns columns = plan_.describe(has_own ? own_features() : *request_->features);
    columns.date_order = file_.dates.order();
    if (plan_.has_label_list()) lists_.dictionary().describe(columns);
    return columns;
  }

 private:
  [[nodiscard]] const table_head& head() const { return source_->head(); }

  [[nodiscard]] bool starts_with_text() const { return plan_[0].role == column_role::feature && plan_.is_text(0); }

  static constexpr std::string_view list_separators = ";|,\n";

  /// The cells of column `j` in the sample that are not missing.
  [[nodiscard, gnu::cold]] std::vector<std::string_view> first_cells(Index j) const {
    std::vector<std::string_view> cells;
    for (const sampled_row& row : head().sample) {
      if (!is_missing_cell(row[j], request_->options)) cells.push_back(row[j]);
    }
    return cells;
  }

  /// Stands in for the labels that other formats declare.
  [[noreturn, gnu::cold]] label_columns ask_for_labels() const {
    const auto is_list = [](std::string_view cell) {
      return cell.find_first_of(list_separators) != std::string_view::npos && !is_spelled_number(cell);
    };
    std::vector<std::string> binary;
    std::vector<std::string> lists;
    Index trailing = 0;
    for (const Index j : plan_.with_role(column_role::feature)) {
      const std::vector<std::string_view> cells = first_cells(j);
      const bool is_binary = !cells.empty() && std::all_of(cells.begin(), cells.end(), parse_label);
      if (is_binary) binary.push_back(plan_.name(j));
      if (std::any_of(cells.begin(), cells.end(), is_list)) lists.push_back(plan_.name(j));
      trailing = is_binary ? trailing + 1 : 0;
    }
    std::string hints;
    if (!binary.empty()) hints += concat(". Columns of 0 and 1: ", shown_list(binary, 30));
    if (trailing > 0) hints += concat(" (-", trailing, " takes those at the end)");
    if (!lists.empty()) hints += concat(". Columns with lists: ", shown_list(lists));
    if (hints.empty()) hints = concat(". The columns are ", shown_list(head().names));
    lines_->fail_at(0, "the file does not say which columns are labels; set ", option_key{"labels"},
                    " to their names or count (-N for the last N), or ", option_key{"label-list"},
                    " to the column that lists them", hints);
  }

  /// A row of categories and labels passes for a header, but gives itself away by the names of the labels.
  [[gnu::cold]] void check_label_names() const {
    const std::vector<std::string> names = plan_.label_schema().names();
    const auto is_cell = [](std::string_view name) {
      return name.size() > 1 ? parse_label(name).has_value() : name == "0" || name == "1";
    };
    const auto is_number = [](std::string_view name) { return parse_integer(name) > 1; };
    if (request_->options.header_line || request_->labels || names.empty() ||
        !std::all_of(names.begin(), names.end(), is_cell) ||
        std::any_of(head().names.begin(), head().names.end(), is_number))
      return;
    lines_->fail_at(0, "the labels would be named ", shown_list(names), ", so the header may be a row of data; set ",
                    option_key{"header-line"}, " to the line that names the columns, or to 0 if there is none");
  }

  [[gnu::cold]] void prepare_columns() {
    const mark_columns& marks = plan_.marks();
    std::vector<Index> columns(plan_.feature_count());
    for (Index j = 0; j < plan_.size(); ++j) {
      if (plan_[j].role == column_role::feature) columns[plan_[j].position] = j;
      if (plan_[j].role == column_role::label_list) lists_.preview(first_cells(j));
      if (j != marks.time && j != marks.weight && !plan_.is_date(j)) continue;
      for (const std::string_view cell : first_cells(j)) {
        file_.dates.observe(cell);
        if (!written_date<>::parse(cell)) file_.numbers.observe(cell);
      }
    }
    for (const Index j : columns) prepare_feature(j);
    file_.numbers.settle();
  }

  [[gnu::cold]] void prepare_feature(Index j) {
    const std::vector<std::string_view> cells = first_cells(j);
    if (plan_.is_text(j)) {
      features_.push_back(csv_feature<>::of_text(plan_.name(j)));
    } else if (plan_.is_date(j)) {
      features_.emplace_back(plan_.name(j));
    } else if (request_->features) {
      features_.emplace_back(plan_.name(j), request_->features->categories(plan_[j].position));
    } else {
      features_.emplace_back(plan_.name(j), plan_.is_declared_nominal(j), cells);
    }
    if (!features_.back().is_numeric()) return;
    for (const std::string_view cell : cells) file_.numbers.observe(cell);
  }

  /// In a table of labels that matches by position, an empty row is one of blank cells.
  void read_empty(parsed_row& row) {
    if (request_->part == table_part::labels && plan_.marks().id < 0) {
      read_cells(std::vector<std::string_view>(plan_.size()), row);
      return;
    }
    row.leave_empty(*request_, std::ssize(features_), false);
    if (plan_.marks().id >= 0) row.id.emplace();
  }

  void read_cells(std::span<const std::string_view> cells, parsed_row& row) {
    row.values.resize(features_.size());
    const bool has_own_missing = !request_->options.missing.empty();  // which may be a number, such as -999
    for (Index j = 0; j < std::ssize(cells); ++j) {
      const auto [role, position] = plan_[j];
      if (role == column_role::feature && features_[position].is_text()) {
        const bool is_missing = cells[j] == "?" || is_listed_missing(cells[j], request_->options);
        row.values[position] = row.note_text(position, is_missing ? "" : cells[j]);
      } else if (role == column_role::feature) {
        csv_feature<>& feature = features_[position];
        const std::optional<double> plain =
            feature.is_numeric() && !has_own_missing ? file_.numbers.read_plain(cells[j]) : std::nullopt;
        row.values[position] = plain ? *plain : feature.value(cells[j], row.line, file_);
      } else if (role == column_role::label) {
        row.note(position, words_(cells[j], plan_.name(j), row.line));
      } else if (role == column_role::label_list) {
        lists_.read(cells[j], row);
      }
    }
    marks_.read([&](Index j) { return cells[j]; }, row);
    plan_.check_hierarchy(row);
  }

  void review() const {
    for (const csv_feature<>& feature : features_) feature.review(*lines_);
    words_.review();
    lists_.review();
    marks_.review();
    if (total_line_ > 0)
      lines_->warn_at(total_line_, "the last row seems to hold totals, but is read as data; remove it");
  }

  [[nodiscard]] schema own_features() const {
    std::vector<column> columns;
    columns.reserve(features_.size());
    for (const csv_feature<>& feature : features_) columns.push_back(feature.describe());
    return schema(std::move(columns));
  }

  const line_reader* lines_;
  const read_request* request_;
  std::unique_ptr<cell_source> source_;
  column_plan<> plan_;
  csv_context file_;
  row_marks<> marks_;
  label_words<> words_;
  listed_labels<> lists_;
  std::vector<csv_feature<>> features_;
  Index total_line_ = 0;  // of the last row so far, if that seems to hold totals
};

}  // namespace multilabel::detail
