#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <multilabel/detail/read/cell_words.hpp>
#include <multilabel/detail/read/column_plan.hpp>
#include <multilabel/detail/read/csv_numbers.hpp>
#include <multilabel/detail/read/dates.hpp>
#include <multilabel/detail/views/category_index.hpp>

namespace multilabel::detail {

/// Reads the cells that say something about a row, not of its features or labels: its id, group, time and weight,
/// and those that are kept as written.
template <class = void>
class row_marks {
 public:
  /// All must outlive it.
  row_marks(const line_reader& lines, const read_options& options, const column_plan<>& plan, csv_numbers& numbers,
            date_reader<>& dates)
      : lines_(&lines), options_(&options), plan_(&plan), numbers_(&numbers), dates_(&dates) {}

  /// `cell(j)` is the text of the row in column j, and empty if that is missing.
  void read(function_ref<std::string_view(Index)> cell, parsed_row& row) {
    const auto [id, group, time, weight] = plan_->marks();
    if (id >= 0) row.id = cell(id);
    for (const Index j : plan_->kept()) row.kept.emplace_back(cell(j));
    if (group >= 0) row.group = group_of(cell(group), row.line);
    if (time >= 0) row.time = time_of(cell(time), plan_->name(time), row.line);
    if (weight >= 0) row.weight *= weight_of(cell(weight), plan_->name(weight), row.line);
  }

  void review() const {
    if (are_numbers_ == true && all_end_in_years_) {
      lines_->warn_at(0, "every time ends with what may be a year, but they are put in order as numbers; if they are ",
                      "dates, write them as 2024-01 or 2024-01-31");
    }
    if (ungrouped_ == 0) return;
    lines_->warn_at(first_ungrouped_line_, "the group is missing in ", ungrouped_, ungrouped_ == 1 ? " row" : " rows",
                    "; each such row is a group of its own");
  }

 private:
  Index group_of(std::string_view text, Index line) {
    if (text.empty() || text == "?" || is_listed_missing(text, *options_)) {
      if (ungrouped_ == 0) first_ungrouped_line_ = line;
      return -++ungrouped_;
    }
    if (const int known = groups_.find(text); known != name_index::absent) return known;
    if (is_missing_cell(text, *options_)) {
      lines_->warn_at(line, "the rows with ", shown(text), " make one group; add that to ", option_key{"missing"},
                      " if their group is not known");
    }
    lines_->keep(1, name_index::bytes_per_name + text.size());
    return groups_.add(text);
  }

  double time_of(std::string_view text, std::string_view column, Index line) {
    if (is_missing_cell(text, *options_)) {
      lines_->fail_at(line, "the time ", shown(column),
                      " is missing, so no fold has a place for this row; fill it in, or remove the row");
    }
    if (!are_numbers_) are_numbers_ = is_spelled_number(text);
    if (!*are_numbers_) return dates_->days(text, column, line, true);
    const std::optional<double> number = numbers_->read(text, line, *lines_);
    if (!number) lines_->fail_at(line, "the time ", shown(column), " holds numbers, but this cell is ", shown(text));
    // As in 01.2024 and 31012024, but not 20191120.
    const Index ending = text.size() > 4 ? parse_integer(text.substr(text.size() - 4)).value_or(0) : 0;
    all_end_in_years_ = all_end_in_years_ && ending >= 1900 && ending < 2100;
    return *number;
  }

  double weight_of(std::string_view text, std::string_view column, Index line) {
    const double weight = is_missing_cell(text, *options_) ? -1 : numbers_->read(text, line, *lines_).value_or(-1);
    if (weight < 0 || weight > row_details::greatest_weight) {
      lines_->fail_at(line, "the weight ", shown(column), " is ", shown(text), "; it must be a number from 0 to ",
                      row_details::greatest_weight);
    }
    return weight;
  }

  const line_reader* lines_;
  const read_options* options_;
  const column_plan<>* plan_;
  csv_numbers* numbers_;
  date_reader<>* dates_;
  category_index groups_;
  Index ungrouped_ = 0;
  Index first_ungrouped_line_ = 0;
  std::optional<bool> are_numbers_;  // the times, as the first one is
  bool all_end_in_years_ = true;
};

}  // namespace multilabel::detail
