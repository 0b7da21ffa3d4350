#pragma once

#include <vector>

#include <Eigen/Core>

#include <multilabel/detail/base/build_settings.hpp>

namespace multilabel {

/// Several linear functions of the same inputs: function k is weights.col(k) · inputs + intercepts[k].
struct linear_weights {
  /// A row for each input and a column for each function.
  Eigen::MatrixXd weights = {};
  /// One for each function.
  std::vector<double> intercepts = {};
};

}  // namespace multilabel
