#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include <multilabel/validation/diagnosis.hpp>

#include "console.hpp"
#include "inputs.hpp"
#include "layout.hpp"

/// What `evaluate` and `score` say of an assessment.
namespace multilabel::cli {

struct verdict {
  assessment result;
  /// The rows that were measured.
  dataset tested;
  measure_options conventions;
  /// What was measured on what, in one line.
  std::string subject;
  /// The same as the first keys of the JSON.
  json facts = json::object();
  /// A last line of the text.
  std::string timing = {};

  [[nodiscard]] std::string label_name(Index j) const { return result.truth().schema().name(j); }
};

/// The flags that say what is computed and shown.
class verdict_flags {
 public:
  /// They store into this object.
  std::vector<argument> arguments();
  /// `--predictions`, for a command that predicts.
  argument predictions_argument();

  /// Throws if an output cannot be written, or would replace one of the `inputs`.
  void check_outputs(const std::vector<std::string>& inputs) const;
  [[nodiscard]] assessment_options options() const;

  /// Writes the files that were asked for, and prints.
  void show(const verdict& found, console& out) const;

 private:
  bool wants_labels_ = false;
  bool wants_all_ = false;
  std::string report_file_;
  std::string predictions_file_;
  std::optional<int> top_scores_;
  convention_flags conventions_;
};

/// What a measure is, in a few words.
std::string_view meaning_of(any_measure which);

/// A header, and a row for each measure: its name, figure, deviation if there are folds, baseline, direction and
/// meaning.
table figures_table(const assessment& result, std::span<const any_measure> measures);
/// A header, and a row for each of `labels`.
table labels_table(const verdict& found, std::span<const label_result> labels);
/// What a reader must know beside the figures, in sentences.
std::vector<std::string> remarks_on(const verdict& found);

/// One page that loads nothing and runs no script.
std::string verdict_page(const verdict& found);

}  // namespace multilabel::cli
