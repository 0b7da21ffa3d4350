#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include <multilabel/detail/rules/fitted_ml_cba.hpp>

namespace multilabel::detail {

/// With associations per rule, a label's share under a rule counts so many further rows that have it at its prior rate.
inline constexpr double ml_cba_prior_rows = 2;

/// Takes one row after another through ML-CBA's prediction (section 3.1 of the paper): the count rules give the number
/// of labels, the first label rule in the order for that number gives the primary label, and its partners complete the
/// set.
template <class = void>
class ml_cba_decision {
 public:
  explicit ml_cba_decision(const ml_cba_parts& parts) : parts_(parts) {
    count_rules_.reserve(parts.count_list.rules.size());
    label_rules_.reserve(parts.label_list.rules.size());
    scores_.reserve(parts.priors.size());
    labels_.reserve(parts.priors.size());
  }

  /// Decides on row `k` of a block; `matches` has the count rules, then the label rules.
  void decide(rule_matches matches, Index k) {
    find_matching(matches.first(parts_.count_list.rules.size()), k, count_rules_);
    const rule_matches label_matches = matches.last(parts_.label_list.rules.size());
    find_matching(label_matches, k, label_rules_);
    const Index count = *parts_.count_list.rules[count_rules_[0]].label_count;
    for (const int r : parts_.orders[count]) {
      if ((label_matches[r] & bit_at(k)) == 0) continue;
      std::iter_swap(label_rules_.begin(), std::find(label_rules_.begin(), label_rules_.end(), r));
      break;
    }
    const int primary = parts_.label_list.rules[label_rules_[0]].labels[0];
    labels_.assign(count > 0 ? 1 : 0, primary);
    scores_.assign(parts_.priors.size(), 0);
    if (parts_.is_per_count) {
      complete_per_count(count, primary);
    } else {
      complete_per_rule(count, primary);
    }
  }

  [[nodiscard]] std::span<const double> scores() const { return scores_; }
  /// The primary label, then its partners.
  [[nodiscard]] std::span<const int> labels() const { return labels_; }

  /// The positions of the rules that match in each list, the deciding one first; else that of the default.
  [[nodiscard]] std::span<const int> count_rules() const { return count_rules_; }
  [[nodiscard]] std::span<const int> label_rules() const { return label_rules_; }
  /// With associations per count, the training rows with the row's count and primary label; null if there are none.
  [[nodiscard]] const association_group* group() const { return group_; }

  /// The count rule and the label rule that decided, then the rules that gave the partners.
  [[nodiscard]] std::vector<rule_data> fired() const {
    std::vector<rule_data> rules = {parts_.count_list.rules[count_rules_[0]]};
    if (labels_.empty()) return rules;
    rules.push_back(parts_.label_list.rules[label_rules_[0]]);
    if (parts_.is_per_count) {
      if (group_ != nullptr) group_->append_rules(rules, rules[0].rows);
      return rules;
    }
    for (const int r : std::span(label_rules_).subspan(1)) rules.push_back(parts_.label_list.rules[r]);
    for (const int r : std::span(count_rules_).subspan(1)) rules.push_back(parts_.count_list.rules[r]);
    return rules;
  }

 private:
  /// The rules that match, or else the default.
  static void find_matching(rule_matches matches, Index k, std::vector<int>& rules) {
    rules.clear();
    for (int r = 0; r < std::ssize(matches); ++r) {
      if ((matches[r] & bit_at(k)) != 0) rules.push_back(r);
    }
    if (rules.size() > 1) rules.pop_back();
  }

  /// The paper's form. The scores are such that those from 0.5 give the label set.
  void complete_per_count(Index count, int primary) {
    scores_[primary] = count > 0 ? 1 : 0.25;
    group_ = find_group(parts_.groups, count, primary);
    for (Index p = 0; group_ != nullptr && p < group_->others.size(); ++p) {
      const int label = group_->others.labels[p];
      scores_[label] = group_->accuracy(p) / 2 + (p < group_->partners ? 0.5 : 0);
      if (p < group_->partners) labels_.push_back(label);
    }
  }

  /// Adds `weight` times the mean over `rules` of each label's share, smoothed by two rows of the prior.
  void add_shares(const decision_list& list, std::span<const int> rules, double weight) {
    double prior_weight = 0;
    for (const int r : rules) {
      const double per_row =
          weight / static_cast<double>(rules.size()) / (static_cast<double>(list.rules[r].covered) + ml_cba_prior_rows);
      const label_profile& profile = list.profiles[r];
      for (Index p = 0; p < profile.size(); ++p)
        scores_[profile.labels[p]] += per_row * static_cast<double>(profile.counts[p]);
      prior_weight += per_row * ml_cba_prior_rows;
    }
    for (std::size_t label = 0; label < scores_.size(); ++label) scores_[label] += prior_weight * parts_.priors[label];
  }

  /// Our form. A count rests on one rule, so it does not keep out a label that is more likely than not.
  void complete_per_rule(Index count, int primary) {
    add_shares(parts_.label_list, label_rules_, 2.0 / 3);
    add_shares(parts_.count_list, count_rules_, 1.0 / 3);
    if (count == 0) return;
    for (int label = 0; label < std::ssize(scores_); ++label) {
      if (label != primary && scores_[label] > 0 && scores_[label] >= parts_.min_accuracy) labels_.push_back(label);
    }
    std::sort(labels_.begin() + 1, labels_.end(),
              [&](int a, int b) { return scores_[a] != scores_[b] ? scores_[a] > scores_[b] : a < b; });
    while (std::ssize(labels_) > count && scores_[labels_.back()] < 0.5) labels_.pop_back();
  }

  const ml_cba_parts& parts_;
  std::vector<int> count_rules_;
  std::vector<int> label_rules_;
  const association_group* group_ = nullptr;
  std::vector<double> scores_;
  std::vector<int> labels_;
};

}  // namespace multilabel::detail
