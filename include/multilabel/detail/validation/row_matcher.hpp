#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/detail/read/result_table.hpp>
#include <multilabel/validation/assessment.hpp>

namespace multilabel::detail {

/// Tells which row of the truth a line of predictions is for, and at the end whether all rows had theirs.
template <class = void>
class row_matcher {
 public:
  /// A row of the truth, and the fold that tested it.
  using place = std::pair<Index, Index>;

  /// `free_column` finds a column of `table` by name, unless that is a label's.
  row_matcher(const result_table<>& table, const dataset& truth,
              function_ref<std::optional<Index>(std::string_view)> free_column)
      : table_(&table), truth_(&truth), fold_(free_column("fold")), is_matched_(truth.rows()) {
    if (!truth.id_name().empty()) {
      key_ = table.column(truth.id_name());
      if (!key_) key_ = table.column("'" + truth.id_name());
    }
    by_id_ = key_.has_value();
    if (!by_id_) key_ = free_column("row");
    if (fold_ == key_) fold_.reset();
    for (Index i = 0; by_id_ && i < truth.rows(); ++i) {
      if (ids_.add(truth.ids()[i]) == i) continue;
      table.lines().fail_at(0, "its rows cannot be matched, since the true rows have the id ", shown(truth.ids()[i]),
                            " twice");
    }
    if (!key_ && !truth.id_name().empty()) {
      table.lines().warn_at(0, "there is no column ", shown(truth.id_name()), ", so the rows are matched by position");
    }
  }

  [[nodiscard]] bool has_key() const { return key_.has_value(); }
  [[nodiscard]] bool uses(Index column) const { return column == key_ || column == fold_; }
  /// Out-of-fold predictions may leave rows out, and have a row once for each repeat.
  [[nodiscard]] bool has_folds() const { return fold_.has_value(); }

  /// The place of the table's present line; nothing if the truth has no such row.
  std::optional<place> match() {
    const std::optional<Index> row = by_id_ ? row_by_id() : row_by_number();
    ++lines_;
    if (!row) return std::nullopt;
    is_matched_[*row] = 1;
    return place{*row, fold_ ? folds_.add(table_->cell(*fold_)) : 0};
  }

  /// The same for a layout that has one line a row.
  std::optional<place> match_once() {
    const std::optional<place> found = match();
    if (found && !seen_.insert(*found).second) table_->fail("the row ", name_of(found->first), " is predicted twice");
    return found;
  }

  /// After the last line: the rows that had none. Unless they `may_lack` one, that is an error.
  [[nodiscard]] std::vector<Index> finish(bool may_lack) const {
    const line_reader& lines = table_->lines();
    std::vector<Index> lacking;
    for (Index i = 0; i < truth_->rows(); ++i) {
      if (is_matched_[i] == 0) lacking.push_back(i);
    }
    if (!key_ && lines_ != rows_of_file()) {
      lines.fail_at(0, "there are ", lines_, " predictions for ", rows_of_file(), " true rows; without a column 'row' ",
                    "or an ", option_key{"id"}, " they match by position, so give one for each");
    }
    if (lacking.empty() && strangers_ == 0) return lacking;
    const std::string others =
        strangers_ == 0 ? "" : concat(strangers_, " of its lines have an id that no true row has, such as ", stranger_);
    if (!lacking.empty() &&
        (!(may_lack || fold_) || (std::ssize(lacking) == truth_->rows() && (fold_ || lines_ > 0)))) {
      lines.fail_at(0, "there is no prediction for ", lacking.size(), " of the ", truth_->rows(),
                    " true rows, such as ", name_of(lacking[0]), others.empty() ? "" : "; ", others);
    }
    if (!others.empty()) lines.warn_at(0, others, "; they are left out");
    if (!lacking.empty()) {
      lines.warn_at(0, lacking.size(), " of the ", truth_->rows(), " true rows have no line, such as ",
                    name_of(lacking[0]),
                    fold_ ? "; they are left out as not tested" : "; they count as given no label");
    }
    return lacking;
  }

 private:
  [[nodiscard]] Index rows_of_file() const { return truth_->rows() + std::ssize(truth_->rows_left_out()); }

  [[nodiscard]] std::string name_of(Index row) const {
    return by_id_ ? shown(truth_->ids()[row]) : concat(truth_->place_in_file(row));
  }

  std::optional<Index> row_by_id() {
    const std::string_view id = table_->cell(*key_);
    int found = find_written(ids_, id);
    if (found == name_index::absent) found = ids_.find(without_zero_decimals(id));
    if (found != name_index::absent) return found;
    if (strangers_++ == 0) stranger_ = shown(id);
    return std::nullopt;
  }

  /// The numbers count the data rows of the truth's file, with those that reading left out.
  [[nodiscard]] std::optional<Index> row_by_number() const {
    const std::optional<Index> number = key_ ? parse_integer(without_zero_decimals(table_->cell(*key_))) : lines_;
    if (!number || *number < 0 || *number >= rows_of_file()) {
      if (!key_) return std::nullopt;
      table_->fail("the row is ", shown(table_->cell(*key_)), ", but the true rows count from 0 to ",
                   rows_of_file() - 1);
    }
    const std::vector<Index>& omitted = truth_->rows_left_out();
    const auto next = std::lower_bound(omitted.begin(), omitted.end(), *number);
    if (next != omitted.end() && *next == *number) return std::nullopt;
    return *number - (next - omitted.begin());
  }

  const result_table<>* table_;
  const dataset* truth_;
  std::optional<Index> key_;
  std::optional<Index> fold_;
  bool by_id_ = false;
  name_index ids_;
  name_index folds_;
  std::vector<char> is_matched_;
  std::set<place> seen_;
  Index lines_ = 0;
  Index strangers_ = 0;
  std::string stranger_;
};

}  // namespace multilabel::detail
