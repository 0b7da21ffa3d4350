#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <multilabel/registry.hpp>

/// The table of the built-in methods.
namespace multilabel::detail {

MULTILABEL_ENGINE std::vector<registry_entry> list_methods() {
  return {
      method_on<binary_relevance<>, logistic_regression<>>(
          "br", "binary relevance: a logistic regression for each label", score_kind::probability),
      method_on<classifier_chain<>, logistic_regression<>>(
          "cc", "classifier chain: each label also reads those before it", score_kind::probability),
      method_on<chain_ensemble<>, logistic_regression<>>(
          "ecc", "ensemble of classifier chains, each with its own rows and order", score_kind::probability),
      method_on<classifier_circle<>, logistic_regression<>>(
          "cce", "classifier circle: each label reads all the others, over several rounds", score_kind::probability),
      method_on<br_plus<>, logistic_regression<>>(
          "br-plus", "binary relevance, then again with the other labels as features", score_kind::probability),
      method_on<lead<>, logistic_regression<>>(
          "lead", "each label reads its parents in a Bayesian network learned from errors", score_kind::probability),
      method_on<pcc_fs<>, logistic_regression<>>(
          "pcc-fs", "partial chains with feature selection: each label reads those that covary with it",
          score_kind::probability),
      method(
          "kernel-chain", "kernel ridge regression, then links on its leave-one-out scores", score_kind::probability,
          [](const kernel_chain_options& own, const strongest_coupling_options& coupling,
             const logistic_options& links) {
            return kernel_chain(logistic_regression(links), strongest_coupling(coupling), own);
          },
          kernel_chain_options{}, strongest_coupling_options{}, logistic_options{}),
      plain_method<boosted_trees>("boosted-trees",
                                  "gradient boosting of shallow trees, each of which serves all labels",
                                  score_kind::probability),
      plain_method<forest>("forest", "extremely randomised trees, each of which serves all labels",
                           score_kind::probability),
      plain_method<ml_cba<>>("ml-cba", "association rules for a primary label and for the number of labels",
                             score_kind::other),
      plain_method<rule_ensemble<>>("rule-ensemble", "boosted rules whose weights add up to each label's log odds",
                                    score_kind::probability),
      plain_method<mmac<>>("mmac", "a list of association rules with ranked labels", score_kind::other),
      method_on<label_powerset<>, softmax_regression<>>(
          "lp", "label powerset: a softmax regression whose classes are the label sets", score_kind::probability),
      method_on<pruned_sets<>, softmax_regression<>>(
          "ps", "pruned sets: label powerset with rare sets replaced by frequent subsets", score_kind::probability),
      method_on<pruned_sets_ensemble<>, softmax_regression<>>(
          "eps", "ensemble of pruned sets, each on a sample of the rows", score_kind::probability),
      method_on<rakel<>, softmax_regression<>>(
          "rakel", "random k-labelsets: label powersets of a few labels each, which vote", score_kind::probability),
      method_on<homer<>, logistic_regression<>>(
          "homer", "a balanced tree of similar labels, with a logistic regression for each node",
          score_kind::probability),
      method_on<calibrated_label_ranking<>, logistic_regression<>>(
          "clr", "calibrated label ranking: a logistic regression for each pair of labels", score_kind::other),
      plain_method<rank_svm<>>("rank-svm", "Rank-SVM: linear scores with a margin between relevant and other labels",
                               score_kind::other),
      plain_method<bp_mll<>>("bp-mll", "BP-MLL: a neural network trained on a ranking loss", score_kind::other),
      plain_method<ml_knn<>>("ml-knn", "ML-kNN: Bayes' rule on the labels of the nearest training rows",
                             score_kind::probability),
      plain_method<lplc<>>("lplc", "after LPLC: a label's share of the nearest rows, given its local partners",
                           score_kind::probability),
      method_on<lift<>, logistic_regression<>>("lift",
                                               "LIFT: each label is learned from distances to clusters of its own",
                                               score_kind::probability, lift_logistic),
      plain_method<llsf_dl<>>("llsf-dl", "LLSF-DL: a lasso chooses each label's features and the labels that it reads",
                              score_kind::other),
      plain_method<ml_loc<>>("ml-loc", "ML-LOC: each label also reads a code for the row's group of label sets",
                             score_kind::probability),
      plain_method<label_tree>("label-tree",
                               "a tree of linear models with beam search: for text, and for very many labels",
                               score_kind::probability),
      plain_method<automatic>(
          "auto", "the default: a blend of the kernel chain and trees, or the label tree, by the data's shape",
          score_kind::probability),
      method("prior", "the labels' frequencies, whatever the features: the baseline", score_kind::probability,
             [] { return label_prior(); }),
  };
}

/// Gives a method with probabilities the options of `decided`, which is thus compiled once for all.
MULTILABEL_ENGINE void offer_decisions(registry_entry& entry) {
  const auto is_decision = [](const option_info& option) { return option.key() == "decision"; };
  if (entry.scores != score_kind::probability || std::any_of(entry.options.begin(), entry.options.end(), is_decision))
    return;
  describe_options(entry.options, decision_options{});
  entry.make = [name = entry.name, make = std::move(entry.make)](const method_settings& settings) -> any_learner {
    const decision_options options = with_settings(name, decision_options{}, settings);
    if (options.rule == decision_rule::threshold && !options.threshold) return make(settings);
    return decided(make(settings), options);
  };
}

MULTILABEL_ENGINE const std::vector<registry_entry>& registry_entries() {
  static const std::vector<registry_entry> all = [] {
    std::vector<registry_entry> entries = list_methods();
    for (registry_entry& entry : entries) offer_decisions(entry);
    return entries;
  }();
  return all;
}

MULTILABEL_ENGINE const registry_entry& entry_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const registry_entry& entry : registry_entries()) {
    if (entry.name == name) return entry;
    names.push_back(entry.name);
  }
  fail<invalid_option>("there is no method ", shown(name), "; use one of ", join(names));
}

MULTILABEL_ENGINE method_info find_method(std::string_view name) {
  return access::make<method_info>(entry_named(name));
}

MULTILABEL_ENGINE any_learner make_method(std::string_view name, const method_settings& settings) {
  const registry_entry& entry = entry_named(name);
  std::vector<std::string> keys;
  keys.reserve(entry.options.size());
  for (const option_info& option : entry.options) keys.push_back(option.key());
  for (const auto& [key, value] : settings) {
    if (has_name(keys, key)) continue;
    fail<invalid_option>(name, ": there is no option ", shown(key), "; use one of ", join(keys));
  }
  return entry.make(settings);
}

}  // namespace multilabel::detail
