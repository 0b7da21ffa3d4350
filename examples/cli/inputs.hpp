#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <multilabel/compose/any_learner.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/io/read_dataset.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/measure.hpp>
#include <multilabel/registry/described_model.hpp>
#include <multilabel/registry/option_text.hpp>
#include <multilabel/validation/folds.hpp>

#include "command.hpp"

/// What the commands take in: data, folds, models and methods. The path "-" is standard input.
namespace multilabel::cli {

inline constexpr const char* data_file_help =
    "A CSV, TSV, ARFF, JSON Lines, fastText or LIBSVM file, perhaps compressed, or - for standard input";

/// All of `read_options` as flags.
class data_flags {
 public:
  /// They store into this object.
  std::vector<argument> arguments();
  /// `--keep`, for a command that writes rows.
  argument keep_argument();

  [[nodiscard]] read_options options() const;

  /// The data files at `paths`, the files that may name or hold their labels, and the `others`: all that is not to be
  /// written over.
  [[nodiscard]] std::vector<std::string> inputs(const std::vector<std::string>& paths,
                                                std::vector<std::string> others = {}) const;

  [[nodiscard]] dataset read(const std::string& path, const context& run) const;
  /// The same for a file that may have labels alone.
  [[nodiscard]] dataset read_truth(const std::string& path, const context& run) const;
  /// Reads under the columns of `training`.
  [[nodiscard]] dataset read_test(const std::string& path, const dataset& training, const context& run) const;
  /// Reads under the columns of a model, whose labels are listed as they were in training unless the flags differ.
  [[nodiscard]] dataset read_test(const std::string& path, const described_model& saved, const context& run) const;
  /// Reads only the labels, under those of `other`.
  [[nodiscard]] label_view read_labels(const std::string& path, const dataset& other, const context& run) const;
  /// Gives `take` the rows in batches under the columns `features`, with their reader, until it returns false.
  void read_batches(const std::string& path, const schema& features, const context& run,
                    const std::function<bool(const feature_view&, const batch_reader&)>& take) const;

 private:
  std::string labels_;
  read_options named_;
  method_settings settings_;
};

/// All of `measure_options` as flags.
class convention_flags {
 public:
  /// They store into this object.
  std::vector<argument> arguments();

  [[nodiscard]] bool are_given() const { return !settings_.empty(); }
  /// Whoever gives `--empty-match`, even as 1, wants absent labels scored by it, unless `--absent-labels` says
  /// otherwise.
  [[nodiscard]] measure_options options() const;

 private:
  method_settings settings_;
};

/// `--method`, `--set` and those of `--search`.
class method_flags {
 public:
  /// They store into this object.
  std::vector<argument> arguments();

  [[nodiscard]] bool are_given() const;
  [[nodiscard]] std::string name() const { return name_.empty() ? "auto" : name_; }
  [[nodiscard]] method_settings settings() const;
  /// The values that are tried, by their keys.
  [[nodiscard]] std::map<std::string, std::vector<std::string>> searched() const;
  [[nodiscard]] any_learner learner(std::uint64_t seed) const;
  /// The settings of a model of that learner, with what the search has chosen.
  [[nodiscard]] method_settings settings_of(const any_model& model) const;

 private:
  /// The settings with each combination of the values that are tried.
  [[nodiscard]] std::vector<method_settings> candidates() const;

  std::string name_;
  std::vector<std::string> assignments_;
  std::vector<std::string> searches_;
  std::vector<std::string> search_measures_;
  std::optional<int> search_folds_;
};

/// `--threshold` and `--thresholds`.
class threshold_flags {
 public:
  /// They store into this object.
  std::vector<argument> arguments();

  [[nodiscard]] bool are_given() const { return threshold_ || !file_.empty(); }
  [[nodiscard]] const std::string& file() const { return file_; }
  /// `model` under those thresholds, if any are given.
  [[nodiscard]] any_model applied_to(const any_model& model, const context& run) const;

 private:
  std::optional<double> threshold_;
  std::string file_;
};

/// The position of the label that `--label` names; nothing if `name` is empty.
std::optional<Index> chosen_label(const std::string& name, const schema& labels);

/// From texts of the form KEY=VALUE. Of two with one key, the later counts.
method_settings parse_settings(const std::vector<std::string>& assignments);

folds read_fold_file(const std::string& path, const dataset& data, const context& run);
any_model read_model(const std::string& path, const context& run);
described_model read_described(const std::string& path, const context& run);
/// Whether the file or standard input starts as a model does.
bool holds_model(const std::string& path);

/// The context for work beside what the program has read: the memory budget is for both together.
context beside(const dataset& data, const context& run);
context beside(const folds& splits, const context& run);

/// Throws `invalid_option` if more than one of `paths` is standard input.
void check_one_standard_input(const std::vector<std::string>& paths);

}  // namespace multilabel::cli
