#include <ctime>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/chains/classifier_chain.hpp>
#include <multilabel/neighbours/lplc.hpp>
#include <multilabel/rules/rule_ensemble.hpp>
#include <multilabel/validation/cross_validate.hpp>

#include "support/real_rows.hpp"
#include "support/side_by_side.hpp"

/// The figures of LPLC, of the classifier chain's variants, and of few rules. All but the speed of the beam are means
/// over the ten fixed folds, and their time is that of all the cross-validations in their row.
namespace multilabel::benchmarks::papers {

const context one_thread{.threads = 1};

/// Adds the `measures` of `learner` to `result`, each under `name` and its own.
template <multilabel_learner Learner>
void add_figures(timing& result, const std::string& name, const Learner& learner, const std::string& set,
                 const std::vector<measure>& measures) {
  const dataset& data = all_rows(set);
  const std::clock_t start = std::clock();
  const measure_values means = cross_validate(learner, data, given_folds(testing::real_folds(set)), one_thread).mean();
  result.ours += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  for (const measure which : measures) {
    result.figures[measures.size() == 1 ? name : name + " " + std::string(measure_name(which))] = means[which];
  }
}

timing local_pairs(const std::string& set) {
  timing result{.ours = 0};
  add_figures(result, "lplc", lplc{}, set, {measure::accuracy, measure::hamming_loss, measure::average_precision});
  return result;
}

using named_chains = std::vector<std::pair<std::string, classifier_chain_options>>;

bool compare_chains(const std::string& title, measure which, const named_chains& chains) {
  return compare({.title = title}, {"emotions", "yeast", "scene", "flags"}, [=](const std::string& set) {
    timing result{.ours = 0};
    for (const auto& [name, options] : chains) add_figures(result, name, classifier_chain(options), set, {which});
    return result;
  });
}

timing beam_beside_greedy(const std::string& set) {
  const dataset rows = training_rows(set);
  const dataset unseen = test_rows(set);
  const auto greedy = classifier_chain{}.fit(rows.features(), rows.labels(), one_thread);
  const auto beam =
      classifier_chain({.inference = chain_inference::beam}).fit(rows.features(), rows.labels(), one_thread);
  timing result = best_of(
      5, [&] { return beam.predict(unseen.features(), one_thread); },
      [&] { return greedy.predict(unseen.features(), one_thread); });
  result.figures["times greedy's cost"] = result.ours / result.peer;
  return result;
}

timing few_rules(const std::string& sets) {
  const std::vector<std::string> all = sets == "mean of the five"
                                           ? std::vector<std::string>{"yeast", "scene", "emotions", "flags", "genbase"}
                                           : std::vector{sets};
  timing result{.ours = 0};
  for (const std::string& set : all) {
    const std::vector measures{measure::accuracy, measure::hamming_loss};
    timing own{.ours = 0};
    add_figures(own, "30", rule_ensemble({.rules = 30}), set, measures);
    add_figures(own, "30 steps", rule_ensemble({.rules = 30, .weighting = rule_weighting::steps}), set, measures);
    add_figures(own, "300", rule_ensemble{}, set, measures);
    result.ours += own.ours;
    for (const auto& [name, value] : own.figures) result.figures[name] += value / static_cast<double>(all.size());
  }
  return result;
}

using enum chain_inference;

const bool registered =
    compare({.title = "lplc"}, {"emotions", "yeast", "flags", "scene"}, local_pairs) &&
    compare_chains("cc exact match by inference", measure::exact_match,
                   {{"greedy", {}},
                    {"beam", {.inference = beam}},
                    {"exact", {.inference = exact}},
                    {"monte-carlo", {.inference = monte_carlo}}}) &&
    compare_chains("cc exact match of the beam by structure", measure::exact_match,
                   {{"entropy", {.inference = beam, .ordering = chain_ordering::entropy}},
                    {"tree", {.inference = beam, .structure = chain_structure::tree}},
                    {"trellis", {.inference = beam, .structure = chain_structure::trellis}}}) &&
    compare_chains("cc example F1", measure::example_f1, {{"greedy", {}}, {"beam-f1", {.inference = beam_f1}}}) &&
    compare({.title = "cc prediction with a beam of 10", .peer = "greedy", .target = 0.2}, {"yeast"},
            beam_beside_greedy) &&
    compare({.title = "few rules"}, {"mean of the five", "birds", "enron", "cal500"}, few_rules);

}  // namespace multilabel::benchmarks::papers
