#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "../order.hpp"
#include "differences.hpp"
#include "results_table.hpp"

namespace multilabel::cli::comparison {

struct analysis_options {
  double alpha = 0.05;
  /// Empty for the first method.
  std::string control = {};
  std::string srd_scaling = "none";
  bool tie_correction = false;
};

/// The tests on one measure. They take two methods and two data sets.
struct rank_tests {
  std::size_t datasets = 0;
  double chi_square = 0;
  double chi_square_p = 0;
  double f = 0;
  double f_p = 0;
  double critical_f = 0;
  double nemenyi_difference = 0;
  /// The methods that Nemenyi's test does not tell apart, each group best first.
  std::vector<std::vector<std::size_t>> groups = {};
  double dunn_difference = 0;
  /// The methods that the Bonferroni-Dunn test tells from the control.
  std::vector<std::size_t> worse_than_control = {};
  std::vector<std::size_t> better_than_control = {};
  double interval_half_width = 0;
};

struct measure_analysis : measure_figures {
  /// NaN on a data set where no method has a figure.
  grid ranks = {};
  std::vector<double> mean_ranks = {};
  std::optional<rank_tests> tests = {};
  std::vector<difference> differences = {};
};

/// The sum of ranking differences over all data sets and measures.
struct srd_analysis {
  std::size_t rows = 0;
  double maximum = 0;
  std::vector<double> sums = {};
  std::vector<double> p_values = {};
  /// Of a random ranking: the probability of each sum, and the α, ½ and 1 - α quantiles.
  std::vector<double> chance = {};
  bool is_exact = false;
  double low = 0;
  double median = 0;
  double high = 0;
};

/// A results table with its ranks and tests, in plain numbers. Methods are positions in `table.methods`.
struct analysis {
  results_table table;
  analysis_options options;
  std::size_t control = 0;
  /// Those that have any figure.
  std::vector<measure_analysis> measures = {};
  /// The mean over the measures of each method's mean rank.
  std::vector<double> overall_ranks = {};
  std::optional<srd_analysis> srd = {};
  /// How many figures are lacking where another method has one. They rank last.
  std::size_t gaps = 0;
};

/// Throws `invalid_option` unless a study of `methods` can be analysed with `options`.
void check(const analysis_options& options, const std::vector<std::string>& methods);

analysis analyse(results_table table, const analysis_options& options);

}  // namespace multilabel::cli::comparison
