#pragma once

#include <Eigen/Core>

#include <multilabel/core/index.hpp>

#include "side_by_side.hpp"

/// What the deployment benchmark shares with its peer, which is built with the headers of release 1.0.
namespace multilabel::benchmarks {

using rows_in_order = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The processor seconds that `predict(i)` takes for one of that many rows.
template <std::invocable<Index> Predict>
double seconds_per_row(Index rows, const Predict& predict) {
  const auto each_row = [&] {
    for (Index i = 0; i < rows; ++i) predict(i);
  };
  return cpu_seconds(each_row) / static_cast<double>(rows);
}

}  // namespace multilabel::benchmarks
