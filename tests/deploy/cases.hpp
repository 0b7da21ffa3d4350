#pragma once

#include <string>
#include <vector>

#include <multilabel/compose/blend.hpp>
#include <multilabel/compose/decision.hpp>
#include <multilabel/compose/ensemble.hpp>
#include <multilabel/compose/option_search.hpp>
#include <multilabel/compose/pipeline.hpp>
#include <multilabel/registry.hpp>
#include <multilabel/transform/covariance_selector.hpp>

#include "registry/cases.hpp"

namespace multilabel::testing::deploy {

inline const context one_thread{.threads = 1};

/// Synthetic rows with missing cells, a feature of two categories, one of three, and one of too many to fill. The last
/// label repeats the first, so that scores tie, and the names try to leave a comment or a string.
inline dataset mixed_rows(Index rows, std::uint64_t seed) {
  detail::random_stream random(seed);
  Eigen::MatrixXd x(rows, 6);
  Eigen::MatrixXi y(rows, 5);
  for (Index i = 0; i < rows; ++i) {
    const auto category = [&](Index count) { return static_cast<double>(random.below(count)); };
    x.row(i) << random.normal(), 50 + 9 * random.uniform(), category(4), category(2), category(3), category(130);
    const auto noisy = [&](bool truth) { return truth == (random.below(8) > 0) ? 1 : 0; };
    const int first = noisy(x(i, 0) > 0);
    y.row(i) << first, noisy(x(i, 1) > 54 || x(i, 3) == 1), noisy(x(i, 4) == 2), noisy(first == 0 && x(i, 2) > 1),
        first;
    if (i % 4 == 3) x(i, random.below(6)) = std::nan("");
  }
  column town{"town"};
  for (int k = 0; k < 130; ++k) town.categories.push_back(std::to_string(k));
  const schema features(
      {{"a */ b"}, {R"(/* "c" \)"}, {"@member\n#error"}, {"d?\?/", {"*/", "\t"}}, {"e", {"é", "f", "g"}}, town});
  return {{std::move(x), features}, {y, {"one", "\"}; two", "*/ three\\", "f\r\nour", "fünf"}}};
}

struct named_model {
  std::string name;
  any_model model;
};

/// Between them, they have every kind of exported part.
inline std::vector<named_model> fit_exportable() {
  const dataset rows = mixed_rows(60, 1);
  std::vector<named_model> all;
  const auto add = [&](const std::string& name, const any_learner& learner) {
    all.push_back({name, learner.fit(rows.features(), rows.labels(), one_thread)});
  };
  const auto method = [&](const std::string& name, const method_settings& settings) {
    add(name + std::to_string(all.size()), make_learner(name, settings));
  };
  method("br", {{"scaler", "rank"}, {"decision", "top-k"}});
  method("br", {{"scaler", "standard"}, {"decision", "accuracy"}});
  method("cc", {{"decision", "f1"}});
  method("ecc", {{"members", "2"}, {"vote", "hard"}});
  method("cce", {{"rounds", "2"}, {"decision", "exact-match"}});
  method("br-plus", {{"strategy", "rarest-first"}});
  method("pcc-fs", {{"position", "0"}, {"rounds", "2"}, {"decision-threshold", "0.3"}});
  method("mmac", {});
  method("ml-cba", {{"associations", "per-count"}});
  method("ml-cba", {{"associations", "per-rule"}});
  method("rule-ensemble", {{"rules", "15"}, {"decoder", "seen-sets"}});
  method("rule-ensemble", {{"rules", "15"}, {"decoder", "threshold"}});
  method("boosted-trees", {{"rounds", "3"}, {"min-leaf", "3"}});
  method("forest", {{"trees", "11"}, {"decision", "precision"}, {"decision-target", "0.8"}});
  const any_learner rules = make_learner("rule-ensemble", {{"rules", "5"}});
  const any_learner woods = make_learner("forest", {{"trees", "9"}});
  add("blend", blend({.folds = 2}, rules, woods));
  add("pipeline", pipeline(rank_scaler{}, covariance_selector{}, ensemble(woods, {.members = 2})));

  Eigen::MatrixXi unknown = Eigen::MatrixXi::Zero(rows.rows(), 5);
  for (Index i = 0; i < rows.rows(); i += 3) unknown(i, i % 5) = 1;
  all.push_back({"unknown labels", woods.fit(rows.features(), rows.labels().with_unknown(unknown), one_thread)});
  all.push_back({"no splits", make_learner("boosted-trees", {{"rounds", "1"}, {"min-leaf", "999"}})
                                  .fit(rows.features(), rows.labels(), one_thread)});
  return all;
}

inline const std::vector<named_model>& exportable() {
  static const std::vector<named_model> all = fit_exportable();
  return all;
}

}  // namespace multilabel::testing::deploy
