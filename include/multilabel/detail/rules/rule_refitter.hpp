#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include <multilabel/detail/rules/merged_rules.hpp>
#include <multilabel/detail/rules/rule_booster.hpp>

namespace multilabel::detail {

/// Makes the most of a few rules, which cannot afford small steps. Each rule's weights are solved for at once, and in
/// the end all weights together, under the logistic loss + λ/2 × their squares.
///
/// Without small steps, only the penalty keeps a rule from fitting noise. So it follows the noise that is left, the
/// mean of p (1 - p): on hard data it is large and rules are broad, and on clean data a few rows can decide a rare
/// label.
template <class = void>
class rule_refitter {
 public:
  static double bytes(Index rows, Index rules) { return area(rules + 1, sizeof(bit_word) * words_for(rows)); }

  /// Borrows `booster`, which has grown no rule yet, and `run`. `penalty` is the option.
  rule_refitter(rule_booster<>& booster, const label_view& y, double penalty, const context& run)
      : booster_(booster), state_(booster.state()), run_(run), rows_(y.rows()), labels_(y.cols()), penalty_(penalty) {
    const label_totals totals(y);
    known_cells_ = std::accumulate(totals.known.begin(), totals.known.end(), 0.0);
    covers_.push_back(full_set(rows_));
  }

  /// The next rule, or none if no condition has a gain.
  std::optional<rule_data> next() {
    constexpr int newton_steps = 4;
    const double search_penalty = penalty_ * std::max(least_noise, noise()) / usual_noise;
    lambda_ = search_penalty / 2;  // the choice among many rules needs more restraint than the weights of one
    booster_.set_penalty(search_penalty);
    std::optional<rule_data> data = booster_.next();
    if (!data) return data;
    const std::vector<int> rows = members(covers_.emplace_back(booster_.cover()));
    for (std::size_t k = 0; k < data->labels.size(); ++k) {
      for (int step = 0; step < newton_steps; ++step) improve(*data, k, rows, 0, lambda_);
    }
    booster_.resume();
    return data;
  }

  /// Coordinate descent on all weights. `rules` are the baseline and the results of `next`.
  void refit(std::vector<rule_data>& rules) {
    constexpr int sweeps = 10;  // the weights start near their best
    for (int sweep = 0; sweep < sweeps && rules.size() > 1; ++sweep) {
      for (std::size_t r = 0; r < rules.size(); ++r) {
        check_stop(run_);
        const std::vector<int> rows = members(covers_[r]);
        for (std::size_t k = 0; k < rules[r].labels.size(); ++k) {
          // The baseline is only held near the priors, which keeps it finite for a constant label.
          improve(rules[r], k, rows, r == 0 ? state_.priors()[k] : 0, r == 0 ? 1 : lambda_);
        }
      }
    }
  }

 private:
  /// At this noise the search's penalty is the option's.
  static constexpr double usual_noise = 0.01;
  /// Keeps the weights finite where the rules make no error.
  static constexpr double least_noise = 5e-4;

  static std::vector<int> members(const bit_set& set) {
    std::vector<int> rows;
    for_each_bit(set, [&](Index i) { rows.push_back(static_cast<int>(i)); });
    return rows;
  }

  [[nodiscard]] double noise() const {
    constexpr Index lanes = gradient_tile::lanes;
    double sum = 0;
    for (Index first = 0; first < labels_; first += lanes) {
      gradient_tile all;
      for (Index i = 0; i < rows_; ++i) all += state_.at(first / lanes, i);
      for (Index lane = 0; lane < std::min(lanes, labels_ - first); ++lane) sum += all.h[lane];
    }
    return sum / state_.unit() / known_cells_;
  }

  /// A Newton step on weight `k` of a rule with these `rows`, under the penalty lambda/2 × (weight - centre)².
  void improve(rule_data& data, std::size_t k, std::span<const int> rows, double centre, double lambda) {
    constexpr Index lanes = gradient_tile::lanes;
    constexpr double largest_step = 2;  // beyond it, Newton's method on this loss can overshoot for ever
    const Index label = data.labels[k];
    gradient_tile sum;
    for (const int i : rows) sum += state_.at(label / lanes, i);
    const double slope = sum.g[label % lanes] / state_.unit() - lambda * (data.weights[k] - centre);
    const double step =
        std::clamp(slope / (sum.h[label % lanes] / state_.unit() + lambda), -largest_step, largest_step);
    add_to_weight(data, k, step);
    const loop shape{.count = std::ssize(rows), .work = 30.0 * static_cast<double>(rows.size())};
    parallel_ranges(run_, shape, 2048, [&](Index begin, Index end, const worker& /*self*/) {
      state_.shift(label, step, rows.subspan(begin, end - begin));
    });
  }

  rule_booster<>& booster_;
  residuals<>& state_;
  const context& run_;
  Index rows_;
  Index labels_;
  double penalty_;
  double known_cells_ = 0;  // by their rows' weights
  double lambda_ = 0;
  std::vector<bit_set> covers_;  // the rows of each rule
};

}  // namespace multilabel::detail
