#pragma once

#include <string>
#include <vector>

#include "results_table.hpp"
#include "sheet.hpp"

namespace multilabel::cli::comparison {

/// The part of a sheet to analyse. An empty list stands for all, in the order of the sheet.
struct selection {
  std::vector<std::string> datasets = {};
  std::vector<std::string> methods = {};
  /// NAME, or NAME:lower or NAME:higher for a measure that the library does not know. Unless given, they are those of
  /// the two papers with micro and macro F1, or all the known ones if the sheet has none of these.
  std::vector<std::string> measures = {};
};

/// The measures that `asked` selects among the columns of `header`, as yet without figures.
std::vector<measure_figures> choose_measures(const std::vector<std::string>& header,
                                             const std::vector<std::string>& asked);

/// Those of a column of `results`, each once, in the order of their first rows.
std::vector<std::string> names_in(const sheet& results, std::string_view column);

/// The means over the folds; a row without a fold is such a mean. A method has none on a data set where it failed on a
/// fold or lacks one.
results_table summarise(const sheet& results, const selection& chosen, const context& run);

}  // namespace multilabel::cli::comparison
