#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <multilabel/detail/decide/label_set_table.hpp>
#include <multilabel/detail/deploy/row_model.hpp>
#include <multilabel/detail/kernels/linear_map.hpp>
#include <multilabel/detail/links/linear_links.hpp>
#include <multilabel/detail/links/link_wiring.hpp>

/// Links and softmax regressions on one row.
namespace multilabel::detail {

/// The links of any learner.
template <class = void>
class replayed_row final : public row_model {
 public:
  replayed_row(const link_wiring& wiring, feature_view x, const context& run)
      : wiring_(&wiring), x_(std::move(x)), run_(&run), replay_(wiring, x_, run) {}

  void predict(double* scores, int* labels) override {
    const double* const state = replay_(0, 1, *run_);
    for (Index j = 0; const Index link : wiring_->outputs) scores[j++] = state[link];
    mark_likely(scores, std::ssize(wiring_->outputs), labels);
  }

 private:
  const link_wiring* wiring_;
  feature_view x_;
  const context* run_;
  link_replay replay_;
};

/// Logistic links. Where they pass on decisions, none waits for the sigmoid of another.
template <std::floating_point Scalar>
class linear_row final : public row_model {
 public:
  linear_row(const link_wiring& wiring, const linear_links<Scalar>& links, feature_view x, simd level)
      : wiring_(&wiring),
        links_(&links),
        x_(std::move(x)),
        level_(level),
        feature_sums_(links.table(), links.table().starting_sums(links.intercepts(), background(x_)), x_, level),
        margins_(links.size()),
        state_(links.size()) {}

  void predict(double* scores, int* labels) override {
    const double* const sums = feature_sums_(0);
    const std::vector<Index>& waves = wiring_->waves;
    for (std::size_t wave = 0; wave + 1 < waves.size(); ++wave) {
      const Index first = waves[wave];
      for (Index k = first; k < waves[wave + 1]; ++k) {
        double margin = sums[k];
        const Scalar* weight = links_->extra_weights(k).data();
        for (const Index input : wiring_->inputs[k]) margin += double{*weight++} * state_[input];
        margins_[k] = margin;
        if (wiring_->feeds_decisions) state_[k] = decision_of(margin);
      }
      if (!wiring_->feeds_decisions) sigmoid(&margins_[first], waves[wave + 1] - first, &state_[first], level_);
    }
    if (wiring_->feeds_decisions) sigmoid(margins_.data(), std::ssize(margins_), state_.data(), level_);
    for (Index j = 0; const Index link : wiring_->outputs) scores[j++] = state_[link];
    mark_likely(scores, std::ssize(wiring_->outputs), labels);
  }

 private:
  /// Whether the probability is 0.5 or more, which rounding makes it for the least margins below 0 too.
  [[nodiscard]] double decision_of(double margin) const {
    if (std::abs(margin) > 1e-12) return 0.5 + std::copysign(0.5, margin);
    double probability = 0;
    sigmoid(&margin, 1, &probability, level_);
    return probability >= 0.5 ? 1 : 0;
  }

  const link_wiring* wiring_;
  const linear_links<Scalar>* links_;
  feature_view x_;
  simd level_;
  row_scorer<Scalar> feature_sums_;
  std::vector<double> margins_;
  std::vector<double> state_;
};

/// Label sets as the classes of a softmax regression.
template <class = void>
class powerset_row final : public row_model {
 public:
  powerset_row(const label_set_table& sets, const linear_map<float>& softmax, feature_view x, simd level)
      : sets_(&sets),
        x_(std::move(x)),
        level_(level),
        margins_(table_of(softmax), table_of(softmax).starting_sums(softmax.intercepts(), background(x_)), x_, level),
        odds_(table_of(softmax).width()) {}

  void predict(double* scores, int* labels) override {
    const double* const margins = margins_(0);
    const Index count = sets_->size();
    double top = margins[0];
    Index best = 0;
    double sum = 0;
    for (Index s = 0; s < count; ++s) {
      best += static_cast<Index>(margins[s] > top) * (s - best);  // no branch to mispredict
      top = std::max(top, margins[s]);
      sum += margins[s];
    }
    if (!std::isfinite(sum)) fail<invalid_input>("features: the row has values too large to score");
    level_.run<double>([=, width = std::ssize(odds_), odds = odds_.data()]<class Pack>(Pack) {
      const auto bound = broadcast<Pack>(700.0);
      for (Index s = 0; s < width; s += Pack::size)
        store(odds + s, clamped_exp(load_as<Pack>(margins + s) - top, bound));
    });
    const Index label_count = sets_->label_count();
    std::fill_n(scores, label_count, 0.0);
    double total = 0;
    for (Index s = 0; s < count; ++s) {
      total += odds_[s];
      for (const int j : sets_->labels(s)) scores[j] += odds_[s];
    }
    for (Index j = 0; j < label_count; ++j) scores[j] /= total;
    mark_set(sets_->labels(best), label_count, labels);
  }

 private:
  static const weight_table<float>& table_of(const linear_map<float>& map) { return std::get<0>(map.fields()); }

  const label_set_table* sets_;
  feature_view x_;
  simd level_;
  row_scorer<float> margins_;
  std::vector<double> odds_;
};

}  // namespace multilabel::detail
