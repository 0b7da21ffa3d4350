#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis.hpp"

/// The tables and sentences that the terminal, the page and the files of tables all show. All of it is plain text.
namespace multilabel::cli::comparison {

/// A table, mostly of methods from best to worst.
struct standings {
  struct entry {
    std::string text;
    bool is_best = false;
  };

  /// The first column names the rows.
  std::vector<std::string> header;
  std::vector<std::vector<entry>> rows = {};
};

/// A measure's name in plain words, such as "Hamming loss".
std::string title_of(std::string_view measure);

/// Each method's mean rank by each measure and over all.
standings overview(const analysis& study);

/// Each method's sum of ranking differences, for a study that has them.
standings srd_standings(const analysis& study);

/// The size of each data set.
standings dataset_sizes(const std::vector<label_profile>& profiles);

/// Each method's figure, its deviation over the folds, and its rank on each data set.
standings figures_by_dataset(const analysis& study, const measure_analysis& ranked);

/// The differences from the control, with their tests, for a measure that has some; and what they are.
standings difference_standings(const analysis& study, const measure_analysis& ranked);
std::string difference_caption(const analysis& study, const measure_analysis& ranked);

/// Such as "Hamming loss (lower is better)".
std::string heading(const measure_analysis& ranked);

/// What the tests on one measure found, or why there are none.
std::vector<std::string> verdicts(const analysis& study, const measure_analysis& ranked);

/// The gaps, failures and warnings.
std::vector<std::string> remarks(const analysis& study);

}  // namespace multilabel::cli::comparison
