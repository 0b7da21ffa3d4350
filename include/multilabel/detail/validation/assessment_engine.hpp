#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include <multilabel/detail/validation/assessed_fold.hpp>
#include <multilabel/detail/validation/fold_jobs.hpp>
#include <multilabel/validation/assessment.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE Index kept_scores(const assessment_options& options, Index rows, Index labels) {
  checked("assess", options);
  checked("measure_options", options.conventions);
  return options.top_scores ? std::min<Index>(*options.top_scores, labels) : usual_top_scores(rows, labels);
}

/// The mean and the sample standard deviation over the folds.
MULTILABEL_ENGINE std::pair<figures, figures> summarised(const std::vector<figures>& folds) {
  std::vector<fold_result> results;
  results.reserve(folds.size());
  for (const figures& fold : folds) results.push_back(access::make<fold_result>(fold.values(), 0.0, 0.0));
  const auto report = access::make<validation_report>(std::move(results));
  score_table means{};
  score_table deviations{};
  for (std::size_t k = 0; k < means.size(); ++k) {
    const auto mean_of = [&](const auto& term) {
      running_mean terms;
      for (const figures& fold : folds) {
        if (const double value = fold[static_cast<score_measure>(k)]; !std::isnan(value)) terms.add(term(value));
      }
      return terms;
    };
    means[k] = mean_of([](double value) { return value; }).value();
    const running_mean squares = mean_of([&](double value) { return (value - means[k]) * (value - means[k]); });
    deviations[k] = std::sqrt(ratio(squares.sum, squares.weight - 1));
  }
  return {access::make<figures>(report.mean(), means), access::make<figures>(report.deviation(), deviations)};
}

MULTILABEL_ENGINE assessed pooled(std::vector<assessed_fold> parts, const label_view& truth, Index scored_labels,
                                  Index top) {
  std::vector<fold_result> results;
  results.reserve(parts.size());
  for (const assessed_fold& part : parts) {
    results.push_back(access::make<fold_result>(part.values.values(), part.fit_seconds, part.predict_seconds));
  }
  assessed all{.truth = truth, .report = access::make<validation_report>(std::move(results))};
  std::vector<figures> baselines;
  std::vector<char> is_present(truth.cols());
  std::vector<char> is_found(truth.cols());
  running_mean unseen;
  for (assessed_fold& part : parts) {
    all.folds.push_back(part.values);
    baselines.push_back(part.baseline);
    all.has_all_scores = all.has_all_scores && part.has_all_scores;
    unseen.sum += part.unseen;
    unseen.weight += part.relevant;
    for (const int j : part.present) is_present[j] = 1;
    for (const int j : part.found) is_found[j] = 1;
    std::move(part.rows.begin(), part.rows.end(), std::back_inserter(all.rows));
  }
  std::sort(all.rows.begin(), all.rows.end(), [](const scored_row& a, const scored_row& b) {
    return std::pair(a.row, a.fold) < std::pair(b.row, b.fold);
  });
  std::tie(all.mean, all.deviation) = summarised(all.folds);
  all.baseline = summarised(baselines).first;
  all.unseen_share = unseen.value();
  all.labels_present = std::count(is_present.begin(), is_present.end(), 1);
  all.labels_never_found = all.labels_present - std::count(is_found.begin(), is_found.end(), 1);
  if (top < scored_labels) all.top_scores = top;
  return all;
}

MULTILABEL_ENGINE assessed one_fold(assessed_fold fold, const label_view& truth, Index scored_labels, Index top) {
  std::vector<assessed_fold> parts;
  parts.push_back(std::move(fold));
  return pooled(std::move(parts), truth, scored_labels, top);
}

MULTILABEL_ENGINE assessed_fold assess_fitted(const scorer& model, const label_frequencies& training,
                                              const dataset& test, Index top, const context& run,
                                              const assessment_options& options) {
  double seconds = 0;
  const fold_assessor<> assessor(with_all_labels(test.labels()), training, model.labels, top, options.conventions);
  const context predicting = reserve_kept(run, test.rows(), top, test.labels());
  assessed_fold fold = assessor.assessed(
      [&](row_visitor visit) { seconds = predict_rows(model, test.features(), top, predicting, visit); },
      options.keep_rows);
  fold.predict_seconds = seconds;
  return fold;
}

MULTILABEL_ENGINE assessed_fold fit_and_assess(scorer_fitter fit, const dataset& training, const dataset& test,
                                               Index top, const context& run, const assessment_options& options) {
  require_batch(reserve_kept(run, test.rows(), top, test.labels()), test.rows(), top);
  const stopwatch clock;
  const scorer model = fit(training, run);
  const double seconds = clock.seconds();
  assessed_fold fold = assess_fitted(model, label_frequencies(training.labels()), test, top, run, options);
  fold.fit_seconds = seconds;
  return fold;
}

/// The context beside the `rows` that the result will keep.
MULTILABEL_ENGINE context beside_result(const context& run, Index rows, Index top, const label_view& y,
                                        const assessment_options& options) {
  return options.keep_rows ? reserve_kept(run, rows, top, y) : run;
}

MULTILABEL_ENGINE assessment assess_on_folds(scorer_fitter fit, const dataset& data, const folds& splits,
                                             const context& run, const assessment_options& options) {
  const label_view& y = data.labels();
  const Index top = kept_scores(options, data.rows(), y.cols());
  Index tested = 0;
  for (Index k = 0; k < splits.size(); ++k) tested += std::ssize(splits.test_rows(k));
  std::vector<assessed_fold> parts(splits.size());
  for_each_fold("assess", data, splits, beside_result(run, tested, top, y, options),
                [&](Index k, const dataset& training, const dataset& test, const context& share) {
                  parts[k] = fit_and_assess(fit, training, test, top, share, options);
                  const std::vector<Index> places = splits.test_rows(k);
                  for (scored_row& row : parts[k].rows) {
                    row.row = places[row.row];
                    row.fold = k;
                  }
                });
  return access::make<assessment>(pooled(std::move(parts), with_all_labels(y), y.cols(), top));
}

MULTILABEL_ENGINE assessment assess_on_test_set(scorer_fitter fit, const dataset& training, const dataset& test,
                                                const context& run, const assessment_options& options) {
  const label_view& y = test.labels();
  check_same_labels("assess", training.labels().schema(), y);
  const Index top = kept_scores(options, y.rows(), y.cols());
  assessed_fold fold = fit_and_assess(fit, training, test, top, beside_result(run, y.rows(), top, y, options), options);
  return access::make<assessment>(one_fold(std::move(fold), with_all_labels(y), y.cols(), top));
}

MULTILABEL_ENGINE void check_frequencies(const assessment_options& options, Index labels) {
  if (!options.training || std::ssize(options.training->shares()) == labels) return;
  fail<invalid_input>("assess: there are frequencies of ", options.training->shares().size(),
                      " labels in training, but the test rows have ", labels);
}

MULTILABEL_ENGINE assessment assess_scorer(const scorer& model, const dataset& test, const context& run,
                                           const assessment_options& options) {
  const label_view& y = test.labels();
  const Index top = kept_scores(options, y.rows(), y.cols());
  check_frequencies(options, y.cols());
  scorer held = model;
  held.bytes = 0;  // it is the caller's
  assessed_fold fold = assess_fitted(held, options.training ? *options.training : label_frequencies(y), test, top,
                                     beside_result(run, y.rows(), top, y, options), options);
  assessed all = one_fold(std::move(fold), with_all_labels(y), y.cols(), top);
  all.knows_training = options.training.has_value();
  return access::make<assessment>(std::move(all));
}

MULTILABEL_ENGINE assessment assess_feed(function_ref<void(function_ref<void(const scored_row&)>)> feed,
                                         const label_view& truth, const label_frequencies& training,
                                         Index scored_labels, const context& run, const assessment_options& options) {
  const Index top = kept_scores(options, truth.rows(), truth.cols());
  static_cast<void>(reserve_kept(beside_result(run, truth.rows(), top, truth, options), truth.rows(), top, truth));
  const fold_assessor<> assessor(truth, training, scored_labels, top, options.conventions);
  assessed all = one_fold(assessor.assessed(feed, options.keep_rows), truth, scored_labels, top);
  all.knows_training = options.training.has_value();
  if (!all.knows_training && !all.has_all_scores) all.unseen_share = undefined;
  return access::make<assessment>(std::move(all));
}

}  // namespace multilabel::detail
