#pragma once

#include <algorithm>
#include <vector>

#include <Eigen/Core>

#include <multilabel/core/index.hpp>

namespace multilabel::detail {

/// The weights w, none negative and with the sum 1, that minimise wᵀ E w for the positive semidefinite `products` E.
///
/// It starts from equal weights. Each step moves weight from the member with the steepest slope that has some to the
/// one with the least slope, as far as the error falls. At the minimum those slopes are equal.
template <class = void>
std::vector<double> least_error_weights(const Eigen::MatrixXd& products) {
  constexpr int most_steps = 100'000;  // only members that are nearly equal need many, and their weights matter little
  constexpr double tolerance = 1e-12;  // of the slopes, relative to the errors
  const Index count = products.rows();
  std::vector<double> weights(count, 1 / static_cast<double>(count));
  std::vector<double> slopes(count);
  for (int step = 0; step < most_steps; ++step) {
    Index from = -1;
    Index to = 0;
    for (Index a = 0; a < count; ++a) {
      slopes[a] = 0;
      for (Index b = 0; b < count; ++b) slopes[a] += products(b, a) * weights[b];
      if (weights[a] > 0 && (from < 0 || slopes[a] > slopes[from])) from = a;
      if (slopes[a] < slopes[to]) to = a;
    }
    const double gap = slopes[from] - slopes[to];
    if (gap <= tolerance * products(from, from)) break;
    const double curvature = products(from, from) + products(to, to) - 2 * products(from, to);
    const double moved = gap >= curvature * weights[from] ? weights[from] : gap / curvature;
    weights[from] -= moved;
    weights[to] = std::min(1.0, weights[to] + moved);
  }
  return weights;
}

}  // namespace multilabel::detail
