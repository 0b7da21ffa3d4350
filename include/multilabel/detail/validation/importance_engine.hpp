#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/validation/assessed_fold.hpp>
#include <multilabel/detail/validation/shuffled_column.hpp>
#include <multilabel/io/input_columns.hpp>
#include <multilabel/validation/importance.hpp>

namespace multilabel::detail {

/// What `row` says of one label, as the row of a model that has no other.
MULTILABEL_ENGINE scored_row only_label(const scored_row& row, Index label) {
  scored_row one{.row = row.row};
  if (const auto found = std::find(row.labels.begin(), row.labels.end(), label); found != row.labels.end()) {
    one.labels = {0};
    one.scores = {row.scores[found - row.labels.begin()]};
  }
  if (std::binary_search(row.predicted.begin(), row.predicted.end(), label)) one.predicted = {0};
  return one;
}

/// The chosen measure of the predictions for `x`. `truth` has the chosen label alone, if there is one.
MULTILABEL_ENGINE double figure_for(const scorer& model, const feature_view& x, const label_view& truth,
                                    const importance_options& options, const context& run) {
  const Index top = usual_top_scores(x.rows(), model.labels);
  const auto fill = [&](auto& tally, const context& predicting) {
    predict_rows(model, x, top, predicting, [&](const scored_row& row) {
      options.label ? tally.add(only_label(row, *options.label)) : tally.add(row);
    });
  };
  if (const measure* const plain = std::get_if<measure>(&options.measure)) {
    row_tally<> tally(truth, options.conventions);
    fill(tally, run);
    return tally.values()[*plain];
  }
  const label_frequencies frequencies(truth);
  score_tally<> tally(truth, frequencies, options.label ? 1 : model.labels, top);
  fill(tally, reserve_kept(run, x.rows(), std::min(top, truth.cols()), truth));
  return access::make<figures>(measure_values(), tally.values())[options.measure];
}

MULTILABEL_ENGINE importance_report shuffle_columns(scorer model, const dataset& test,
                                                    const importance_options& options, const context& caller) {
  checked("importance", options);
  checked("measure_options", options.conventions);
  if (test.rows() < 2) fail<invalid_input>("importance: shuffling needs two rows or more, but there are ", test.rows());
  model.bytes = 0;  // it is the caller's
  const context run = without_repeated_warnings(with_pool(caller));
  random_stream random(options.seed);
  const dataset sample = test.select_rows(random_sample(test.rows(), options.rows, random));
  const feature_view& x = sample.features();
  const label_view truth =
      options.label ? sample.labels().select_labels({&*options.label, 1}) : with_all_labels(sample.labels());
  importance_report report{.unshuffled = figure_for(model, x, truth, options, without_progress(run)), .rows = x.rows()};
  if (std::isnan(report.unshuffled)) {
    fail<invalid_input>("importance: ", figure_name(options.measure), " is undefined on these ", x.rows(),
                        " rows; use another measure, or rows with and without ",
                        options.label ? "the label" : "labels");
  }
  // All columns have the same shuffles, so that chance tells less between them.
  const context shuffling = reserve(run, area(options.repeats, x.rows() * 8), "the shuffles", "use fewer repeats");
  std::vector<std::vector<Index>> orders(options.repeats);
  for (std::vector<Index>& order : orders) order = random_permutation(x.rows(), random);
  const std::vector<input_column> columns = input_columns(x.schema());
  report.columns.resize(columns.size());
  const double sign = is_loss(options.measure) ? 1 : -1;
  const loop jobs{.count = std::ssize(columns), .stage = "shuffling", .kind = step_kind::job};
  parallel_for(shuffling, jobs, [&](Index c, const worker& self) {
    const shuffled_column<> column(x, columns[c].first, columns[c].features);
    std::vector<double> losses(options.repeats);
    running_mean mean;
    for (int r = 0; r < options.repeats; ++r) {
      if (!column.is_constant()) {
        losses[r] =
            sign * figure_for(model, column.in_order(orders[r]), truth, options, self.run) - sign * report.unshuffled;
      }
      mean.add(losses[r]);
    }
    double squares = 0;
    for (const double loss : losses) squares += (loss - mean.value()) * (loss - mean.value());
    report.columns[c] = {columns[c].name, mean.value(), std::sqrt(ratio(squares, options.repeats - 1))};
  });
  std::vector<double> means;
  means.reserve(columns.size());
  for (const column_importance& each : report.columns)
    means.push_back(std::isnan(each.mean) ? unlisted_score : each.mean);
  report.columns = select_values(report.columns, by_decreasing(means));
  return report;
}

}  // namespace multilabel::detail
