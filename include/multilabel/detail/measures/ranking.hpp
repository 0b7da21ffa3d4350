#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <Eigen/Core>

#include <multilabel/core/label_view.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/measure.hpp>

/// The four measures of a ranking, from one pass over each row.
namespace multilabel::detail {

/// Sorts only the R relevant labels of a row and finds the place of each other label among them: O(Q log R).
class ranking_tally {
 public:
  explicit ranking_tally(const measure_options& options) : options_(options) {}

  /// The row also has `unlisted` irrelevant labels, which tie with a score of minus infinity.
  void add_row(std::span<const int> relevant, std::span<const double> scores, double weight, Index unlisted = 0) {
    if (relevant.empty()) {
      add_empty_row(weight);
      return;
    }
    sort_relevant(relevant, scores);
    place_irrelevant(relevant, scores);
    const auto is_listed = [](const standing& label) { return label.score > -std::numeric_limits<double>::infinity(); };
    if (unlisted > 0) irrelevant_after_[std::count_if(sorted_.begin(), sorted_.end(), is_listed)] += unlisted;

    const Index count = std::ssize(relevant);
    Index irrelevant_above = 0;
    Index misordered = 0;
    double precisions = 0;
    for (Index begin = 0, end = 0; begin < count; begin = end) {
      while (end < count && !sorted_[begin].beats(sorted_[end])) ++end;
      // The tied group [begin, end) takes its worst rank; no other label can fall inside it.
      irrelevant_above += irrelevant_after_[begin];
      misordered += (end - begin) * irrelevant_above;
      precisions += static_cast<double>((end - begin) * end) / static_cast<double>(end + irrelevant_above);
      if (begin == 0) one_error_.add(top_error(end, scores), weight);
    }
    coverage_.add(static_cast<double>(count + irrelevant_above + options_.coverage_offset), weight);
    average_precision_.add(precisions / static_cast<double>(count), weight);
    if (const Index pairs = count * (std::ssize(scores) + unlisted - count); pairs > 0) {
      ranking_loss_.add(static_cast<double>(misordered) / static_cast<double>(pairs), weight);
    } else if (options_.empty_rows != empty_row_rule::skip) {
      ranking_loss_.add(0, weight);
    }
  }

  void write(measure_table& table) const {
    table.set(measure::ranking_loss, ranking_loss_);
    table.set(measure::one_error, one_error_);
    table.set(measure::coverage, coverage_);
    table.set(measure::average_precision, average_precision_);
  }

 private:
  struct standing {
    double score;
    Index tie_break;

    [[nodiscard]] bool beats(const standing& other) const {
      return tie_break > other.tie_break ? score >= other.score : score > other.score;
    }
  };

  [[nodiscard]] standing standing_of(Index j, std::span<const double> scores) const {
    return {scores[j], options_.ties == tie_rule::later_first ? j : 0};
  }

  void add_empty_row(double weight) {
    if (options_.empty_rows == empty_row_rule::skip) return;
    ranking_loss_.add(0, weight);
    one_error_.add(1, weight);
    coverage_.add(0, weight);
    if (options_.empty_rows == empty_row_rule::count) average_precision_.add(1, weight);
  }

  void sort_relevant(std::span<const int> relevant, std::span<const double> scores) {
    sorted_.clear();
    for (const int j : relevant) sorted_.push_back(standing_of(j, scores));
    std::sort(sorted_.begin(), sorted_.end(), [](const standing& a, const standing& b) { return a.beats(b); });
  }

  /// Finds for every label how many relevant ones beat it. The binary searches advance together and without branches,
  /// which lets the processor overlap them.
  void place_irrelevant(std::span<const int> relevant, std::span<const double> scores) {
    beaten_by_.assign(scores.size(), 0);
    const auto advance = [&](Index step) {
      for (Index j = 0; j < std::ssize(scores); ++j) {
        beaten_by_[j] += step * static_cast<Index>(sorted_[beaten_by_[j] + step - 1].beats(standing_of(j, scores)));
      }
    };
    for (Index size = std::ssize(sorted_); size > 1; size -= size / 2) advance(size / 2);
    advance(1);
    irrelevant_after_.assign(relevant.size() + 1, 0);
    for (const Index place : beaten_by_) ++irrelevant_after_[place];
    for (const int j : relevant) --irrelevant_after_[beaten_by_[j]];
  }

  /// The irrelevant share of the labels at the top, given how many relevant ones tie for their best score.
  [[nodiscard]] double top_error(Index best_relevant, std::span<const double> scores) const {
    if (irrelevant_after_[0] == 0) return 0;
    for (Index j = 0; j < std::ssize(scores); ++j) {
      if (standing_of(j, scores).beats(sorted_[0])) return 1;
    }
    return static_cast<double>(irrelevant_after_[0]) / static_cast<double>(irrelevant_after_[0] + best_relevant);
  }

  measure_options options_;
  std::vector<standing> sorted_;         // the row's relevant labels, best first
  std::vector<Index> beaten_by_;         // per label
  std::vector<Index> irrelevant_after_;  // [k]: the irrelevant labels that exactly k relevant ones beat
  running_mean ranking_loss_;
  running_mean one_error_;
  running_mean coverage_;
  running_mean average_precision_;
};

/// Removes the `unknown` labels from a row's `scores`, and renumbers its `relevant` ones. Both lists increase.
inline void keep_known(std::span<const int> unknown, std::vector<double>& scores, std::vector<int>& relevant) {
  if (unknown.empty()) return;
  for (int& j : relevant) j -= static_cast<int>(std::lower_bound(unknown.begin(), unknown.end(), j) - unknown.begin());
  std::size_t passed = 0;
  for (std::size_t j = 0; j < scores.size(); ++j) {
    scores[j - passed] = scores[j];
    if (passed < unknown.size() && static_cast<std::size_t>(unknown[passed]) == j) ++passed;
  }
  scores.resize(scores.size() - passed);
}

/// `table` with the ranking measures of `scores`.
template <dense_object Scores>
measure_table measure_ranking(const label_view& truth, const Scores& scores, const measure_options& options,
                              measure_table table = {}) {
  check_measured(truth, "scores", scores.rows(), scores.cols(), options);
  const auto& cells = scores.eval();
  ranking_tally tally(options);
  std::vector<double> row;
  std::vector<int> relevant;
  for (Index i = 0; i < cells.rows(); ++i) {
    if (!is_measured(truth, i)) continue;
    row.resize(cells.cols());
    for (Index j = 0; j < cells.cols(); ++j) {
      row[j] = static_cast<double>(cells(i, j));
      if (std::isnan(row[j])) fail<invalid_input>("scores: row ", i, ", label ", j, " is NaN, which has no rank");
    }
    relevant.assign(truth.relevant(i).begin(), truth.relevant(i).end());
    keep_known(truth.unknown(i), row, relevant);
    tally.add_row(relevant, row, truth.weight(i));
  }
  tally.write(table);
  return table;
}

}  // namespace multilabel::detail
