#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include <multilabel/core/label_frequencies.hpp>
#include <multilabel/metrics/score_measure.hpp>

namespace multilabel::detail {

/// How much a hit on label `j` counts, since a rare label is more often left off where it applies (Jain, Prabhu and
/// Varma, 2016): 1 + (ln n - 1) (B + 1)^A (n_j + B)^-A, with their A = 0.55 and B = 1.5.
inline double inverse_propensity(const label_frequencies& training, Index j) {
  constexpr double a = 0.55;
  constexpr double b = 1.5;
  // Below e rows the formula would favour the common labels.
  const double spread = std::max(0.0, std::log(training.rows()) - 1);
  return 1 + spread * std::pow((b + 1) / (training.share(j) * training.rows() + b), a);
}

/// The four measures of the first `k` labels of each row's ranking.
template <class = void>
class top_k_tally {
 public:
  top_k_tally(Index k, const label_frequencies& training) : k_(k), training_(&training) {}

  /// `relevant` increases, and `ranking` has the best label first. A row without true labels is left out.
  void add_row(std::span<const int> relevant, std::span<const int> ranking, double weight) {
    if (relevant.empty()) return;
    const auto discount = [](Index place) { return 1 / std::log2(static_cast<double>(place + 2)); };
    double hits = 0;
    double discounted = 0;
    for (Index place = 0; place < std::min(k_, std::ssize(ranking)); ++place) {
      if (!std::binary_search(relevant.begin(), relevant.end(), ranking[place])) continue;
      ++hits;
      discounted += discount(place);
      gain_ += weight * inverse_propensity(*training_, ranking[place]);
    }
    gains_.clear();
    for (const int j : relevant) gains_.push_back(inverse_propensity(*training_, j));
    std::sort(gains_.begin(), gains_.end(), std::greater{});
    double best_discounted = 0;
    for (Index place = 0; place < std::min(k_, std::ssize(relevant)); ++place) {
      best_discounted += discount(place);
      best_gain_ += weight * gains_[place];
    }
    precision_.add(hits / static_cast<double>(k_), weight);
    recall_.add(hits / static_cast<double>(relevant.size()), weight);
    ndcg_.add(discounted / best_discounted, weight);
  }

  [[nodiscard]] double precision() const { return precision_.value(); }
  [[nodiscard]] double recall() const { return recall_.value(); }
  [[nodiscard]] double ndcg() const { return ndcg_.value(); }
  [[nodiscard]] double psp() const { return ratio(gain_, best_gain_); }

 private:
  Index k_;
  const label_frequencies* training_;
  running_mean precision_;
  running_mean recall_;
  running_mean ndcg_;
  double gain_ = 0;
  double best_gain_ = 0;
  std::vector<double> gains_;
};

}  // namespace multilabel::detail
