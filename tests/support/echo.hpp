#pragma once

#include <multilabel/core/concepts.hpp>

namespace multilabel::testing {

/// A learner that is its own model: its scores are the first features, one for each label.
struct echo_scores {
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  Index labels = 0;

  [[nodiscard]] static echo_scores fit(const feature_view& /*x*/, const label_view& y, const context& /*run*/) {
    return {y.cols()};
  }
  [[nodiscard]] prediction predict(const feature_view& x, const context& /*run*/ = {}) const {
    return detail::thresholded(x.to_dense().leftCols(labels));
  }
};

}  // namespace multilabel::testing
