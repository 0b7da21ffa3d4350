#pragma once

#include <multilabel/core/concepts.hpp>
#include <multilabel/core/dataset.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/validation/scorer.hpp>
#include <multilabel/metrics.hpp>
#include <multilabel/validation/folds.hpp>
#include <multilabel/validation/stratified_folds.hpp>
#include <multilabel/validation/validation_report.hpp>

namespace multilabel {
namespace detail {

MULTILABEL_ENGINE validation_report validate_on_folds(scorer_fitter fit, const dataset& data, const folds& splits,
                                                      const context& run, const measure_options& options);
MULTILABEL_ENGINE validation_report validate_on_test_set(scorer_fitter fit, const dataset& training,
                                                         const dataset& test, const context& run,
                                                         const measure_options& options);

}  // namespace detail

/// Fits `learner` to the training rows of each fold and measures it on the test rows. The folds share the threads of
/// `run`, and a warning that several of them give is passed on once.
template <multilabel_learner Learner>
validation_report cross_validate(const Learner& learner, const dataset& data, const folds& splits,
                                 const context& run = {}, const measure_options& options = {}) {
  return detail::validate_on_folds(detail::fitting(learner), data, splits, run, options);
}

/// The same for features and labels that stand apart.
template <multilabel_learner Learner>
validation_report cross_validate(const Learner& learner, const feature_view& x, const label_view& y,
                                 const folds& splits, const context& run = {}, const measure_options& options = {}) {
  return cross_validate(learner, dataset{x, y}, splits, run, options);
}

/// Fits `learner` to one data set and measures it on another with the same labels: a report of one fold.
/// A true label that the training rows lack counts as missed.
template <multilabel_learner Learner>
validation_report train_and_test(const Learner& learner, const dataset& training, const dataset& test,
                                 const context& run = {}, const measure_options& options = {}) {
  return detail::validate_on_test_set(detail::fitting(learner), training, test, run, options);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/validation/cross_validate_engine.hpp>
#endif
