#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/measures/label_sets.hpp>
#include <multilabel/detail/measures/score_curve.hpp>
#include <multilabel/validation/diagnosis.hpp>

namespace multilabel::detail {

/// Calls `visit(row, weight)` for each tested row that the measures count.
MULTILABEL_ENGINE void for_each_measured(const assessment& result,
                                         function_ref<void(const scored_row&, double)> visit) {
  if (result.rows().empty() && result.truth().rows() > 0) {
    fail<invalid_input>("the assessment has not kept its rows; set keep_rows in its options");
  }
  for (const scored_row& row : result.rows()) {
    if (is_measured(result.truth(), row.row)) visit(row, result.truth().weight(row.row));
  }
}

/// Calls `visit(score, is_relevant, weight)` for each listed or true cell, of one label or of all.
MULTILABEL_ENGINE void for_each_cell(const assessment& result, std::optional<Index> label,
                                     function_ref<void(double, bool, double)> visit) {
  if (label) check_positions({&*label, 1}, result.truth().cols(), "label");
  cell_walker<> cells(result.truth());
  for_each_measured(result, [&](const scored_row& row, double weight) {
    cells.walk(row, [&](int j, double score, bool is_relevant) {
      if (!label || j == *label) visit(score, is_relevant, weight);
    });
  });
}

MULTILABEL_ENGINE std::vector<label_result> label_results(const assessment& result) {
  const label_view& truth = result.truth();
  std::vector<overlap> sets(truth.cols());
  std::vector<double> squares(truth.cols());
  bool are_probabilities = true;
  cell_walker<> cells(truth);
  for_each_measured(result, [&](const scored_row& row, double weight) {
    for (const int j : row.predicted) {
      if (truth.is_known(row.row, j)) sets[j].predicted += weight;
      if (truth(row.row, j)) sets[j].both += weight;
    }
    cells.walk(row, [&](int j, double score, bool is_relevant) {
      const double error = listed_or_zero(score) - (is_relevant ? 1 : 0);
      are_probabilities = are_probabilities && is_probability(listed_or_zero(score));
      squares[j] += weight * error * error;
      if (is_relevant) sets[j].relevant += weight;
    });
  });
  const label_curves<> curves(truth, result.rows());
  std::vector<label_result> labels(truth.cols());
  for (Index j = 0; j < truth.cols(); ++j) {
    const score_curve<>& curve = curves.of_label[j];
    labels[j] = {.label = j,
                 .positives = sets[j].relevant,
                 .predicted = sets[j].predicted,
                 .precision = ratio(sets[j].both, sets[j].predicted),
                 .recall = ratio(sets[j].both, sets[j].relevant),
                 .f1 = ratio(2 * sets[j].both, sets[j].relevant + sets[j].predicted),
                 .auc = curve.auc(),
                 .pr_auc = curve.pr_auc(),
                 .brier = are_probabilities ? ratio(squares[j], curve.positives() + curve.negatives()) : undefined};
  }
  const auto key = [](const label_result& a) { return std::tuple(std::isnan(a.f1) ? 2 : a.f1, -a.positives, a.label); };
  std::sort(labels.begin(), labels.end(),
            [&](const label_result& a, const label_result& b) { return key(a) < key(b); });
  return labels;
}

MULTILABEL_ENGINE std::vector<curve_point> trace_curve(const assessment& result, std::optional<Index> label) {
  score_curve<> curve;
  for_each_cell(result, label, [&](double score, bool is_relevant, double weight) {
    if (is_relevant) curve.add_positive(score, weight);
  });
  curve.sort_positives();
  for_each_cell(result, label, [&](double score, bool is_relevant, double weight) {
    if (!is_relevant) curve.add_negative(score, weight);
  });
  std::vector<curve_point> points;
  curve.sweep([&](const score_curve<>::step& at, double hits, double false_alarms) {
    if (at.score != unlisted_score)
      points.push_back({at.score, hits / (hits + false_alarms), hits / curve.positives()});
  });
  return points;
}

MULTILABEL_ENGINE std::vector<calibration_bin> bin_scores(const assessment& result, std::optional<Index> label) {
  constexpr int count = 10;
  std::array<calibration_bin, count> sums{};
  bool are_probabilities = true;
  for_each_cell(result, label, [&](double score, bool is_relevant, double weight) {
    are_probabilities = are_probabilities && is_probability(listed_or_zero(score));
    if (!is_probability(score)) return;
    calibration_bin& sum = sums[std::min(count - 1, static_cast<int>(score * count))];
    sum = {sum.cells + weight, sum.mean_score + weight * score, sum.true_share + (is_relevant ? weight : 0)};
  });
  std::vector<calibration_bin> bins;
  for (const calibration_bin& sum : sums) {
    if (are_probabilities && sum.cells > 0)
      bins.push_back({sum.cells, sum.mean_score / sum.cells, sum.true_share / sum.cells});
  }
  return bins;
}

MULTILABEL_ENGINE bool is_predicted(const scored_row& row, int label) {
  return std::binary_search(row.predicted.begin(), row.predicted.end(), label);
}

MULTILABEL_ENGINE std::vector<label_confusion> count_confusions(const assessment& result, Index most) {
  constexpr Index most_false_alarms = 10;  // so that the pairs grow with the true labels, and not with their square
  std::map<std::pair<int, int>, double> pairs;
  cell_walker<> cells(result.truth());
  for_each_measured(result, [&](const scored_row& row, double weight) {
    std::vector<int> missed;
    scored_row false_alarms;
    cells.walk(row, [&](int j, double score, bool is_relevant) {
      if (is_relevant == is_predicted(row, j)) return;
      (is_relevant ? missed : false_alarms.labels).push_back(j);
      if (!is_relevant) false_alarms.scores.push_back(score);
    });
    for (const int instead : cut_to(false_alarms, most_false_alarms).labels) {
      for (const int j : missed) pairs[{j, instead}] += weight;
    }
  });
  std::vector<label_confusion> all;
  std::vector<double> rows;
  for (const auto& [labels, weight] : pairs) {
    all.push_back({labels.first, labels.second, weight});
    rows.push_back(weight);
  }
  return select_values(all, highest_places(rows, std::max<Index>(0, most)));
}

MULTILABEL_ENGINE std::vector<wrong_cell> find_errors(const assessment& result, Index most) {
  std::vector<wrong_cell> worst;
  std::vector<double> distances;
  cell_walker<> cells(result.truth());
  for_each_measured(result, [&](const scored_row& row, double /*weight*/) {
    cells.walk(row, [&](int j, double score, bool is_relevant) {
      if (score == unlisted_score || is_relevant == is_predicted(row, j)) return;
      const double distance = is_relevant ? 1 - score : score;
      if (worst.empty() || worst.back().row != row.row) {
        worst.emplace_back();
        distances.push_back(unlisted_score);
      }
      if (distance <= distances.back()) return;
      worst.back() = {row.row, j, score, is_relevant};
      distances.back() = distance;
    });
  });
  return select_values(worst, highest_places(distances, std::max<Index>(0, most)));
}

}  // namespace multilabel::detail
