#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <multilabel/detail/base/ordering.hpp>
#include <multilabel/detail/base/parallel.hpp>
#include <multilabel/detail/decide/label_set_table.hpp>

namespace multilabel::detail {

/// A score that has left (0, 1) must not outweigh all the others, so a decision rule keeps it this far inside.
inline constexpr double least_doubt = 1e-4;

/// ln((with + 1) / (without + 1)) for a label that `with` of the `rows` have.
inline double prior_log_odds(double with, double rows) { return std::log((with + 1) / (rows - with + 1)); }

/// Picks, among the label sets S seen in training, the one that maximises
///
///     sum over l in S of F(l)  +  prior_weight * (ln n(S) - sum over l in S of b(l)),
///
/// where F are a row's log odds, b the labels' prior log odds and n(S) the set's count. The bracket says how much more
/// often the labels occur together than independence predicts. A tie goes to the set with the lower number.
///
/// The sets form a trie, frequent labels first, and the search skips each branch that cannot reach the best so far.
template <class = void>
class label_set_decoder {
 public:
  explicit label_set_decoder(label_set_table sets, double prior_weight = 0.5)
      : sets_(std::move(sets)), prior_weight_(prior_weight) {
    expect_consistent(prior_weight_ >= 0 && prior_weight_ <= 1e6, "the weight of the label sets is out of range");
    build_trie(rank_labels());
  }

  /// For the sets of `y`, which has a row or more.
  explicit label_set_decoder(const label_view& y, double prior_weight = 0.5)
      : label_set_decoder(number_label_sets(y).table, prior_weight) {}

  [[nodiscard]] const label_set_table& sets() const { return sets_; }

  /// The best set for each row of finite log odds, as 0 and 1. There is a column per label.
  [[nodiscard]] Eigen::MatrixXi from_log_odds(const Eigen::MatrixXd& log_odds, const context& run) const {
    return decode(log_odds, [](double value) { return value; }, run);
  }

  /// The same from probabilities; 0 and 1 count as very nearly certain.
  [[nodiscard]] Eigen::MatrixXi from_probabilities(const Eigen::MatrixXd& probabilities, const context& run) const {
    const auto logit = [](double p) { return std::log(std::max(p, 1e-16) / std::max(1 - p, 1e-16)); };
    return decode(probabilities, logit, run);
  }

  /// The labels of the best set for one row, where label j has `log_odds(j)`. `scratch` is resized on the first call.
  template <std::invocable<Index> LogOdds>
  [[nodiscard]] std::span<const int> best_labels(const LogOdds& log_odds, std::vector<double>& scratch) const {
    const std::size_t count = ranked_.size();
    scratch.resize(3 * count + 2);
    for (std::size_t r = 0; r < count; ++r) scratch[r] = log_odds(ranked_[r]) - shifts_[r];
    const std::span<double> all = scratch;
    return sets_.labels(best_set(all.first(count), all.subspan(count, count + 1), all.last(count + 1)));
  }

  /// The labels in the order in which a set's terms are summed, what each one's log odds lose, and a set's own term.
  [[nodiscard]] std::span<const Index> ranked() const { return ranked_; }
  [[nodiscard]] std::span<const double> shifts() const { return shifts_; }
  [[nodiscard]] double bonus(Index set) const { return prior_weight_ * std::log(sets_.weight(set)); }

  [[nodiscard]] auto fields() const { return std::tie(sets_, prior_weight_); }

 private:
  static constexpr double never = -std::numeric_limits<double>::infinity();

  /// Nodes are in depth-first order; the root is the empty set.
  struct node {
    int rank = -1;  // of the label that this node adds
    int depth = 0;
    Index branch_end = 0;
    Index set = 0;
    double bonus = never;         // prior_weight * ln n(S), if a set ends here
    double branch_bonus = never;  // the largest in the branch
  };

  /// Fills `ranked_` and `shifts_`, and gives the rank of each label that occurs.
  std::vector<int> rank_labels() {
    std::vector<double> with;
    double rows = 0;
    for (Index s = 0; s < sets_.size(); ++s) {
      rows += sets_.weight(s);
      for (const int label : sets_.labels(s)) {
        if (label >= std::ssize(with)) with.resize(label + Index{1});
        with[label] += sets_.weight(s);
      }
    }
    ranked_ = by_decreasing(with);
    std::vector<int> rank_of(with.size());
    for (const Index label : ranked_) {
      rank_of[label] = static_cast<int>(shifts_.size());
      shifts_.push_back(prior_weight_ * prior_log_odds(with[label], rows));
    }
    return rank_of;
  }

  void build_trie(const std::vector<int>& rank_of) {
    std::vector<std::vector<int>> paths(sets_.size());
    for (Index s = 0; s < sets_.size(); ++s) {
      for (const int label : sets_.labels(s)) paths[s].push_back(rank_of[label]);
      std::sort(paths[s].begin(), paths[s].end());
    }
    std::vector<Index> order = indices(sets_.size());
    std::sort(order.begin(), order.end(), [&](Index a, Index b) { return paths[a] < paths[b]; });
    nodes_.emplace_back();
    std::vector<Index> open = {0};  // the path to the last node
    for (const Index s : order) {
      const std::vector<int>& path = paths[s];
      std::size_t shared = 0;
      while (shared < path.size() && shared + 1 < open.size() && nodes_[open[shared + 1]].rank == path[shared])
        ++shared;
      open.resize(shared + 1);
      for (std::size_t depth = shared; depth < path.size(); ++depth) {
        open.push_back(std::ssize(nodes_));
        nodes_.push_back({.rank = path[depth], .depth = static_cast<int>(depth) + 1});
      }
      nodes_.back().set = s;
      nodes_.back().bonus = bonus(s);
      for (const Index k : open) {
        nodes_[k].branch_end = std::ssize(nodes_);
        nodes_[k].branch_bonus = std::max(nodes_[k].branch_bonus, nodes_.back().bonus);
      }
    }
  }

  /// `gains` are by rank. `reach` and `sums` are scratch, one longer.
  [[nodiscard]] Index best_set(std::span<const double> gains, std::span<double> reach, std::span<double> sums) const {
    constexpr double rounding = 1e-9;
    reach.back() = rounding;  // reach[r]: the most that the labels from rank r on can add
    for (Index r = std::ssize(gains) - 1; r >= 0; --r) reach[r] = reach[r + 1] + std::max(0.0, gains[r]);
    Index best = nodes_[0].set;
    double best_score = nodes_[0].bonus;
    sums[0] = 0;
    for (Index k = 1; k < std::ssize(nodes_);) {
      const node& here = nodes_[k];
      const double sum = sums[here.depth] = sums[here.depth - 1] + gains[here.rank];
      const double score = sum + here.bonus;
      if (score > best_score || (score == best_score && here.set < best)) {
        best = here.set;
        best_score = score;
      }
      k = sum + reach[here.rank + 1] + here.branch_bonus < best_score ? here.branch_end : k + 1;
    }
    return best;
  }

  template <class ToLogOdds>
  [[nodiscard]] Eigen::MatrixXi decode(const Eigen::MatrixXd& scores, const ToLogOdds& log_odds,
                                       const context& run) const {
    if (scores.cols() != sets_.label_count()) {
      fail<invalid_input>("scores: there are ", scores.cols(), " columns but ", sets_.label_count(), " labels");
    }
    Eigen::MatrixXi labels(scores.rows(), scores.cols());
    std::fill_n(labels.data(), labels.size(), 0);
    const double work = 5.0 * static_cast<double>(scores.rows()) * static_cast<double>(scores.cols() + sets_.size());
    parallel_ranges(run, {.count = scores.rows(), .work = work}, 256, [&](Index begin, Index end, const worker&) {
      std::vector<double> scratch;
      for (Index i = begin; i < end; ++i) {
        for (const int label : best_labels([&](Index j) { return log_odds(scores(i, j)); }, scratch))
          labels(i, label) = 1;
      }
    });
    return labels;
  }

  label_set_table sets_;
  double prior_weight_;
  std::vector<Index> ranked_;   // the labels, most frequent first
  std::vector<double> shifts_;  // prior_weight * b, by rank
  std::vector<node> nodes_;
};

}  // namespace multilabel::detail
