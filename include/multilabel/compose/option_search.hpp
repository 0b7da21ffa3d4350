#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/base/options.hpp>
#include <multilabel/detail/models/model_base.hpp>
#include <multilabel/detail/models/model_parts.hpp>
#include <multilabel/detail/validation/scorer.hpp>
#include <multilabel/metrics.hpp>
#include <multilabel/validation/folds.hpp>

namespace multilabel {

/// Options of `option_search`.
struct option_search_options {
  /// One measure, or several whose mean rank decides. Empty for Hamming loss, ranking loss, one-error, coverage and
  /// average precision.
  std::vector<measure> measures = {};
  /// The folds of the inner cross-validation.
  int folds = 3;
  /// Draws those folds.
  std::uint64_t seed = 0;

  friend void list_options(auto& list, option_search_options& options) {
    list("search-folds", options.folds, detail::at_least(2), "inner folds of the search");
  }
};

namespace detail {

/// A candidate's model of some rows.
using candidate_fitter = function_ref<scorer(Index candidate, const dataset& training, const context& run)>;

/// Which of `count` candidates has the best mean rank in cross-validation.
MULTILABEL_ENGINE Index best_candidate(const option_search_options& options, Index count, candidate_fitter fit,
                                       const feature_view& x, const label_view& y, const context& run);

}  // namespace detail

/// The model of the best candidate, fitted on all training rows.
template <multilabel_model Model>
class option_search_model : public detail::model_base {
 public:
  static constexpr std::string_view tag = "option-search";

  [[nodiscard]] prediction predict(const feature_view& x, const context& run = {}) const {
    return detail::checked_prediction(base_, detail::conform(x, feature_schema(), run), label_count(), run);
  }

  [[nodiscard]] ranked_labels predict_top(const feature_view& x, Index k, const context& run = {}) const
    requires top_k_model<Model>
  {
    return base_.predict_top(detail::conform(x, feature_schema(), run), k, run);
  }

  [[nodiscard]] bool ranks_natively() const { return multilabel::ranks_natively(base_); }

  /// The place of the best candidate in the list.
  [[nodiscard]] Index chosen() const { return chosen_; }
  /// The model of that candidate.
  [[nodiscard]] const Model& base() const { return base_; }

 private:
  friend detail::access;

  option_search_model(detail::signature signature, Index chosen, Model base)
      : model_base(std::move(signature)), chosen_(chosen), base_(std::move(base)) {}

  void show(detail::model_parts& to) const { to.model(detail::model_ref::of(base_)); }

  [[nodiscard]] auto fields() const { return std::tie(columns(), chosen_, base_); }

  Index chosen_;
  Model base_;
};

/// Chooses among differently configured learners by cross-validation on the training rows, all on the same folds.
/// A tie goes to the earlier one. Candidates of different types can be given as `any_learner`.
template <multilabel_learner Learner>
class option_search {
 public:
  static constexpr bool accepts_unknown_labels = true;
  static constexpr bool accepts_weights = true;

  explicit option_search(std::vector<Learner> candidates, option_search_options options = {})
      : candidates_(std::move(candidates)), options_(detail::checked("option_search", std::move(options))) {
    if (candidates_.empty()) detail::fail<invalid_option>("option_search: there are no candidates; give one or more");
    for (const measure which : options_.measures) {
      detail::option_checker("option_search")("measures", which,
                                              detail::choices<detail::measure_names.size()>{detail::measure_names}, "");
    }
  }

  [[nodiscard]] const option_search_options& options() const { return options_; }

  [[nodiscard]] option_search with_seed(std::uint64_t seed) const {
    std::vector<Learner> candidates;
    candidates.reserve(candidates_.size());
    for (const Learner& candidate : candidates_) candidates.push_back(detail::reseeded(candidate, seed));
    option_search copy(std::move(candidates), options_);
    copy.options_.seed = seed;
    return copy;
  }

  [[nodiscard]] option_search_model<model_t<Learner>> fit(const feature_view& all_x, const label_view& all_y,
                                                          const context& caller = {}) const {
    const context run = detail::with_pool(caller);
    detail::check_accepted<Learner>(all_y);
    const auto [x, y] = detail::telling_rows(all_x, all_y, run);
    detail::signature signature = detail::training_signature(x, y, run);
    const context once = detail::without_repeated_warnings(run);
    const auto fit_candidate = [&](Index candidate, const dataset& training, const context& share) {
      return detail::fitting(candidates_[candidate])(training, share);
    };
    const Index chosen = detail::best_candidate(options_, std::ssize(candidates_), fit_candidate, x, y, once);
    return detail::access::make<option_search_model<model_t<Learner>>>(std::move(signature), chosen,
                                                                       candidates_[chosen].fit(x, y, once));
  }

 private:
  std::vector<Learner> candidates_;
  option_search_options options_;
};

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/composing/option_search_engine.hpp>
#endif
