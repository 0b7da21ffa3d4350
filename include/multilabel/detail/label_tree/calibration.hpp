#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include <multilabel/core/context.hpp>
#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/views/float_rows.hpp>

/// A tree's scores rank well, but are no probabilities. One logistic regression for all labels makes them so.
namespace multilabel::detail {

/// What the regression reads of a candidate, which is one of a row's best labels:
///
///     0     the constant 1
///     1, 2  z, the logit of its score, and max(z, 0)
///     3, 4  the row's best z, and the logarithm of the sum of the row's scores
///     5     the logarithm of its rank
///     6     the logarithm of 1 + the label's training rows
///     7, 8  how much of the label's name the row covers, and whether that is all
using candidate_facts = std::array<double, 9>;

/// The weights where held-out rows tell nothing: the probability is a half where a lone node's margin is 0.
inline constexpr candidate_facts uncalibrated{-1.5, 1};

/// The share of the squared length of `name` that lies on columns of `row`, which are increasing.
inline double name_cover(std::span<const float_cell> name, std::span<const float_cell> row) {
  double covered = 0;
  auto at = row.begin();
  for (const float_cell& cell : name) {
    at = std::partition_point(at, row.end(), [&](const float_cell& own) { return own.column < cell.column; });
    if (at != row.end() && at->column == cell.column) covered += double{cell.value} * cell.value;
  }
  return name.empty() ? 0 : covered / squared_length(name);
}

/// Sets `found` to the evidence for each of a row's `candidates`, which are in order. `names` may have no rows.
template <class = void>
void gather_evidence(std::span<const scored_label> candidates, std::span<const float_cell> row,
                     std::span<const double> label_rows, const float_rows& names, std::vector<candidate_facts>& found) {
  const auto logit = [](double score) { return std::clamp(std::log(score / (1 - score)), -12.0, 12.0); };
  double sum = 1e-300;
  for (const scored_label& each : candidates) sum += each.score;
  const double best = logit(candidates.front().score);
  const double log_sum = std::log(sum);
  found.clear();
  for (const auto& [label, score] : candidates) {
    const double z = logit(score);
    const double covered = names.rows() > 0 ? name_cover(names[label], row) : 0;
    found.push_back({1, z, std::max(z, 0.0), best, log_sum, std::log(static_cast<double>(found.size() + 1)),
                     std::log(1 + label_rows[label]), covered, covered > 0.99 ? 1.0 : 0.0});
  }
}

inline double weighted_sum(const candidate_facts& weights, const candidate_facts& inputs) {
  double sum = 0;
  for (std::size_t k = 0; k < inputs.size(); ++k) sum += weights[k] * inputs[k];
  return sum;
}

/// The probability of a candidate.
inline double calibrated(const candidate_facts& weights, const candidate_facts& inputs) {
  const double odds = weighted_sum(weights, inputs);
  return std::isnan(odds) ? 0 : 1 / (1 + std::exp(-odds));
}

/// A candidate of a held-out row.
struct judged_candidate {
  candidate_facts inputs;
  /// That of its row, with a minus if the row lacks the label.
  double weight;
};

/// Whether the relevant `cases` have higher scores than luck would give them: whether the sum of their z lies more than
/// two standard deviations above that of a random choice of as many.
inline bool beats_chance(std::span<const judged_candidate> cases) {
  double all = 0;
  double relevant = 0;
  double sum = 0;
  for (const auto& [inputs, weight] : cases) {
    all += std::abs(weight);
    relevant += std::max(0.0, weight);
    sum += std::abs(weight) * inputs[1];
  }
  if (relevant == 0 || relevant == all) return false;
  double excess = 0;
  double squares = 0;
  for (const auto& [inputs, weight] : cases) {
    const double deviation = inputs[1] - sum / all;
    excess += std::max(0.0, weight) * deviation;
    squares += std::abs(weight) * deviation * deviation;
  }
  const double share = relevant / all;
  return excess > 2 * std::sqrt(squares * share * (1 - share));
}

/// Minimises |w - uncalibrated|²/2 plus the weighted log loss, by Newton's steps, which are halved until they gain.
template <class = void>
class calibration_fit {
 public:
  static candidate_facts of(std::span<const judged_candidate> cases, const context& run) {
    constexpr int most_steps = 50;
    calibration_fit here(cases, uncalibrated);
    for (int step = 0; step < most_steps; ++step) {
      const candidate_facts direction = here.newton_direction();
      const double gain = weighted_sum(direction, here.gradient_);  // twice what is left to gain, near the optimum
      if (!(gain > 1e-4)) break;
      for (double length = 1;; length /= 2) {
        check_stop(run);
        if (length < 1e-6) return here.weights_;
        candidate_facts weights = here.weights_;
        for (std::size_t k = 0; k < size; ++k) weights[k] -= length * direction[k];
        const calibration_fit next(cases, weights);
        if (!(next.loss_ < here.loss_)) continue;
        here = next;
        break;
      }
    }
    return here.weights_;
  }

 private:
  static constexpr std::size_t size = std::tuple_size_v<candidate_facts>;

  calibration_fit(std::span<const judged_candidate> cases, const candidate_facts& weights) : weights_(weights) {
    for (std::size_t k = 0; k < size; ++k) {
      gradient_[k] = weights[k] - uncalibrated[k];
      loss_ += gradient_[k] * gradient_[k] / 2;
      curvature_[k][k] = 1;
    }
    for (const auto& [inputs, weight] : cases) {
      const double margin = weight > 0 ? weighted_sum(weights, inputs) : -weighted_sum(weights, inputs);
      const double small = std::exp(-std::abs(margin));
      const double miss = (margin > 0 ? small : 1) / (1 + small);
      loss_ += std::abs(weight) * (std::log(1 + small) + std::max(0.0, -margin));
      for (std::size_t j = 0; j < size; ++j) {
        gradient_[j] -= weight * miss * inputs[j];
        const double factor = std::abs(weight) * miss * (1 - miss) * inputs[j];
        for (std::size_t k = j; k < size; ++k) curvature_[j][k] += factor * inputs[k];
      }
    }
  }

  /// Gauss's elimination on the upper triangle, which needs no pivots since the curvature is positive definite.
  [[nodiscard]] candidate_facts newton_direction() const {
    std::array<candidate_facts, size> upper = curvature_;
    candidate_facts direction = gradient_;
    for (std::size_t pivot = 0; pivot < size; ++pivot) {
      for (std::size_t j = pivot + 1; j < size; ++j) {
        const double factor = upper[pivot][j] / upper[pivot][pivot];
        for (std::size_t k = j; k < size; ++k) upper[j][k] -= factor * upper[pivot][k];
        direction[j] -= factor * direction[pivot];
      }
    }
    for (std::size_t j = size; j-- > 0;) {
      for (std::size_t k = j + 1; k < size; ++k) direction[j] -= upper[j][k] * direction[k];
      direction[j] /= upper[j][j];
    }
    return direction;
  }

  candidate_facts weights_;
  double loss_ = 0;
  candidate_facts gradient_{};
  std::array<candidate_facts, size> curvature_{};
};

}  // namespace multilabel::detail
