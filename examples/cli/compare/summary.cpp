#include "summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <multilabel/metrics/measure.hpp>

#include "../text.hpp"

namespace multilabel::cli::comparison {
namespace {

/// Short names come first, so that folds are summed in the order of their numbers however their rows were written.
using fold_rows = std::map<std::pair<std::size_t, std::string_view>, const sheet::row*>;

/// The place of each of `names`, which differ.
std::map<std::string_view, std::size_t> places_of(const std::vector<std::string>& names) {
  std::map<std::string_view, std::size_t> places;
  for (const std::string& name : names) places.emplace(name, places.size());
  return places;
}

bool is_measure(std::string_view name) {
  return std::any_of(all_measures.begin(), all_measures.end(),
                     [&](measure each) { return measure_name(each) == name; });
}

/// Those that are `asked`, which differ, or else all.
std::vector<std::string> choose_names(const sheet& results, std::string_view column,
                                      const std::vector<std::string>& asked) {
  const std::vector<std::string> found = names_in(results, column);
  for (const std::string& name : asked) {
    if (has_name(found, name)) continue;
    fail<invalid_option>(results.name, " has no ", column, ' ', shown(name), ", only ", shown_list(found, 40));
  }
  return asked.empty() ? found : asked;
}

/// As [data set][method]. A row replaces an earlier one for its fold only if that one failed.
std::vector<std::vector<fold_rows>> group_rows(const sheet& results, const results_table& table) {
  const auto datasets = places_of(table.datasets);
  const auto methods = places_of(table.methods);
  std::vector groups(datasets.size(), std::vector<fold_rows>(methods.size()));
  for (const sheet::row& row : results.rows) {
    const auto i = datasets.find(results.field(row, "dataset"));
    const auto j = methods.find(results.field(row, "method"));
    if (i == datasets.end() || j == methods.end()) continue;
    const std::string_view fold = results.field(row, "fold");
    const sheet::row*& place = groups[i->second][j->second][{fold.size(), fold}];
    if (place != nullptr && results.field(*place, "failure").empty()) {
      fail<file_error>(results.place(row), ": this repeats the data set, method and fold of line ", place->line,
                       "; remove one, or tell them apart in a column 'fold'");
    }
    place = &row;
    if (const fold_rows& own = groups[i->second][j->second]; own.size() > 1 && own.begin()->first.second.empty()) {
      fail<file_error>(results.place(row),
                       ": this method has both folds and a row without one on this data set; keep one kind");
    }
  }
  return groups;
}

/// As many as the rows state, or else as all the methods have between them.
std::size_t expected_folds(const sheet& results, const std::vector<fold_rows>& methods) {
  std::set<std::string_view> seen;
  std::int64_t stated = 0;
  for (const fold_rows& rows : methods) {
    for (const auto& [fold, row] : rows) {
      if (!fold.second.empty()) seen.insert(fold.second);
      stated = std::max(stated, parse_integer(results.field(*row, "fold_count")).value_or(0));
    }
  }
  return std::max<std::size_t>(stated, seen.size());
}

/// The figures of the rows that have one in `column`, in the order of `rows`.
std::vector<std::pair<std::string, double>> figures_of(const sheet& results, const fold_rows& rows,
                                                       std::string_view column) {
  const std::vector<std::string> no_figure{"", "?", "-", "na", "n/a", "nan", "null"};
  std::vector<std::pair<std::string, double>> figures;
  for (const auto& [fold, row] : rows) {
    const std::string_view text = results.field(*row, column);
    std::string number = lower_case(text);
    if (has_name(no_figure, number)) continue;
    std::replace(number.begin(), number.end(), ',', '.');
    const std::optional<double> value = parse_number(number);
    if (!value) {
      fail<file_error>(results.place(*row), ": ", column, " is ", shown(text),
                       "; write a number, or leave the cell empty");
    }
    figures.emplace_back(fold.second, *value);
  }
  return figures;
}

double mean_of(const sheet& results, const fold_rows& rows, std::string_view column) {
  const auto figures = figures_of(results, rows, column);
  double sum = 0;
  for (const auto& [fold, value] : figures) sum += value;
  return figures.empty() ? std::numeric_limits<double>::quiet_NaN() : sum / static_cast<double>(figures.size());
}

/// Fills in method `j` on the last data set.
void add_figures(measure_figures& figures, std::size_t j, const sheet& results, const fold_rows& rows) {
  const double mean = figures.means.back()[j] = mean_of(results, rows, figures.name);
  fold_figures& by_fold = figures.by_fold.back()[j];
  double squares = 0;
  for (const auto& [fold, value] : figures_of(results, rows, figures.name)) {
    if (!fold.empty()) by_fold.emplace(fold, value);
    squares += (value - mean) * (value - mean);
  }
  if (by_fold.size() > 1) figures.deviations.back()[j] = std::sqrt(squares / static_cast<double>(by_fold.size() - 1));
}

/// Adds `about` to `incidents` if some of the rows have a message in `column`, and tells whether they do.
bool note_messages(const sheet& results, const fold_rows& rows, std::string_view column, incident about,
                   std::vector<incident>& incidents) {
  for (const auto& [fold, row] : rows) {
    const std::string_view message = results.field(*row, column);
    if (!message.empty() && ++about.folds == 1) about.message = message;
  }
  if (about.folds > 0) incidents.push_back(about);
  return about.folds > 0;
}

void add_dataset_row(results_table& table, const sheet& results, const std::string& dataset,
                     const std::vector<fold_rows>& methods) {
  const std::vector<double> gaps(methods.size(), std::numeric_limits<double>::quiet_NaN());
  table.fit_seconds.push_back(gaps);
  table.labels_left_out.push_back(gaps);
  table.test_to_training.push_back(gaps.front());
  for (measure_figures& figures : table.measures) {
    figures.means.push_back(gaps);
    figures.deviations.push_back(gaps);
    figures.by_fold.emplace_back(methods.size());
  }
  const std::size_t folds = expected_folds(results, methods);
  for (std::size_t j = 0; j < methods.size(); ++j) {
    const fold_rows& rows = methods[j];
    if (rows.empty()) continue;
    table.settings[j] = results.field(*rows.begin()->second, "settings");
    note_messages(results, rows, "warning", {dataset, table.methods[j]}, table.warnings);
    if (note_messages(results, rows, "failure", {dataset, table.methods[j]}, table.failures)) continue;
    const bool is_a_mean = rows.begin()->first.second.empty();
    if (!is_a_mean && rows.size() < folds) {
      table.failures.push_back({dataset, table.methods[j], folds - rows.size(), "not run"});
      continue;
    }
    table.fit_seconds.back()[j] = mean_of(results, rows, "fit_seconds");
    table.labels_left_out.back()[j] = mean_of(results, rows, "labels_left_out");
    const double ratio = mean_of(results, rows, "test_rows") / mean_of(results, rows, "training_rows");
    if (std::isfinite(ratio) && ratio > 0) table.test_to_training.back() = ratio;
    for (measure_figures& figures : table.measures) {
      add_figures(figures, j, results, rows);
      const std::size_t present = figures.by_fold.back()[j].size();
      if (present == 0 || present == rows.size()) continue;
      table.warnings.push_back({dataset, table.methods[j], rows.size() - present,
                                concat("no figure for ", figures.name, ", whose mean is that of the other folds")});
    }
  }
}

measure_figures asked_measure(const std::vector<std::string>& header, std::string_view text) {
  const std::string name = column_name(take_until(text, ':'));
  if (!has_name(header, name)) {
    fail<invalid_option>("there is no measure ", shown(name), " among the columns ", shown_list(header, 40));
  }
  if (text == "lower" || text == "higher") return {name, text == "higher"};
  if (!text.empty() || !is_measure(name)) {
    fail<invalid_option>("say which end of the measure is better, as ", name, ":lower or ", name, ":higher");
  }
  return {name, higher_is_better(measure_named(name))};
}

/// Names the columns that look like measures but are not analysed, since nothing tells which end of them is better.
void warn_of_unknown_columns(const sheet& results, const context& run) {
  const std::vector<std::string> other_columns{"",           "dataset",         "method",          "fold",
                                               "fold_count", "fit_seconds",     "predict_seconds", "data_id",
                                               "folds_id",   "labels_left_out", "training_rows",   "test_rows"};
  std::vector<std::string> unknown;
  for (const std::string& column : results.header) {
    const bool is_known = is_measure(column) || has_name(other_columns, column);
    if (!is_known && parse_number(results.field(results.rows.front(), column))) unknown.push_back(column);
  }
  if (unknown.empty() || !run.on_warning) return;
  run.on_warning(warning(concat(results.name, ": left out: ", shown_list(unknown),
                                "; to rank by such a column, give --measures NAME:lower or NAME:higher")));
}

}  // namespace

std::vector<std::string> names_in(const sheet& results, std::string_view column) {
  std::set<std::string_view> seen;
  std::vector<std::string> found;
  for (const sheet::row& row : results.rows) {
    if (const std::string_view name = results.field(row, column); seen.insert(name).second) found.emplace_back(name);
  }
  return found;
}

std::vector<measure_figures> choose_measures(const std::vector<std::string>& header,
                                             const std::vector<std::string>& asked) {
  std::vector<measure_figures> chosen;
  for (const std::string& text : asked) {
    measure_figures next = asked_measure(header, text);
    const auto is_same = [&](const measure_figures& other) { return other.name == next.name; };
    if (std::none_of(chosen.begin(), chosen.end(), is_same)) chosen.push_back(std::move(next));
  }
  constexpr std::array usual{measure::hamming_loss, measure::ranking_loss,      measure::one_error,
                             measure::coverage,     measure::average_precision, measure::accuracy,
                             measure::exact_match,  measure::micro_f1,          measure::macro_f1};
  for (const std::span<const measure> candidates :
       {std::span<const measure>(usual), std::span<const measure>(all_measures)}) {
    if (!chosen.empty()) break;
    for (const measure which : candidates) {
      const std::string name(measure_name(which));
      if (has_name(header, name)) chosen.push_back({name, higher_is_better(which)});
    }
  }
  if (chosen.empty()) {
    fail<invalid_option>("none of the columns ", shown_list(header, 40),
                         " is a known measure; give --measures NAME:lower or NAME:higher");
  }
  return chosen;
}

results_table summarise(const sheet& results, const selection& chosen, const context& run) {
  if (results.rows.empty()) fail<file_error>(results.name, ": there are no results in it");
  check_unmixed(results);
  results_table table{.datasets = choose_names(results, "dataset", chosen.datasets),
                      .methods = choose_names(results, "method", chosen.methods),
                      .measures = choose_measures(results.header, chosen.measures)};
  if (chosen.measures.empty()) warn_of_unknown_columns(results, run);
  table.settings.resize(table.methods.size());
  const std::vector<std::vector<fold_rows>> groups = group_rows(results, table);
  for (std::size_t i = 0; i < groups.size(); ++i) add_dataset_row(table, results, table.datasets[i], groups[i]);
  return table;
}

}  // namespace multilabel::cli::comparison
