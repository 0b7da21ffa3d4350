#include <map>
#include <string>
#include <vector>

#include <multilabel/automatic.hpp>
#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/validation/assessment.hpp>
#include <multilabel/validation/cross_validate.hpp>

#include "support/peer.hpp"
#include "support/real_rows.hpp"
#include "support/side_by_side.hpp"
#include "support/spoiled_rows.hpp"

/// Figures for docs/results.md and docs/performance.md.
namespace multilabel::benchmarks::tree_figures {

const context one_thread{.threads = 1};

const std::vector<std::string> tables{"water-quality", "plant-pseaac", "steel-plates", "ai4i", "myocardial", "movies"};
const std::vector<std::string> seven_sets{"emotions", "cal500", "yeast", "flags", "scene", "birds", "enron"};

std::vector<std::string> all_sets() {
  std::vector<std::string> sets = tables;
  sets.insert(sets.end(), seven_sets.begin(), seven_sets.end());
  return sets;
}

/// A peer gets the first fold's rows with their categories encoded and their missing cells filled.
double peer_seconds(const std::string& script, const std::string& set, const std::vector<std::string>& arguments = {}) {
  const dataset rows = training_rows(set);
  const feature_view encoded = category_encoder{}.fit(rows.features(), rows.labels()).transform(rows.features());
  return run_peer({.script = script, .data = {{encoded, rows.labels()}}, .arguments = arguments}).at("seconds");
}

template <multilabel_learner Learner>
double fit_seconds(const Learner& learner, const std::string& set) {
  const dataset rows = training_rows(set);
  return cpu_seconds([&] { return learner.fit(rows.features(), rows.labels(), one_thread); });
}

template <multilabel_learner Learner>
timing beside_lightgbm(const std::string& set, std::map<std::string, double>& known) {
  if (!known.contains(set)) known[set] = peer_seconds("lightgbm_per_label.py", set);
  return {.ours = fit_seconds(Learner{}, set), .peer = known.at(set)};
}

timing beside_extra_trees(const std::string& set, int trees) {
  return {.ours = fit_seconds(forest({.trees = trees}), set),
          .peer = peer_seconds("extra_trees.py", set, {std::to_string(trees)})};
}

/// The average precision of each method over the fixed folds, on all cores.
timing precisions(const std::string& set, const std::map<std::string, any_learner>& methods) {
  const dataset& data = all_rows(set);
  timing result{.ours = 0};
  for (const auto& [name, learner] : methods) {
    const validation_report report = cross_validate(learner, data, given_folds(testing::real_folds(set)));
    result.ours += report.fit_seconds();
    result.figures[name] = report.mean().average_precision();
  }
  return result;
}

timing on_tox21(const std::string& set) {
  const dataset data =
      unpacked_rows("tables/" + set + ".csv.xz", "xz", {.labels = -12, .id = "mol_id", .group = "scaffold"});
  const folds splits = given_folds(testing::real_folds(set, data.rows()));
  figures found;
  const double seconds = wall_seconds([&] { found = assess(automatic{}, data, splits).mean(); });
  return {.ours = seconds, .figures = {{"macro AUC", found[score_measure::macro_auc]}}};
}

timing on_spoiled_rows(const std::string& set) {
  const dataset& data = all_rows(set);
  timing result;
  result.ours = wall_seconds([&] {
    for (const char* const kind : {"clean", "outliers", "codes", "repeats", "noise"}) {
      result.figures[kind] = testing::spoiled_precision(automatic{}, data, given_folds(testing::real_folds(set)), kind);
    }
  });
  result.figures["kernel-chain on noise"] =
      testing::spoiled_precision(kernel_chain{}, data, given_folds(testing::real_folds(set)), "noise");
  return result;
}

std::map<std::string, double> lightgbm_seconds;

const bool registered =
    compare({.title = "boosted-trees fit", .peer = "LightGBM", .target = 8, .least_target = 1}, all_sets(),
            [](const std::string& set) { return beside_lightgbm<boosted_trees>(set, lightgbm_seconds); }) &&
    compare({.title = "auto fit", .peer = "LightGBM", .target = 2}, all_sets(),
            [](const std::string& set) { return beside_lightgbm<automatic>(set, lightgbm_seconds); }) &&
    compare({.title = "forest fit", .peer = "extra trees", .target = 6}, all_sets(),
            [](const std::string& set) { return beside_extra_trees(set, forest_options{}.trees); }) &&
    compare({.title = "forest fit of 20 trees on large sparse sets", .peer = "extra trees", .target = 6},
            {"tmc2007-500", "bibtex"}, [](const std::string& set) { return beside_extra_trees(set, 20); }) &&
    compare({.title = "average precision of the trees"}, all_sets(),
            [](const std::string& set) {
              return precisions(set, {{"auto", automatic{}}, {"boosted-trees", boosted_trees{}}, {"forest", forest{}}});
            }) &&
    compare({.title = "average precision of pcc-fs at position 0.5"},
            {"water-quality", "steel-plates", "emotions", "flags"},
            [](const std::string& set) {
              return precisions(set, {{"on boosted trees", pcc_fs(boosted_trees{}, {.position = 0.5})},
                                      {"linear", pcc_fs({.position = 0.5})}});
            }) &&
    compare({.title = "auto with unknown labels"}, {"tox21"}, on_tox21) &&
    compare({.title = "average precision of auto on spoiled rows"}, {"water-quality", "steel-plates", "emotions"},
            on_spoiled_rows);

}  // namespace multilabel::benchmarks::tree_figures
