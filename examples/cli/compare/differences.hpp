#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "results_table.hpp"

namespace multilabel::cli::comparison {

/// A method's figures less the control's, paired over the folds of one data set or over several data sets.
struct difference {
  std::size_t method = 0;
  double mean = 0;
  /// On how many folds or data sets the method is the better, and the worse.
  std::size_t wins = 0;
  std::size_t losses = 0;
  /// Of the confidence interval of the mean; only over folds.
  std::optional<double> half_width = {};
  double p_value = 1;
  /// By Holm, for the number of methods.
  double adjusted_p_value = 1;
  /// The side that the test leans to.
  bool is_better = false;
};

/// For each other method that can be paired with the control: by the corrected t-test if there is one data set, and
/// else by Wilcoxon's.
std::vector<difference> differences_from(std::size_t control, const measure_figures& figures,
                                         const results_table& table, double alpha);

}  // namespace multilabel::cli::comparison
