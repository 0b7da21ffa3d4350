#pragma once

#include <vector>

#include <multilabel/core/index.hpp>

namespace multilabel {

/// What was predicted for one row, in memory that need not grow with the number of labels.
struct scored_row {
  /// Its place among the rows whose labels are the truth.
  Index row = 0;
  /// The fold that tested it.
  Index fold = 0;
  /// All labels, or some. The others rank below them, and have the probability 0.
  std::vector<int> labels = {};
  /// The score of each of `labels`. Where the top of a ranking is cut, a tie goes to the earlier one.
  std::vector<double> scores = {};
  /// The predicted label set, in increasing order.
  std::vector<int> predicted = {};
};

}  // namespace multilabel
