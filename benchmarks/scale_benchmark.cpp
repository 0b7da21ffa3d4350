// Time and peak memory of a fit on large data, on all cores. The memory figures need Linux.

#include <string>
#include <vector>

#include <multilabel/automatic.hpp>
#include <multilabel/chains/pcc_fs.hpp>
#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/rules/rule_ensemble.hpp>
#include <multilabel/validation/synthetic.hpp>

#include "support/peak_memory.hpp"
#include "support/real_rows.hpp"

namespace multilabel::benchmarks::scale {

/// The set, or with `share` = 10 a tenth of its rows. Synthetic cells are floats, and those of files doubles.
dataset rows_of(const std::string& set, Index share) {
  if (set == "dense") return synthetic_dataset({.rows = 1'000'000 / share, .features = 100, .labels = 50});
  if (set == "sparse") {
    return synthetic_dataset({.rows = 200'000 / share, .features = 100'000, .labels = 200, .stored_per_row = 100});
  }
  const dataset all = set == "Imdb" ? unpacked_rows("Imdb.arff.bz2", "bzip2") : all_rows(set);
  detail::random_stream random(0);
  return share == 1 ? all : all.select_rows(detail::random_sample(all.rows(), all.rows() / share, random));
}

template <multilabel_learner Learner>
timing measure_fit(const std::string& set) {
  const auto seconds = [](const dataset& rows) {
    return wall_seconds([&] { return Learner{}.fit(rows.features(), rows.labels()); });
  };
  const double tenth = seconds(rows_of(set, 10));
  const dataset rows = rows_of(set, 1);
  const double before = restart_peak();
  const double whole = seconds(rows);

  const double cell_bytes = (set == "dense" || set == "sparse" ? 4 : 8) + (rows.features().is_sparse() ? 4 : 0);
  const double features = detail::data_of(rows.features()).stored * cell_bytes / 1e6;
  const double state = 8 * static_cast<double>(rows.rows() * rows.labels().cols()) / 1e6;
  return {.ours = whole,
          .figures = {{"over a tenth of the rows", whole / tenth},
                      {"MB at the peak", features + peak_megabytes() - before},
                      {"MB, 3 features + state", 3 * features + state}}};
}

const std::vector<std::string> sets{"Imdb", "delicious", "dense", "sparse"};
const bool registered = compare({.title = "br at scale"}, sets, measure_fit<binary_relevance<>>) &&
                        compare({.title = "pcc-fs at scale"}, sets, measure_fit<pcc_fs<>>) &&
                        compare({.title = "rule-ensemble at scale"}, sets, measure_fit<decltype(rule_ensemble{})>) &&
                        compare({.title = "auto at scale"}, sets, measure_fit<automatic>);

}  // namespace multilabel::benchmarks::scale
