// One row at a time: a table of docs/performance.md. All times are those of one row.

#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>

#include <multilabel/chains/chain_ensemble.hpp>
#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/any_model.hpp>
#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/deploy/export.hpp>
#include <multilabel/deploy/row_predictor.hpp>
#include <multilabel/label_sets/rakel.hpp>
#include <multilabel/rules/rule_ensemble.hpp>
#include <multilabel/trees/boosted_trees.hpp>
#include <multilabel/trees/forest.hpp>

#include "support/peer.hpp"
#include "support/real_rows.hpp"
#include "support/single_rows.hpp"

namespace multilabel::benchmarks::deployment {

any_model fitted(const std::string& method, const dataset& rows) {
  const auto fit = [&](const auto& learner) { return learner.fit(rows.features(), rows.labels(), {.threads = 1}); };
  if (method == "br") return fit(binary_relevance{});
  if (method == "pcc-fs") return fit(pcc_fs({.position = 0.5}));
  if (method == "ecc") return fit(chain_ensemble{});
  if (method == "rakel") return fit(rakel{});
  if (method == "rule-ensemble") return fit(rule_ensemble{});
  if (method == "forest") return fit(forest{});
  return fit(boosted_trees{});
}

double predictor_seconds(const any_model& model, const rows_in_order& x) {
  row_predictor predictor(model);
  prediction out;
  return seconds_per_row(x.rows(), [&](Index i) { predictor.predict_into(std::span(&x(i, 0), x.cols()), out); });
}

/// Throws unless the C gives the library's label sets.
double exported_seconds(const any_model& model, const rows_in_order& x) {
  const scratch_folder scratch;
  std::ofstream(scratch / "model.c") << export_c(model);
  const std::string command = "cc -std=c99 -O3 -march=native -shared -fPIC -lm" +
                              peer_files::shell_word(scratch / "model.c") + " -o" +
                              peer_files::shell_word(scratch / "model.so");
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
  const std::unique_ptr<void, int (*)(void*)> library(dlopen((scratch / "model.so").c_str(), RTLD_NOW), dlclose);
  if (!library) throw std::runtime_error(dlerror());
  const auto predict = reinterpret_cast<void (*)(const double*, double*, int*)>(dlsym(library.get(), "model_predict"));
  const Eigen::MatrixXi expected = model.predict({x, model.feature_schema()}).labels;
  Eigen::RowVectorXd scores(expected.cols());
  Eigen::RowVectorXi labels(expected.cols());
  const auto predict_row = [&](Index i) { predict(&x(i, 0), scores.data(), labels.data()); };
  for (Index i = 0; i < x.rows(); ++i) {
    predict_row(i);
    if (labels != expected.row(i)) throw std::runtime_error(detail::concat("the C gives other labels in row ", i));
  }
  return seconds_per_row(x.rows(), predict_row);
}

timing with_microseconds(timing times) {
  times.figures.insert({{"ours (us)", 1e6 * times.ours}, {"peer (us)", 1e6 * times.peer}});
  return times;
}

timing against_lightgbm(const std::string& set) {
  const any_model model = fitted("boosted-trees", training_rows(set));
  const auto theirs = run_peer({.script = "lightgbm_single_rows.py", .data = {training_rows(set), test_rows(set)}});
  return with_microseconds(
      {.ours = predictor_seconds(model, test_rows(set).features().to_dense()),
       .peer = theirs.at("seconds"),
       .figures = {{"our trees", static_cast<double>(model.get_if<boosted_trees_model>()->trees())},
                   {"their trees", theirs.at("trees")}}});
}

timing c_against_predictor(const std::string& method) {
  const any_model model = fitted(method, training_rows("yeast"));
  const rows_in_order x = test_rows("yeast").features().to_dense();
  return with_microseconds({.ours = exported_seconds(model, x), .peer = predictor_seconds(model, x)});
}

timing against_first_release(const std::string& method) {
  const dataset rows = training_rows("yeast");
  const auto theirs =
      run_peer({.script = "first_release_rows", .data = {rows, test_rows("yeast")}, .arguments = {method}});
  return with_microseconds({.ours = predictor_seconds(fitted(method, rows), test_rows("yeast").features().to_dense()),
                            .peer = theirs.at("seconds")});
}

const bool registered =
    compare({.title = "one row of boosted-trees", .peer = "LightGBM", .target = 10},
            {"emotions", "yeast", "birds", "cal500"}, against_lightgbm) &&
    compare({.title = "one row of yeast in C", .peer = "row_predictor", .target = 0.5, .least_target = 0.5},
            {"br", "pcc-fs", "ecc", "rule-ensemble", "boosted-trees", "forest"}, c_against_predictor) &&
    compare({.title = "one row of yeast by ensembles", .peer = "release 1.0", .target = 3, .least_target = 3},
            {"ecc", "rakel"}, against_first_release);

}  // namespace multilabel::benchmarks::deployment
