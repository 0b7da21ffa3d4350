#pragma once

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/chains/kernel_chain.hpp>
#include <multilabel/detail/archive/opaque_codec.hpp>
#include <multilabel/detail/learners/kernel_fit.hpp>
#include <multilabel/detail/links/fit_network.hpp>

namespace multilabel::detail {

/// A scaling of the features, and the regression on it. That is in floats whatever the links use.
struct kernel_view {
  fitted_columns input;
  kernel_function<float> function;

  [[nodiscard]] auto fields() const { return std::tie(input, function); }
};

struct kernel_views {
  kernel_view first;
  kernel_view second;

  [[nodiscard]] auto fields() const { return std::tie(first, second); }
};

/// Scores from 0 to 1 need a steep link. Multiplied by this, they get one at little penalty, unlike the other labels.
inline constexpr double score_stretch = 5;

/// Two rounds of links whose given columns are the scores of the regression. A label's first link reads its own score.
/// Its second reads that, its first link, and those of the labels that it is coupled to.
MULTILABEL_ENGINE network_design design_on_scores(const coupling_matrix& coupling) {
  const Index labels = coupling.size();
  network_design design{.plan = link_plan(labels)};
  std::vector<Index> first(labels);
  for (Index j = 0; j < labels; ++j) first[j] = design.plan.add(j, {j});
  for (Index j = 0; j < labels; ++j) {
    std::vector<Index> inputs{j, first[j]};
    for (const Index k : coupling.inputs(j)) {
      if (k != j) inputs.push_back(first[k]);
    }
    design.outputs.push_back(design.plan.add(j, std::move(inputs), first[j]));
  }
  return design;
}

MULTILABEL_ENGINE feature_view no_features(Index rows) { return matrix<float>(rows, 0); }

/// The chain's scores, from the mean scores of the two regressions.
MULTILABEL_ENGINE Eigen::MatrixXd through_links(const link_network& network, Eigen::MatrixXd scores,
                                                const context& run) {
  Eigen::MatrixXd stretched(scores.rows(), scores.cols());
  for (Index k = 0; k < scores.size(); ++k) stretched(k) = score_stretch * scores(k);
  const Eigen::MatrixXd linked =
      state_columns(access::wiring(network), network.outputs(), no_features(scores.rows()), run, &stretched);
  for (Index k = 0; k < scores.size(); ++k) scores(k) = (2 * linked(k) + as_probability(scores(k))) / 3;
  return scores;
}

MULTILABEL_ENGINE kernel_chain_parts fit_kernel_chain(const link_learner& learner, const coupling_matrix& coupling,
                                                      const kernel_chain_options& options, const feature_view& x,
                                                      const label_view& y, bool scores_held_out, const context& run) {
  matrix<float> held_out;  // the mean of the two regressions' leave-one-out scores
  // Both scalers come first, and then each regression is fitted beside all that the model already has.
  const fitted_columns scaler = fit_input(x, options.scaler, run, y.weights());
  const fitted_columns ranks = fit_used_columns(x, scaling::rank, with_transformer(run, scaler), y.weights());
  context rest = holding(with_transformer(with_transformer(without_repeated_warnings(run), scaler), ranks),
                         sizeof(float) * area(y.rows(), y.cols()), "the held-out scores");
  const auto fit_view = [&](fitted_columns input, int place) {
    kernel_ridge_options regression = options.regression;
    regression.gamma *= 1 + place;
    regression.seed = derive_seed(options.seed, place);
    kernel_fit<float> fitted = kernel_engine<float>::regress(
        regression, input.transform(x, run), y, progress_between(rest, "kernels", place / 2.0, (place + 1) / 2.0));
    rest = with_model(rest, fitted.function);
    if (place == 0) held_out.setZero(y.rows(), y.cols());
    add_scaled(held_out.data(), 0.5, fitted.held_out.data(), held_out.size());
    return kernel_view{std::move(input), std::move(fitted.function)};
  };
  kernel_views views{fit_view(scaler, 0), fit_view(ranks, 1)};

  std::vector<link_column> scores(y.cols(), learner.column(y.rows()));
  for (Index j = 0; j < y.cols(); ++j) {
    for (Index i = 0; i < y.rows(); ++i) scores[j].set(i, score_stretch * held_out(i, j));
  }
  const link_network network =
      fit_network(learner, design_on_scores(coupling), no_features(y.rows()), y, rest, std::move(scores));
  kernel_chain_parts parts{opaque(std::move(views)), access::wiring(network).set, {}};
  if (scores_held_out) {
    const context inner = reserve_prediction(rest, y.rows(), y.cols(), 2 * sizeof(double));
    parts.held_out = {indices(y.rows()), through_links(network, cells_as<double>(held_out), inner)};
  }
  return parts;
}

MULTILABEL_ENGINE link_network wire_kernel_chain(const signature& columns, const kernel_views& views,
                                                 std::shared_ptr<const link_set> links,
                                                 const coupling_matrix& coupling) {
  const Index labels = columns.labels.size();
  for (const kernel_view* view : {&views.first, &views.second}) {
    expect_input(view->input, columns.features, view->function.features());
    expect_consistent(view->function.targets() == labels && coupling.size() == labels && links->features() == 0,
                      "a kernel chain does not fit its labels");
  }
  const network_design design = design_on_scores(coupling);
  link_wiring wiring{.set = std::move(links), .outputs = design.outputs, .given = labels};
  for (Index link = labels; link < design.plan.size(); ++link) wiring.inputs.push_back(design.plan[link].inputs);
  return wire(std::move(wiring));
}

MULTILABEL_ENGINE Eigen::MatrixXd kernel_chain_scores(const kernel_views& views, const link_network& network,
                                                      const feature_view& x, const context& run) {
  const context inner = reserve_prediction(run, x.rows(), views.first.function.targets(), 2 * sizeof(double));
  Eigen::MatrixXd scores = views.first.function(views.first.input.transform(x, run), inner);
  {
    const Eigen::MatrixXd second = views.second.function(views.second.input.transform(x, run), inner);
    for (Index k = 0; k < scores.size(); ++k) scores(k) = (scores(k) + second(k)) / 2;
  }
  return through_links(network, std::move(scores), inner);
}

MULTILABEL_ENGINE double linear_share_of(const kernel_views& views) {
  return (views.first.function.linear_share() + views.second.function.linear_share()) / 2;
}

MULTILABEL_INSTANTIATE(struct codec<opaque<kernel_views>>);

}  // namespace multilabel::detail
