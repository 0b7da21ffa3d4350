#pragma once

#include <algorithm>
#include <limits>
#include <string_view>
#include <vector>

#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/validation/batched_scores.hpp>
#include <multilabel/detail/views/held_together.hpp>
#include <multilabel/detail/views/view_bytes.hpp>
#include <multilabel/validation/folds.hpp>

/// What `cross_validate` and `assess` share: the loop over the folds.
namespace multilabel::detail {

/// Warns if folds that were made elsewhere go against the groups or the times of the rows.
template <class = void>
void review_folds(const label_view& y, const folds& splits, const context& run) {
  const row_groups groups = groups_by_number(y.groups());
  for (Index k = 0; details_of(y).steer_folds() && k < splits.size(); ++k) {
    std::vector<char> is_tested(groups.size());
    double earliest = std::numeric_limits<double>::infinity();
    for (const Index i : splits.test_rows(k)) {
      if (!y.groups().empty()) is_tested[groups.group_of(i)] = 1;
      if (!y.times().empty()) earliest = std::min(earliest, y.times()[i]);
    }
    for (const Index i : splits.training_rows(k)) {
      const bool splits_group = !y.groups().empty() && is_tested[groups.group_of(i)] != 0;
      if (!splits_group && (y.times().empty() || y.times()[i] < earliest)) continue;
      warn(run, "the given folds train on rows ",
           splits_group ? "of a group that they test" : "as late as those they test", ", so the measures may flatter");
      return;
    }
  }
}

/// Calls `job(fold, training, test, run)` for each fold, several at a time.
template <class = void>
void for_each_fold(std::string_view caller, const dataset& data, const folds& splits, const context& run,
                   function_ref<void(Index, const dataset&, const dataset&, const context&)> job) {
  if (splits.rows() != data.rows()) {
    fail<invalid_input>(caller, ": the folds split ", splits.rows(), " rows but the data have ", data.rows());
  }
  review_folds(data.labels(), splits, run);
  parallel_for(without_repeated_warnings(run),
               {.count = splits.size(),
                .work = fitting_work(data.features(), data.labels(), splits.size()),
                .stage = splits.size() > 1 ? "folds" : "",
                .step_bytes = selection_bytes(data.labels()),
                .kind = step_kind::job},
               [&](Index k, const worker& self) {
                 job(k, data.select_rows(splits.training_rows(k)), data.select_rows(splits.test_rows(k)), self.run);
               });
}

/// Refuses, before the time of a fit is spent, if a batch of the predictions for `rows` does not fit. The model may be
/// one that gives only the `top` scores.
inline void require_batch(const context& run, Index rows, Index top) {
  require_prediction(run, std::min(rows, batch_rows(top)), top);
}

}  // namespace multilabel::detail
