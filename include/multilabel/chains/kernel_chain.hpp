#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <tuple>
#include <utility>

#include <multilabel/chains/partial_chain.hpp>
#include <multilabel/core/held_out_scores.hpp>
#include <multilabel/coupling/strongest_coupling.hpp>
#include <multilabel/detail/archive/opaque.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/links/nearly_coupling.hpp>
#include <multilabel/detail/links/saved_links.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/learners/kernel_ridge.hpp>
#include <multilabel/learners/logistic_regression.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {

/// Options of `kernel_chain`.
struct kernel_chain_options {
  /// The features are regressed on twice. This scales them the first time; the second time they are rank scaled.
  scaling scaler = scaling::min_max;
  /// The options of both regressions, but the second has twice the `gamma`, and `regression.seed` is not used.
  kernel_ridge_options regression = {};
  /// Draws the landmarks of large data.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, kernel_chain_options& options) {
    detail::list_scaler(list, options.scaler);
    list_options(list, options.regression);
  }
};

namespace detail {

/// The two scalings of the features, each with its regression.
struct kernel_views;

struct kernel_chain_parts {
  opaque<kernel_views> views;
  std::shared_ptr<const link_set> links;
  held_out_scores held_out;
};

MULTILABEL_ENGINE kernel_chain_parts fit_kernel_chain(const link_learner& learner, const coupling_matrix& coupling,
                                                      const kernel_chain_options& options, const feature_view& x,
                                                      const label_view& y, bool scores_held_out, const context& run);
/// The network of `links` on the scores of `views`. Throws `file_error` unless all the parts fit each other.
MULTILABEL_ENGINE link_network wire_kernel_chain(const signature& columns, const kernel_views& views,
                                                 std::shared_ptr<const link_set> links,
                                                 const coupling_matrix& coupling);
MULTILABEL_ENGINE Eigen::MatrixXd kernel_chain_scores(const kernel_views& views, const link_network& network,
                                                      const feature_view& x, const context& run);
MULTILABEL_ENGINE double linear_share_of(const kernel_views& views);

}  // namespace detail

/// Two kernel regressions, and the links that calibrate and couple their mean.
template <binary_learner Learner = logistic_regression<>>
class kernel_chain_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "kernel-chain";

  /// A score is a probability: two thirds that of the label's last link, and one third that of the regression.
  /// A label is predicted at 0.5 or more.
  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::thresholded(
        detail::kernel_chain_scores(*views_, network_, detail::conform(x, feature_schema(), run), run));
  }

  /// Which labels read each other.
  [[nodiscard]] const coupling_matrix& coupling() const { return coupling_; }
  /// The weight of the linear kernel in the regression, from 0 to 1; the Gaussian has the rest.
  [[nodiscard]] double linear_share() const { return detail::linear_share_of(*views_); }
  /// Two links for each of the Q labels, which read no features. Link j reads five times the regression's score of
  /// label j. Link Q + j reads that, then link j, then the first links of the labels that j is coupled to.
  [[nodiscard]] fitted_links links() const { return detail::access::make<fitted_links>(links_.set); }

 private:
  friend detail::access;

  kernel_chain_model(detail::signature names, detail::opaque<detail::kernel_views> views,
                     detail::link_set_of<Learner> set, coupling_matrix coupled)
      : model_base(std::move(names)),
        views_(std::move(views)),
        links_(std::move(set)),
        coupling_(std::move(coupled)),
        network_(detail::wire_kernel_chain(columns(), *views_, links_.set, coupling_)) {}

  [[nodiscard]] auto fields() const { return std::tie(columns(), views_, links_, coupling_); }

  detail::opaque<detail::kernel_views> views_;
  detail::link_set_of<Learner> links_;
  coupling_matrix coupling_;
  link_network network_;
};

/// The most accurate single learner on smooth, numeric features. It averages `kernel_ridge` over two scalings of the
/// features, and fits two rounds of links to the leave-one-out scores: the first calibrates each label, and the second
/// corrects it by the labels that it is coupled to. The links thus learn from errors like those on new rows.
template <binary_learner Learner = logistic_regression<>, coupling_policy Coupling = strongest_coupling>
class kernel_chain {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;
  static constexpr bool gives_held_out_scores = true;

  explicit kernel_chain(kernel_chain_options options = {}) : kernel_chain(Learner{}, Coupling{}, options) {}

  /// `learner` fits the links.
  explicit kernel_chain(Learner learner, Coupling coupling = Coupling{}, kernel_chain_options options = {})
      : learner_(std::move(learner)),
        coupling_(std::move(coupling)),
        options_(detail::checked("kernel_chain", options)) {}

  [[nodiscard]] const kernel_chain_options& options() const { return options_; }

  [[nodiscard]] kernel_chain with_seed(std::uint64_t seed) const {
    kernel_chain copy(detail::reseeded(learner_, seed), detail::reseeded(coupling_, seed), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] kernel_chain_model<Learner> fit(const feature_view& x, const label_view& y,
                                                const context& run = {}) const {
    return fit_model(x, y, false, run).model;
  }

  /// A held-out score is what the links make of the row's leave-one-out scores.
  [[nodiscard]] held_out_fit<kernel_chain_model<Learner>> fit_with_held_out(const feature_view& x, const label_view& y,
                                                                            const context& run = {}) const {
    return fit_model(x, y, true, run);
  }

 private:
  [[nodiscard]] held_out_fit<kernel_chain_model<Learner>> fit_model(const feature_view& all_x, const label_view& all_y,
                                                                    bool scores_held_out, const context& caller) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature signature = detail::training_signature(x, y, run);
    coupling_matrix coupling = detail::fit_coupling(coupling_, y, run);
    detail::kernel_chain_parts parts =
        detail::fit_kernel_chain(*detail::adapted(learner_), coupling, options_, x, y, scores_held_out, run);
    return {detail::access::make<kernel_chain_model<Learner>>(std::move(signature), std::move(parts.views),
                                                              detail::link_set_of<Learner>{std::move(parts.links)},
                                                              std::move(coupling)),
            detail::among_all_rows(std::move(parts.held_out), all_y)};
  }

  Learner learner_;
  Coupling coupling_;
  kernel_chain_options options_;
};

template <class Learner, class Coupling = strongest_coupling>
kernel_chain(Learner, Coupling = {}, kernel_chain_options = {})
    -> kernel_chain<typename detail::nearly_binary_and_coupling<Learner, Coupling>::type, Coupling>;

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/methods/kernel_chain_engine.hpp>
#endif
