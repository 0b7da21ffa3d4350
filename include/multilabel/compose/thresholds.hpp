#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/files/byte_source.hpp>
#include <multilabel/detail/models/model_base.hpp>

namespace multilabel {

/// For each label the least score at which it is predicted, or nothing to leave that to the model.
using label_thresholds = std::vector<std::optional<double>>;

/// A fitted model under other thresholds, with its scores unchanged. It is not saved: `decided` makes one that is.
template <multilabel_model Model>
  requires detail::has_schemas<Model>
class thresholded_model : public detail::model_base {
 public:
  /// Throws `invalid_option` unless `thresholds` has an entry for each label, and none is NaN.
  thresholded_model(Model model, label_thresholds thresholds)
      : model_base({model.feature_schema(), model.label_schema()}),
        base_(std::move(model)),
        thresholds_(std::move(thresholds)) {
    if (std::ssize(thresholds_) != label_count()) {
      detail::fail<invalid_option>("there are ", thresholds_.size(), " thresholds for ", label_count(), " labels");
    }
    for (const std::optional<double>& threshold : thresholds_) {
      if (threshold && std::isnan(*threshold)) detail::fail<invalid_option>("a threshold is NaN; it must be a number");
    }
  }

  /// One threshold for all labels.
  thresholded_model(const Model& model, double threshold)
      : thresholded_model(model, label_thresholds(model.label_schema().size(), threshold)) {}

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    prediction result = detail::checked_prediction(base_, x, label_count(), run);
    for (Index j = 0; j < label_count(); ++j) {
      if (!thresholds_[j]) continue;
      for (Index i = 0; i < x.rows(); ++i) result.labels(i, j) = result.scores(i, j) >= *thresholds_[j] ? 1 : 0;
    }
    return result;
  }

 private:
  Model base_;
  label_thresholds thresholds_;
};

namespace detail {

MULTILABEL_ENGINE label_thresholds read_threshold_file(const byte_source& source, const schema& labels,
                                                       const context& run);

}  // namespace detail

/// The thresholds of some of `labels`, from a path or a stream with the CSV columns `label` and `threshold`. The word
/// `never` is a threshold that no score reaches. Throws `file_error` for any other content, and for an unknown label.
template <detail::readable Source>
label_thresholds read_thresholds(Source&& source, const schema& labels, const context& run = {}) {
  return detail::read_threshold_file(detail::byte_source(source), labels, run);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/composing/thresholds_engine.hpp>
#endif
