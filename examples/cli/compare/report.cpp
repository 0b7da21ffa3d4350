#include "report.hpp"

#include <optional>
#include <string>
#include <utility>

#include "../text.hpp"
#include "findings.hpp"
#include "plots.hpp"

namespace multilabel::cli::comparison {
namespace {

void add_table(page& out, const standings& content) {
  std::vector<std::vector<page_cell>> rows;
  for (const std::vector<standings::entry>& row : content.rows) {
    std::vector<page_cell>& cells = rows.emplace_back();
    for (const standings::entry& entry : row) cells.push_back({entry.text, entry.is_best});
  }
  out.table(content.header, rows);
}

void add_overview(page& out, const analysis& study) {
  out.section("Overview", "Overview");
  out.paragraph(
      "Each method's rank by each measure, as the mean over the data sets. 1 is best, and ties share a rank. The "
      "tables below it have each figure's mean ± its standard deviation over the folds, and its rank.");
  add_table(out, overview(study));
  if (const std::vector<std::string> lines = remarks(study); !lines.empty()) out.list(lines);
  if (std::optional<std::string> plot = time_plot(study)) out.plot("quality against time", std::move(*plot));
}

void add_srd(page& out, const analysis& study) {
  out.section("Sum of ranking differences", "Ranking differences");
  out.paragraph(
      concat("The sum of ranking differences (SRD) takes a row per data set and measure, and tells how far a "
             "method's ranking of the rows lies from that of the rows' best figures. It depends heavily on "
             "how the rows are scaled. The distribution of a random ranking is ",
             study.srd->is_exact ? "exact." : "simulated."));
  add_table(out, srd_standings(study));
  out.plot("srd", srd_plot(study));
}

void add_measure(page& out, const analysis& study, const measure_analysis& ranked) {
  out.section(heading(ranked), title_of(ranked.name));
  add_table(out, figures_by_dataset(study, ranked));
  if (const std::vector<std::string> lines = verdicts(study, ranked); !lines.empty()) out.list(lines);
  if (!ranked.differences.empty()) {
    out.paragraph(difference_caption(study, ranked) + ':');
    add_table(out, difference_standings(study, ranked));
  }
  if (!ranked.tests) return;
  out.plot("critical difference " + ranked.name, critical_difference_plot(study, ranked));
  out.plot("intervals " + ranked.name, interval_plot(study, ranked));
}

void add_dataset(page& out, const label_profile& labels) {
  out.section("Labels of " + labels.dataset, labels.dataset);
  out.plot("frequencies " + labels.dataset, label_frequency_plot(labels));
  if (labels.names.size() > 1) out.plot("coupling " + labels.dataset, coupling_plot(labels));
}

void add_settings(page& out, const results_table& table) {
  std::vector<std::string> lines;
  for (std::size_t j = 0; j < table.methods.size(); ++j) {
    if (!table.settings[j].empty()) lines.push_back(concat(table.methods[j], ": ", table.settings[j]));
  }
  if (lines.empty()) return;
  out.section("Settings", "Settings");
  out.list(lines);
}

}  // namespace

page make_report(const analysis& study, const std::vector<label_profile>& profiles) {
  page out("Comparison of multi-label methods");
  add_overview(out, study);
  for (const measure_analysis& ranked : study.measures) add_measure(out, study, ranked);
  if (study.srd) add_srd(out, study);
  if (!profiles.empty()) {
    out.section("Data sets", "Data sets");
    add_table(out, dataset_sizes(profiles));
  }
  for (const label_profile& labels : profiles) add_dataset(out, labels);
  add_settings(out, study.table);
  return out;
}

}  // namespace multilabel::cli::comparison
