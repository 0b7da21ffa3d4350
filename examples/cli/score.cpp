#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <multilabel/validation/assess_predictions.hpp>

#include "console.hpp"
#include "inputs.hpp"
#include "text.hpp"
#include "verdict.hpp"

namespace multilabel::cli {
namespace {

struct score_call {
  std::string truth_file;
  std::string predictions_file;
  std::optional<double> threshold;
  std::string training_file;
  verdict_flags judging;
  data_flags data;

  void run(console& out) const {
    check_one_standard_input({truth_file, predictions_file, training_file});
    judging.check_outputs(data.inputs({truth_file, training_file}, {predictions_file}));
    assessment_options options = judging.options();
    const dataset truth = data.read_truth(truth_file, out.run());
    const context running = beside(truth, out.run());
    if (!training_file.empty()) options.training = label_frequencies(data.read_labels(training_file, truth, running));
    const prediction_file_options how{.threshold = threshold.value_or(prediction_file_options{}.threshold),
                                      .truth = data.options()};
    const assessment result = predictions_file == "-"
                                  ? assess_predictions(std::cin, truth, how, running, options)
                                  : assess_predictions(predictions_file, truth, how, running, options);
    judging.show({.result = result,
                  .tested = truth,
                  .conventions = options.conventions,
                  .subject = concat(predictions_file, " against ", truth_file, ": ", truth.rows(), " rows, ",
                                    result.truth().cols(), " labels; a score of ", how.threshold, " predicts a label"),
                  .facts = {{"rows", truth.rows()}, {"labels", result.truth().cols()}, {"threshold", how.threshold}}},
                 out);
  }
};

}  // namespace

void add_score_command(std::vector<command>& commands) {
  const auto call = std::make_shared<score_call>();
  commands.push_back(
      {.name = "score",
       .summary = "Measure any tool's predictions against the true labels",
       .examples = "  multilabel score songs.csv scores.csv --labels -6\n"
                   "  multilabel score tickets.csv top5.csv --label-list tags --id ticket --report scores.html",
       .arguments = {required(text("TRUTH", "", call->truth_file, data_file_help)),
                     required(text("PREDICTIONS", "", call->predictions_file,
                                   "A CSV file with a column for each label, or in another layout of 'predict'")),
                     real_number("--threshold", call->threshold, "The least score of a predicted label (default: 0.5)"),
                     text("--training", "FILE", call->training_file,
                          "The rows that the tool learned from, for the labels' frequencies")},
       .run = [call](console& out) { call->run(out); }});
  commands.back().add(call->judging.arguments());
  commands.back().add(call->data.arguments());
}

}  // namespace multilabel::cli
