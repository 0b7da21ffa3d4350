#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <multilabel/compose/blend.hpp>
#include <multilabel/detail/composing/blend_weights.hpp>
#include <multilabel/detail/tuning/inner_folds.hpp>
#include <multilabel/detail/tuning/scores_by_folds.hpp>

namespace multilabel::detail {

/// The model of `learner`, with held-out scores of its own or else from inner folds.
MULTILABEL_ENGINE held_out_fit<any_model> fit_blend_member(const any_learner& learner, const blend_options& options,
                                                           const feature_view& x, const label_view& y,
                                                           const context& run) {
  held_out_fit<any_model> fitted = learner.fit_with_held_out(x, y, run);
  if (fitted.held_out.rows.empty() && x.rows() > 1) {
    const context inner = with_model(run, fitted.model);
    require_prediction(inner, y.rows(), y.cols());
    const auto predict = [&](const folds& splits, Index fold, const context& share) {
      return predict_fold(learner, x, y, splits, fold, share);
    };
    fitted.held_out = scores_by_folds(covering_folds(x, y, options.folds, options.seed, inner), predict, x, y, inner,
                                      "weighting the blend");
  }
  check_held_out(fitted.held_out, y, "blend");
  return fitted;
}

/// Cuts the scores of each member down to the rows that all have, in increasing order, and clips them to [0, 1].
MULTILABEL_ENGINE void keep_common_rows(std::vector<held_out_scores>& members, const label_view& y) {
  std::vector<std::vector<Index>> places;
  std::vector<Index> common = indices(y.rows());
  for (const held_out_scores& member : members) {
    std::vector<Index>& place = places.emplace_back(y.rows(), -1);
    for (Index k = 0; const Index i : member.rows) place[i] = k++;
    std::erase_if(common, [&](Index i) { return place[i] < 0; });
  }
  for (std::size_t m = 0; m < members.size(); ++m) {
    Eigen::MatrixXd kept(std::ssize(common), y.cols());
    for (Index j = 0; j < y.cols(); ++j) {
      for (Index k = 0; k < kept.rows(); ++k)
        kept(k, j) = std::clamp(members[m].scores(places[m][common[k]], j), 0.0, 1.0);
    }
    members[m] = {common, std::move(kept)};
  }
}

/// For each two members, the weighted sum of the products of their errors over the known cells.
MULTILABEL_ENGINE Eigen::MatrixXd error_products(const std::vector<held_out_scores>& members, const label_view& y) {
  const Index count = std::ssize(members);
  const std::vector<Index>& rows = members[0].rows;
  Eigen::MatrixXd products = Eigen::MatrixXd::Zero(count, count);
  std::vector<double> errors(count);
  for (Index j = 0; j < y.cols(); ++j) {
    for (Index k = 0; k < std::ssize(rows); ++k) {
      if (!y.is_known(rows[k], j)) continue;
      const double truth = y(rows[k], j) ? 1 : 0;
      for (Index a = 0; a < count; ++a) errors[a] = members[a].scores(k, j) - truth;
      for (Index a = 0; a < count; ++a) {
        for (Index b = 0; b < count; ++b) products(b, a) += y.weight(rows[k]) * errors[a] * errors[b];
      }
    }
  }
  return products;
}

MULTILABEL_ENGINE held_out_fit<blend_parts> fit_blend(std::span<const std::optional<any_learner>> learners,
                                                      const blend_options& options, const feature_view& all_x,
                                                      const label_view& all_y, const context& caller) {
  context run = without_repeated_warnings(with_pool(caller));
  const auto [x, y] = telling_rows(all_x, all_y, run);
  blend_parts parts{.columns = training_signature(x, y, run)};
  std::vector<held_out_scores> scores;
  for (const std::optional<any_learner>& learner : learners) {
    std::optional<any_model>& member = parts.members.emplace_back();
    if (!learner) continue;
    held_out_fit<any_model> fitted = fit_blend_member(*learner, options, x, y, run);
    run = holding(with_model(run, fitted.model), footprint(fitted.held_out.scores), "the held-out scores");
    member = std::move(fitted.model);
    scores.push_back(std::move(fitted.held_out));
  }
  require_prediction(run, std::ssize(scores[0].rows), y.cols());
  keep_common_rows(scores, y);
  if (scores[0].rows.empty() && scores.size() > 1 && x.rows() > 1) {
    warn(run, "blend: no row has a held-out score from every member, so all get the same weight");
  }
  const std::vector<double> weights = least_error_weights(error_products(scores, y));
  for (std::size_t m = 0; const std::optional<any_model>& member : parts.members) {
    parts.weights.push_back(member ? weights[m++] : 0);
  }
  Eigen::MatrixXd& mean = scores[0].scores;
  for (Index cell = 0; cell < mean.size(); ++cell) {
    double sum = 0;
    for (std::size_t m = 0; m < scores.size(); ++m) sum += weights[m] * scores[m].scores(cell);
    mean(cell) = std::min(1.0, sum);
  }
  return {std::move(parts), among_all_rows(std::move(scores[0]), all_y)};
}

MULTILABEL_ENGINE prediction predict_blend(const blend_parts& parts, const feature_view& x, const context& run) {
  const feature_view rows = conform(x, parts.columns.features, run);
  const context inner = reserve_prediction(run, x.rows(), parts.columns.labels.size(), sizeof(double));
  Eigen::MatrixXd mean = Eigen::MatrixXd::Zero(x.rows(), parts.columns.labels.size());
  for (std::size_t m = 0; m < parts.members.size(); ++m) {
    if (!parts.members[m]) continue;
    const Eigen::MatrixXd scores = parts.members[m]->predict(rows, inner).scores;
    check_scores_are_numbers(scores, "blend");
    for (Index cell = 0; cell < mean.size(); ++cell) {
      mean(cell) = std::min(1.0, mean(cell) + parts.weights[m] * std::clamp(scores(cell), 0.0, 1.0));
    }
  }
  return thresholded(std::move(mean));
}

MULTILABEL_ENGINE void write_blend(writer& out, const blend_parts& parts) {
  write(out, parts.columns);
  write(out, parts.weights);
  for (const std::optional<any_model>& member : parts.members) {
    if (member) write(out, *member);
  }
}

MULTILABEL_ENGINE blend_parts read_blend(reader& in, member_reader read_member) {
  blend_parts parts{.columns = read<signature>(in), .weights = read<std::vector<double>>(in)};
  expect_consistent(std::all_of(parts.weights.begin(), parts.weights.end(), is_probability) &&
                        std::abs(std::accumulate(parts.weights.begin(), parts.weights.end(), 0.0) - 1) < 1e-6,
                    "the weights of a blend");
  for (Index m = 0; m < std::ssize(parts.weights); ++m) {
    std::optional<any_model>& member = parts.members.emplace_back();
    if (parts.weights[m] == 0) continue;
    member = read_member(in, m, parts.columns);
    expect_consistent(member->label_schema().size() == parts.columns.labels.size() &&
                          member->feature_schema().size() == parts.columns.features.size(),
                      "a member of a blend does not fit its features and labels");
  }
  return parts;
}

}  // namespace multilabel::detail
