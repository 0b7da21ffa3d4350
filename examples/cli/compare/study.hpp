#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <multilabel/compose/any_learner.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/registry/option_text.hpp>
#include <multilabel/validation/folds.hpp>

#include "results_file.hpp"
#include "results_table.hpp"

namespace multilabel::cli::comparison {

/// KEY=VALUE for each of `options`, with `settings` in place of the defaults.
std::string spelled_out(const std::vector<option_info>& options, const method_settings& settings = {});

struct study_method {
  std::string name;
  any_learner learner;
  /// All that decides what it learns, as text.
  std::string settings;
};

struct study_data {
  std::string name;
  dataset data;
  folds splits;
};

/// The context for work beside a data set, its folds and their results by so many `methods`. Throws `budget_exceeded`
/// if there is no room for those results.
context beside_results(const study_data& set, std::size_t methods, const context& run);

/// Whether other cells share the memory budget with one.
enum class attempt : std::uint8_t { among_others, alone };

/// Data sets × methods × folds. The cells are numbered in that order, alike in every process.
class study_plan {
 public:
  study_plan(std::vector<study_data> datasets, std::vector<study_method> methods, const measure_options& conventions,
             results_columns columns);

  [[nodiscard]] std::vector<std::string> header() const { return results_header(columns_); }

  [[nodiscard]] Index size() const { return std::ssize(cells_); }
  [[nodiscard]] std::vector<std::string> identity(Index cell) const;
  /// The context for work beside the data, the folds and the results.
  [[nodiscard]] context held_in(const context& run) const;
  /// Fits and measures. A failure is an outcome too. It throws only on a request to stop, and for lack of memory while
  /// other cells share the budget.
  [[nodiscard]] std::vector<std::string> outcome(Index cell, attempt which, const context& run) const;

  [[nodiscard]] const std::vector<study_data>& datasets() const { return datasets_; }
  [[nodiscard]] std::vector<label_profile> profiles() const;

 private:
  struct place {
    std::size_t dataset;
    std::size_t method;
    Index fold;
  };

  std::vector<study_data> datasets_;
  std::vector<study_method> methods_;
  measure_options conventions_;
  results_columns columns_;
  std::vector<std::string> data_ids_;
  std::vector<std::string> folds_ids_;
  std::vector<place> cells_;
};

}  // namespace multilabel::cli::comparison
