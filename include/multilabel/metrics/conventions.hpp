#pragma once

#include <cstdint>
#include <string_view>

#include <multilabel/core/label_view.hpp>
#include <multilabel/detail/base/options.hpp>

namespace multilabel {

/// How labels with equal scores are ranked.
enum class tie_rule : std::uint8_t {
  /// Each takes the worst rank of its group, a tied pair is misordered, and one-error is the irrelevant share of the
  /// labels that tie for the top. No measure then depends on the order of the labels.
  worst_rank,
  /// The later column ranks first.
  later_first,
};

/// What the ranking measures do with a row that has no relevant label, and ranking loss with one that has all.
enum class empty_row_rule : std::uint8_t {
  /// The row is left out.
  skip,
  /// It counts with ranking loss 0, coverage 0, one-error 1 and average precision 1.
  count,
  /// As `count`, but average precision leaves it out.
  count_in_losses,
};

/// What the macro measures do with a label that is neither true nor predicted in any row.
enum class absent_label_rule : std::uint8_t {
  /// `leave_out` while `empty_match` is 1, and `score` otherwise.
  automatic,
  /// The means are over the other labels.
  leave_out,
  /// It counts with `empty_match` as its precision, recall and F1.
  score,
  /// The means are over the labels that are true in some row, as is usual with very many labels.
  true_only,
};

/// The conventions in which tools differ.
struct measure_options {
  /// How labels with equal scores are ranked.
  tie_rule ties = tie_rule::worst_rank;
  /// What the ranking measures do with a row that has no relevant label.
  empty_row_rule empty_rows = empty_row_rule::skip;
  /// Added to the deepest relevant rank, counted from 1, to give coverage: -1 or 0.
  int coverage_offset = -1;
  /// Accuracy, precision, recall and F1 where nothing is relevant and nothing is predicted. Any other 0 / 0 is 0.
  double empty_match = 1;
  /// Whether the macro measures count a label that is neither true nor predicted.
  absent_label_rule absent_labels = absent_label_rule::automatic;

  /// Whether the macro measures count such a label, once `automatic` is resolved.
  [[nodiscard]] constexpr bool scores_absent_labels() const {
    return absent_labels == absent_label_rule::automatic ? empty_match != 1 : absent_labels == absent_label_rule::score;
  }

  friend void list_options(auto& list, measure_options& options) {
    list("ties", options.ties, detail::one_of("worst-rank", "later-first"), "how equal scores are ranked");
    list("empty-rows", options.empty_rows, detail::one_of("skip", "count", "count-in-losses"),
         "what ranking measures do with a row without labels");
    list("coverage-offset", options.coverage_offset, detail::between(-1, 0), "added to the deepest relevant rank");
    list("empty-match", options.empty_match, detail::between(0, 1), "the score of a correct empty prediction");
    list("absent-labels", options.absent_labels, detail::one_of("automatic", "leave-out", "score", "true-only"),
         "what macro measures do with a label that is neither true nor predicted");
  }
};

/// The conventions under which the measures equal Mulan's.
inline constexpr measure_options mulan_conventions{.ties = tie_rule::later_first,
                                                   .empty_rows = empty_row_rule::count_in_losses,
                                                   .absent_labels = absent_label_rule::score};

/// The conventions under which the measures equal scikit-learn's at its defaults.
inline constexpr measure_options scikit_learn_conventions{.empty_rows = empty_row_rule::count,
                                                          .coverage_offset = 0,
                                                          .empty_match = 0,
                                                          .absent_labels = absent_label_rule::score};

namespace detail {

/// Throws unless the options are valid and the truth has the shape of `what`, which is `rows` x `cols`.
inline void check_measured(const label_view& truth, std::string_view what, Index rows, Index cols,
                           const measure_options& options) {
  checked("measure_options", options);
  if (truth.rows() != rows || truth.cols() != cols) {
    fail<invalid_input>("measures: the true labels are ", truth.rows(), " x ", truth.cols(), " but the ", what, " are ",
                        rows, " x ", cols);
  }
  if (cols == 0) fail<invalid_input>("measures: there are no labels to measure");
}

/// Whether the measures count row `i`: it has a weight, and a label that is known.
inline bool is_measured(const label_view& truth, Index i) {
  return truth.weight(i) > 0 && std::ssize(truth.unknown(i)) < truth.cols();
}

}  // namespace detail
}  // namespace multilabel
