#include "findings.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "../layout.hpp"
#include "../text.hpp"

namespace multilabel::cli::comparison {
namespace {

standings::entry lowest_is_best(std::string text, const std::vector<double>& column, std::size_t j) {
  return {std::move(text), column[j] == *std::min_element(column.begin(), column.end())};
}

standings::entry rank_entry(const std::vector<double>& ranks, std::size_t j) {
  return lowest_is_best(decimals(ranks[j], 2), ranks, j);
}

int decimals_for(double figure) { return std::abs(figure) < 10 ? 4 : 2; }

standings::entry figure_entry(const measure_analysis& ranked, std::size_t i, std::size_t j) {
  const std::vector<double>& ranks = ranked.ranks[i];
  const double figure = ranked.means[i][j];
  const double deviation = ranked.deviations[i][j];
  if (std::isnan(ranks[j])) return {"none"};
  return lowest_is_best(
      concat(std::isnan(figure) ? "none" : decimals(figure, decimals_for(figure)),
             std::isnan(deviation) ? "" : " ± " + decimals(deviation, decimals_for(figure)), " (", ranks[j], ')'),
      ranks, j);
}

std::string signed_figure(double gap) { return (gap > 0 ? "+" : "") + decimals(gap, decimals_for(gap)); }

std::string names_of(const analysis& study, const std::vector<std::size_t>& methods) {
  return methods.empty() ? "none" : join(study.table.method_names(methods));
}

/// Adds a line for each data set on which a macro measure that is shown left out labels.
void note_labels_left_out(const analysis& study, std::vector<std::string>& lines) {
  const auto is_macro = [](const measure_analysis& ranked) { return ranked.name.starts_with("macro_"); };
  if (std::none_of(study.measures.begin(), study.measures.end(), is_macro)) return;
  const results_table& table = study.table;
  for (std::size_t i = 0; i < table.datasets.size(); ++i) {
    std::vector<std::string> counts;
    for (std::size_t j = 0; j < table.methods.size(); ++j) {
      const double count = table.labels_left_out[i][j];
      if (count > 0) counts.push_back(concat(rounded(count, 4), " for ", table.methods[j]));
    }
    if (counts.empty()) continue;
    lines.push_back(concat("Labels left out of the macro measures on ", table.datasets[i],
                           " as neither true nor predicted, per fold: ", join(counts), '.'));
  }
}

}  // namespace

std::string title_of(std::string_view measure) {
  std::vector<std::string> words;
  while (!measure.empty()) {
    const std::string_view word = take_until(measure, '_');
    std::string& added = words.emplace_back(word);
    const std::size_t capitals =
        word == "f1" || word == "auc" || word == "pr" ? word.size() : std::size_t{words.size() == 1};
    for (std::size_t k = 0; k < std::min(capitals, word.size()); ++k) {
      added[k] = static_cast<char>(std::toupper(static_cast<unsigned char>(word[k])));
    }
  }
  return join(words, " ");
}

standings overview(const analysis& study) {
  standings table{{"Method", "Overall"}};
  for (const measure_analysis& ranked : study.measures) table.header.push_back(title_of(ranked.name));
  for (const std::size_t j : ascending_order(study.overall_ranks)) {
    std::vector<standings::entry> row{{study.table.methods[j]}, rank_entry(study.overall_ranks, j)};
    for (const measure_analysis& ranked : study.measures) row.push_back(rank_entry(ranked.mean_ranks, j));
    table.rows.push_back(std::move(row));
  }
  return table;
}

standings srd_standings(const analysis& study) {
  const srd_analysis& srd = *study.srd;
  standings table{{"Method", "SRD %"}};
  for (const std::size_t j : ascending_order(srd.sums)) {
    table.rows.push_back(
        {{study.table.methods[j]}, lowest_is_best(decimals(100 * srd.sums[j] / srd.maximum, 1), srd.sums, j)});
  }
  return table;
}

standings dataset_sizes(const std::vector<label_profile>& profiles) {
  standings table{{"Data set", "Rows", "Features", "Labels", "Labels per row", "Density", "Label sets", "Folds"}};
  for (const label_profile& set : profiles) {
    table.rows.push_back({{set.dataset},
                          {concat(set.rows)},
                          {concat(set.features)},
                          {concat(set.all_labels)},
                          {decimals(set.labels_per_row, 3)},
                          {decimals(set.labels_per_row / static_cast<double>(set.all_labels), 3)},
                          {concat(set.label_sets)},
                          {concat(set.folds)}});
  }
  return table;
}

standings figures_by_dataset(const analysis& study, const measure_analysis& ranked) {
  standings table{{"Method", "Mean rank"}};
  table.header.insert(table.header.end(), study.table.datasets.begin(), study.table.datasets.end());
  for (const std::size_t j : ascending_order(ranked.mean_ranks)) {
    std::vector<standings::entry> row{{study.table.methods[j]}, rank_entry(ranked.mean_ranks, j)};
    for (std::size_t i = 0; i < ranked.means.size(); ++i) row.push_back(figure_entry(ranked, i, j));
    table.rows.push_back(std::move(row));
  }
  return table;
}

standings difference_standings(const analysis& study, const measure_analysis& ranked) {
  standings table{{"Method", "Difference", "Wins", "Losses", "p", "p by Holm", "Verdict"}};
  for (const difference& each : ranked.differences) {
    const std::string side = each.is_better ? "better" : "worse";
    table.rows.push_back({{study.table.methods[each.method]},
                          {signed_figure(each.mean) +
                           (each.half_width ? " ± " + decimals(*each.half_width, decimals_for(each.mean)) : "")},
                          {concat(each.wins)},
                          {concat(each.losses)},
                          {rounded(each.p_value, 2)},
                          {rounded(each.adjusted_p_value, 2)},
                          {each.adjusted_p_value < study.options.alpha ? side : "not shown to differ"}});
  }
  return table;
}

std::string difference_caption(const analysis& study, const measure_analysis& ranked) {
  const std::string start = concat(title_of(ranked.name), " minus that of ", study.table.methods[study.control]);
  if (study.table.datasets.size() > 1) return start + ", over the data sets, by Wilcoxon's signed-rank test";
  return concat(start, ", over the folds, with the corrected ", rounded(100 * (1 - study.options.alpha)), "% interval");
}

std::string heading(const measure_analysis& ranked) {
  return title_of(ranked.name) + (ranked.higher_is_better ? " (higher is better)" : " (lower is better)");
}

std::vector<std::string> verdicts(const analysis& study, const measure_analysis& ranked) {
  if (!ranked.tests && !ranked.differences.empty()) return {};
  if (!ranked.tests) return {"No tests: they take two methods, and two data sets or the same folds of one."};
  const rank_tests& tests = *ranked.tests;
  // An infinite F would claim certainty from as few as two data sets that agree.
  const bool has_f = std::isfinite(tests.f);
  const bool differ = (has_f ? tests.f_p : tests.chi_square_p) < study.options.alpha;
  const std::string iman_davenport = has_f ? concat("; Iman-Davenport F = ", decimals(tests.f, 4), " against ",
                                                    decimals(tests.critical_f, 4), " (p = ", rounded(tests.f_p, 2), ')')
                                           : ", with the same ranks on all data sets";
  const std::string& control = study.table.methods[study.control];
  return {concat("Friedman χ²", study.options.tie_correction ? " with the correction for ties = " : " = ",
                 decimals(tests.chi_square, 4), " (p = ", rounded(tests.chi_square_p, 2), ')', iman_davenport, ": ",
                 differ ? "the methods differ" : "no difference is shown", " at α = ", study.options.alpha,
                 differ ? "." : ", so the next tests carry no weight."),
          concat("Critical differences of mean rank: Nemenyi ", decimals(tests.nemenyi_difference, 2),
                 ", Bonferroni-Dunn ", decimals(tests.dunn_difference, 2), '.'),
          concat("By Bonferroni-Dunn, worse than ", control, ": ", names_of(study, tests.worse_than_control),
                 "; better: ", names_of(study, tests.better_than_control), '.')};
}

std::vector<std::string> remarks(const analysis& study) {
  std::vector<std::string> lines;
  if (study.gaps > 0) {
    lines.push_back(concat("Lacking: ", counted(study.gaps, "figure"),
                           ". A method without a figure ranks last there, and for SRD gets the worst figure."));
  }
  const auto add = [&](const std::vector<incident>& incidents, std::string_view kind) {
    for (const incident& each : incidents) {
      lines.push_back(
          concat(kind, ": ", each.method, " on ", each.dataset, ", ", counted(each.folds, "fold"), ": ", each.message));
    }
  };
  if (!study.table.included.empty()) {
    lines.push_back(concat(
        "Included: ", join(study.table.included),
        ". A mean without folds may be from other splits, and any figure from other conventions of the measures."));
  }
  const auto is_paired = [](const measure_analysis& ranked) { return !ranked.differences.empty(); };
  if (study.table.datasets.size() == 1 && std::isnan(study.table.test_to_training[0]) &&
      std::any_of(study.measures.begin(), study.measures.end(), is_paired)) {
    lines.emplace_back(
        "The results have no columns 'training_rows' and 'test_rows', so the folds are taken for one cross-validation. "
        "If they are repeats, the intervals are too narrow.");
  }
  note_labels_left_out(study, lines);
  add(study.table.failures, "Failed");
  add(study.table.warnings, "Warning");
  return lines;
}

}  // namespace multilabel::cli::comparison
