#pragma once

#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/transform/scalers.hpp>

namespace multilabel {
namespace detail {

struct selection_scores;

#ifdef MULTILABEL_COMPILED
// Another engine that saves a selection sees how an opaque part is saved, but not this type.
extern template struct codec<opaque<selection_scores>>;
#endif

template <class List>
void list_sigmas(List& list, double& sigmas) {
  list("sigmas", sigmas, at_least(0), "drop features this many deviations below the mean covariance");
}

}  // namespace detail

/// Options of `covariance_selector`.
struct covariance_selector_options {
  /// A feature is dropped if its score is more than this many standard deviations below the mean score.
  double sigmas = 1;

  friend void list_options(auto& list, covariance_selector_options& options) {
    detail::list_sigmas(list, options.sigmas);
  }
};

/// The features that a `covariance_selector` kept. In PCC-FS, the empty columns that the scaler left out count as
/// features with the score 0 that are not kept, and `transform` takes rows with or without them.
class fitted_selection {
 public:
  static constexpr std::string_view tag = "selection";

  /// A view of the kept features of `x`.
  [[nodiscard]] feature_view transform(const feature_view& x, const context& run = {}) const { return apply(x, run); }

  /// The score of each feature, after encoding.
  [[nodiscard]] const std::vector<double>& scores() const { return all_scores(); }
  /// The places of the kept features among those, increasing.
  [[nodiscard]] const std::vector<Index>& kept() const { return kept_places(); }

  /// The features that it chose from.
  [[nodiscard]] const schema& input_schema() const { return all_columns(); }
  /// The kept features by name.
  [[nodiscard]] const schema& output_schema() const { return columns_.output_schema(); }

 private:
  friend detail::access;

  MULTILABEL_ENGINE fitted_selection(fitted_columns columns, detail::opaque<detail::selection_scores> scores);

  MULTILABEL_ENGINE [[nodiscard]] feature_view apply(const feature_view& x, const context& run) const;
  MULTILABEL_ENGINE [[nodiscard]] const schema& all_columns() const;
  MULTILABEL_ENGINE [[nodiscard]] const std::vector<double>& all_scores() const;
  MULTILABEL_ENGINE [[nodiscard]] const std::vector<Index>& kept_places() const;

  [[nodiscard]] auto fields() const { return std::tie(columns_, scores_); }
  [[nodiscard]] const detail::column_steps& steps() const { return detail::access::steps(columns_); }

  fitted_columns columns_;
  detail::opaque<detail::selection_scores> scores_;
};

namespace detail {

/// Keeps the features whose mean |cov| with the labels is at most `sigmas` standard deviations below the mean of all.
/// If `scaler` made `x`, the columns that it left out count as features with the score 0.
MULTILABEL_ENGINE fitted_selection select_by_covariance(const feature_view& x, const label_view& y, double sigmas,
                                                        const context& run, const fitted_columns* scaler = nullptr);

}  // namespace detail

/// The feature selection of PCC-FS. A feature's score is the mean over the labels of |cov(feature, label)|, and it is
/// dropped if mean - score > sigmas × deviation, over all scores. Covariance depends on units, so scale first.
class covariance_selector {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit covariance_selector(covariance_selector_options options = {})
      : options_(detail::checked("covariance_selector", options)) {}

  [[nodiscard]] const covariance_selector_options& options() const { return options_; }

  template <class = void>
  [[nodiscard]] fitted_selection fit(const feature_view& all_x, const label_view& all_y,
                                     const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::training_signature(x, y, run);
    return detail::select_by_covariance(x, y, options_.sigmas, run);
  }

 private:
  covariance_selector_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/columns/covariance_selector_engine.hpp>
#endif
