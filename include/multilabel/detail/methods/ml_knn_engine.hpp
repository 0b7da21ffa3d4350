#pragma once

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/methods/neighbourhood.hpp>
#include <multilabel/detail/views/held_together.hpp>
#include <multilabel/neighbours/ml_knn.hpp>

namespace multilabel::detail {

struct ml_knn_parts {
  neighbourhood<double> training;
  /// A row for each count of neighbours, from 0 on, and a column for each label.
  Eigen::MatrixXd posteriors;

  [[nodiscard]] auto fields() const { return std::tie(training, posteriors); }
};

/// The probability of each label given that c of the `k` neighbours have it, by Bayes' rule on the training rows'
/// `counts`, each smoothed by `s`.
MULTILABEL_ENGINE Eigen::MatrixXd posteriors_by_count(const Eigen::MatrixXi& counts, const label_view& y, Index k,
                                                      double s) {
  const std::vector<Index> positives = y.counts();
  Eigen::MatrixXd table(k + 1, y.cols());
  for (Index l = 0; l < y.cols(); ++l) {
    std::vector<double> with(k + 1);
    std::vector<double> without(k + 1);
    for (Index i = 0; i < y.rows(); ++i) ++(y(i, l) ? with : without)[counts(i, l)];
    // Prior times likelihood; the prior's denominator cancels.
    const auto joint = [&](double rows_at_count, Index rows) {
      const auto total = static_cast<double>(rows);
      return (s + total) * (s + rows_at_count) / (s * static_cast<double>(k + 1) + total);
    };
    for (Index c = 0; c <= k; ++c) {
      const double relevant = joint(with[c], positives[l]);
      table(c, l) = relevant / (relevant + joint(without[c], y.rows() - positives[l]));
    }
  }
  return table;
}

MULTILABEL_ENGINE opaque<ml_knn_parts> fit_ml_knn(const ml_knn_options& options, const feature_view& x,
                                                  const label_view& y, const context& run) {
  const Index k = std::min<Index>(options.neighbours, x.rows() - 1);
  if (k < options.neighbours) {
    warn(run, "ml-knn: ", x.rows(), " training rows are too few for ", options.neighbours, " neighbours; it uses ", k);
  }
  constexpr Index bytes_per_row = 56;  // its list of labels, and its place among its copies
  const double counting =
      area(y.rows(), bytes_per_row) + sizeof(int) * area(y.rows(), y.cols()) + sizeof(double) * area(k + 1, y.cols());
  const context inner =
      reserve(run, counting, "counting the neighbours' labels", "use fewer rows, labels or neighbours");
  auto training = neighbourhood<double>::of(x, y, inner);
  const context beside = with_model(inner, training.rows);
  const row_groups copies = held_together(training.rows.view(), y, beside);
  const Eigen::MatrixXi counts = training.count(training.rows.view(), k, y.cols(), &copies, beside);
  return opaque(ml_knn_parts{std::move(training), posteriors_by_count(counts, y, k, options.smoothing)});
}

MULTILABEL_ENGINE prediction predict_with(const ml_knn_parts& parts, const feature_view& x, const context& run) {
  const Index labels = parts.posteriors.cols();
  const context inner = reserve_prediction(run, x.rows(), labels);
  prediction result{.scores = Eigen::MatrixXd(x.rows(), labels),
                    .labels = parts.training.count(x, parts.posteriors.rows() - 1, labels, nullptr, inner)};
  for (Index l = 0; l < labels; ++l) {
    for (Index i = 0; i < x.rows(); ++i) {
      result.scores(i, l) = parts.posteriors(result.labels(i, l), l);
      result.labels(i, l) = result.scores(i, l) > 0.5 ? 1 : 0;
    }
  }
  return result;
}

MULTILABEL_ENGINE Index checked_features(const ml_knn_parts& parts, Index labels) {
  expect_consistent(parts.posteriors.rows() > 0 && parts.posteriors.cols() == labels, "the tables of ML-kNN");
  parts.training.check(labels);
  return parts.training.rows.cols();
}

MULTILABEL_ENGINE const Eigen::MatrixXd& posteriors_of(const ml_knn_parts& parts) { return parts.posteriors; }

MULTILABEL_INSTANTIATE(struct codec<opaque<ml_knn_parts>>);

}  // namespace multilabel::detail
