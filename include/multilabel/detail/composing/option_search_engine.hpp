#pragma once

#include <span>
#include <vector>

#include <multilabel/compose/option_search.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/measures/row_tally.hpp>
#include <multilabel/detail/tuning/inner_folds.hpp>
#include <multilabel/detail/tuning/mean_rank.hpp>
#include <multilabel/detail/validation/batched_scores.hpp>
#include <multilabel/detail/views/view_bytes.hpp>

namespace multilabel::detail {

MULTILABEL_ENGINE Index best_candidate(const option_search_options& options, Index count, candidate_fitter fit,
                                       const feature_view& x, const label_view& y, const context& run) {
  if (count == 1 || x.rows() < 2) return 0;
  const folds splits = inner_folds(x, y, options.folds, options.seed, run);
  std::vector<measure_values> values(splits.size() * count);
  const loop jobs{.count = std::ssize(values),
                  .work = fitting_work(x, y, std::ssize(values)),
                  .stage = "searching",
                  .step_bytes = selection_bytes(y),
                  .kind = step_kind::job};
  parallel_for(run, jobs, [&](Index job, const worker& self) {
    const Index fold = job / count;
    const std::vector<Index> training = splits.training_rows(fold);
    const std::vector<Index> tested = splits.test_rows(fold);
    const scorer model = fit(job % count, {x.select_rows(training), y.select_rows(training)}, self.run);
    row_tally<> tally(y.select_rows(tested), {});
    predict_rows(model, x.select_rows(tested), usual_top_scores(x.rows(), y.cols()), self.run,
                 [&](const scored_row& row) { tally.add(row); });
    values[job] = tally.values();
  });
  candidate_ranking ranking(count,
                            options.measures.empty() ? std::span<const measure>(paper_measures) : options.measures);
  for (Index job = 0; job < jobs.count; ++job) ranking.add(job % count, values[job]);
  return ranking.best();
}

}  // namespace multilabel::detail
