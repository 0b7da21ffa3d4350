#pragma once

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/files/byte_source.hpp>
#include <multilabel/io/read_options.hpp>
#include <multilabel/validation/assessment.hpp>

namespace multilabel {

/// How `assess_predictions` takes a file.
struct prediction_file_options {
  /// The least score of a predicted label.
  double threshold = 0.5;
  /// The options with which the truth was read. They tell which further columns of the file are no labels, and their
  /// `unpack` and limits hold for it too.
  read_options truth = {};
};

namespace detail {

MULTILABEL_ENGINE assessment assess_prediction_file(const byte_source& source, const dataset& truth,
                                                    const prediction_file_options& file, const context& run,
                                                    const assessment_options& options);

}  // namespace detail

/// Assesses any tool's predictions, from a path or a stream of CSV that has
///   - a column for each label, with scores or with 0 and 1; or
///   - the column `labels`, which lists a row's labels with `;` between them; or
///   - the columns `label` and `score`, with a line for each of a row's best labels.
/// Labels match by name. Rows match by the id column of `truth`, else by the column `row`, else by position.
/// Throws `file_error` for any other content.
template <detail::readable Source>
assessment assess_predictions(Source&& source, const dataset& truth, const prediction_file_options& file = {},
                              const context& run = {}, const assessment_options& options = {}) {
  return detail::assess_prediction_file(detail::byte_source(source), truth, file, run, options);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/validation/assess_predictions_engine.hpp>
#endif
