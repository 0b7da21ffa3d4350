#pragma once

#include <vector>

#include <multilabel/core/index.hpp>

namespace multilabel::detail {

/// What a model of trees tells of itself.
struct tree_summary {
  Index trees = 0;
  Index rounds = 0;
  std::vector<double> importances = {};
};

}  // namespace multilabel::detail
