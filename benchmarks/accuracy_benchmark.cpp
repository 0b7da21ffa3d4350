#include <ctime>
#include <string>
#include <sys/resource.h>
#include <vector>

#include <multilabel/chains/kernel_chain.hpp>
#include <multilabel/compose/binary_relevance.hpp>
#include <multilabel/detail/tuning/mean_rank.hpp>

#include "support/decided_folds.hpp"
#include "support/real_rows.hpp"
#include "support/side_by_side.hpp"

/// Figures for docs/results.md.
namespace multilabel::benchmarks::accuracy_figures {

const context one_thread{.threads = 1};

double seconds_since(std::clock_t start) { return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC; }

/// Ten folds: each rule's own measure, beside that of the threshold 0.5.
timing decide(const std::string& set) {
  all_rows(set);
  const std::vector rules{decision_rule::threshold, decision_rule::accuracy, decision_rule::f1,
                          decision_rule::exact_match};
  const std::vector aims{measure::hamming_loss, measure::accuracy, measure::example_f1, measure::exact_match};
  const std::clock_t start = std::clock();
  const std::vector<measure_values> means = testing::decided_folds(kernel_chain{}, set, rules, one_thread);
  timing result{.ours = seconds_since(start)};
  for (const measure which : detail::paper_measures) result.figures[std::string(measure_name(which))] = means[0][which];
  for (std::size_t r = 1; r < rules.size(); ++r) {
    const std::string name(measure_name(aims[r]));
    result.figures[name] = means[0][aims[r]];
    result.figures[name + " decided"] = means[r][aims[r]];
  }
  return result;
}

/// The first fold of a large set, beside binary relevance. The memory is the peak of the whole process so far.
timing scale_up(const std::string& set) {
  const dataset rows = training_rows(set);
  const dataset unseen = test_rows(set);
  const std::clock_t start = std::clock();
  const auto model = kernel_chain{}.fit(rows.features(), rows.labels(), one_thread);
  const double seconds = seconds_since(start);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const measure_values ours = evaluate(unseen.labels(), model.predict(unseen.features()));
  const measure_values baseline = train_and_test(binary_relevance{}, rows, unseen).mean();
  return {.ours = seconds,
          .figures = {{"average precision", ours.average_precision()},
                      {"average precision of br", baseline.average_precision()},
                      {"ranking loss", ours.ranking_loss()},
                      {"ranking loss of br", baseline.ranking_loss()},
                      {"linear share", model.linear_share()},
                      {"peak MB", static_cast<double>(usage.ru_maxrss) / 1000}}};
}

const bool registered =
    compare({.title = "kernel-chain decisions"}, {"emotions", "cal500", "yeast", "flags", "scene", "birds", "enron"},
            decide) &&
    compare({.title = "kernel-chain on large sets"}, {"bibtex", "tmc2007-500", "delicious"}, scale_up);

}  // namespace multilabel::benchmarks::accuracy_figures
