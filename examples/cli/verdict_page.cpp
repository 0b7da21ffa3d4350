#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "curve_plots.hpp"
#include "page.hpp"
#include "text.hpp"
#include "verdict.hpp"

namespace multilabel::cli {
namespace {

/// No part of the page grows past these, however many labels there are.
constexpr std::size_t most_table_labels = 100;
constexpr std::size_t most_plotted_labels = 8;
constexpr Index most_findings = 25;

/// `rows` starts with the header. From the column `first_words` on, the cells are words.
std::vector<std::vector<page_cell>> page_rows(const table& rows, std::size_t first_words = -1) {
  std::vector<std::vector<page_cell>> cells;
  for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
    cells.emplace_back();
    for (const std::string& text : row) cells.back().push_back({text, false, cells.back().size() >= first_words});
  }
  return cells;
}

void add_table(page& out, const table& rows, std::size_t first_words = -1) {
  out.table(rows[0], page_rows(rows, first_words));
}

template <class T>
std::span<const T> first_of(const std::vector<T>& all, std::size_t most) {
  return std::span(all).first(std::min(most, all.size()));
}

void add_figures(page& out, const verdict& found) {
  out.section("Overview", "Overview");
  out.paragraph(found.subject + ".");
  out.list(remarks_on(found));
  const table rows = figures_table(found.result, all_figures);
  const std::size_t prior_column = rows[0].size() - 3;
  std::vector<std::vector<page_cell>> cells = page_rows(rows, prior_column + 1);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const any_measure which = all_figures[k];
    const double lead = found.result.mean()[which] - found.result.baseline()[which];
    if (std::isnan(lead) || cells[k][1].text == cells[k][prior_column].text) continue;
    cells[k][(lead < 0) == is_loss(which) ? 1 : prior_column].is_best = true;
  }
  out.paragraph("Of a figure and the prior's, the better is shaded.");
  out.table(rows[0], cells);
}

/// The labels in bands of how many rows have them, which says more of very many labels than their list does.
table bands_of(const std::vector<label_result>& labels) {
  table rows{{"Positives", "Labels", "With an F1 of 0", "Mean F1", "Mean PR-AUC"}};
  double low = 0;
  for (const double high : {3.0, 10.0, 30.0, 100.0, 1000.0, HUGE_VAL}) {
    double count = 0;
    double never_found = 0;
    double f1 = 0;
    double pr_auc = 0;
    for (const label_result& each : labels) {
      if (each.positives <= low || each.positives > high) continue;
      ++count;
      never_found += each.f1 == 0 ? 1 : 0;
      f1 += each.f1;
      pr_auc += each.pr_auc;
    }
    if (count > 0) {
      rows.push_back({std::isinf(high) ? concat("over ", low) : concat(low + 1, " to ", high), decimals(count, 0),
                      decimals(never_found, 0), decimals(f1 / count, 3), decimals(pr_auc / count, 3)});
    }
    low = high;
  }
  return rows;
}

void add_labels(page& out, const verdict& found, const std::vector<label_result>& worst,
                const std::vector<label_result>& common) {
  out.section("Labels", "Labels");
  if (worst.size() <= most_table_labels) {
    out.paragraph("Each label over all tested rows, worst first: by F1, and then the more common.");
    add_table(out, labels_table(found, worst));
    return;
  }
  out.paragraph(
      concat("There are ", worst.size(), " labels; --per-label lists them all. Those that occur, by how often:"));
  add_table(out, bands_of(worst));
  out.paragraph(concat("The worst ", most_table_labels / 2, " over all tested rows: by F1, and then the more common."));
  add_table(out, labels_table(found, first_of(worst, most_table_labels / 2)));
  out.paragraph(concat("The ", most_table_labels / 2, " most common."));
  add_table(out, labels_table(found, first_of(common, most_table_labels / 2)));
}

/// Of the labels that occur, the most common ones and the worst.
std::vector<label_result> plotted_labels(const std::vector<label_result>& worst,
                                         const std::vector<label_result>& common) {
  std::vector<label_result> chosen;
  for (const auto& [order, most] :
       {std::pair(&common, most_plotted_labels / 2), std::pair(&worst, most_plotted_labels)}) {
    for (const label_result& each : *order) {
      const auto is_same = [&each](const label_result& other) { return other.label == each.label; };
      if (chosen.size() < most && each.positives > 0 && std::none_of(chosen.begin(), chosen.end(), is_same)) {
        chosen.push_back(each);
      }
    }
  }
  return chosen;
}

/// The share of the known cells that are true: of one label, or of all.
double chance_of(const assessment& result, std::optional<Index> label) {
  const label_view& y = result.truth();
  double relevant = 0;
  double known = 0;
  for (const scored_row& row : result.rows()) {
    const Index i = row.row;
    const Index has = label ? static_cast<Index>(y(i, *label)) : std::ssize(y.relevant(i));
    const Index knows = label ? static_cast<Index>(y.is_known(i, *label)) : y.cols() - std::ssize(y.unknown(i));
    relevant += y.weight(i) * static_cast<double>(has);
    known += y.weight(i) * static_cast<double>(knows);
  }
  return known > 0 ? relevant / known : 0;
}

void add_curves(page& out, const verdict& found, const std::vector<label_result>& labels) {
  constexpr double large = 400;
  constexpr double small = 290;
  const assessment& result = found.result;
  const std::string scope = labels.size() < static_cast<std::size_t>(result.labels_present())
                                ? " Below the plot of all cells are the most common labels, and then the worst."
                                : "";
  out.section("Precision and recall", "Precision and recall");
  out.paragraph("What a threshold can give, as it falls from left to right. The dashed line is guessing." + scope);
  out.plot("precision recall",
           precision_recall_plot("All cells", precision_recall_curve(result), chance_of(result, {}), large));
  std::vector<named_text> plots;
  for (const label_result& each : labels) {
    const std::string name = found.label_name(each.label);
    plots.push_back({"precision recall " + name, precision_recall_plot(name, precision_recall_curve(result, each.label),
                                                                       chance_of(result, each.label), small)});
  }
  out.plots_in_row(std::exchange(plots, {}));

  out.section("Calibration", "Calibration");
  const std::vector<calibration_bin> all = calibration_curve(result);
  if (all.empty()) {
    out.paragraph("The scores are no probabilities, so they have no calibration.");
    return;
  }
  out.paragraph(
      "The cells in ten bins of their scores. On the dashed line a score is as often true as it says; below "
      "it, less often. An open dot rests on fewer than 20 cells." +
      scope);
  out.plot("calibration", calibration_plot("All cells", all, large));
  for (const label_result& each : labels) {
    const std::string name = found.label_name(each.label);
    plots.push_back({"calibration " + name, calibration_plot(name, calibration_curve(result, each.label), small)});
  }
  out.plots_in_row(std::move(plots));
}

void add_confusions(page& out, const verdict& found, const std::vector<label_result>& labels) {
  std::vector<double> positives(labels.size());
  for (const label_result& each : labels) positives[each.label] = each.positives;
  out.section("Labels that are mistaken for others", "Confusions");
  table rows{{"True, but missed", "Rows", "Share of its rows", "Predicted in its place"}};
  for (const label_confusion& each : confusions(found.result, most_findings)) {
    rows.push_back({found.label_name(each.missed), rounded(each.rows, 8),
                    decimals(100 * each.rows / positives[each.missed], 1) + "%", found.label_name(each.instead)});
  }
  out.paragraph(
      rows.size() > 1
          ? "The rows in which one label is missed and another wrongly predicted, the most frequent pairs first."
          : "In no row is one label missed and another wrongly predicted.");
  if (rows.size() > 1) add_table(out, rows, 3);
}

std::string listed_names(const verdict& found, std::span<const int> labels) {
  constexpr std::size_t most = 8;
  std::vector<std::string> names;
  for (const int j : labels.first(std::min(most, labels.size()))) names.push_back(found.label_name(j));
  return labels.empty() ? "none"
                        : join(names) + (labels.size() > most ? concat(" and ", labels.size() - most, " more") : "");
}

void add_errors(page& out, const verdict& found) {
  const dataset& data = found.tested;
  out.section("The rows most surely wrong", "Worst rows");
  table rows{{data.ids().empty() ? "Row" : data.id_name(), "Score", "Label", "Fault", "All true labels"}};
  for (const wrong_cell& each : surest_errors(found.result, most_findings)) {
    rows.push_back({data.ids().empty() ? concat(data.place_in_file(each.row)) : data.ids()[each.row],
                    decimals(each.score, 4), found.label_name(each.label),
                    each.is_true ? "true, but missed" : "predicted, but not true",
                    listed_names(found, found.result.truth().relevant(each.row))});
  }
  out.paragraph(rows.size() > 1
                    ? concat("Each row with the label whose score lies furthest from the truth. It may be the "
                             "truth that is wrong.",
                             data.ids().empty() ? " Rows count from 0." : "")
                    : "No label with a score was decided wrongly.");
  if (rows.size() > 1) add_table(out, rows, 2);
}

}  // namespace

std::string verdict_page(const verdict& found) {
  const std::vector<label_result> worst = per_label(found.result);
  std::vector<label_result> common = worst;
  std::sort(common.begin(), common.end(), [](const label_result& a, const label_result& b) {
    return std::pair(-a.positives, a.label) < std::pair(-b.positives, b.label);
  });
  page out("Evaluation of multi-label predictions");
  add_figures(out, found);
  add_labels(out, found, worst, common);
  add_curves(out, found, plotted_labels(worst, common));
  add_confusions(out, found, worst);
  add_errors(out, found);
  return out.html();
}

}  // namespace multilabel::cli
