#pragma once

#include <span>
#include <vector>

#include <multilabel/detail/deploy/exported_part.hpp>
#include <multilabel/detail/rules/fitted_ml_cba.hpp>
#include <multilabel/detail/rules/fitted_mmac.hpp>
#include <multilabel/detail/rules/fitted_rule_ensemble.hpp>

namespace multilabel::detail {

inline void add_conditions(exported_part& part, std::span<const rule_data> rules) {
  std::vector<Index> starts{0};
  std::vector<Index> features;
  std::vector<int> relations;
  std::vector<double> values;
  for (const rule_data& rule : rules) {
    for (const condition& test : rule.conditions) {
      features.push_back(test.feature());
      relations.push_back(static_cast<int>(test.relation()));
      values.push_back(test.value());
    }
    starts.push_back(std::ssize(values));
  }
  part.size("rules", std::ssize(rules));
  part.list("condition_starts", starts);
  part.list("condition_features", features);
  part.list("condition_relations", relations);
  part.list("condition_values", values);
}

/// Rules whose heads are labels with weights.
inline exported_part weighted_rules(std::string_view kind, std::span<const rule_data> rules) {
  exported_part part{kind};
  add_conditions(part, rules);
  joined_lists<int> labels;
  joined_lists<double> weights;
  for (const rule_data& rule : rules) {
    labels.add(rule.labels);
    weights.add(std::span(rule.weights).first(rule.labels.size()));
  }
  part.list("head_starts", labels.starts);
  part.list("head_labels", labels.values);
  part.list("head_weights", weights.values);
  return part;
}

/// The labels of a set stand in the order in which the decoder sums them, so that a tie here is a tie there.
inline void add_label_sets(exported_part& part, const label_set_decoder<>& decoder) {
  const label_set_table& sets = decoder.sets();
  std::vector<double> shifts(sets.label_count());
  std::vector<Index> ranks(sets.label_count());
  for (Index r = 0; const Index label : decoder.ranked()) {
    shifts[label] = decoder.shifts()[r];
    ranks[label] = r++;
  }
  joined_lists<int> labels;
  std::vector<double> bonuses;
  for (Index s = 0; s < sets.size(); ++s) {
    std::vector<int> own(sets.labels(s).begin(), sets.labels(s).end());
    std::sort(own.begin(), own.end(), [&](int a, int b) { return ranks[a] < ranks[b]; });
    labels.add(own);
    bonuses.push_back(decoder.bonus(s));
  }
  part.size("sets", sets.size());
  part.list("set_starts", labels.starts);
  part.list("set_labels", labels.values);
  part.list("set_bonuses", bonuses);
  part.list("label_shifts", shifts);
}

inline exported_part exported(const fitted_mmac& fitted) { return weighted_rules("rule-list", fitted.rules); }

inline exported_part exported(const fitted_rule_ensemble& fitted) {
  exported_part part = weighted_rules(fitted.decoder ? "rule-sum-sets" : "rule-sum", fitted.rules);
  if (fitted.decoder) add_label_sets(part, *fitted.decoder);
  return part;
}

inline void add_groups(exported_part& part, std::span<const association_group> groups) {
  std::vector<int> counts;
  std::vector<int> primaries;
  std::vector<Index> partners;
  joined_lists<int> labels;
  std::vector<double> scores;
  for (const association_group& group : groups) {
    counts.push_back(group.label_count);
    primaries.push_back(group.primary);
    partners.push_back(group.partners);
    labels.add(group.others.labels);
    for (Index p = 0; p < group.others.size(); ++p)
      scores.push_back(group.accuracy(p) / 2 + (p < group.partners ? 0.5 : 0));
  }
  part.size("groups", std::ssize(groups));
  part.list("group_counts", counts);
  part.list("group_primaries", primaries);
  part.list("group_partners", partners);
  part.list("group_starts", labels.starts);
  part.list("group_labels", labels.values);
  part.list("group_scores", scores);
}

inline void add_profiles(exported_part& part, const ml_cba_parts& parts) {
  std::vector<Index> covered;
  joined_lists<int> labels;
  joined_lists<Index> counts;
  for (const decision_list* const list : {&parts.count_list, &parts.label_list}) {
    for (std::size_t r = 0; r < list->rules.size(); ++r) {
      covered.push_back(list->rules[r].covered);
      labels.add(list->profiles[r].labels);
      counts.add(list->profiles[r].counts);
    }
  }
  part.list("covered", covered);
  part.list("profile_starts", labels.starts);
  part.list("profile_labels", labels.values);
  part.list("profile_counts", counts.values);
  part.list("priors", parts.priors);
  part.number("min_accuracy", parts.min_accuracy);
}

inline exported_part exported(const fitted_ml_cba& fitted) {
  const ml_cba_parts& parts = fitted.parts;
  exported_part part{parts.is_per_count ? "ml-cba-groups" : "ml-cba-profiles"};
  std::vector<rule_data> rules = parts.count_list.rules;
  const Index count_rules = std::ssize(rules);
  rules.insert(rules.end(), parts.label_list.rules.begin(), parts.label_list.rules.end());
  add_conditions(part, rules);
  std::vector<Index> heads(rules.size());
  for (Index r = 0; r < std::ssize(rules); ++r) heads[r] = r < count_rules ? *rules[r].label_count : rules[r].labels[0];
  joined_lists<Index> orders;
  for (const std::vector<int>& order : parts.orders) orders.add(order);
  for (Index& r : orders.values) r += count_rules;
  part.number("count_rules", count_rules);
  part.list("heads", heads);
  part.list("order_starts", orders.starts);
  part.list("orders", orders.values);
  if (parts.is_per_count) {
    add_groups(part, parts.groups);
  } else {
    add_profiles(part, parts);
  }
  return part;
}

}  // namespace multilabel::detail
