#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <multilabel/core/label_view.hpp>
#include <multilabel/core/prediction.hpp>
#include <multilabel/core/ranked_labels.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/base/indices.hpp>
#include <multilabel/metrics/scored_row.hpp>

/// Rows that list some labels with their scores.
namespace multilabel::detail {

/// Where a label ranks that a row does not list.
inline constexpr double unlisted_score = -std::numeric_limits<double>::infinity();

/// Is given rows one by one, each valid during the call only.
using row_visitor = function_ref<void(const scored_row&)>;

/// The places of the `count` highest of `scores`, best first. A tie goes to the earlier one.
template <class = void>
std::vector<Index> highest_places(std::span<const double> scores, Index count) {
  const auto is_ahead = [&](Index a, Index b) { return scores[a] != scores[b] ? scores[a] > scores[b] : a < b; };
  std::vector<Index> best = indices(std::min(count, std::ssize(scores)));
  std::make_heap(best.begin(), best.end(), is_ahead);
  for (Index k = std::ssize(best); count > 0 && k < std::ssize(scores); ++k) {
    if (scores[k] <= scores[best.front()]) continue;
    std::pop_heap(best.begin(), best.end(), is_ahead);
    best.back() = k;
    std::push_heap(best.begin(), best.end(), is_ahead);
  }
  std::sort_heap(best.begin(), best.end(), is_ahead);
  return best;
}

/// `whole` with no more than its `count` highest scores.
template <class = void>
scored_row cut_to(const scored_row& whole, Index count) {
  if (std::ssize(whole.labels) <= count) return whole;
  scored_row top{.row = whole.row, .fold = whole.fold, .predicted = whole.predicted};
  top.labels.reserve(count);
  top.scores.reserve(count);
  for (const Index k : highest_places(whole.scores, count)) {
    top.labels.push_back(whole.labels[k]);
    top.scores.push_back(whole.scores[k]);
  }
  return top;
}

/// Gives `visit` each row of `batch` with all its labels. The rows are numbered from `first`.
template <class = void>
void visit_rows(const prediction& batch, Index first, row_visitor visit) {
  const label_view sets(batch.labels);
  scored_row row{.scores = std::vector<double>(batch.scores.cols())};
  for (int j = 0; j < batch.scores.cols(); ++j) row.labels.push_back(j);
  for (Index i = 0; i < batch.scores.rows(); ++i) {
    row.row = first + i;
    for (Index j = 0; j < batch.scores.cols(); ++j) row.scores[j] = batch.scores(i, j);
    row.predicted.assign(sets.relevant(i).begin(), sets.relevant(i).end());
    visit(row);
  }
}

/// The same for rows that list their best labels.
template <class = void>
void visit_rows(const ranked_labels& batch, Index first, row_visitor visit) {
  for (Index i = 0; i < batch.rows(); ++i) {
    scored_row row{.row = first + i, .predicted = {batch.predicted(i).begin(), batch.predicted(i).end()}};
    for (const scored_label& listed : batch.top(i)) {
      row.labels.push_back(listed.label);
      row.scores.push_back(listed.score);
    }
    visit(row);
  }
}

/// `y` with a column for each label that training never saw, and then for each of `more`, which no row has.
template <class = void>
label_view with_all_labels(const label_view& y, std::span<const std::string> more = {}) {
  if (y.unseen_names().empty() && more.empty()) return y;
  std::vector<std::string> names = y.schema().names();
  names.insert(names.end(), y.unseen_names().begin(), y.unseen_names().end());
  names.insert(names.end(), more.begin(), more.end());
  label_lists lists;
  for (Index i = 0; i < y.rows(); ++i) {
    lists.labels.insert(lists.labels.end(), y.relevant(i).begin(), y.relevant(i).end());
    for (const int j : y.unseen(i)) lists.labels.push_back(static_cast<int>(y.cols()) + j);
    lists.end_row();
  }
  return access::with(access::make<label_view>(std::move(lists), named_labels(std::move(names))),
                      row_details{.unknown = details_of(y).unknown, .weights = details_of(y).weights});
}

/// Walks through the cells of a row without a step for each label that is neither listed nor true.
template <class = void>
class cell_walker {
 public:
  explicit cell_walker(const label_view& truth) : truth_(truth), states_(truth.cols(), state::irrelevant) {}

  /// Calls `visit(label, score, is_relevant)` for each known label that `row` lists, in its order, and then for each
  /// true one that it does not list, with `unlisted_score`.
  template <std::invocable<int, double, bool> Visit>
  void walk(const scored_row& row, const Visit& visit) {
    for (const int j : truth_.unknown(row.row)) states_[j] = state::unknown;
    for (const int j : truth_.relevant(row.row)) states_[j] = state::relevant;
    for (std::size_t k = 0; k < row.labels.size(); ++k) {
      const int j = row.labels[k];
      if (states_[j] != state::unknown) visit(j, row.scores[k], states_[j] == state::relevant);
      states_[j] = state::irrelevant;
    }
    for (const int j : truth_.relevant(row.row)) {
      if (states_[j] == state::relevant) visit(j, unlisted_score, true);
      states_[j] = state::irrelevant;
    }
    for (const int j : truth_.unknown(row.row)) states_[j] = state::irrelevant;
  }

 private:
  enum class state : std::uint8_t { irrelevant, relevant, unknown };

  label_view truth_;
  std::vector<state> states_;
};

/// A score as a probability.
constexpr double listed_or_zero(double score) { return score == unlisted_score ? 0 : score; }

}  // namespace multilabel::detail
