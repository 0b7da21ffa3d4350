#pragma once

#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/metrics/conventions.hpp>
#include <multilabel/metrics/measure.hpp>

/// The measures of predicted label sets, from one pass over the lists of labels.
namespace multilabel::detail {

/// The sizes of a true set, a predicted set and their intersection: of a row, of a label or of all cells.
struct overlap {
  double relevant = 0;
  double predicted = 0;
  double both = 0;

  [[nodiscard]] double errors() const { return relevant + predicted - 2 * both; }

  /// `both` / `size`, or `empty_match` if the two sets are empty.
  [[nodiscard]] double share_of(double size, double empty_match) const {
    if (relevant + predicted == 0) return empty_match;
    return size > 0 ? both / size : 0;
  }
};

/// Mean precision, recall and F1 over some overlaps.
struct retrieval_means {
  running_mean precision;
  running_mean recall;
  running_mean f1;

  void add(const overlap& sets, double empty_match, double weight = 1) {
    precision.add(sets.share_of(sets.predicted, empty_match), weight);
    recall.add(sets.share_of(sets.relevant, empty_match), weight);
    f1.add(2 * sets.share_of(sets.relevant + sets.predicted, empty_match / 2), weight);
  }
};

/// The overlaps of each label, over the rows so far.
struct label_overlaps {
  std::vector<overlap> of_label;
  std::vector<Index> unknown_rows;
  std::vector<Index> last_relevant_in;

  explicit label_overlaps(Index labels) : of_label(labels), unknown_rows(labels), last_relevant_in(labels, -1) {}

  /// Adds row `i`, and returns its own overlap, which is not weighted.
  overlap add_row(const label_view& truth, const label_view& predicted, Index i) {
    const double weight = truth.weight(i);
    overlap row;
    for (const int j : truth.unknown(i)) ++unknown_rows[j];
    for (const int j : truth.relevant(i)) {
      last_relevant_in[j] = i;
      of_label[j].relevant += weight;
      ++row.relevant;
    }
    for (const int j : predicted.relevant(i)) {
      if (!truth.is_known(i, j)) continue;
      const double hit = last_relevant_in[j] == i ? 1 : 0;
      of_label[j].predicted += weight;
      of_label[j].both += hit * weight;
      ++row.predicted;
      row.both += hit;
    }
    return row;
  }
};

inline measure_table measure_sets(const label_view& truth, const label_view& predicted,
                                  const measure_options& options) {
  check_measured(truth, "predicted labels", predicted.rows(), predicted.cols(), options);
  if (predicted.has_unknown())
    fail<invalid_input>("measures: some predicted labels are unknown; the truth comes first");
  label_overlaps labels(truth.cols());
  overlap of_all;
  retrieval_means example;
  running_mean accuracy;
  running_mean exact_match;
  running_mean wrong_cells;
  for (Index i = 0; i < truth.rows(); ++i) {
    if (!is_measured(truth, i)) continue;
    const overlap row = labels.add_row(truth, predicted, i);
    const double weight = truth.weight(i);
    example.add(row, options.empty_match, weight);
    accuracy.add(row.share_of(row.both + row.errors(), options.empty_match), weight);
    exact_match.add(row.errors() == 0 ? 1 : 0, weight);
    wrong_cells.sum += weight * row.errors();
    wrong_cells.weight += weight * static_cast<double>(truth.cols() - std::ssize(truth.unknown(i)));
    of_all = {of_all.relevant + weight * row.relevant, of_all.predicted + weight * row.predicted,
              of_all.both + weight * row.both};
  }
  const Index rows = accuracy.count;
  retrieval_means micro;
  micro.add(of_all, options.empty_match);
  retrieval_means macro;
  measure_table table;
  for (Index j = 0; j < truth.cols(); ++j) {
    const overlap& label = labels.of_label[j];
    const bool is_known = labels.unknown_rows[j] == 0 || labels.unknown_rows[j] < rows;
    const bool counts_predicted = options.absent_labels != absent_label_rule::true_only;
    if (label.relevant > 0 || (counts_predicted && label.predicted > 0) ||
        (options.scores_absent_labels() && is_known)) {
      macro.add(label, options.empty_match);
    } else {
      table.leave_out_labels(1);
    }
  }

  table.set(measure::hamming_loss, wrong_cells.value(), rows);
  table.set(measure::accuracy, accuracy);
  table.set(measure::exact_match, exact_match);
  const auto set_three = [&](const retrieval_means& means, measure precision, measure recall, measure f1) {
    table.set(precision, means.precision.value(), rows);
    table.set(recall, means.recall.value(), rows);
    table.set(f1, means.f1.value(), rows);
  };
  set_three(example, measure::example_precision, measure::example_recall, measure::example_f1);
  set_three(micro, measure::micro_precision, measure::micro_recall, measure::micro_f1);
  if (macro.f1.count > 0) set_three(macro, measure::macro_precision, measure::macro_recall, measure::macro_f1);
  return table;
}

}  // namespace multilabel::detail
