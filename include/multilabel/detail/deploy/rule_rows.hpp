#pragma once

#include <algorithm>
#include <vector>

#include <multilabel/detail/deploy/row_model.hpp>
#include <multilabel/detail/kernels/sigmoid.hpp>
#include <multilabel/detail/rules/fitted_mmac.hpp>
#include <multilabel/detail/rules/fitted_rule_ensemble.hpp>
#include <multilabel/detail/rules/ml_cba_decision.hpp>

/// The rule models on one row.
namespace multilabel::detail {

/// Finds the rules that the row in a view matches.
template <class = void>
class match_finder {
 public:
  match_finder(const rule_matcher<>& matcher, feature_view x)
      : matcher_(&matcher), x_(std::move(x)), reader_(x_), cells_(matcher.features()), matches_(matcher.rules()) {}

  rule_matches operator()() {
    matcher_->match_row(reader_, background(x_), cells_, matches_);
    return matches_;
  }

 private:
  const rule_matcher<>* matcher_;
  feature_view x_;
  row_reader reader_;
  std::vector<double> cells_;
  bit_set matches_;
};

template <class = void>
class mmac_row final : public row_model {
 public:
  mmac_row(const fitted_mmac& fitted, const feature_view& x, Index labels)
      : fitted_(&fitted), find_matches_(fitted.matcher, x), labels_(labels) {}

  void predict(double* scores, int* labels) override {
    const rule_data& rule = fitted_->rules[first_match(find_matches_(), 0)];
    std::fill_n(scores, labels_, 0.0);
    for (std::size_t l = 0; l < rule.labels.size(); ++l) scores[rule.labels[l]] = rule.weights[l];
    mark_set(rule.labels, labels_, labels);
  }

 private:
  const fitted_mmac* fitted_;
  match_finder<> find_matches_;
  Index labels_;
};

template <class = void>
class ml_cba_row final : public row_model {
 public:
  ml_cba_row(const fitted_ml_cba& fitted, const feature_view& x)
      : find_matches_(fitted.matcher, x), decision_(fitted.parts) {}

  void predict(double* scores, int* labels) override {
    decision_.decide(find_matches_(), 0);
    std::copy(decision_.scores().begin(), decision_.scores().end(), scores);
    mark_set(decision_.labels(), std::ssize(decision_.scores()), labels);
  }

 private:
  match_finder<> find_matches_;
  ml_cba_decision<> decision_;
};

template <class = void>
class rule_ensemble_row final : public row_model {
 public:
  rule_ensemble_row(const fitted_rule_ensemble& fitted, const feature_view& x, Index labels, simd level)
      : fitted_(&fitted), find_matches_(fitted.matcher, x), labels_(labels), level_(level), scratch_(3 * labels + 2) {}

  void predict(double* scores, int* labels) override {
    const rule_matches matches = find_matches_();
    std::fill_n(scores, labels_, 0.0);
    for (std::size_t r = 0; r < matches.size(); ++r) {
      if (matches[r] == 0) continue;
      const rule_data& rule = fitted_->rules[r];
      for (std::size_t l = 0; l < rule.labels.size(); ++l) scores[rule.labels[l]] += rule.weights[l];
    }
    if (fitted_->decoder) {
      mark_set(fitted_->decoder->best_labels([&](Index j) { return scores[j]; }, scratch_), labels_, labels);
    } else {
      for (Index j = 0; j < labels_; ++j) labels[j] = scores[j] >= 0 ? 1 : 0;
    }
    sigmoid(scores, labels_, scores, level_);
  }

 private:
  const fitted_rule_ensemble* fitted_;
  match_finder<> find_matches_;
  Index labels_;
  simd level_;
  std::vector<double> scratch_;
};

}  // namespace multilabel::detail
