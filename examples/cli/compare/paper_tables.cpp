#include "paper_tables.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <string_view>

#include "../layout.hpp"
#include "../page.hpp"
#include "../text.hpp"

namespace multilabel::cli::comparison {
namespace {

std::string as_latex(std::string_view text) {
  // Braces keep a bracket or a star at the start of a row from being read as a part of the line end before it.
  static const std::map<std::string_view, std::string_view> commands{{"\\", "\\textbackslash{}"},
                                                                     {"~", "\\textasciitilde{}"},
                                                                     {"^", "\\textasciicircum{}"},
                                                                     {"<", "\\textless{}"},
                                                                     {">", "\\textgreater{}"},
                                                                     {"|", "\\textbar{}"},
                                                                     {"[", "{[}"},
                                                                     {"*", "{*}"},
                                                                     {"±", "$\\pm$"}};
  std::string safe;
  for (const std::string_view character : characters(text, "?")) {
    if (character.find_first_of("#$%&_{}") == 0) safe += '\\';
    safe += commands.contains(character) ? commands.at(character) : character;
  }
  return safe;
}

std::string as_markdown(std::string_view text) {
  std::string safe;
  for (const std::string_view character : characters(text)) {
    if (character.find_first_of("\\`*_[]<>|&~$#!") == 0) safe += '\\';
    safe += character;
  }
  return safe;
}

/// How a language writes text, and makes it bold.
struct table_language {
  std::string (*escape)(std::string_view);
  std::string_view bold_start;
  std::string_view bold_end;
  std::string_view between;
};

/// The header, then the rows.
std::vector<std::string> lines_of(const standings& content, const table_language& language) {
  std::vector<std::string> cells(content.header.size());
  std::transform(content.header.begin(), content.header.end(), cells.begin(), language.escape);
  std::vector<std::string> lines{join(cells, language.between)};
  for (const std::vector<standings::entry>& row : content.rows) {
    std::transform(row.begin(), row.end(), cells.begin(), [&](const standings::entry& entry) {
      const std::string text = language.escape(entry.text);
      return entry.is_best ? concat(language.bold_start, text, language.bold_end) : text;
    });
    lines.push_back(join(cells, language.between));
  }
  return lines;
}

std::string latex_table(std::string_view caption, const standings& content) {
  const std::vector<std::string> lines = lines_of(content, {as_latex, "\\textbf{", "}", " & "});
  return concat("\\begin{table}\n\\centering\n\\caption{", as_latex(caption), "}\n\\begin{tabular}{l",
                std::string(content.header.size() - 1, 'r'), "}\n\\toprule\n", lines[0], " \\\\\n\\midrule\n",
                join(std::span(lines).subspan(1), " \\\\\n"), " \\\\\n\\bottomrule\n\\end{tabular}\n\\end{table}\n");
}

std::string markdown_table(std::string_view caption, const standings& content) {
  const std::vector<std::string> lines = lines_of(content, {as_markdown, "**", "**", " | "});
  return concat(as_markdown(caption), "\n\n| ", lines[0], " |\n|---|",
                join(std::vector<std::string>(content.header.size() - 1, "--:"), "|"), "|\n| ",
                join(std::span(lines).subspan(1), " |\n| "), " |\n");
}

}  // namespace

std::vector<named_text> paper_tables(const analysis& study, const std::vector<label_profile>& profiles) {
  std::vector<named_text> files;
  std::vector<std::string> stems;
  const auto add = [&](std::string_view subject, const std::string& caption, const standings& content) {
    const std::string& stem = stems.emplace_back(new_file_stem(subject, stems));
    files.push_back({stem + ".tex", latex_table(caption + '.', content)});
    files.push_back({stem + ".md", markdown_table(caption + '.', content)});
  };
  add("ranks", "Mean ranks over the data sets; 1 is best", overview(study));
  if (!profiles.empty()) add("datasets", "The data sets", dataset_sizes(profiles));
  if (study.srd) add("srd", "The sum of ranking differences; lower is better", srd_standings(study));
  for (const measure_analysis& ranked : study.measures) {
    add(ranked.name, heading(ranked) + ": the mean ± the standard deviation over the folds, and the rank",
        figures_by_dataset(study, ranked));
    if (ranked.differences.empty()) continue;
    add("differences " + ranked.name, difference_caption(study, ranked), difference_standings(study, ranked));
  }
  return files;
}

}  // namespace multilabel::cli::comparison
