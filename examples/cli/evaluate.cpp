#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <multilabel/core/memory.hpp>
#include <multilabel/validation/stratified_folds.hpp>

#include "console.hpp"
#include "inputs.hpp"
#include "model_facts.hpp"
#include "text.hpp"
#include "verdict.hpp"

namespace multilabel::cli {
namespace {

/// What the folds respect, to end the sentence about them.
std::string fold_constraints(const label_view& y) {
  return concat(y.groups().empty() ? "" : ", groups whole", y.times().empty() ? "" : ", forward in time");
}

struct evaluate_call {
  std::string file;
  method_flags method;
  std::string model_file;
  threshold_flags thresholds;
  std::optional<int> fold_count;
  std::optional<int> repeats;
  std::string fold_file;
  std::string test_file;
  verdict_flags judging;
  data_flags data;

  void run(console& out) const {
    const int schemes = (fold_count || repeats ? 1 : 0) + (fold_file.empty() ? 0 : 1) + (test_file.empty() ? 0 : 1);
    if (schemes > 1) fail<invalid_option>("give only one of --folds (with --repeats), --fold-file and --test");
    if (!model_file.empty() && (schemes > 0 || method.are_given())) {
      fail<invalid_option>("--model is measured on all of FILE as it is; leave out the flags of a method and of folds");
    }
    if (model_file.empty() && thresholds.are_given()) {
      fail<invalid_option>(
          "--threshold and --thresholds are for --model; for a method, use --set decision-threshold=P");
    }
    check_one_standard_input({file, fold_file, test_file, model_file, thresholds.file()});
    judging.check_outputs(data.inputs({file, test_file}, {fold_file, model_file, thresholds.file()}));
    judging.show(model_file.empty() ? of_method(out) : of_model(out), out);
  }

  [[nodiscard]] verdict of_method(console& out) const {
    const any_learner learner = method.learner(out.seed());
    const assessment_options options = judging.options();
    const dataset rows = data.read(file, out.run());
    const context running = beside(rows, out.run());
    json facts{{"method", method.name()}, {"settings", method.settings()}, {"seed", out.seed()}};
    if (!method.searched().empty()) facts["search"] = method.searched();
    if (test_file.empty()) {
      const folds parts = splits(rows, out.seed(), running);
      return described(assess(learner, rows, parts, beside(parts, running), options), rows, rows, facts,
                       concat(parts.size(), " folds", fold_file.empty() ? fold_constraints(rows.labels()) : ""));
    }
    const dataset test = data.read_test(test_file, rows, running);
    return described(assess(learner, rows, test, beside(test, running), options), rows, test, facts,
                     concat("tested on ", test.rows(), " rows of ", test_file));
  }

  [[nodiscard]] verdict of_model(console& out) const {
    assessment_options options = judging.options();
    const described_model saved = read_described(model_file, out.run());
    if (saved.origin) options.training = saved.origin->training;
    const context reading = with_memory_held(out.run(), memory_of(saved.model), "the model");
    const any_model model = thresholds.applied_to(saved.model, reading);
    const dataset rows = data.read_test(file, saved, reading);
    const json facts{{"method", method_of(saved)},
                     {"settings", settings_of(saved)},
                     {"seed", saved.origin ? json(saved.origin->seed) : json()},
                     {"model", model_file}};
    return described(assess_model(model, rows, beside(rows, reading), options), rows, rows, facts,
                     "the model " + model_file);
  }

  [[nodiscard]] folds splits(const dataset& rows, std::uint64_t seed, const context& running) const {
    if (!fold_file.empty()) return read_fold_file(fold_file, rows, running);
    return stratified_folds(rows.labels(),
                            {.count = fold_count.value_or(10), .repeats = repeats.value_or(1), .seed = seed}, running);
  }

  /// `rows` are those of FILE.
  [[nodiscard]] verdict described(const assessment& result, const dataset& rows, const dataset& tested, json facts,
                                  const std::string& scheme) const {
    const validation_report& report = result.report();
    facts.update(json{{"rows", rows.rows()},
                      {"features", rows.features().cols()},
                      {"labels", rows.labels().cols()},
                      {"folds", report.folds().size()},
                      {"fit_seconds", report.fit_seconds()},
                      {"predict_seconds", report.predict_seconds()}});
    const std::string fitting = model_file.empty()
                                    ? concat("Fitting took ", rounded(report.fit_seconds(), 3), " s and predicting ")
                                    : "Predicting took ";
    return {.result = result,
            .tested = tested,
            .conventions = judging.options().conventions,
            .subject = concat(facts["method"].get<std::string>(), " on ", file, ": ", counted(rows.rows(), "row"), ", ",
                              counted(rows.features().cols(), "feature"), ", ", counted(rows.labels().cols(), "label"),
                              "; ", scheme),
            .facts = facts,
            .timing = concat(fitting, rounded(report.predict_seconds(), 3),
                             report.folds().size() > 1 ? " s, summed over the folds.\n" : " s.\n")};
  }
};

}  // namespace

void add_evaluate_command(std::vector<command>& commands) {
  const auto call = std::make_shared<evaluate_call>();
  commands.push_back({.name = "evaluate",
                      .summary = "Measure a method by cross-validation or on a test file, or a saved model",
                      .examples =
                          "  multilabel evaluate songs.arff --method pcc-fs --per-label --report songs.html\n"
                          "  multilabel evaluate songs.arff --method br --set c=10 --set decision=f1 --folds 5\n"
                          "  multilabel evaluate train.csv --labels -6 --method cc --test test.csv --format json\n"
                          "  multilabel evaluate this_month.csv --model last_month.model",
                      .arguments = {required(text("FILE", "", call->file, data_file_help))},
                      .run = [call](console& out) { call->run(out); }});
  command& added = commands.back();
  added.add(call->method.arguments());
  added.add({whole_number("--folds", call->fold_count, 2,
                          "How many folds: stratified, or as --group and --time say (default: 10)"),
             whole_number("--repeats", call->repeats, 1, "How often the rows are split afresh (default: 1)"),
             text("--fold-file", "F", call->fold_file, "A file with the fold in which each row is tested"),
             text("--test", "FILE2", call->test_file, "Train on all of FILE, and test on this file"),
             text("--model", "MODEL", call->model_file, "Fit nothing, and measure this model on FILE")});
  added.add(call->thresholds.arguments());
  added.add({call->judging.predictions_argument()});
  added.add(call->judging.arguments());
  added.add(call->data.arguments());
}

}  // namespace multilabel::cli
