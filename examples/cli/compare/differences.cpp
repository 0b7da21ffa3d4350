#include "differences.hpp"

#include <cmath>
#include <limits>

#include <multilabel/statistics/paired_tests.hpp>

namespace multilabel::cli::comparison {
namespace {

/// To 12 decimals, so that differences tie if they do in a printed table.
double gap_between(double figure, double control) { return std::round((figure - control) * 1e12) / 1e12; }

difference tally(std::size_t method, const std::vector<double>& gaps, bool higher_is_better) {
  difference found{.method = method};
  double finite = 0;
  for (const double gap : gaps) {
    if (gap != 0) ++((gap > 0) == higher_is_better ? found.wins : found.losses);
    if (std::isfinite(gap)) found.mean += (gap - found.mean) / ++finite;
  }
  if (finite == 0) found.mean = std::numeric_limits<double>::quiet_NaN();
  return found;
}

std::optional<difference> over_folds(std::size_t method, std::size_t control, const measure_figures& figures,
                                     const results_table& table, double alpha) {
  const fold_figures& theirs = figures.by_fold[0][control];
  std::vector<double> gaps;
  for (const auto& [fold, figure] : figures.by_fold[0][method]) {
    if (theirs.contains(fold)) gaps.push_back(gap_between(figure, theirs.at(fold)));
  }
  if (gaps.size() < 2) return std::nullopt;
  // Unless the results say, the folds are taken for those of one plain cross-validation.
  const double stated = table.test_to_training[0];
  const corrected_t_test test(gaps, std::isnan(stated) ? 1 / static_cast<double>(gaps.size() - 1) : stated);
  difference found = tally(method, gaps, figures.higher_is_better);
  found.half_width = test.half_width(alpha);
  found.p_value = test.p_value();
  found.is_better = (test.mean() > 0) == figures.higher_is_better;
  return found;
}

/// Where only one of the two has a figure, the other loses by more than any, as it ranks last there.
std::optional<difference> over_datasets(std::size_t method, std::size_t control, const measure_figures& figures) {
  const double last = std::numeric_limits<double>::infinity() * (figures.higher_is_better ? -1 : 1);
  const auto or_last = [&](double figure) { return std::isnan(figure) ? last : figure; };
  std::vector<double> gaps;
  for (const std::vector<double>& row : figures.means) {
    const double gap = gap_between(or_last(row[method]), or_last(row[control]));
    if (!std::isnan(gap)) gaps.push_back(gap);
  }
  if (gaps.size() < 2) return std::nullopt;
  const wilcoxon_test test(gaps);
  difference found = tally(method, gaps, figures.higher_is_better);
  found.p_value = test.p_value();
  found.is_better = (test.positive_ranks() > test.negative_ranks()) == figures.higher_is_better;
  return found;
}

}  // namespace

std::vector<difference> differences_from(std::size_t control, const measure_figures& figures,
                                         const results_table& table, double alpha) {
  std::vector<difference> all;
  std::vector<double> p_values;
  for (std::size_t j = 0; j < table.methods.size(); ++j) {
    if (j == control) continue;
    const std::optional<difference> found =
        table.datasets.size() == 1 ? over_folds(j, control, figures, table, alpha) : over_datasets(j, control, figures);
    if (found) p_values.push_back(all.emplace_back(*found).p_value);
  }
  for (std::size_t k = 0; const double adjusted : holm_adjusted(p_values)) all[k++].adjusted_p_value = adjusted;
  return all;
}

}  // namespace multilabel::cli::comparison
