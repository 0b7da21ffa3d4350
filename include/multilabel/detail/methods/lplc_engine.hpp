#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/methods/neighbourhood.hpp>
#include <multilabel/neighbours/lplc.hpp>

namespace multilabel::detail {

/// What makes one label of a training row likeliest among that row's neighbours.
struct label_partners {
  static constexpr int none = -1;

  /// Another label that the row has.
  int positive = none;
  /// A label that the row lacks.
  int negative = none;

  [[nodiscard]] auto fields() const { return std::tie(positive, negative); }
};

struct lplc_parts {
  neighbourhood<double> training;
  /// For each training row, in the order of its labels.
  std::vector<std::vector<label_partners>> partners;
  Index neighbours;
  double alpha;

  [[nodiscard]] auto fields() const { return std::tie(training, partners, neighbours, alpha); }
};

/// How common one label is among some neighbours, given another.
template <class = void>
class local_shares {
 public:
  /// `sets` are the labels of all training rows, and must outlive it.
  local_shares(const std::vector<std::vector<int>>& sets, std::span<const std::pair<double, Index>> nearest,
               Index labels)
      : sets_(&sets), with_(labels), together_(labels) {
    for (const auto& [distance, row] : nearest) {
      rows_.push_back(row);
      for (const int label : sets[row]) ++with_[label];
    }
  }

  [[nodiscard]] bool occurs(int label) const { return with_[label] > 0; }

  /// Makes `label` the one whose shares are asked for.
  void choose(int label) {
    count_together(-1);
    holders_.clear();
    for (const Index row : rows_) {
      if (std::binary_search((*sets_)[row].begin(), (*sets_)[row].end(), label)) holders_.push_back(row);
    }
    count_together(1);
  }

  /// The neighbours that have the chosen label.
  [[nodiscard]] std::span<const Index> holders() const { return holders_; }

  /// Its share of all neighbours, of those with `other`, and of those without; 0 if there are none.
  [[nodiscard]] double plain() const { return ratio(std::ssize(holders_), std::ssize(rows_)); }
  [[nodiscard]] double with(int other) const { return ratio(together_[other], with_[other]); }
  [[nodiscard]] double without(int other) const {
    return ratio(std::ssize(holders_) - together_[other], std::ssize(rows_) - with_[other]);
  }

 private:
  static double ratio(Index part, Index whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<Index>(1, whole));
  }

  void count_together(int step) {
    for (const Index row : holders_) {
      for (const int label : (*sets_)[row]) together_[label] += step;
    }
  }

  const std::vector<std::vector<int>>* sets_;
  std::vector<Index> rows_;
  std::vector<Index> holders_;
  std::vector<int> with_;
  std::vector<int> together_;
};

/// The partners of `label` in a row with the labels `own`. A tie goes to the lower label, and a share of 0 to none.
MULTILABEL_ENGINE label_partners best_partners(int label, std::span<const int> own, Index labels,
                                               local_shares<>& shares) {
  shares.choose(label);
  label_partners best;
  double most_with = 0;
  double most_without = 0;
  auto next_own = own.begin();
  for (int other = 0; other < labels; ++other) {
    const bool is_own = next_own != own.end() && *next_own == other;
    if (is_own) ++next_own;
    const double share = is_own ? shares.with(other) : shares.without(other);
    double& most = is_own ? most_with : most_without;
    if (other == label || share <= most) continue;
    most = share;
    (is_own ? best.positive : best.negative) = other;
  }
  return best;
}

MULTILABEL_ENGINE opaque<lplc_parts> fit_lplc(const lplc_options& options, const feature_view& x, const label_view& y,
                                              const context& run) {
  const Index k = std::clamp<Index>(x.rows() - 1, 1, options.neighbours);
  if (k < options.neighbours) {
    warn(run, "lplc: ", x.rows(), " training rows are too few for ", options.neighbours, " neighbours; it uses ", k);
  }
  constexpr double list_bytes = 80;  // of a row's two lists, when they are empty
  const double row_bytes = list_bytes + (sizeof(int) + sizeof(label_partners)) * y.cardinality();
  const context inner =
      reserve_for_model(run, row_bytes * static_cast<double>(y.rows()), "the labels' partners", "use fewer rows");
  lplc_parts parts{neighbourhood<double>::of(x, y, inner), {}, k, options.alpha};
  parts.partners.resize(y.rows());
  const neighbourhood<double>& training = parts.training;
  const auto pair_row = [&](Index i, std::span<const double> distances, const worker&) {
    local_shares<> shares(training.labels, neighbourhood<double>::nearest(distances, k, {&i, 1}), y.cols());
    parts.partners[i].reserve(training.labels[i].size());
    for (const int label : training.labels[i]) {
      parts.partners[i].push_back(best_partners(label, training.labels[i], y.cols(), shares));
    }
  };
  training.rows.distances().for_each_row(training.rows.view(), with_model(inner, training.rows), pair_row, "fitting");
  return opaque(std::move(parts));
}

/// The mean over the neighbours of alpha × the label's share given the neighbour's positive partner + (1 - alpha) × its
/// share given that the negative one is absent. The plain share stands in where there is no partner.
MULTILABEL_ENGINE double partnered_share(const lplc_parts& parts, int label, local_shares<>& shares) {
  shares.choose(label);
  const double plain = shares.plain();
  double excess = 0;
  for (const Index row : shares.holders()) {
    const std::vector<int>& own = parts.training.labels[row];
    const auto [positive, negative] =
        parts.partners[row][std::lower_bound(own.begin(), own.end(), label) - own.begin()];
    if (positive != label_partners::none) excess += parts.alpha * (shares.with(positive) - plain);
    if (negative != label_partners::none) excess += (1 - parts.alpha) * (shares.without(negative) - plain);
  }
  const double score = plain + excess / static_cast<double>(parts.neighbours);
  constexpr double rounding = 1e-12;  // exact halves are common, and must not fall below the threshold
  return std::abs(score - 0.5) < rounding ? 0.5 : score;
}

MULTILABEL_ENGINE prediction predict_with(const lplc_parts& parts, const feature_view& x, Index labels,
                                          const context& run) {
  const context inner = reserve_prediction(run, x.rows(), labels);
  Eigen::MatrixXd scores(x.rows(), labels);
  parts.training.rows.distances().for_each_row(
      x, inner, [&](Index i, std::span<const double> distances, const worker&) {
        local_shares<> shares(parts.training.labels, neighbourhood<double>::nearest(distances, parts.neighbours, {}),
                              labels);
        for (int l = 0; l < labels; ++l) scores(i, l) = shares.occurs(l) ? partnered_share(parts, l, shares) : 0;
      });
  return thresholded(std::move(scores));
}

MULTILABEL_ENGINE Index checked_features(const lplc_parts& parts, Index labels) {
  parts.training.check(labels);
  const std::vector<std::vector<int>>& sets = parts.training.labels;
  expect_consistent(parts.partners.size() == sets.size() && parts.neighbours >= 1 &&
                        parts.neighbours <= std::ssize(sets) && is_probability(parts.alpha),
                    "the tables of LPLC");
  for (std::size_t i = 0; i < sets.size(); ++i) {
    const auto are_labels = [labels](const label_partners& pair) {
      return std::min(pair.positive, pair.negative) >= label_partners::none &&
             std::max(pair.positive, pair.negative) < labels;
    };
    const std::vector<label_partners>& pairs = parts.partners[i];
    expect_consistent(pairs.size() == sets[i].size() && std::all_of(pairs.begin(), pairs.end(), are_labels),
                      "the partners of a training row");
  }
  return parts.training.rows.cols();
}

MULTILABEL_ENGINE Index neighbours_of(const lplc_parts& parts) { return parts.neighbours; }

MULTILABEL_INSTANTIATE(struct codec<opaque<lplc_parts>>);

}  // namespace multilabel::detail
