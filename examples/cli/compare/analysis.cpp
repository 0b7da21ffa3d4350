#include "analysis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <multilabel/registry/option_text.hpp>
#include <multilabel/statistics/friedman.hpp>
#include <multilabel/statistics/post_hoc.hpp>
#include <multilabel/statistics/srd.hpp>

#include "../text.hpp"

namespace multilabel::cli::comparison {
namespace {

bool is_gap(double figure) { return std::isnan(figure); }
bool has_figure(const std::vector<double>& row) { return !std::all_of(row.begin(), row.end(), is_gap); }
better end_of(const measure_figures& figures) { return figures.higher_is_better ? better::higher : better::lower; }

std::size_t control_of(const analysis_options& options, const std::vector<std::string>& methods) {
  if (options.control.empty()) return 0;
  const auto found = std::find(methods.begin(), methods.end(), options.control);
  if (found == methods.end()) {
    fail<invalid_option>("the control '", options.control, "' is not among the methods: ", join(methods));
  }
  return found - methods.begin();
}

srd_options srd_options_of(const analysis_options& options) {
  try {
    return with_settings(srd_options{}, {{"scaling", options.srd_scaling}});
  } catch (const invalid_option& wrong) {
    throw invalid_option(wrong.message_with([](std::string_view /*key*/) { return "--srd-scaling"; }));
  }
}

/// To 40 bits, so that means which differ only by the order of their sums tie.
double settled(double figure) {
  if (std::isinf(figure)) return figure;
  int exponent = 0;
  const double fraction = std::frexp(figure, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, 40)), exponent - 40);
}

Eigen::MatrixXd to_matrix(const grid& rows) {
  Eigen::MatrixXd matrix(rows.size(), rows.front().size());
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (Index j = 0; j < matrix.cols(); ++j) matrix(i, j) = settled(rows[i][j]);
  }
  return matrix;
}

rank_tests test(const rank_table& table, Index control, const analysis_options& options) {
  const double alpha = options.alpha;
  const friedman_test friedman(table, {.tie_correction = options.tie_correction});
  const nemenyi_test nemenyi(table, alpha);
  const bonferroni_dunn_test dunn(table, control, alpha);
  const rank_intervals intervals(table, control, alpha);
  rank_tests tests{.datasets = static_cast<std::size_t>(table.datasets()),
                   .chi_square = friedman.chi_square(),
                   .chi_square_p = friedman.chi_square_p_value(),
                   .f = friedman.f(),
                   .f_p = friedman.f_p_value(),
                   .critical_f = friedman.critical_f(alpha),
                   .nemenyi_difference = nemenyi.critical_difference(),
                   .dunn_difference = dunn.critical_difference(),
                   .interval_half_width = intervals.half_width()};
  for (const std::vector<Index>& group : nemenyi.groups()) tests.groups.emplace_back(group.begin(), group.end());
  for (Index j = 0; j < table.methods(); ++j) {
    if (!dunn.differs(j)) continue;
    (intervals.difference(j) > 0 ? tests.worse_than_control : tests.better_than_control).push_back(j);
  }
  return tests;
}

measure_analysis rank(const measure_figures& figures, std::size_t control, const analysis_options& options) {
  measure_analysis ranked{figures, figures.means};
  const double last = std::numeric_limits<double>::infinity() * (figures.higher_is_better ? -1 : 1);
  grid rows;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < figures.means.size(); ++i) {
    if (!has_figure(figures.means[i])) continue;
    places.push_back(i);
    rows.push_back(figures.means[i]);
    std::replace_if(rows.back().begin(), rows.back().end(), is_gap, last);
  }
  if (rows.front().size() == 1) {
    for (const std::size_t i : places) ranked.ranks[i] = {1};
    ranked.mean_ranks = {1};
    return ranked;
  }
  const rank_table table(to_matrix(rows), end_of(figures));
  for (Index j = 0; j < table.methods(); ++j) {
    for (Index i = 0; i < table.datasets(); ++i) ranked.ranks[places[i]][j] = table.ranks()(i, j);
    ranked.mean_ranks.push_back(table.mean_rank(j));
  }
  if (table.datasets() > 1) ranked.tests = test(table, static_cast<Index>(control), options);
  return ranked;
}

/// SRD ranks down a method's column, where last place has no meaning, so a gap takes the worst figure of its row.
std::vector<double> with_worst_in_gaps(std::vector<double> row, bool higher_is_better) {
  double worst = std::numeric_limits<double>::quiet_NaN();
  for (const double figure : row) worst = higher_is_better ? std::fmin(worst, figure) : std::fmax(worst, figure);
  std::replace_if(row.begin(), row.end(), is_gap, worst);
  return row;
}

std::optional<srd_analysis> ranking_differences(const analysis& study) {
  grid rows;
  std::vector<better> ends;
  for (const measure_figures& figures : study.measures) {
    for (const std::vector<double>& row : figures.means) {
      if (!has_figure(row)) continue;
      rows.push_back(with_worst_in_gaps(row, figures.higher_is_better));
      ends.push_back(end_of(figures));
    }
  }
  if (rows.size() < 2 || study.table.methods.size() < 2) return std::nullopt;
  const srd_test differences(to_matrix(rows), ends, srd_options_of(study.options));
  const srd_distribution chance = differences.null_distribution();
  srd_analysis found{.rows = rows.size(),
                     .maximum = differences.maximum(),
                     .chance = {chance.probabilities().begin(), chance.probabilities().end()},
                     .is_exact = chance.is_exact(),
                     .low = chance.quantile(study.options.alpha),
                     .median = chance.quantile(0.5),
                     .high = chance.quantile(1 - study.options.alpha)};
  for (Index j = 0; j < std::ssize(study.table.methods); ++j) {
    found.sums.push_back(differences.srd(j));
    found.p_values.push_back(differences.p_value(j));
  }
  return found;
}

}  // namespace

void check(const analysis_options& options, const std::vector<std::string>& methods) {
  if (options.alpha <= 0 || options.alpha >= 1) {
    fail<invalid_option>("--alpha is ", options.alpha, "; it must lie between 0 and 1");
  }
  control_of(options, methods);
  srd_options_of(options);
}

analysis analyse(results_table table, const analysis_options& options) {
  check(options, table.methods);
  const std::size_t control = control_of(options, table.methods);
  analysis study{std::move(table), options, control};
  for (const measure_figures& figures : study.table.measures) {
    if (std::none_of(figures.means.begin(), figures.means.end(), has_figure)) continue;
    study.measures.push_back(rank(figures, control, options));
    study.measures.back().differences = differences_from(control, figures, study.table, options.alpha);
    for (const std::vector<double>& row : figures.means) {
      if (has_figure(row)) study.gaps += std::count_if(row.begin(), row.end(), is_gap);
    }
  }
  for (std::size_t j = 0; j < study.table.methods.size(); ++j) {
    double sum = 0;
    for (const measure_analysis& ranked : study.measures) sum += ranked.mean_ranks[j];
    study.overall_ranks.push_back(sum / static_cast<double>(std::max<std::size_t>(1, study.measures.size())));
  }
  study.srd = ranking_differences(study);
  return study;
}

}  // namespace multilabel::cli::comparison
