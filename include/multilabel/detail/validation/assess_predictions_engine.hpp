#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/detail/measures/listed_scores.hpp>
#include <multilabel/detail/validation/row_matcher.hpp>
#include <multilabel/validation/assess_predictions.hpp>

namespace multilabel::detail {

/// A file of predictions in any of the three layouts.
template <class = void>
class prediction_file {
 public:
  prediction_file(const byte_source& source, const dataset& truth, const prediction_file_options& options,
                  const context& run)
      : truth_(&truth),
        options_(&options),
        known_(with_all_labels(truth.labels())),
        labels_(known_.schema().names()),
        table_(source, limits_of(options.truth), has_numeral(labels_.names()), run),
        rows_(table_, truth, [&](std::string_view name) { return free_column(name); }) {}

  assessment assess(const context& run, const assessment_options& options) {
    if (const Index last = std::ssize(table_.head().names) - 1; ends_with_ranking()) {
      return assess_listed(read_ranked(last - 1, last, run), run, options);
    }
    const std::optional<Index> label = free_column("label");
    const std::optional<Index> score = free_column("score");
    const bool is_ranked = label && score;
    const std::optional<Index> names = is_ranked ? label : free_column("labels");
    if (!names || yields_to_label_columns(*names)) return assess_wide(run, options);
    return assess_listed(is_ranked ? read_ranked(*names, *score, run) : read_lists(*names, run), run, options);
  }

 private:
  assessment assess_listed(const std::vector<scored_row>& rows, const context& run, const assessment_options& options) {
    review_new_labels();
    const auto feed = [&](row_visitor visit) {
      for (const scored_row& row : rows) visit(row);
    };
    return assess_feed(feed, all_labels(), options.training.value_or(label_frequencies(known_)), labels_.size(),
                       holding(run, bytes_, "the predictions"), options);
  }

  static read_options limits_of(const read_options& truth) {
    return {.max_columns = truth.max_columns, .max_line_bytes = truth.max_line_bytes, .unpack = truth.unpack};
  }

  /// A header with such names would be taken for data.
  static bool has_numeral(std::span<const std::string> names) {
    return std::any_of(names.begin(), names.end(), [](const std::string& name) { return is_spelled_number(name); });
  }

  /// The column of that name, unless a true label has the name too.
  [[nodiscard]] std::optional<Index> free_column(std::string_view name) const {
    const std::optional<Index> found = table_.column(name);
    return found && labels_.find(table_.head().names[*found]) == name_index::absent ? found : std::nullopt;
  }

  /// Whether the header ends as that of `predict --top` does, which holds even if a true label has one of those names.
  [[nodiscard]] bool ends_with_ranking() const {
    const std::vector<std::string>& names = table_.head().names;
    const std::size_t n = names.size();
    return n >= 3 && names[n - 3] == "rank" && names[n - 2] == "label" && names[n - 1] == "score" &&
           (free_column("rank") || free_column("label") || free_column("score"));
  }

  /// A file may have both the column `names`, whose cells name labels, and columns that are named as labels. Then one
  /// kind is likely a copy of the truth, and the later kind counts, since kept columns stand before the predictions.
  [[nodiscard]] bool yields_to_label_columns(Index names) const {
    const std::vector<std::string> header = header_as_in_truth();
    for (Index j = std::ssize(header) - 1; j >= 0; --j) {
      if (j == names || rows_.uses(j) || find_written(labels_, header[j]) == name_index::absent) continue;
      const std::string listing = concat("the column ", shown(table_.head().names[names]));
      const std::string wide = concat("the columns of labels such as ", shown(header[j]));
      table_.lines().warn_at(0, "the predictions are taken from ", j > names ? wide : listing, ", and not from ",
                             j > names ? listing : wide, " further left");
      return j > names;
    }
    return false;
  }

  /// Whether the truth lists each row's labels, so that it does not name those which no row has.
  [[nodiscard]] bool truth_is_listed() const {
    const read_options& truth = options_->truth;
    return !truth.label_list.empty() || (truth.labels.empty() && truth.label_file.empty());
  }

  [[nodiscard]] std::span<const std::string> new_labels() const {
    return std::span(labels_.names()).subspan(known_.cols());
  }

  [[nodiscard]] label_view all_labels() const { return with_all_labels(known_, new_labels()); }

  void review_new_labels() const {
    if (new_labels().empty()) return;
    table_.lines().warn_at(0, "no true row has ", shown_list(new_labels(), 5),
                           ", so each such label is wrong wherever it is predicted");
  }

  int label_of(std::string_view name) {
    const int found = find_written(labels_, name);
    if (found != name_index::absent) return found;
    table_.lines().check_limit(labels_.size() + 1, options_->truth.max_labels, "labels", "max-labels");
    return labels_.add(name);
  }

  void decide(scored_row& row) const {
    row.predicted.clear();
    for (std::size_t k = 0; k < row.labels.size(); ++k) {
      if (row.scores[k] >= options_->threshold) row.predicted.push_back(row.labels[k]);
    }
    std::sort(row.predicted.begin(), row.predicted.end());
  }

  void count_memory(double bytes, const context& run) {
    bytes_ += bytes;
    if (!has_room(run, bytes_)) table_.lines().check_memory(bytes_, table_.lines().number());
  }

  std::vector<scored_row> read_lists(Index list, const context& run) {
    std::vector<scored_row> rows;
    while (table_.next()) {
      const auto place = rows_.match_once();
      if (!place) continue;
      scored_row& row = rows.emplace_back(scored_row{.row = place->first, .fold = place->second});
      std::string_view rest = table_.cell(list);
      if (rest.size() > 1 && rest[0] == '\'' && is_one_of(rest.substr(1, 1), {"=", "+", "-", "@"}))
        rest.remove_prefix(1);
      while (!rest.empty()) {
        const std::string_view name = trimmed(take_until(rest, ";"));
        if (name.empty()) continue;
        if (const int j = label_of(name); std::count(row.labels.begin(), row.labels.end(), j) == 0)
          row.labels.push_back(j);
      }
      row.scores.assign(row.labels.size(), 1);
      row.predicted = row.labels;
      std::sort(row.predicted.begin(), row.predicted.end());
      count_memory(row_bytes + area(std::ssize(row.labels), score_bytes), run);
    }
    static_cast<void>(rows_.finish(false));
    return rows;
  }

  std::vector<scored_row> read_ranked(Index label, Index score, const context& run) {
    if (!rows_.has_key()) {
      table_.lines().fail_at(0, "nothing tells which row a line is for; give it a column 'row', or name the column of ",
                             "its ids in ", option_key{"id"});
    }
    std::map<row_matcher<>::place, scored_row> found;
    while (table_.next()) {
      const auto place = rows_.match();
      if (!place) continue;
      if (table_.cell(label).empty()) table_.fail("the label is empty");
      scored_row& row = found[*place];
      const int j = label_of(table_.cell(label));
      if (std::count(row.labels.begin(), row.labels.end(), j) > 0) {
        table_.fail("the row has the label ", shown(table_.cell(label)), " twice");
      }
      count_memory(row.labels.empty() ? row_bytes + score_bytes : score_bytes, run);
      row.labels.push_back(j);
      row.scores.push_back(table_.number(score));
    }
    for (const Index i : rows_.finish(true)) {
      if (!rows_.has_folds()) found[{i, 0}] = {};
    }
    std::vector<scored_row> rows;
    for (auto& [place, row] : found) {
      std::tie(row.row, row.fold) = place;
      decide(rows.emplace_back(std::move(row)));
    }
    return rows;
  }

  /// Whether column `j`, which is no true label, holds the scores of one that no row has.
  [[nodiscard]] bool is_absent_label(Index j) const {
    const auto has_score = [&](const sampled_row& row) { return is_probability(table_.parsed(row[j]).value_or(-1)); };
    return truth_is_listed() && std::all_of(table_.head().sample.begin(), table_.head().sample.end(), has_score);
  }

  /// The header, in which a name that was retyped, such as "Fire Safety" for "fire_safety", is the true label's again.
  [[nodiscard]] std::vector<std::string> header_as_in_truth() const {
    std::vector<std::string> names = table_.head().names;
    const name_index written(names);
    std::multimap<std::string, std::string> lacking;
    for (const std::string& label : labels_.names()) {
      if (written.find(label) == name_index::absent) lacking.emplace(loose_name(label), label);
    }
    for (std::string& name : names) {
      if (find_written(labels_, name) != name_index::absent || lacking.count(loose_name(name)) != 1) continue;
      name = lacking.find(loose_name(name))->second;
    }
    return names;
  }

  /// The columns that hold scores. `row` is given their labels.
  std::vector<Index> find_scores(scored_row& row) {
    const read_options& truth = options_->truth;
    name_index of_truth(truth_->features().schema().names());
    for (const auto& names : {truth.ignore, truth.date, {truth.group, truth.time, truth.weight, truth.label_list}}) {
      for (const std::string& name : names) of_truth.add(name);
    }
    const std::vector<std::string> header = header_as_in_truth();
    std::vector<Index> columns;
    std::vector<std::string> others;
    for (Index j = 0; j < std::ssize(header); ++j) {
      if (rows_.uses(j)) continue;
      const std::string& name = header[j];
      const bool is_unnamed = name == concat("column ", j + 1) || name == csv_layout<>::row_names;
      if (find_written(labels_, name) != name_index::absent ||
          (!is_unnamed && of_truth.find(name) == name_index::absent && is_absent_label(j))) {
        columns.push_back(j);
        row.labels.push_back(label_of(name));
      } else if (!is_unnamed) {
        others.push_back(name);
      }
    }
    if (!others.empty() && !rows_.has_key() && truth_->id_name().empty()) {
      table_.lines().warn_at(0, "the rows are matched by position, and ", shown_list(others, 5),
                             " ignored; to match by an id, name it in ", option_key{"id"});
    } else if (std::erase_if(others, [&](const std::string& name) { return of_truth.find(name) >= 0; });
               !others.empty()) {
      table_.lines().warn_at(0, "ignored, since the truth has no such label: ", shown_list(others, 5));
    }
    return columns;
  }

  /// The frequencies of the true labels, with 0 for those that the file does not have among its `scored` ones.
  [[nodiscard]] label_frequencies review_scored(std::span<const int> scored) const {
    const label_frequencies all(known_);
    std::vector<double> shares(labels_.size());
    std::vector<char> is_scored(labels_.size());
    for (const int j : scored) {
      if (std::exchange(is_scored[j], 1) != 0) table_.lines().fail_at(0, "two columns are ", shown(labels_.names()[j]));
      shares[j] = all.share(j);
    }
    std::vector<std::string> lacking;
    for (Index j = 0; j < known_.cols(); ++j) {
      if (is_scored[j] == 0) lacking.push_back(labels_.names()[j]);
    }
    if (std::ssize(lacking) == known_.cols()) {
      table_.lines().fail_at(0, "predictions need a column for each label, such as ", shown_list(lacking, 3),
                             ", or the column 'labels', or the columns 'label' and 'score'; the header has ",
                             shown_list(table_.head().names, 5));
    }
    if (!lacking.empty()) {
      table_.lines().warn_at(0, "there is no column for ", shown_list(lacking, 5), ", so each such label is missed");
    }
    review_new_labels();
    return {all.rows(), std::move(shares)};
  }

  /// The rows pass from the file to the measures one by one.
  assessment assess_wide(const context& run, const assessment_options& options) {
    scored_row row;
    const std::vector<Index> columns = find_scores(row);
    const label_frequencies own = review_scored(row.labels);
    row.scores.resize(columns.size());
    const auto feed = [&](row_visitor visit) {
      while (table_.next()) {
        const auto place = rows_.match_once();
        if (!place) continue;
        std::tie(row.row, row.fold) = *place;
        for (std::size_t k = 0; k < columns.size(); ++k) row.scores[k] = table_.number(columns[k]);
        decide(row);
        visit(row);
      }
      static_cast<void>(rows_.finish(false));
    };
    return assess_feed(feed, all_labels(), options.training.value_or(own), std::ssize(columns), run, options);
  }

  static constexpr double row_bytes = 256;
  static constexpr Index score_bytes = 24;

  const dataset* truth_;
  const prediction_file_options* options_;
  label_view known_;
  name_index labels_;
  result_table<> table_;
  row_matcher<> rows_;
  double bytes_ = 0;
};

MULTILABEL_ENGINE assessment assess_prediction_file(const byte_source& source, const dataset& truth,
                                                    const prediction_file_options& file, const context& run,
                                                    const assessment_options& options) {
  if (std::isnan(file.threshold)) fail<invalid_option>("assess_predictions: the threshold is NaN; it must be a number");
  check_frequencies(options, truth.labels().cols());
  return prediction_file<>(source, truth, file, run).assess(run, options);
}

}  // namespace multilabel::detail
