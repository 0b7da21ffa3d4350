#pragma once

#include <map>
#include <string>
#include <vector>

#include <multilabel/core/version.hpp>  // declares the namespace

namespace multilabel::cli::comparison {

/// A number per data set and method, as [data set][method]; NaN where there is none.
using grid = std::vector<std::vector<double>>;

/// The figures of one method on one data set, by the names of the folds. Empty for a published mean.
using fold_figures = std::map<std::string, double>;

struct measure_figures {
  std::string name;
  bool higher_is_better = false;
  /// Means over the folds.
  grid means = {};
  /// Standard deviations over the folds; NaN without two.
  grid deviations = {};
  std::vector<std::vector<fold_figures>> by_fold = {};
};

/// A failure or a warning of one method on one data set, with its first message.
struct incident {
  std::string dataset;
  std::string method;
  std::size_t folds = 0;
  std::string message = {};
};

/// What a study found, whether it was run here or elsewhere.
struct results_table {
  std::vector<std::string> datasets;
  std::vector<std::string> methods;
  /// What each method was run with; empty strings if that is not known.
  std::vector<std::string> settings = {};
  std::vector<measure_figures> measures;
  /// Wall time of one fit, as the mean over the folds.
  grid fit_seconds = {};
  /// The labels that the macro measures left out, as the mean over the folds.
  grid labels_left_out = {};
  /// For each data set, a fold's test rows over its training rows; NaN if the results do not say.
  std::vector<double> test_to_training = {};
  /// The files of results made elsewhere.
  std::vector<std::string> included = {};
  std::vector<incident> failures = {};
  std::vector<incident> warnings = {};

  [[nodiscard]] std::vector<std::string> method_names(const std::vector<std::size_t>& positions) const {
    std::vector<std::string> names;
    names.reserve(positions.size());
    for (const std::size_t j : positions) names.push_back(methods[j]);
    return names;
  }
};

/// The size of a data set, and its labels, or the most frequent of very many, most frequent first.
struct label_profile {
  std::string dataset;
  std::size_t rows = 0;
  std::size_t features = 0;
  std::size_t all_labels = 0;
  double labels_per_row = 0;
  std::size_t label_sets = 0;
  std::size_t folds = 0;
  std::vector<std::string> names = {};
  /// The share of the rows that have each label.
  std::vector<double> frequencies = {};
  std::vector<std::vector<double>> covariances = {};
};

}  // namespace multilabel::cli::comparison
