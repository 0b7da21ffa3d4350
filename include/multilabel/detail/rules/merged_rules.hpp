#pragma once

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/rules/rule.hpp>

namespace multilabel::detail {

/// Adds `step` to weight `k` of an additive rule, whose correct rows are those that agree with the sign of the first.
inline void add_to_weight(rule_data& data, std::size_t k, double step) {
  const bool was_positive = data.weights[0] > 0;
  data.weights[k] += step;
  if ((data.weights[0] > 0) != was_positive) data.correct = data.covered - data.correct;
}

/// Adds each additive rule to the first that has the same conditions. No score changes.
template <class = void>
std::vector<rule_data> merged_rules(std::vector<rule_data> rules) {
  using body = std::vector<std::tuple<Index, relation, double>>;
  std::map<body, std::size_t> places;
  std::size_t kept = 0;
  for (rule_data& data : rules) {
    body key;
    for (const condition& test : data.conditions) key.emplace_back(test.feature(), test.relation(), test.value());
    std::sort(key.begin(), key.end());
    const auto [place, is_new] = places.try_emplace(std::move(key), kept);
    if (is_new) {
      std::swap(rules[kept++], data);
      continue;
    }
    rule_data& first = rules[place->second];
    for (std::size_t l = 0; l < data.labels.size(); ++l) {
      const std::size_t k = std::find(first.labels.begin(), first.labels.end(), data.labels[l]) - first.labels.begin();
      if (k == first.labels.size()) {
        first.labels.push_back(data.labels[l]);
        first.weights.push_back(0);
      }
      add_to_weight(first, k, data.weights[l]);
    }
  }
  rules.resize(kept);
  return rules;
}

}  // namespace multilabel::detail
