#pragma once

#include <vector>

#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/validation/folds.hpp>

namespace multilabel::detail {

/// A call of `predict_fold`, for an engine.
using fold_predictor = function_ref<prediction(const folds& splits, Index fold, const context& run)>;

/// The prediction for the test rows of a fold, by a model of its training rows.
template <multilabel_learner Learner>
prediction predict_fold(const Learner& learner, const feature_view& x, const label_view& y, const folds& splits,
                        Index fold, const context& run) {
  const std::vector<Index> training = splits.training_rows(fold);
  const auto model = learner.fit(x.select_rows(training), y.select_rows(training), run);
  return checked_prediction(model, x.select_rows(splits.test_rows(fold)), y.cols(), with_model(run, model));
}

}  // namespace multilabel::detail
