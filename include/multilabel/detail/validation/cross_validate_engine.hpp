#pragma once

#include <utility>
#include <vector>

#include <multilabel/detail/measures/row_tally.hpp>
#include <multilabel/detail/validation/fold_jobs.hpp>
#include <multilabel/validation/cross_validate.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE fold_result run_fold(scorer_fitter fit, const dataset& training, const dataset& test, Index top,
                                       const context& run, const measure_options& options) {
  require_batch(run, test.rows(), top);
  const stopwatch clock;
  const scorer model = fit(training, run);
  const double fitting = clock.seconds();
  row_tally<> tally(with_all_labels(test.labels()), options);
  const double predicting =
      predict_rows(model, test.features(), top, run, [&](const scored_row& row) { tally.add(row); });
  return access::make<fold_result>(tally.values(), fitting, predicting);
}

MULTILABEL_ENGINE validation_report validate_on_folds(scorer_fitter fit, const dataset& data, const folds& splits,
                                                      const context& run, const measure_options& options) {
  checked("measure_options", options);
  const Index top = usual_top_scores(data.rows(), data.labels().cols());
  std::vector<fold_result> results(splits.size());
  for_each_fold("cross_validate", data, splits, run,
                [&](Index k, const dataset& training, const dataset& test, const context& share) {
                  results[k] = run_fold(fit, training, test, top, share, options);
                });
  return access::make<validation_report>(std::move(results));
}

MULTILABEL_ENGINE validation_report validate_on_test_set(scorer_fitter fit, const dataset& training,
                                                         const dataset& test, const context& run,
                                                         const measure_options& options) {
  checked("measure_options", options);
  check_same_labels("train_and_test", training.labels().schema(), test.labels());
  const Index top = usual_top_scores(test.rows(), test.labels().cols());
  return access::make<validation_report>(std::vector{run_fold(fit, training, test, top, run, options)});
}

}  // namespace multilabel::detail
