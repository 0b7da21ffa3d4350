#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/columns/used_columns.hpp>
#include <multilabel/detail/rules/fitted_rule_ensemble.hpp>
#include <multilabel/detail/rules/rule_refitter.hpp>
#include <multilabel/rules/rule_ensemble.hpp>

namespace multilabel::detail {

/// A class for each of the commonest label sets and one for the rest, since each sparse column tallies every class.
MULTILABEL_ENGINE std::vector<int> classes_for_cutting(const numbered_label_sets& sets) {
  constexpr int most_classes = 32;
  std::vector<Index> counts(sets.table.size());
  for (Index s = 0; s < sets.table.size(); ++s) counts[s] = sets.table.count(s);
  std::vector<int> class_of_set(counts.size());
  int rank = 0;
  for (const Index s : by_decreasing(counts)) class_of_set[s] = std::min(rank++, most_classes - 1);
  std::vector<int> classes = sets.set_of_row;
  for (int& c : classes) c = class_of_set[c];
  return classes;
}

MULTILABEL_ENGINE bool refits(const rule_ensemble_options& options) {
  constexpr Index most_rules = 50;  // about where small steps catch up
  if (options.weighting != rule_weighting::automatic) return options.weighting == rule_weighting::refit;
  return options.rules <= most_rules && options.rate == rule_ensemble_options{}.rate;
}

/// The default, then one rule after another until there are enough or none has a gain.
MULTILABEL_ENGINE std::vector<rule_data> boost_rules(const rule_ensemble_options& options, const feature_view& x,
                                                     const label_view& y, std::vector<feature_bins> bins,
                                                     const context& run) {
  const boosting_settings settings{.conditions = options.conditions,
                                   .labels_per_rule = options.labels_per_rule,
                                   .rate = refits(options) ? 1 : options.rate,
                                   .penalty = options.penalty,
                                   .min_cover = options.min_cover};
  const double covers = refits(options) ? rule_refitter<>::bytes(x.rows(), options.rules) : 0;
  require_memory(run, rule_booster<>::bytes(x, y.cols(), bins, settings) + covers, "rule_ensemble",
                 "use fewer rows, features, labels or bins");
  rule_booster<> booster(x, y, std::move(bins), settings, run);
  std::optional<rule_refitter<>> refitter;
  if (refits(options)) refitter.emplace(booster, y, options.penalty, run);
  std::vector<rule_data> rules = {booster.baseline()};
  for (Index done = 0; done < options.rules; ++done) {
    check_stop(run);
    std::optional<rule_data> next = refitter ? refitter->next() : booster.next();
    report_progress(run, "rules", next ? done + 1 : options.rules, options.rules);
    if (!next) break;
    rules.push_back(std::move(*next));
  }
  if (refitter) refitter->refit(rules);
  return merged_rules(std::move(rules));
}

/// The decoder that the options ask for, given the label sets of all rows.
MULTILABEL_ENGINE std::optional<label_set_decoder<>> choose_decoder(const rule_ensemble_options& options,
                                                                    const label_view& y, label_set_table all,
                                                                    const context& run) {
  // A few unknown cells in each row leave few whole sets, and mostly those of rows that are unlike the others.
  const bool wants_sets = options.decoder == set_decoder::seen_sets ||
                          (options.decoder == set_decoder::automatic && !y.has_unknown() && all.unseen_share() <= 0.5);
  if (!wants_sets) return std::nullopt;
  std::optional<label_set_table> sets = y.has_unknown() ? complete_label_sets(y, run) : std::move(all);
  if (!sets) return std::nullopt;
  return label_set_decoder<>(std::move(*sets), options.set_weight);
}

MULTILABEL_ENGINE rule_ensemble_model fit_rule_ensemble(const rule_ensemble_options& options, cut_function cuts,
                                                        const feature_view& all_x, const label_view& all_y,
                                                        const context& caller) {
  const context run = with_pool(caller);
  const auto [x, y] = telling_rows(all_x, all_y, run);
  signature columns = training_signature(x, y, run);
  // A rule has three short lists. The list of rules doubles as it grows, and the model keeps the conditions twice.
  constexpr Index rule_bytes = 2 * sizeof(rule_data) + 256;
  const context inner =
      reserve_for_model(run, area(options.rules, rule_bytes), "rule_ensemble's list of rules", "lower 'rules'");
  require_memory(inner, residuals<>::bytes(x.rows(), y.cols()), "rule_ensemble's gradient for each row and label",
                 "use fewer rows or labels");
  numbered_label_sets sets = number_label_sets(y);
  const used_columns used = used_columns::of(x);
  const feature_view narrow = used.view(x);
  std::vector<rule_data> rules =
      boost_rules(options, narrow, y, fit_bins(narrow, classes_for_cutting(sets), cuts, inner), inner);
  for (rule_data& rule : rules) {
    for (condition& test : rule.conditions) test = {used.original(test.feature()), test.relation(), test.value()};
  }
  std::optional<label_set_decoder<>> decoder = choose_decoder(options, y, std::move(sets.table), run);
  return access::make<rule_ensemble_model>(std::move(columns),
                                           opaque(fitted_rule_ensemble(std::move(rules), std::move(decoder))));
}

}  // namespace multilabel::detail
