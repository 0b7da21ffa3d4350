#include "verdict.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "output.hpp"
#include "prediction_writer.hpp"
#include "text.hpp"

namespace multilabel::cli {
namespace {

/// Few enough to read at a glance: of the label sets, of the ranking within a row, and of each label's scores.
constexpr auto headline_measures = std::to_array<any_measure>(
    {measure::micro_f1, measure::macro_f1, measure::accuracy, measure::exact_match, measure::hamming_loss,
     measure::average_precision, measure::ranking_loss, score_measure::precision_at_1, score_measure::macro_auc,
     score_measure::macro_pr_auc, score_measure::brier});

/// NaN, of a measure that is undefined, is written as null.
json figures_json(const figures& values) {
  json result;
  for (const any_measure which : all_figures) result[std::string(figure_name(which))] = values[which];
  return result;
}

/// The labels that the macro measures left out, as the mean over the folds.
double mean_labels_left_out(const assessment& result) {
  return static_cast<double>(result.mean().values().labels_left_out()) / static_cast<double>(result.folds().size());
}

/// The conventions as text, with `automatic` resolved.
std::vector<option_info> stated(measure_options conventions) {
  if (conventions.absent_labels == absent_label_rule::automatic) {
    conventions.absent_labels =
        conventions.scores_absent_labels() ? absent_label_rule::score : absent_label_rule::leave_out;
  }
  return describe_options(conventions);
}

/// Without decimals if it is whole, as a count of rows is unless they have weights.
json number_json(double value) {
  constexpr double exact_below = 0x1p53;
  return value == std::floor(value) && value < exact_below ? json(static_cast<Index>(value)) : json(value);
}

json conventions_json(const verdict& found) {
  json all;
  for (const option_info& option : stated(found.conventions)) {
    std::string key = option.key();
    std::replace(key.begin(), key.end(), '-', '_');
    const std::optional<double> number = parse_number(option.default_value());
    all[key] = number ? number_json(*number) : json(option.default_value());
  }
  for (const any_measure which : {measure::accuracy, measure::average_precision}) {
    all[std::string(figure_name(which))] = meaning_of(which);
  }
  all["baseline_from"] = found.result.knows_training() ? "training rows" : "measured rows";
  all["top_scores"] = found.result.top_scores() ? json(*found.result.top_scores()) : json();
  all["has_all_scores"] = found.result.has_all_scores();
  return all;
}

json verdict_json(const verdict& found, bool wants_labels) {
  const assessment& result = found.result;
  json all = found.facts;
  all["metrics"] = figures_json(result.mean());
  all["deviations"] = figures_json(result.deviation());
  for (const figures& fold : result.folds()) all["fold_metrics"].push_back(figures_json(fold));
  all["mean_labels_left_out"] = mean_labels_left_out(result);
  for (const figures& fold : result.folds()) all["fold_labels_left_out"].push_back(fold.values().labels_left_out());
  all["baseline"] = figures_json(result.baseline());
  all["conventions"] = conventions_json(found);
  all["labels_present"] = result.labels_present();
  all["labels_never_found"] = result.labels_never_found();
  all["unseen_share"] = result.unseen_share();
  if (!wants_labels) return all;
  json& labels = all["per_label"];
  for (const label_result& each : per_label(result)) {
    labels.push_back({{"label", found.label_name(each.label)},
                      {"positives", number_json(each.positives)},
                      {"predicted", number_json(each.predicted)},
                      {"precision", each.precision},
                      {"recall", each.recall},
                      {"f1", each.f1},
                      {"auc", each.auc},
                      {"pr_auc", each.pr_auc},
                      {"brier", each.brier}});
  }
  return all;
}

std::string verdict_text(const verdict& found, bool wants_all, bool wants_labels) {
  std::string lines = found.subject + "\n\n";
  if (wants_all) {
    lines += aligned(figures_table(found.result, all_figures));
  } else {
    std::vector<std::string> others;
    for (const measure which : all_measures) {
      if (std::count(headline_measures.begin(), headline_measures.end(), any_measure(which)) > 0) continue;
      others.push_back(concat(measure_name(which), " ", decimals(found.result.mean()[which], 4)));
    }
    lines += aligned(figures_table(found.result, headline_measures)) + "\n" + wrapped(others);
  }
  if (wants_labels) lines += "\nEach label, worst first\n" + aligned(labels_table(found, per_label(found.result)));
  return concat(lines, "\n", join(remarks_on(found), "\n"), "\n", found.timing);
}

/// A score for each label, or if only the best were kept, a line for each of those.
void write_predictions(const verdict& found, const std::string& path, console& out) {
  const bool is_wide = !found.result.top_scores() && found.result.has_all_scores();
  const std::vector<std::string>& ids = found.tested.ids();
  output target(path, out);
  prediction_writer writer(target, found.tested.label_schema(),
                           is_wide ? prediction_layout::wide : prediction_layout::ranked, false);
  writer.start({ids.empty() ? "row" : found.tested.id_name(), "fold"}, !ids.empty());
  for (const scored_row& row : found.result.rows()) {
    writer.start_row();
    ids.empty() ? writer.lead_with(found.tested.place_in_file(row.row)) : writer.lead_with(ids[row.row]);
    writer.lead_with(row.fold);
    std::vector<scored_label> best;
    for (std::size_t k = 0; !is_wide && k < row.labels.size(); ++k) best.push_back({row.labels[k], row.scores[k]});
    is_wide ? writer.write(row.scores) : writer.write(best);
  }
  writer.finish();
}

}  // namespace

std::string_view meaning_of(any_measure which) {
  constexpr auto meanings = std::to_array<std::string_view>({"the share of wrong cells",
                                                             "misordered pairs of labels within a row",
                                                             "rows whose top label is wrong",
                                                             "how far down a row's last true label is",
                                                             "ranks the labels within a row; not PR-AUC",
                                                             "Jaccard index of a row's true and predicted sets",
                                                             "rows with every label right",
                                                             "precision, the mean over rows",
                                                             "recall, the mean over rows",
                                                             "F1, the mean over rows",
                                                             "precision over all cells",
                                                             "recall over all cells",
                                                             "F1 over all cells",
                                                             "precision, the mean over labels",
                                                             "recall, the mean over labels",
                                                             "F1, the mean over labels",
                                                             "ROC AUC, the mean over labels",
                                                             "ROC AUC over all cells",
                                                             "PR-AUC, the mean over labels",
                                                             "cross-entropy of a cell's score",
                                                             "squared error of a cell's score",
                                                             "rows whose top label is true",
                                                             "the true share of a row's top 3",
                                                             "the true share of a row's top 5",
                                                             "the share of true labels in the top 5",
                                                             "hits in the top 5, discounted by rank",
                                                             "hits in the top 5, rare labels counting more"});
  static_assert(meanings.size() == all_figures.size());
  return meanings[std::find(all_figures.begin(), all_figures.end(), which) - all_figures.begin()];
}

table figures_table(const assessment& result, std::span<const any_measure> measures) {
  const bool has_spread = result.folds().size() > 1;
  table rows{{"Measure", has_spread ? "Mean" : "Value", "Deviation", "Prior", "Better", "Meaning"}};
  for (const any_measure which : measures) {
    rows.push_back({std::string(figure_name(which)), decimals(result.mean()[which], 4),
                    decimals(result.deviation()[which], 4), decimals(result.baseline()[which], 4),
                    is_loss(which) ? "lower" : "higher", std::string(meaning_of(which))});
  }
  for (std::vector<std::string>& row : rows) {
    if (!has_spread) row.erase(row.begin() + 2);
  }
  return rows;
}

table labels_table(const verdict& found, std::span<const label_result> labels) {
  table rows{{"Label", "Positives", "Predicted", "Precision", "Recall", "F1", "AUC", "PR-AUC", "Brier"}};
  for (const label_result& each : labels) {
    rows.push_back({found.label_name(each.label), rounded(each.positives, 8), rounded(each.predicted, 8),
                    decimals(each.precision, 3), decimals(each.recall, 3), decimals(each.f1, 3), decimals(each.auc, 3),
                    decimals(each.pr_auc, 3), decimals(each.brier, 4)});
  }
  return rows;
}

std::vector<std::string> remarks_on(const verdict& found) {
  const assessment& result = found.result;
  std::vector<std::string> lines{concat("Prior reads no feature: it scores each label by its frequency in the ",
                                        result.knows_training() ? "training rows." : "measured rows themselves.")};
  if (result.labels_never_found() > 0) {
    lines.push_back(concat("F1 is 0 for ", result.labels_never_found(), " of the ", result.labels_present(),
                           " labels that occur: they are never predicted where they are true."));
  }
  if (result.unseen_share() > 0) {
    lines.push_back(concat(rounded(100 * result.unseen_share(), 3),
                           "% of the true labels were never seen in training, and count as missed."));
  }
  if (const double count = mean_labels_left_out(result); count > 0) {
    const bool is_true_only = found.conventions.absent_labels == absent_label_rule::true_only;
    lines.push_back(concat("Labels left out of the macro measures as ",
                           is_true_only ? "never true: " : "neither true nor predicted: ", rounded(count, 6),
                           result.folds().size() > 1 ? " per fold." : "."));
  }
  if (!result.has_all_scores()) {
    lines.emplace_back("Only each row's top scores are known. In every measure the other labels rank last, with 0.");
  }
  if (result.top_scores()) {
    lines.push_back(concat("The AUCs and each label's figures of scores come from a row's top ", *result.top_scores(),
                           " scores at most (--top-scores)."));
  }
  std::vector<std::string> conventions;
  for (const option_info& option : stated(found.conventions)) {
    conventions.push_back(option.key() + "=" + option.default_value());
  }
  lines.push_back("Conventions: " + join(conventions) + ".");
  return lines;
}

std::vector<argument> verdict_flags::arguments() {
  std::vector<argument> all{
      flag("--per-label", wants_labels_, "Also show each label's figures, worst first"),
      flag("--all-measures", wants_all_, "Show every measure in the text; JSON always has them"),
      text("--report", "R.html", report_file_, "Write a page with the labels, curves, confusions and worst rows"),
      whole_number("--top-scores", top_scores_, 5,
                   "How many of a row's best scores the AUCs see (default: all, or 100 of very many labels)")};
  for (argument& each : conventions_.arguments()) all.push_back(std::move(each));
  return all;
}

argument verdict_flags::predictions_argument() {
  return text("--predictions", "OUT.csv", predictions_file_, "Write the scores of each tested row, with its fold");
}

void verdict_flags::check_outputs(const std::vector<std::string>& inputs) const {
  check_output("-", inputs);
  for (const std::string& path : {report_file_, predictions_file_}) {
    if (!path.empty()) check_output(path, inputs);
  }
  if (!report_file_.empty() && !predictions_file_.empty() && is_same_place(report_file_, predictions_file_)) {
    fail<invalid_option>("--report and --predictions lead to one place; give each its own");
  }
}

assessment_options verdict_flags::options() const {
  return {.conventions = conventions_.options(),
          .top_scores = top_scores_,
          .keep_rows = wants_labels_ || !report_file_.empty() || !predictions_file_.empty()};
}

void verdict_flags::show(const verdict& found, console& out) const {
  const auto fills_standard_output = [](const std::string& path) { return !path.empty() && is_standard_output(path); };
  const bool prints = !fills_standard_output(predictions_file_) && !fills_standard_output(report_file_);
  if (!predictions_file_.empty()) write_predictions(found, predictions_file_, out);
  if (!report_file_.empty()) write_whole(report_file_, verdict_page(found), out);
  if (!prints) return;
  if (out.wants_json()) {
    out.print_json(verdict_json(found, wants_labels_));
  } else {
    out.print(verdict_text(found, wants_all_, wants_labels_));
  }
}

}  // namespace multilabel::cli
